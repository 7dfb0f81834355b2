// Bodies with a fixed region, against Euler and Bernoulli's beam.

#include <algorithm>

#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

// The beam is 1 m long, from x = 0 on, and its axis is at z = 0.
constexpr double side = 0.05;
constexpr double young = 2e9;
constexpr double weight = 1000 * side * side * gravity;
constexpr double bending = young * side * side * side * side / 12;
constexpr double own_sag = weight / (8 * bending);
constexpr double first_frequency = 71.77;  // rad/s: 1.8751^2 sqrt(E I / (rho A)) / L^2

/// The theory leaves out shear, which adds 0.2%. At Poisson 0 the clamp does not stiffen the beam.
constexpr double beam_theory = 0.005;

/// Critically damped, so that it rests after `settling` seconds.
constexpr double settling = 0.2;

Scene cantilever(const std::string& more = "") {
  return parse_scene(R"(
    [[body]]
    name = "body"
    shape = "box"
    size = [1, 0.05, 0.05]
    resolution = 12
    modes = 16
    fix = "x<=-0.5"
    young = 2e9
    poisson = 0
    damping_mass = 144
    friction = 0
    position = [0.5, 0, 0]
  )" + more);
}

/// The mean height of the vertices that are at one end.
double end_height(Batch& batch, double end = 1) {
  const std::vector<Point> vertices = points(batch, Field::vertices);
  const std::vector<Vector3>& rest = batch.surface(0).vertices;
  double total = 0;
  int count = 0;
  for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
    const bool at_end = magnitude(rest[vertex][0] + 0.5 - end) < 1e-9;
    total += at_end ? vertices[vertex].z : 0;
    count += at_end ? 1 : 0;
  }
  return total / count;
}

/// Each body's mean contact force over the next steps.
std::vector<Point> contact_forces(Batch& batch, const Scene& scene, int steps) {
  const std::vector<Point> before = points(batch, Field::contact_impulse);
  batch.step(steps);
  std::vector<Point> forces = points(batch, Field::contact_impulse);
  for (std::size_t body = 0; body < forces.size(); ++body) {
    forces[body] = (1 / (steps * scene.simulation.dt)) * (forces[body] - before[body]);
  }
  return forces;
}

UNDULA_CONFORMANCE_SUITE(Fixed);

TEST_P(Fixed, ACantileverOfAnyStiffnessSagsUnderItsWeight) {
  const std::vector<double> moduli{young, 100 * young, 1e4 * young, 1e10 * young};
  Scene scene = cantilever();
  body_of(scene).orientation = {std::cos(0.3), std::sin(0.3), 0, 0};
  sweep(scene, "body.young", moduli);
  Batch batch = start(scene);
  const std::vector<double> orientations = batch.read(Field::orientation);
  batch.step(steps_in(scene, settling));
  expect_all_ok(batch);
  EXPECT_NEAR(measured("tip", -end_height(batch) / own_sag), 1, beam_theory);
  EXPECT_NEAR(end_height(batch, 0), 0, rounding());
  EXPECT_EQ(batch.read(Field::orientation), orientations);

  const std::vector<Point> centres = points(batch, Field::position);
  const std::vector<Point> energies = points(batch, Field::energy);
  const std::vector<WorldReport> reports = batch.reports();
  for (std::size_t world = 0; world < moduli.size(); ++world) {
    SCOPED_TRACE(moduli[world]);
    const double sag = 0.4 * own_sag * young / moduli[world];
    EXPECT_NEAR(-centres[world].z / sag, 1, beam_theory);
    EXPECT_NEAR(energies[world].y / (weight * sag / 2), 1, beam_theory);
    EXPECT_NEAR(energies[world].z / (weight * sag), -1, beam_theory);
    EXPECT_EQ(reports[world].stiff, world >= 2);
    // The outer fibre at the clamp has W L c / (2 E I). The probes lie inside it.
    const double strain = weight * side / (4 * bending) * young / moduli[world];
    EXPECT_NEAR(reports[world].max_strain / strain, world == 0 ? 0.8 : 1.3, world == 0 ? 0.4 : 0.9);
  }
}

