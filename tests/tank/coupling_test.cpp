#include <cmath>

#include "core/figure/substep.hpp"
#include "core/tank/compile.hpp"
#include "core/tank/prepare.hpp"
#include "cpu_reference/gang.hpp"
#include "tests/tank/figures.hpp"

// The fluid's side of the figures, against a stand-in with closed forms: a fluid whose only effects
// are buoyancy, an added mass on each shape, and Stokes drag.
namespace undula::test {
namespace {

using namespace tank;

class AddedMass {
 public:
  AddedMass(const Scene& scene, double density, double added, double drag = 0)
      : model_(compile_tank(scene, warnings_)),
        records_(start_tank_batch(scene, prepare_tank(scene, {.backend = BackendKind::cpu}))
                     ->read_worlds(0, 1)),
        host_(model_.figures),
        added_(added),
        drag_(drag),
        figures(host_.model, records_.arrays.figures, host_.space) {
    figures.state.conditions->fluid_density = density;
  }

  void step(int count) {
    const double h = host_.model.count.dt;
    place(gang_, figures);
    for (int i = 0; i < count; ++i, time += h) {
      begin_step(gang_, figures, time, h);
      const std::vector<Twist> before(figures.twists, figures.twists + figures.shape_count);
      std::vector<Wrench> loads(before.size());
      std::vector<Drag> drags(before.size());
      for (std::size_t shape = 0; shape < before.size(); ++shape) {
        loads[shape].force = -drag_ * before[shape].linear;
        drags[shape].at[0][0] = drags[shape].at[1][1] = drags[shape].at[2][2] = drag_;
      }
      begin_substep(gang_, figures, time, h, loads.data(), drags.data());
      std::vector<Wrench> impulses = solve(before);
      for (int round = 0; round < 3 && revise(gang_, figures, impulses.data()); ++round) {
        impulses = solve(before);
        ++revisions;
      }
      end_substep(gang_, figures, impulses.data(), h);
      end_step(gang_, figures);
    }
  }

  std::vector<Twist> response(const std::vector<Wrench>& impulses) {
    std::vector<Twist> changes(impulses.size());
    respond(gang_, figures, impulses.data(), changes.data());
    return changes;
  }

 private:
  /// The impulses p for which p / added + response(p) = before - twists, by conjugate gradients.
  std::vector<Wrench> solve(const std::vector<Twist>& before) {
    const std::size_t count = before.size();
    std::vector<Wrench> impulses(count);
    std::vector<Wrench> direction(count);
    std::vector<Point> residual(count);
    double size = 0;
    for (std::size_t i = 0; i < count; ++i) {
      direction[i].force = residual[i] = before[i].linear - figures.twists[i].linear;
      size += length_squared(residual[i]);
    }
    for (std::size_t iteration = 0; iteration < 6 * count && size > 1e-40; ++iteration) {
      std::vector<Twist> product = response(direction);
      double curvature = 0;
      for (std::size_t i = 0; i < count; ++i) {
        product[i].linear += (1 / added_) * direction[i].force;
        curvature += dot(product[i].linear, direction[i].force);
      }
      double next = 0;
      for (std::size_t i = 0; i < count; ++i) {
        impulses[i].force += (size / curvature) * direction[i].force;
        residual[i] += (-size / curvature) * product[i].linear;
        next += length_squared(residual[i]);
      }
      for (std::size_t i = 0; i < count; ++i) {
        direction[i].force = residual[i] + (next / size) * direction[i].force;
      }
      size = next;
    }
    return impulses;
  }

  cpu::baseline::Gang gang_;
  std::vector<std::string> warnings_;
  TankModel model_;
  TankRecords records_;
  figure::HostFigures host_;
  double added_;
  double drag_;

