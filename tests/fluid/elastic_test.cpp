#include <algorithm>
#include <cmath>
#include <complex>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"

// Elastic bodies in a fluid.
namespace undula::test {
namespace {

using Values = std::vector<double>;

UNDULA_CONFORMANCE_SUITE(ElasticImmersed);
UNDULA_CONFORMANCE_SUITE(SlowElasticImmersed);
UNDULA_CONFORMANCE_SUITE(MixedStages);

/// As sphere_in_cube(), with the ball's Young's modulus.
Scene soft_sphere(int cells, double side, double diameter, double density_ratio, double viscosity,
                  int modes, double young) {
  Scene scene = sphere_in_cube(cells, side, diameter, density_ratio, viscosity);
  Body& ball = scene.bodies[0];
  ball.modes = modes;
  ball.geometry.radius = ball_radius;  // Which has its modes in the cache.
  ball.properties.scale = diameter / 2 / ball_radius;
  ball.properties.young = young;
  ball.properties.damping_stiffness = 0;
  return scene;
}

/// Of a ball whose shear waves travel one radius in a second.
Values dry_frequencies(int modes) {
  Values frequencies = frequencies_hz(compute_modes(make_sphere(ball_radius), {.count = modes}),
                                      2.6 * square(ball_radius), 1);
  std::ranges::for_each(frequencies, [](double& own) { own *= 2 * pi; });
  return frequencies;
}

/// A weightless ball of radius 1 m and the fluid's density, whose shear waves travel at 1 m/s.
Scene ringing_sphere(int cells, double side, double viscosity, int modes) {
  Scene scene = soft_sphere(cells, side, 2, 1, viscosity, modes, 2600);
  scene.simulation.gravity = {};
  return scene;
}

/// Each mode's coordinate over time.
std::vector<Curve> ring(Batch& batch, int steps) {
  std::vector<Curve> curves(batch.shape(Field::modal).at(0));
  for (int step = 0; step <= steps; ++step) {
    batch.step(step > 0 ? 1 : 0);
    const Values modal = batch.read(Field::modal);
    for (std::size_t mode = 0; mode < curves.size(); ++mode) {
      curves[mode].push_back({step * batch.scene().simulation.dt, modal[mode]});
    }
  }
  return curves;
}

/// In rad/s, from the first and third time that it passes zero; 0 if there are not so many.
double frequency_of(const Curve& curve) {
  Values times;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const auto [a, b] = std::pair{curve[i - 1], curve[i]};
    if (a.value * b.value < 0) {
      times.push_back(a.at + (b.at - a.at) * a.value / (a.value - b.value));
    }
  }
  return times.size() < 3 ? 0 : 2 * pi / (times[2] - times[0]);
}

TEST_P(ElasticImmersed, AStiffSphereFromAMeshHasTheRigidSpheresAddedMass) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  constexpr double ratio = 0.1;
  const auto added_mass = [&](Ball ball) {
    return gravity * (1 - ratio) /
               first_acceleration(options(), FluidBoundary::cut_cell, ratio, ball) -
           ratio;
  };
  EXPECT_NEAR(measured("ratio", added_mass(Ball::stiff_mesh) / added_mass(Ball::rigid)), 1, 0.03);
}

TEST_P(SlowElasticImmersed, AStiffSphereFromAMeshSettlesAtTheRigidSpheresSpeed) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  for (const Oil& oil : {oils[0], oils[3]}) {
    const auto peak = [&](Ball ball) {
      return peak_of(settling_speeds(options(), FluidBoundary::cut_cell, oil, 1.2, ball));
    };
    EXPECT_NEAR(measured(fmt::format("ratio_at_{}", oil.viscosity),
                         peak(Ball::stiff_mesh) / peak(Ball::rigid)),
                1, 0.05);
  }
}