TEST_P(Fixed, ForcesBendItAtAPointOrThroughItsMass) {
  for (const bool at_tip : {true, false}) {
    Scene scene = cantilever();
    scene.simulation.gravity = {};
    add_force(scene, {{0, 0, weight}}, at_tip ? std::optional(Vector3{0.5, 0, 0}) : std::nullopt);
    Batch batch = start(scene);
    batch.step(steps_in(scene, settling));
    const double expected = at_tip ? weight / (3 * bending) : own_sag;
    EXPECT_NEAR(measured(at_tip ? "tip" : "centre", end_height(batch) / expected), 1, beam_theory);
  }
}

TEST_P(Fixed, ItRingsAtItsFirstFrequencyAndKeepsItsEnergy) {
  Scene scene = cantilever();
  body_of(scene).damping_mass = body_of(scene).damping_stiffness = 0;
  Batch batch = start(scene);
  std::vector<double> crossings;  // Of the centre of mass through its level of rest, downwards.
  double drift = 0;
  double last = 0.4 * own_sag;
  for (int step = 1; step <= steps_in(scene, sized(1.0, 0.3)); ++step) {
    batch.step();
    const double height = points(batch, Field::position)[0].z + 0.4 * own_sag;
    if (last > 0 && height <= 0) {
      crossings.push_back((step + height / (last - height)) * scene.simulation.dt);
    }
    last = height;
    drift = max(drift, magnitude(total_energies(batch)[0]));
  }
  ASSERT_GE(crossings.size(), 3U);
  const double period = (crossings.back() - crossings[0]) / double(crossings.size() - 1);
  EXPECT_NEAR(measured("frequency", 2 * pi / period / first_frequency), 1, beam_theory);
  EXPECT_LE(measured("drift", drift / (0.4 * own_sag * weight)), 1000 * rounding());
}

TEST_P(Fixed, ItsEndMayLieInAWallAnObstacleOrAnotherFixedBody) {
  Batch alone = start(cantilever());
  const std::int64_t steps = sized(100, 4);
  alone.step(steps);
  // The box's face is flush with the end, between two rings of vertices, or on one.
  for (const double face : {0.0, 0.05, 1.0 / 12}) {
    const std::string box = "shape = 'box'\nsize = [0.3, 0.1, 0.06]\nposition = [" +
                            std::to_string(face - 0.15) + ", 0, 0]\n";
    const std::string held = "[[body]]\n" + box + "resolution = 6\nfix = 'x<-0.1'\nyoung = 1e9\n";
    for (const std::string& mount :
         {"[[obstacle]]\nshape = 'plane'\nnormal = [1, 0, 0]\nposition = [" +
              std::to_string(0.9 * face) + ", 0, 0]",
          "[[obstacle]]\n" + box, held + "modes = 0", held + "modes = 1"}) {
      SCOPED_TRACE(mount);
      Batch batch = start(cantilever(mount));
      batch.step(steps);
      expect_all_ok(batch);
      EXPECT_NEAR(end_height(batch) / end_height(alone), 1, 1e-3);
    }
  }
}

TEST_P(Fixed, ItLeansOnWhatIsUnderItsTip) {
  const std::string block =
      "shape = 'box'\nsize = [0.3, 0.1, 0.06]\nposition = [1.149, 0, -0.056]\n";
  for (const std::string& support :
       {std::string("[[container]]\nshape = 'box'\nsize = [2, 1, 1]\nposition = [1.05, 0, 0.474]"),
        "[[obstacle]]\n" + block, "[[body]]\n" + block + "fix = 'z<=-0.03'\nmodes = 0"}) {
    SCOPED_TRACE(support);
    const Scene scene = cantilever(support);
    Batch batch = start(scene);
    batch.step(steps_in(scene, settling));
    const double force = contact_forces(batch, scene, 10)[0].z;
    expect_all_ok(batch);
    // It hangs 1 mm above the support, and may sink into it by 0.002 of its radius.
    const double sag = -end_height(batch);
    EXPECT_GT(sag, 0.00099);
    EXPECT_LT(sag, 0.002);
    EXPECT_NEAR(force / (3 * bending * (own_sag - sag)), 1, 0.03);  // Of a difference.
  }
}

