#include <cmath>

#include <gmock/gmock.h>
#include <undula/mesh_data.hpp>

#include "tests/conformance/fixture.hpp"
#include "tests/fluid/flows.hpp"

// Obstacles, containers and rigid meshes in a fluid.
namespace undula::test {
namespace {

UNDULA_CONFORMANCE_SUITE(Obstacles);

Geometry mesh_of(SurfaceMesh surface) {
  Geometry geometry;
  geometry.data = std::make_shared<const MeshData>(MeshData{.surface = std::move(surface)});
  return geometry;
}

Fixture fixture_of(Geometry geometry, const Vector3& position) {
  Fixture fixture;
  fixture.name = "fixture";
  fixture.geometry = std::move(geometry);
  fixture.position = position;
  return fixture;
}

TEST_P(Obstacles, AnyKindOfFloorMakesACavityAShallowOne) {
  const int steps = sized(60, 2);
  const auto energy_in = [&](const Scene& scene) {
    Batch batch = start(scene);
    batch.step(steps);
    expect_all_ok(batch);
    const std::vector<double> flow = batch.read(Field::fluid_velocity);
    const std::int64_t depth = batch.shape(Field::fluid_velocity).at(2);
    // Beneath the floor, halfway along.
    EXPECT_NEAR(depth == 16 ? flow[3 * (8 * depth + 3)] : 0, 0, 1e-5);
    return batch.read(Field::energy)[0];
  };
  const Scene deep = parse_scene(R"(
    simulation.dt = 0.02
    [fluid]
    size = [1, 0.0625, 1]
    cell = 0.0625
    density = 1
    viscosity = 0.05
    slip = [false, true, false]
    lid_velocity = [1, 0, 0])");
  Scene shallow = deep;
  fluid_of(shallow).size[2] = 0.5;
  const double expected = energy_in(shallow);

  const Geometry slab{.shape = Shape::box, .mesh = {}, .size = {3, 3, 1}};
  const Geometry sheet = mesh_of({{{-2, -2, 0}, {3, -2, 0}, {0, 3, 0}}, {{0, 1, 2}}});
  for (const Fixture& floor :
       {fixture_of({.shape = Shape::plane, .mesh = {}}, {}), fixture_of(slab, {0, 0, -0.5}),
        fixture_of(mesh_of(boundary_surface(make_box(slab.size))), {0, 0, -0.5}),
        fixture_of(sheet, {0, 0, -0.0625})}) {
    Scene scene = deep;
    scene.obstacles.push_back(floor);
    EXPECT_NEAR(energy_in(scene) / expected, 1, 0.01);
  }
  Scene contained = deep;
  contained.containers.push_back(fixture_of(slab, {0, 0, 0.5}));
  EXPECT_NEAR(energy_in(contained) / expected, 1, 0.01);
}

TEST_P(Obstacles, ASphereInARoundVesselHasStokessAddedMass) {
  if (sized(false, true)) {
    GTEST_SKIP() << "too long for the emulator";
  }
  // (b^3 + 2 a^3) / (2 (b^3 - a^3)) of the displaced mass, for b = 2 a.
  constexpr double expected = 10.0 / 14;
  constexpr double ratio = 0.1;
  for (const Geometry& vessel : {Geometry{.shape = Shape::sphere, .mesh = {}, .radius = 1},
                                 mesh_of(boundary_surface(make_sphere(1, 12)))}) {
    Scene scene = sphere_in_cube(34, 2.125, 1, ratio, 0);
    scene.containers.push_back(fixture_of(vessel, scene.bodies[0].properties.position));
    Batch batch = start(scene);
    batch.step();
    const double acceleration = batch.read(Field::velocity)[2] / scene.simulation.dt;
    // The bar of a sphere in a cube.
    EXPECT_NEAR(measured("ratio", (gravity * (1 - ratio) / acceleration - ratio) / expected), 1,
                0.015);
  }
}

TEST_P(Obstacles, ABoxOfTrianglesMovesAsABoxDoes) {
  Scene exact = sphere_in_cube(10, 0.1, 0.04, 3, 0.1);
  exact.bodies[0].geometry = {.shape = Shape::box, .mesh = {}, .size = {0.05, 0.04, 0.03}};
  exact.bodies[0].properties.orientation = {0.8, 0.36, 0.48, 0};
  exact.bodies[0].properties.angular_velocity = {3, 1, 2};
  Scene meshed = exact;
  meshed.bodies[0].geometry = {};
  meshed.bodies[0].geometry.data =
      std::make_shared<const MeshData>(MeshData{.tets = make_box({0.05, 0.04, 0.03}, 2)});
  Batch expected = start(exact);
  Batch found = start(meshed);
  expected.step(sized(6, 1));
  found.step(sized(6, 1));
  EXPECT_EQ(found.reports()[0].couple_faces, expected.reports()[0].couple_faces);
  // Only the distances of walls from uncut cells differ, and only beside the box's edges.
  for (const Field field : {Field::velocity, Field::angular_velocity}) {
    const Point own = points(expected, field)[0];
    EXPECT_LT(length(points(found, field)[0] - own), 2e-3 * length(own)) << field_name(field);
  }
}

TEST_P(Obstacles, ABallComesToRestOnOneWithItsNetWeight) {
  Scene scene = sphere_in_cube(10, 0.1, 0.04, 2, 1);
  scene.obstacles.push_back(
      fixture_of({.shape = Shape::box, .mesh = {}, .size = {0.06, 0.06, 0.02}}, {0, 0, -0.03}));
  scene.bodies[0].properties.position[2] = sized(0.003, 0.0);
  Batch batch = start(scene);
  batch.step(sized(60, 1));
  const double before = batch.read(Field::contact_impulse)[2];
  batch.step();
  const double weight = 1000 * gravity * 4 * pi / 3 * std::pow(0.02, 3);
  EXPECT_NEAR((batch.read(Field::contact_impulse)[2] - before) / 0.005 / weight, 1, 0.005);
  EXPECT_NEAR(batch.read(Field::position)[2], 0, 1e-5);
}

TEST_P(Obstacles, AVastOneRunsWithSampledCouplingUnlessItFillsTheTank) {
  Scene scene = sphere_in_cube(8, 0.08, 0.02, 2, 1e-3);
  fluid_of(scene).coupling = FluidCoupling::sampled;
  scene.obstacles.push_back(
      fixture_of({.shape = Shape::box, .mesh = {}, .size = {1e3, 1e3, 1}}, {0, 0, -0.52}));
  Batch batch = start(scene);
  batch.step();
  expect_all_ok(batch);
  EXPECT_GT(batch.reports()[0].couple_faces, 8 * 8);
  scene.obstacles[0].position = {};
  EXPECT_THAT([&] { start(scene); }, testing::ThrowsMessage<InputError>(
                                         testing::HasSubstr("leaves no room for the fluid")));
}

TEST_P(Obstacles, AMeshThatFillsTheTankOrAContainerThatMissesItIsRefused) {
  const auto open = [&](const std::string& fixture) {
    start(parse_scene("[fluid]\nsize = [0.08, 0.08, 0.08]\ncell = 0.01\n" + fixture));
  };
  const std::string ring = "shape = 'torus'\nradius = 1\ntube_radius = 0.5\n";
  const std::string globe = "[[container]]\nshape = 'sphere'\nradius = 0.02\n";
  const std::string aside = "position = [1, 0, 0]";
  const std::vector<std::string> refused{"[[obstacle]]\n" + ring + aside, "[[container]]\n" + ring,
                                         globe + aside};
  for (const std::string& fixture : refused) {
    EXPECT_THAT([&] { open(fixture); }, testing::ThrowsMessage<InputError>(
                                            testing::HasSubstr("leaves no room for the fluid")));
  }
  EXPECT_NO_THROW(open("[[obstacle]]\n" + ring));
  EXPECT_NO_THROW(open("[[container]]\n" + ring + aside));
  EXPECT_NO_THROW(open(globe));
}

TEST_P(Obstacles, OneThatTheGridCannotSeeIsReported) {
  Scene scene = sphere_in_cube(8, 0.08, 0.02, 2, 1e-3);
  scene.obstacles.push_back(
      fixture_of({.shape = Shape::box, .mesh = {}, .size = {0.06, 0.06, 0.005}}, {0, 0, -0.03}));
  EXPECT_THAT(start(scene).warnings(),
              testing::ElementsAre(testing::HasSubstr("obstacle 'fixture' is thinner than")));
}

}  // namespace
}  // namespace undula::test