TEST_P(ElasticImmersed, AFluidLowersASpheresSpheroidalFrequencyAndLeavesItsTorsionalOnes) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  // Lamb's omega R / c_s at a Poisson's ratio of 0.3, and the spheroidal one with the added mass.
  constexpr double torsional[] = {2.501, 3.865};
  constexpr double spheroidal = 2.646;
  constexpr double wet_spheroidal = 2.013;
  const Values dry = dry_frequencies(32);
  const auto is = [&](std::size_t mode, double lambs) {
    return magnitude(dry[mode] / lambs - 1) < 0.008;
  };
  const auto twists = [&](std::size_t mode) {
    return is(mode, torsional[0]) || is(mode, torsional[1]);
  };
  Scene scene = ringing_sphere(64, 8, 0, 32);
  scene.simulation.dt = 0.099;
  Batch batch = start(scene);
  Values modal(dry.size());
  for (std::size_t mode = 0; mode < dry.size(); ++mode) {
    modal[mode] = twists(mode) || is(mode, spheroidal) ? 0.05 : 0;  // 0.8 mm each.
  }
  ASSERT_EQ(std::ranges::count(modal, 0.05), 5 + 7 + 5);
  batch.write(Field::modal, modal);
  const std::vector<Curve> curves = ring(batch, 43);
  expect_all_ok(batch);
  double misses[2] = {};
  for (std::size_t mode = 0; mode < dry.size(); ++mode) {
    if (modal[mode] != 0) {
      const double miss = frequency_of(curves[mode]) / (twists(mode) ? dry[mode] : wet_spheroidal);
      double& worst = misses[twists(mode) ? 0 : 1];
      worst = magnitude(miss - 1) > magnitude(worst) ? miss - 1 : worst;
    }
  }
  EXPECT_NEAR(measured("torsional", misses[0]), 0, 0.02);
  EXPECT_NEAR(measured("spheroidal", misses[1]), 0, 0.05);
}

TEST_P(ElasticImmersed, ViscosityDampsATwistingSphereAsItsStokesLayerShould) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  constexpr double kinematic = 0.06;  // A layer of 1.3 cells, under a radius of 6.
  Scene scene = ringing_sphere(24, 4, 1000 * kinematic, 10);
  scene.bodies[0].properties.density *= 4;
  scene.bodies[0].properties.young *= 4;
  scene.simulation.dt = 0.05;
  Batch batch = start(scene);
  const std::vector<Point> rest = points(batch, Field::vertices);
  Values modal(10);
  modal[0] = 0.2;
  batch.write(Field::modal, modal);
  const std::vector<Point> twisted = points(batch, Field::vertices);
  double area_per_mass = 0;  // The surface's integral of the mass-normalised shape's square.
  for (std::size_t i = 0; i < rest.size(); ++i) {
    area_per_mass += 4 * pi * length_squared(twisted[i] - rest[i]) / square(modal[0]) /
                     static_cast<double>(rest.size());
  }
  // The flow goes as the modified spherical Bessel function k_2(r sqrt(s / nu)).
  const double dry = dry_frequencies(10)[0];
  std::complex<double> s{0, dry};
  for (int i = 0; i < 20; ++i) {
    const std::complex<double> x = std::sqrt(s / kinematic);
    const auto slope = x + (x * x + 6.0 * x + 9.0) / (x * x + 3.0 * x + 3.0);
    const auto drag = area_per_mass * 1000 * kinematic * (slope + 1.0);
    s = -drag / 2.0 + std::complex<double>{0, 1} * std::sqrt(square(dry) - drag * drag / 4.0);
  }
  const Curve curve = ring(batch, 120)[0];
  const double period = 2 * pi / frequency_of(curve);
  const double decay = std::log(value_at(curve, period) / value_at(curve, 2 * period)) / period;
  // A point off the surface takes the motion of the nearest one on it, which is first order in the
  // cell size: h / R is 17%.
  EXPECT_NEAR(measured("decay", decay / -s.real()), 1, 0.17);
  EXPECT_NEAR(measured("frequency", frequency_of(curve) / s.imag()), 1, 0.02);
}

TEST_P(ElasticImmersed, AClampedFinRingsDownAtTheFrequencyOfAStripWithItsAddedMass) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  Batch batch = start(parse_scene(R"(
    simulation = { dt = 0.004, gravity = [0, 0, 0] }
    fluid = { size = [0.12, 0.096, 0.12], position = [0, 0, 0.06], cell = 0.004 }
    [[body]]
    shape = "box"
    size = [0.012, 0.036, 0.1]
    fix = "z<=-0.04"
    position = [0, 0, 0.04]
    modes = 4)"));
  batch.write(Field::modal, Values{2e-4, 0, 0, 0});
  const double first = total_energies(batch)[0];
  const double dry = root(2 * first) / 2e-4;
  const Curve curve = ring(batch, 90)[0];
  // An endless strip carries a cylinder of fluid as wide as itself. Its thickness adds a fifth to
  // that, and the flow round its tip takes about as much away.
  const double wet = dry / root(1 + pi * 0.036 / (4 * 0.012));
  EXPECT_NEAR(measured("frequency", frequency_of(curve) / wet), 1, 0.1);
  EXPECT_LT(total_energies(batch)[0], first);
}