TEST_P(Fixed, AMovingObstacleBendsIt) {
  Scene scene = cantilever(R"(
    [[obstacle]]
    shape = "box"
    size = [0.3, 0.1, 0.06]
    position = [1, 0, -0.06]
    velocity = [0, 0, 0.5]
  )");
  scene.simulation.gravity = {};
  Batch batch = start(scene);
  constexpr double seconds = 0.1;
  batch.step(steps_in(scene, seconds));
  expect_all_ok(batch);
  // The block's near edge, at x = 0.85, ends up carrying the beam, which is straight beyond it.
  const double lift = 0.5 * seconds - 0.005;
  EXPECT_NEAR(end_height(batch) / lift, (3 - 0.85) / (2 * 0.85), 0.05);
}

TEST_P(Fixed, ADroppedBodyGainsNoEnergyAndComesToRestOnIt) {
  constexpr double place = 0.8;
  constexpr double load = 1000 * 0.04 * 0.04 * 0.04 * gravity;
  Scene scene = cantilever(R"(
    [[body]]
    shape = "box"
    size = [0.04, 0.04, 0.04]
    resolution = 2
    modes = 0
    position = [0.8, 0, 0.05]
    velocity = [0, 0, -0.5]
    friction = 1
  )");
  body_of(scene).friction = 1;
  body_of(scene).damping_mass = 50;
  Batch batch = start(scene);
  const double first = total_energies(batch)[0];
  double last = first;
  double gain = 0;
  for (int step = 0; step < steps_in(scene, sized(0.8, 0.04)); ++step) {
    batch.step();
    const double energy = total_energies(batch)[0];
    gain = max(gain, energy - last);
    last = energy;
  }
  expect_all_ok(batch);
  EXPECT_LE(measured("gain", gain / first), 1e-3);  // As between free bodies.
  EXPECT_GT(points(batch, Field::contact_impulse)[1].z, 0);
  if (sized(true, false)) {
    const std::vector<Point> forces = contact_forces(batch, scene, 50);
    EXPECT_NEAR(measured("force", -forces[0].z / load), 1, 1e-3);
    EXPECT_NEAR(forces[1].z / load, 1, 1e-3);
    const double added = load * place * place * (3 - place) / (6 * bending);
    EXPECT_NEAR(-end_height(batch) / (own_sag + added), 1, beam_theory);
  }
}

TEST_P(Fixed, ABallBouncesOffItAndOnlyLosesEnergy) {
  Scene scene = cantilever(R"(
    [[body]]
    shape = "sphere"
    radius = 0.1
    scale = 0.3
    young = 1e7
    position = [0.75, 0, 0.06]
    velocity = [0, 0, -2]
  )");
  body_of(scene).damping_mass = 0;
  Batch batch = start(scene);
  const double first = total_energies(batch)[0];
  double most = first;
  for (int step = 0; step < sized(50, 20); ++step) {
    batch.step();
    most = max(most, total_energies(batch)[0]);
  }
  expect_all_ok(batch);
  EXPECT_LE(measured("gain", most / first - 1), 1e-3);
  const std::vector<Point> impulses = points(batch, Field::contact_impulse);
  EXPECT_GT(impulses[1].z, 0.113 * 2);  // It more than stops the ball's 0.113 kg.
  EXPECT_NEAR(impulses[0].z / impulses[1].z, -1, 1e-4);
}

TEST_P(Fixed, ARigidOrStiffOneIsImmovableAndReboundsByRestitution) {
  for (const int modes : {0, 16}) {
    // The smaller body of a pair lists it, so each takes that part in one world.
    Scene scene = cantilever(R"(
      [[body]]
      name = "block"
      shape = "box"
      size = [0.04, 0.04, 0.04]
      resolution = 2
      modes = 0
      velocity = [0, 0, -2]
    )");
    scene.bodies[0].modes = modes;
    scene.simulation.gravity = {};
    body_of(scene).young = 1e14;
    body_of(scene).restitution = body_of(scene, 1).restitution = 0.8;
    for (const double scale : {1.0, 20.0}) {
      body_of(scene, 1).scale = scale;
      body_of(scene, 1).position = {0.5, 0, side / 2 + 0.02 * scale + 0.003};
      Batch batch = start(scene);
      batch.step(4);
      expect_all_ok(batch);
      EXPECT_NEAR(points(batch, Field::velocity)[1].z, 1.6, 0.01) << modes << " " << scale;
      EXPECT_EQ(points(batch, Field::position)[0].z, 0);
    }
  }
}

}  // namespace
}  // namespace undula::test
