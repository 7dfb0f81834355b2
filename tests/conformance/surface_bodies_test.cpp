// Bodies that are given by a surface alone, and a faulty one at that.

#include <gmock/gmock.h>

#include <undula/surface.hpp>

#include "tests/conformance/crowds.hpp"
#include "tests/conformance/fixture.hpp"
#include "tests/embedding/surfaces.hpp"
#include "tests/geometry/meshes.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr int mode_count = 8;

class SurfaceBodies : public Conformance {
 protected:
  BodyProperties& add_surface(Scene& scene, const SurfaceMesh& surface, const Point& position,
                              int modes = mode_count) const {
    Geometry geometry =
        mesh_fixture(folder, "surface" + std::to_string(scene.bodies.size()), surface).geometry;
    geometry.resolution = 4;
    return add_body(scene, geometry, position, modes);
  }

  /// A cube of 0.2 m without its bottom face.
  static SurfaceMesh open_cube() {
    return without(box_surface({0.2, 0.2, 0.2}),
                   [](auto, const Vector3& centre) { return centre[2] < -0.099; });
  }

  /// A cube of 0.2 m in which four bars meet along one edge, with a fifth box buried in them.
  static SurfaceMesh tangled_cube() {
    SurfaceMesh surface = box_surface({0.11, 0.09, 0.07});
    for (const double x : {-0.05, 0.05}) {
      for (const double y : {-0.05, 0.05}) {
        surface = together(surface, box_surface({0.1, 0.1, 0.2}, {x, y, 0}));
      }
    }
    return surface;
  }

  static Scene empty_box() {
    Scene scene = cube_in_box();
    scene.bodies.clear();
    return scene;
  }

  ScratchFolder folder;
};

INSTANTIATE_TEST_SUITE_P(, SurfaceBodies, testing::ValuesIn(targets), target_name);

TEST_P(SurfaceBodies, AnOpenAndATangledCubeWeighAndStandAsASolidOneDoes) {
  for (const SurfaceMesh& surface : {open_cube(), tangled_cube()}) {
    Scene scene = empty_box();
    add_surface(scene, surface, {0, 0, 0.1}).damping_stiffness = 5e-3;
    Batch batch = start(scene);
    const SurfaceMesh read = read_solid(scene.bodies[0].geometry.mesh).surface;
    EXPECT_EQ(surface_of(batch, 0).triangles, read.triangles);
    batch.step(sized(200, 25));
    expect_all_ok(batch);
    // Its own weight shortens a column of 0.2 m by 0.2 mm.
    EXPECT_NEAR(points(batch, Field::position)[0].z, 0.1, overlap_limit);
    EXPECT_LE(depth_behind(surface_of(batch, 0), {}, {0, 0, 1}), overlap_limit);
    EXPECT_NEAR(total_energies(batch)[0] / (8 * gravity * 0.1), 1, 0.01);
  }
}

TEST_P(SurfaceBodies, AnOpenCubeLandsOnTheRimOfItsHoleOnATangledOne) {
  for (const int modes : {0, mode_count}) {
    Scene scene = empty_box();
    add_surface(scene, tangled_cube(), {0, 0, 0.1}, modes).damping_stiffness = 5e-3;
    BodyProperties& top = add_surface(scene, open_cube(), {0.02, 0.01, 0.301}, modes);
    top.orientation = turned({0, 0, 1}, 0.5);
    top.velocity = {0, 0, -0.3};
    top.damping_stiffness = 5e-3;
    Batch batch = start(scene);
    batch.step(sized(250, 5));
    expect_all_ok(batch);
    // Falling through would have taken it 3 mm lower within five steps.
    EXPECT_NEAR(points(batch, Field::position)[1].z, 0.3, 2 * overlap_limit) << modes;
  }
}

TEST_P(SurfaceBodies, ABallBouncesOffEither) {
  for (const SurfaceMesh& surface : {open_cube(), tangled_cube()}) {
    Scene scene = weightless();
    add_surface(scene, surface, {});
    add_ball(scene, {0.201, 0.002, 0.01}).velocity = {-1, 0, 0};
    Batch batch = start(scene);
    const double energy = total_energies(batch)[0];
    batch.step(sized(40, 10));
    expect_all_ok(batch);
    const std::vector<Point> velocities = points(batch, Field::velocity);
    const double ball_mass = 4.18879;  // The cube's is 8.
    EXPECT_NEAR((8 * velocities[0].x + ball_mass * velocities[1].x) / ball_mass, -1, 0.01);
    EXPECT_LT(velocities[0].x, velocities[1].x);
    EXPECT_LE(total_energies(batch)[0], energy);
  }
}

TEST_P(SurfaceBodies, AStartInsideAnOpenBodyIsRefusedAndMillimetresArePointedOut) {
  Scene scene = weightless();
  add_surface(scene, open_cube(), {}, 0).scale = 1000;
  EXPECT_THAT(start(scene).warnings(), Contains(HasSubstr("millimetres")));
  add_ball(scene, {}, 0);
  EXPECT_THAT(refusal([&] { start(scene); }), HasSubstr("starts inside"));
}

/// The scene of bench/brain_drop.toml.
TEST(SlowDroppedBrain, BouncesWithoutSinkingAndComesToRest) {
  const std::filesystem::path file = data_file("meshes/brain_mni152.ply");
  if (file.empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  Scene scene = ball_in_box();
  scene.bodies.clear();
  Geometry geometry;
  geometry.mesh = file;
  BodyProperties& brain = add_body(scene, geometry, {0, 0, 0.1317}, 32);
  brain.scale = 1e-3;
  brain.young = 3e4;
  scene.bodies[0].poisson = 0.45;
  brain.density = 1040;
  BatchOptions options;
  options.backend = BackendKind::cpu;
  Batch batch(scene, options);
  const auto depth = [&] { return depth_behind(surface_of(batch, 0), {}, {0, 0, 1}); };
  EXPECT_NEAR(depth(), -0.05, 1e-4);
  const double first_energy = total_energies(batch)[0];
  // The file's signed volume counts its one buried part twice, which is far less than this.
  EXPECT_NEAR(first_energy / (1040 * 1532300.26e-9 * gravity * 0.1317), 1, 0.005);
  for (int look = 0; look < 100; ++look) {
    batch.step(steps_in(scene, 0.1));
    ASSERT_LE(depth(), overlap_limit / 10);
    ASSERT_LE(total_energies(batch)[0], first_energy * (1 + 1e-5));
  }
  // It landed at 1 m/s. Its light damping leaves a quiver.
  EXPECT_NEAR(depth(), 0, overlap_limit / 10);
  EXPECT_LT(length(points(batch, Field::velocity)[0]), 0.01);
  EXPECT_LT(length(points(batch, Field::angular_velocity)[0]), 0.05);
}

}  // namespace
}  // namespace undula::test