struct Bounces {
  double gain = 0;  ///< The most that the energy exceeded its start, over that which was released.
  bool rebounded = true;
};

/// Balls of these density ratios rise against the lid or sink against the floor, from `gap` away.
Bounces bounce(Scene scene, const BatchOptions& options, const Values& ratios, double gap,
               int steps) {
  scene.simulation.dt = 0.002;
  Bounces found;
  for (const double ratio : ratios) {
    const double upwards = ratio < 1 ? 1 : -1;
    BodyProperties& ball = scene.bodies[0].properties;
    ball.density = 1000 * ratio;
    ball.young = 4e4 * max(ratio, 1.0);
    ball.position[2] = upwards * (fluid_of(scene).size[2] / 2 - ball.scale * ball_radius - gap);
    Batch batch(scene, options);
    const Values first = batch.read(Field::energy);
    double gain = 0;
    double released = 0;
    bool rebounded = false;
    for (int step = 0; step < steps; ++step) {
      batch.step();
      const Values now = batch.read(Field::energy);
      gain = max(gain, now[0] + now[1] + now[2] - first[2]);
      released = max(released, first[2] - now[2]);
      rebounded = rebounded || upwards * batch.read(Field::velocity)[2] < 0;
    }
    const WorldReport report = batch.reports()[0];
    EXPECT_EQ(status_name(report.status), "ok") << ratio;
    EXPECT_LT(upwards * batch.read(Field::contact_impulse)[2], 0) << ratio;
    EXPECT_LT(report.max_penetration, 1e-4) << ratio;
    found = {max(found.gain, gain / released), found.rebounded && rebounded};
  }
  return found;
}

TEST_P(ElasticImmersed, LightAndHeavyBallsReboundFromTheTankAndGainNoEnergy) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  const Bounces found =
      bounce(soft_sphere(12, 0.096, 0.05, 1, 1e-3, 10, 1), options(), {0.1, 10}, 0.004, 32);
  EXPECT_LT(measured("gain", found.gain), 0.01);
  EXPECT_TRUE(found.rebounded);
}

TEST_P(ElasticImmersed, LightAndHeavyCubesStrikeTheTankAndGainNoEnergy) {
  Scene scene = soft_sphere(12, 0.096, 0.04, 1, 1e-3, 10, 1);
  const double edge = 2 * ball_radius;
  scene.bodies[0].geometry = {.shape = Shape::box, .mesh = {}, .size = {edge, edge, edge}};
  const Bounces found = bounce(scene, options(), sized(Values{0.1, 10}, Values{10}),
                               sized(0.004, 0.0001), sized(32, 3));
  EXPECT_LT(measured("gain", found.gain), 0.01);
}

TEST_P(SlowElasticImmersed, NoBallGainsEnergyInAnyFluidOrCoupling) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  double gain = 0;
  for (const auto& [viscosity, boundary, coupling] :
       {std::tuple{0.0, FluidBoundary::cut_cell, FluidCoupling::exact},
        {1e-3, FluidBoundary::voxel, FluidCoupling::sampled},
        {0.5, FluidBoundary::cut_cell, FluidCoupling::sampled}}) {
    Scene scene = soft_sphere(14, 0.098, 0.05, 1, viscosity, 32, 1);
    fluid_of(scene).boundary = boundary;
    fluid_of(scene).coupling = coupling;
    gain = max(gain, bounce(scene, options(), {0.1, 0.5, 2, 10}, 0.015, 150).gain);
  }
  EXPECT_LT(measured("gain", gain), 0.01);
}

