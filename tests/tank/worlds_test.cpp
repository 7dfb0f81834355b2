#include <gmock/gmock.h>
#include <undula/error.hpp>
#include <undula/validate.hpp>

#include "tests/tank/figures.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

UNDULA_FIGURE_SUITE(FigureWorlds);
UNDULA_FIGURE_SUITE(FigureStages);

/// Thrown at the floor, driven and pushed, beside a ball, and different in each world.
constexpr const char* busy = R"(
velocity = [0, 0, -8]
[[drive]]
name = 'stroke'
joint = ['bend', 'swing']
amplitude = 1.5
frequency = 3
max_torque = 2
[[force]]
body = 'figure'
force = [5, 0, 0]
point = [0, 0, 0]
[[body]]
shape = 'sphere'
radius = 0.1
modes = 0
position = [1, 0, 0.1]
[vary]
'figure.scale' = { uniform = [1, 1.05] }
'figure.density' = { uniform = [500, 2000] }
'stroke.phase' = { uniform = [0, 6] }
)";

std::vector<double> world_values(Batch& batch, std::int64_t world) {
  std::vector<double> all;
  for (const Field field : {Field::position, Field::velocity, Field::energy, Field::contact_impulse,
                            Field::joints, Field::joint_velocities, Field::link_poses}) {
    const std::vector<double> values = batch.read(field, 1);
    const std::int64_t each = std::ssize(values) / batch.worlds();
    all.insert(all.end(), values.begin() + world * each, values.begin() + (world + 1) * each);
  }
  return all;
}

TEST_P(FigureStages, AgreeWithTheReference) {
  BatchOptions two = options();
  two.worlds = 2;
  const Validation validation = validate(scene_of(every_joint_model, busy, ground), two);
  EXPECT_EQ(validation.stages.size(), 4U);
  for (const StageResult& stage : validation.stages) {
    EXPECT_LE(stage.error, stage.tolerance) << stage.name;
  }
}

TEST_P(FigureWorlds, GiveTheSameBitsAloneInABatchOnAnyThreadsAndInAnyPieces) {
  const Scene scene = scene_of(every_joint_model, busy, ground);
  BatchOptions many = options();
  many.worlds = sized(200, 10);
  many.threads = 3;
  BatchOptions one = options();
  one.first_world = many.worlds - 1;
  Batch batch(scene, many);
  Batch alone(scene, one);
  const int steps = sized(30, 4);
  batch.step(steps);
  for (int step = 0; step < steps; ++step) {
    alone.step();
    alone.read(Field::vertices, 1);
  }
  expect_all_ok(batch);
  EXPECT_GT(value(alone, Field::contact_impulse, 5), 0);
  EXPECT_EQ(world_values(batch, one.first_world), world_values(alone, 0));
  EXPECT_NE(world_values(batch, 0), world_values(alone, 0));
}

TEST_P(FigureWorlds, OneThatFailsIsFrozenAndLeavesTheOthersAlone) {
  for (const int substeps : {0, 2}) {
    Scene scene = scene_of(every_joint_model, busy, ground);
    scene.simulation.worlds = 3;
    scene.simulation.substeps = substeps;
    Batch healthy = start(scene);
    Batch batch = start(scene);
    batch.write(Field::joint_velocities, std::vector(7, 1e200), 1, 0);
    batch.write(Field::joint_velocities, std::vector(7, substeps == 0 ? 1e7 : 1e200), 1, 1);
    healthy.step(2);
    batch.step(2);
    EXPECT_EQ(batch.reports()[0].status, WorldStatus::non_finite);
    EXPECT_EQ(batch.reports()[1].status,
              substeps == 0 ? WorldStatus::too_fast : WorldStatus::non_finite);
    EXPECT_EQ(world_values(batch, 2), world_values(healthy, 2));
  }
}

