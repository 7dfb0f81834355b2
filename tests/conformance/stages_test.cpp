#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>
#include <undula/validate.hpp>

#include "tests/collision/soups.hpp"
#include "tests/conformance/crowds.hpp"
#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

/// More than the CUDA backend expands to vertices without cuBLAS.
constexpr int many_modes = 70;

class Agreement : public Conformance {
 protected:
  /// Every stage must be there, and pass.
  static void check_stages(const Scene& scene) {
    const Validation validation = validate(scene, options());
    for (const char* name : {"modal", "rigid", "vertices", "energy", "lbvh", "contacts", "solve",
                             "bounce", "strain"}) {
      const auto stage = std::ranges::find(validation.stages, name, &StageResult::name);
      ASSERT_NE(stage, validation.stages.end()) << name;
      EXPECT_LE(measured(name, stage->error), stage->tolerance) << name << ": " << stage->measure;
    }
    EXPECT_TRUE(validation.passed());
  }
};

// These launch every kernel, and are small enough for the checked emulator and compute-sanitizer.
using Stages = Agreement;
INSTANTIATE_TEST_SUITE_P(, Stages, testing::ValuesIn(targets), target_name);

TEST_P(Stages, ElasticStiffAndRigidBodiesInABoxAgreeWithTheReference) {
  Scene scene = mixed_bodies(3);  // The last block is half empty.
  scene.simulation.duration = 0.008;
  check_stages(scene);
}

TEST_P(Stages, ABarInASnugSphereAgreesWithTheReference) {
  Scene scene = free_bar(1);
  scene.simulation.duration = 0.006;
  scene.containers = ball_in_sphere().containers;
  scene.containers[0].geometry.radius = 0.166;
  scene.containers[0].position = {};
  body_of(scene).velocity = {2, 0.5, -1};
  check_stages(scene);
}

TEST_P(Stages, ALoneBarWithManyModesAgreesWithTheReference) {
  Scene scene = mixed_bodies(1);
  scene.simulation.duration = 0.004;
  scene.bodies.resize(1);
  scene.bodies[0].modes = many_modes;
  check_stages(scene);
}

TEST_P(Stages, VerticesOfFewAndManyModesAgreeWithTheReferenceAndHaveTheSameBitsAlone) {
  for (const int modes : {0, 40, many_modes}) {
    Scene scene = free_bar(modes);
    scene.simulation.worlds = 19;  // More than a warp takes at once.
    draw_orientation(scene);
    draw_uniform(scene, "body.scale", 0.5, 2);
    draw_uniform(scene, "body.position.y", -1, 1);
    Batch tested = start(scene);
    Batch reference(scene, {.backend = BackendKind::cpu, .precision = Precision::float64});
    std::vector<double> coordinates(scene.simulation.worlds * modes);
    std::ranges::generate(coordinates,
                          [phase = 0.0]() mutable { return 0.01 * std::sin(++phase); });
    tested.write(Field::modal, coordinates);
    reference.write(Field::modal, coordinates);
    const std::vector<double> found = tested.read(Field::vertices);
    // Sums of 70 terms, with coordinates of about 1 m.
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(20 * rounding()),
                                          reference.read(Field::vertices)))
        << modes;
    std::vector<double> last(found.size() / scene.simulation.worlds);
    tested.read(Field::vertices, std::span(last), 0, scene.simulation.worlds - 1);
    EXPECT_TRUE(std::ranges::equal(last, std::span(found).last(last.size()))) << modes;
  }
}

TEST_P(Stages, ACrowdHasTheSameBitsOnTheWholeGridAndOnAWarpAndAgreesWithTheReference) {
  const ScratchFolder folder;
  Batch alone = start(scrum(folder, 1));
  Batch both = start(scrum(folder, 2));
  Batch reference(scrum(folder, 1), {.backend = BackendKind::cpu, .precision = Precision::float64});
  for (Batch* batch : {&alone, &both, &reference}) {
    batch->step(2);
    expect_all_ok(*batch);
  }
  EXPECT_EQ(world_bits(alone, 0), world_bits(both, 0));
  const std::vector<Point> found = points(alone, Field::position);
  const std::vector<Point> expected = points(reference, Field::position);
  for (std::size_t body = 0; body < found.size(); ++body) {
    EXPECT_LE(length(found[body] - expected[body]), 1e-4) << body;  // The bar of `solve`.
    EXPECT_GT(length(points(alone, Field::contact_impulse)[body]), 0) << body;
  }
  EXPECT_NEAR(points(alone, Field::velocity)[3].y, 0.5, 0.025);  // Restitution 0.5.
}

TEST_P(Stages, CollidersBuildRefitAndQueryAsTheReferenceDoes) {
  EXPECT_GT(check_random_soups(GetParam().backend, {5, 0, 270, 30}, 0.2, 1), 305);
}

INSTANTIATE_TEST_SUITE_P(, Agreement, testing::ValuesIn(targets), target_name);

TEST_P(Agreement, EveryStageOfThrownBallsInABoxMatchesTheReference) {
  check_stages(thrown_balls(sized(8, 3)));
}

TEST_P(Agreement, EveryStageOfThrownBallsInASphereMatchesTheReference) {
  Scene scene = thrown_balls(sized(8, 2));
  scene.containers = ball_in_sphere().containers;
  check_stages(scene);
}

TEST_P(Agreement, EveryVertexIsWithinAMillimetreOfTheReferenceThroughTheFirstBounce) {
  Scene scene = ball_in_box();
  scene.simulation.worlds = sized(64, 3);
  draw_uniform(scene, "body.velocity.x", -1, 1);
  draw_uniform(scene, "body.angular_velocity.x", -10, 10);
  draw_orientation(scene);
  Batch tested = start(scene);
  Batch reference(scene, {.backend = BackendKind::cpu, .precision = Precision::float64});
  tested.step(steps_in(scene, 0.31));
  reference.step(steps_in(scene, 0.31));
  double distance = 0;
  const int stride = sized(1, 4);
  for (std::int64_t step = 0; step < steps_in(scene, 0.04); step += stride) {
    tested.step(stride);
    reference.step(stride);
    const std::vector<Point> found = points(tested, Field::vertices);
    const std::vector<Point> expected = points(reference, Field::vertices);
    for (std::size_t i = 0; i < found.size(); ++i) {
      distance = max(length(found[i] - expected[i]), distance);
    }
  }
  EXPECT_LE(measured("distance", distance), 1e-3);
  expect_all_ok(tested);
  for (const Point& velocity : points(tested, Field::velocity)) {
    EXPECT_GT(velocity.z, 2);
  }
}

TEST_P(Agreement, ValidationFailsWhereThePrecisionCannotHoldTheScene) {
  Scene scene = free_bar(1);
  scene.simulation.duration = 0.01;
  body_of(scene).velocity = {1e25, 0, 0};  // Its square overflows a float.
  EXPECT_EQ(validate(scene, options()).passed(), GetParam().precision == Precision::float64);
}

}  // namespace
}  // namespace undula::test