TEST_P(ElasticImmersed, ALightBallPressesOnAHeldOneWithItsNetBuoyancy) {
  // The added mass is five times the ball's, and would undo an impulse that did not know of it.
  Scene scene = soft_sphere(10, 0.1, 0.04, 0.1, 0.5, 10, 3e3);
  scene.bodies[0].properties.damping_stiffness = 0.01;
  scene.bodies[0].properties.position = {0, 0, -0.02};
  Body& lid = scene.bodies.emplace_back();
  lid = {.name = "lid", .geometry = {}, .modes = 0, .properties = {}, .source = {}, .group = {}};
  lid.geometry = {.shape = Shape::box, .mesh = {}, .size = {0.06, 0.06, 0.02}};
  lid.properties.position = {0, 0, 0.01};
  lid.fix = "z<1";
  Batch batch = start(scene);
  batch.step(sized(40, 1));
  const std::vector<Point> before = points(batch, Field::contact_impulse);
  batch.step();
  expect_all_ok(batch);
  EXPECT_LT(batch.reports()[0].max_penetration, 1e-5);
  EXPECT_LT(length(before[0] + before[1]), 1e-12);
  if (sized(true, false)) {
    const double buoyancy = 900 * gravity * 4 * pi / 3 * std::pow(0.02, 3);
    EXPECT_NEAR((points(batch, Field::contact_impulse)[1] - before[1]).z / 0.005 / buoyancy, 1,
                0.01);
  }
}

/// A paddle strikes a soft ball that lies against an obstacle and the floor.
Scene struck_ball(const std::string& fluid) {
  Scene scene = parse_scene(R"(
    simulation.dt = 0.002
    [[obstacle]]
    shape = "box"
    size = [0.04, 0.1, 0.06]
    position = [0.0502, 0, -0.02]
    [[body]]
    name = "ball"
    shape = "sphere"
    radius = 0.1
    resolution = 2
    scale = 0.3
    modes = 10
    young = 5e3
    density = 1500
    position = [0, 0.001, -0.0199]
    [[articulation]]
    model = "paddle.xml"
    position = [-0.0505, 0, -0.02]
    velocity = [1, 0, 0]
    [fluid]
    size = [0.16, 0.1, 0.1]
    cell = 0.02
  )" + fluid);
  scene.articulations[0].text =
      "<mujoco><worldbody><body><freejoint/><geom size='0.02' density='5000'/></body></worldbody>"
      "</mujoco>";
  return scene;
}

TEST_P(MixedStages, AgreeWithTheReference) {
  const bool single = GetParam().precision == Precision::float32;
  const Validation validation =
      validate(struck_ball(single ? "" : "coupling = 'sampled'\nboundary = 'voxel'"), options());
  EXPECT_EQ(validation.stages.size(), single ? 5U : 7U);
  for (const StageResult& stage : validation.stages) {
    EXPECT_LE(measured(stage.name, stage.error), stage.tolerance) << stage.name;
  }
}

TEST_P(ElasticImmersed, SidesThatLieInTheGridsFacesOrCentresDoNotAmplifyRounding) {
  const std::string box = "[[body]]\nshape = 'box'\n";
  const std::string grid = "[fluid]\ncell = 0.008\n";
  const std::string in_faces = box + "size = [0.04, 0.04, 0.04]\nyoung = 1e5\ndensity = 300\n" +
                               grid + "size = [0.072, 0.072, 0.072]";
  const std::string in_centres =
      "simulation.dt = 0.004\n" + box +
      "size = [0.1, 0.024, 0.02]\nposition = [-0.02, 0, 0]\nfix = 'x<=-0.04'\n"
      "modes = 6\nyoung = 1e6\ndensity = 500\n" +
      grid + "size = [0.12, 0.064, 0.064]\nviscosity = 0.1";
  for (const std::string& text : {in_faces, in_centres}) {
    for (const StageResult& stage : validate(parse_scene(text), options()).stages) {
      EXPECT_LE(stage.error, stage.tolerance) << stage.name << " of\n" << text;
    }
  }
}

TEST_P(ElasticImmersed, AStruckBallGivesTheSameBitsAloneAndInABatch) {
  const Scene scene = struck_ball("[vary]\nball.young = { uniform = [4e3, 6e3] }");
  BatchOptions many = options();
  many.worlds = sized(9, 2);
  many.threads = 2;
  BatchOptions one = options();
  one.first_world = many.worlds - 1;
  Batch batch(scene, many);
  Batch alone(scene, one);
  batch.step(3);
  alone.step(1);
  alone.step(2);
  expect_all_ok(batch);
  EXPECT_LT(points(alone, Field::contact_impulse)[1].x, -1e-3);
  for (const Field field : {Field::modal, Field::velocity, Field::contact_impulse}) {
    const Values own = alone.read(field);
    const Values all = batch.read(field);
    EXPECT_EQ(Values(all.end() - std::ssize(own), all.end()), own) << field_name(field);
  }
}

}  // namespace
}  // namespace undula::test