TEST_P(FigureWorlds, DescribeTheirFiguresAndTakeNewJoints) {
  Batch batch = start(scene_of(every_joint_model, "scale = 2\nposition = [1, 2, 3]"));
  EXPECT_THAT(batch.joint_names(0), ElementsAre("shoulder", "bend", "reach", "swing", "twist"));
  EXPECT_THAT(batch.link_names(0), ElementsAre("trunk", "arm", "elbow", "hip", "leg"));
  EXPECT_THAT(batch.read(Field::joints), ElementsAre(1, 0, 0, 0, 0.2, 0.02, 0, 0));
  EXPECT_THAT(batch.shape(Field::link_poses), ElementsAre(5, 7));
  EXPECT_NEAR(value(batch, Field::link_poses, 2), 3.6, 1e-12);

  const Point centre = vector(batch, Field::position);
  std::vector<float> vertices(3 * batch.surface(0).vertices.size());
  batch.read(Field::vertices, std::span(vertices));
  const Point last = centre + 2.0 * to_vec3(batch.surface(0).vertices.back());
  EXPECT_NEAR(vertices.back(), last.z, 1e-6);

  set(batch, Field::joints, {0, 0, 3, 4, 0.5, 0, 0.25, 0});
  EXPECT_THAT(batch.read(Field::joints), ElementsAre(0, 0, 0.6, 0.8, 0.5, 0, 0.25, 0));
  EXPECT_THROW(set(batch, Field::joints, std::vector(8, 0.0)), InputError);
  EXPECT_THROW(set(batch, Field::joints, {1}), InputError);
  EXPECT_THROW(set(batch, Field::joint_velocities, std::vector(7, std::nan(""))), InputError);
  EXPECT_THROW(set(batch, Field::energy, {0, 0, 0}), InputError);
  EXPECT_THROW(batch.read(Field::pressure), InputError);
  EXPECT_THROW(batch.joint_names(1), InputError);
}

TEST_P(FigureWorlds, HaveClosedSurfacesThatFaceOutwards) {
  Batch batch = start(scene_of(eel()));
  const SurfaceMesh& surface = batch.surface(0);
  double volume = 0;
  for (const auto& [a, b, c] : surface.triangles) {
    volume += dot(to_vec3(surface.vertices[a]),
                  cross(to_vec3(surface.vertices[b]), to_vec3(surface.vertices[c]))) /
              6;
  }
  // Sixteen sides hold 97.4% of a circle.
  EXPECT_NEAR(volume / (3 * pi * square(0.04) * (0.3 + 4 * 0.04 / 3)), 0.97, 0.01);
}

TEST_P(FigureWorlds, HoldTheirRootAsTheSceneSays) {
  Batch fixed = start(scene_of(eel(), "root = 'fixed'"));
  Batch freed = start(scene_of(eel(""), "root = 'free'"));
  fixed.step(5);
  freed.step(5);
  EXPECT_NEAR(value(fixed, Field::velocity, 2), 0, 1e-12);
  EXPECT_NEAR(value(freed, Field::velocity, 2), -gravity * 0.01, 1e-12);
}

TEST_P(FigureWorlds, RefuseWhatCannotBeSimulatedAndWarnOfTheRest) {
  const auto refused = [&](const Scene& scene, const char* words) {
    EXPECT_THAT([&] { start(scene); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refused(scene_of(eel(), "[[drive]]\njoint = 'nack'"), "no joint 'nack'; did you mean 'neck'");
  refused(scene_of(eel(), "[[drive]]\njoint = 'neck'\naxis = [0, 0, 1]"), "takes no axis");
  refused(scene_of(every_joint_model, "[[drive]]\njoint = 'shoulder'"), "needs an axis");
  refused(scene_of(eel(), "position = [0, 0, -1]", ground), "starts outside plane");
  refused(scene_of(eel(), "", "simulation.worlds = 100000000000\n"), "cannot fit");
  EXPECT_THAT(start(scene_of(eel(), "position = [0, 0, 0.03]", ground)).warnings(),
              Contains(HasSubstr("is eased back in")));
  EXPECT_THAT(start(scene_of(pendulum("range='0.1 1'"))).warnings(),
              Contains(HasSubstr("'pivot' starts outside its range")));
  EXPECT_THAT(
      start(scene_of(eel(), "[[body]]\nshape = 'sphere'\nradius = 0.1\nmodes = 0")).warnings(),
      Contains(HasSubstr("overlaps 'figure'")));
}

}  // namespace
}  // namespace undula::test