 public:
  Figures figures;
  double time = 0;
  int revisions = 0;
};

using FigureCoupling = FigureTest;
INSTANTIATE_TEST_SUITE_P(, FigureCoupling, testing::Values(targets[1]), target_name);

constexpr const char* light_ball = "<body><freejoint/><geom size='0.05' density='100'/></body>";
constexpr const char* lid =
    "[[obstacle]]\nshape = 'plane'\nnormal = [0, 0, -1]\nposition = [0, 0, 0.06]\nfriction = 0.3\n";

TEST_P(FigureCoupling, ALightBallRisesWithItsAddedMassAndRestsUnderTheLid) {
  AddedMass world(scene_of(light_ball, "", lid), 1000, bob_mass / 2);
  world.step(10);
  EXPECT_NEAR(world.figures.twists[0].linear.z, 0.02 * gravity * 0.9 / 0.6, 1e-12);
  EXPECT_EQ(world.revisions, 0);
  world.step(20);
  const figure::State& state = world.figures.state;
  const Point contact = state.contact_impulses[0];
  const Point fluid = state.fluid_impulses[0];
  const int revisions = world.revisions;
  world.step(10);
  EXPECT_EQ(world.revisions, revisions);
  EXPECT_NEAR(world.figures.shapes[0].centre.z, 0.01, 1e-6);
  EXPECT_NEAR(state.contact_impulses[0].z - contact.z, -0.02 * 0.9 * bob_mass * gravity, 1e-8);
  EXPECT_NEAR(state.fluid_impulses[0].z - fluid.z, 0.02 * bob_mass * gravity, 1e-8);
}

TEST_P(FigureCoupling, FrictionStopsABoxAndItsAddedMassTogether) {
  AddedMass world(
      scene_of("<body><freejoint/><geom type='box' size='0.1 0.1 0.01' density='100'/></body>",
               "position = [0, 0, 0.05]\nvelocity = [0.5, 0, 0]", lid),
      1000, 0.4);
  world.step(150);
  const double braking = 0.3 * 0.72 * gravity / 0.48;
  EXPECT_NEAR(measured("distance", world.figures.shapes[0].centre.x * 2 * braking / 0.25 - 1), 0,
              1e-3);
  EXPECT_LT(length(world.figures.twists[0].linear), 1e-6);
}

TEST_P(FigureCoupling, ServosCapsAndLimitsHoldAgainstManyTimesTheirOwnMass) {
  const std::string drive = "[[drive]]\njoint = 'pivot'\namplitude = 0.5\nfrequency = 2\n";
  AddedMass tracking(scene_of(pendulum(), drive), 1000, 50 * bob_mass);
  tracking.step(100);
  EXPECT_NEAR(tracking.figures.state.positions[0], 0.5 * std::sin(4 * pi * tracking.time), 1e-3);

  AddedMass capped(scene_of(pendulum(), drive + "max_torque = 3"), 1000, 50 * bob_mass);
  capped.step(20);
  EXPECT_NEAR(capped.figures.state.velocities[0],
              3 * capped.time / (pendulum_inertia + 50 * bob_mass * 0.25), 1e-9);

  AddedMass limited(scene_of(pendulum("range='-1 0.01'")), 1000, 50 * bob_mass);
  limited.figures.state.velocities[0] = 1;
  limited.step(20);
  EXPECT_NEAR(limited.figures.state.positions[0], 0.01, 1e-4);
}

TEST_P(FigureCoupling, DragGivesTheTerminalSpeedHoweverStiffItIs) {
  AddedMass world(scene_of(light_ball), 1000, bob_mass / 2, 1e5);
  world.step(10);
  EXPECT_NEAR(world.figures.twists[0].linear.z * 1e5, 0.9 * bob_mass * gravity, 1e-9);
}

TEST_P(FigureCoupling, AFigureOfTheFluidsDensityIsNeutralAndItsResponseSymmetric) {
  AddedMass world(scene_of(eel(), "orientation = [4, 1, 2, 3]\n[[drive]]\njoint = 'neck'"), 1000,
                  1);
  world.step(10);
  EXPECT_LT(length(world.figures.twists[2].linear), 1e-14);
  const std::vector<Wrench> first{{{1, 2, 3}, {0, 1, 0}}, {}, {{-2, 0, 1}, {1, 0, 3}}};
  const std::vector<Wrench> second{{}, {{3, -1, 2}, {1, 1, 0}}, {{0, 1, 0}, {0, 0, -2}}};
  const auto work = [&](const std::vector<Wrench>& a, const std::vector<Wrench>& b) {
    const std::vector<Twist> changes = world.response(b);
    return figure::power(a[0], changes[0]) + figure::power(a[1], changes[1]) +
           figure::power(a[2], changes[2]);
  };
  EXPECT_NEAR(work(first, second) / work(second, first), 1, 1e-12);
  EXPECT_GT(work(first, first), 0);
}

}  // namespace
}  // namespace undula::test
