// Scenes without files, in C and in C++.

#include <array>
#include <cmath>

#include <undula/batch.hpp>
#include <undula/error.hpp>
#include <undula/scene_assets.hpp>

#include "tests/batch/environment.hpp"
#include "tests/c_api/fixture.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// One tet, with its right angles at the origin, and the same as a surface.
constexpr std::array<double, 12> corners{0, 0, 0, 0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.1};
constexpr std::array tet{0, 1, 2, 3};
constexpr std::array faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

SceneAssets one_mesh(MeshData data) {
  return {.meshes = {{"part", std::make_shared<const MeshData>(std::move(data))}}};
}

Scene part_scene(MeshData data, const std::vector<std::string>& overrides = {"part.modes=0"}) {
  return parse_scene("[[body]]\nname = 'part'\nmesh = 'part'", "folder/scene.toml", overrides,
                     one_mesh(std::move(data)));
}

constexpr BatchOptions on_cpu{.backend = BackendKind::cpu, .precision = Precision::float64};

UNDULA_C_SUITE(CScenes);

TEST_P(CScenes, ArraysAloneMakeABodyThatRidesADrivenObstacle) {
  // A cache that cannot be written costs only a warning.
  const ScratchFolder folder;
  const ScopedVariable cache("UNDULA_CACHE_DIR", folder.write("file", "") / "cache");
  CScene scene;
  ASSERT_OK(undula_scene_create(nullptr, scene.out()));
  ASSERT_OK(undula_scene_set(scene, "simulation.dt=0.004"));
  {
    CMesh mesh;
    const std::vector<float> sheet{-1, -1, 0, 1, -1, 0, 0, 1, 0};
    ASSERT_OK(undula_mesh_from_triangles(on_host(sheet), on_host(std::array{0, 1, 2}), mesh.out()));
    undula_fixture_options lift = undula_fixture_defaults();
    lift.mesh = mesh;
    lift.driven = 1;
    ASSERT_OK(undula_scene_add_obstacle(scene, &lift));
    undula_fixture_options room = undula_fixture_defaults();
    room.shape = "sphere";
    room.dimensions[0] = 2;
    ASSERT_OK(undula_scene_add_container(scene, &room));

    ASSERT_OK(undula_mesh_from_tets(on_host(corners), on_host(tet), 4, mesh.out()));
    undula_body_options body = undula_body_defaults();
    body.mesh = mesh;
    body.modes = 4;
    body.density = 6000;  // 1 kg
    body.young = 1e8;
    body.position[2] = 0.025;
    body.velocity[2] = 0.1;
    ASSERT_OK(undula_scene_add_body(scene, &body));
  }
  const CBatch batch = start(scene);
  EXPECT_THAT(list(batch, UNDULA_BODY_NAMES), ElementsAre("body0"));
  EXPECT_THAT(list(batch, UNDULA_FIXTURE_NAMES), ElementsAre("obstacle0"));
  EXPECT_THAT(list(batch, UNDULA_WARNINGS), Contains(HasSubstr("were not cached")));
  const float raised[] = {0, 0, 0.02F, 1, 0, 0, 0};
  ASSERT_OK(undula_batch_write(batch, UNDULA_FIXTURE_TARGETS, raised, 7));
  ASSERT_OK(undula_batch_step(batch, 50));
  EXPECT_NEAR(read(batch, UNDULA_POSITION)[2], 0.045, 5e-4);  // 1% of the body's height.
  EXPECT_NEAR(read(batch, UNDULA_CONTACT_IMPULSE)[2], g * 0.2, 0.01 * g * 0.2);
}

TEST_P(CScenes, OptionsTextAndFilesGiveTheSameWorlds) {
  const std::string text = R"(
    simulation.worlds = 2
    obstacle = [{ name = "ground", shape = "plane" }]
    [[body]]
    name = "part"
    mesh = "part.obj"
    resolution = 3
    modes = 4
    position = [0, 0, 0.026]
    angular_velocity = [1, 2, 3])";
  const ScratchFolder folder;
  folder.write("part.obj",
               "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  CScene scenes[3];
  ASSERT_OK(undula_scene_load(folder.write("scene.toml", text).c_str(), scenes[0].out()));

  CMesh mesh;
  ASSERT_OK(undula_mesh_from_triangles(on_host(corners), on_host(faces), mesh.out()));
  const undula_asset asset{"part.obj", mesh, nullptr};
  undula_scene_options given = undula_scene_defaults();
  given.text = text.c_str();
  given.assets = &asset;
  given.asset_count = 1;
  ASSERT_OK(undula_scene_create(&given, scenes[1].out()));

  ASSERT_OK(undula_scene_create(nullptr, scenes[2].out()));
  undula_fixture_options ground = undula_fixture_defaults();
  ground.shape = "plane";
  ground.dimensions[2] = 1;
  ASSERT_OK(undula_scene_add_obstacle(scenes[2], &ground));
  undula_body_options body = undula_body_defaults();
  body.name = "part";
  body.mesh = mesh;
  body.resolution = 3;
  body.modes = 4;
  body.position[2] = 0.026;
  ASSERT_OK(undula_scene_add_body(scenes[2], &body));
  ASSERT_OK(undula_scene_set(scenes[2], "part.angular_velocity=[1, 2, 3]"));
  ASSERT_OK(undula_scene_set(scenes[2], "simulation.worlds=2"));

  std::vector<double> vertices[3];
  for (int i = 0; i < 3; ++i) {
    const CBatch batch = start(scenes[i]);
    ASSERT_OK(undula_batch_step(batch, 10));
    EXPECT_GT(read(batch, UNDULA_CONTACT_IMPULSE)[2], 0);
    vertices[i] = read(batch, UNDULA_VERTICES);
    EXPECT_EQ(vertices[i], vertices[0]) << i;
  }
}

TEST(CScenesRefuse, BadMeshes) {
  CMesh mesh;
  const undula_array points = on_host(corners);
  const auto surface = [&](undula_array vertices, const std::vector<int>& triangles) {
    return undula_mesh_from_triangles(vertices, on_host(triangles), mesh.out());
  };
  EXPECT_REFUSED(surface(points, {0, 1, 2, 1, 2, 4}), "triangle 1 names vertex 4, but there are 4");
  EXPECT_REFUSED(surface(points, {0, 1, -1}), "triangle 0 names vertex -1");
  EXPECT_REFUSED(surface(points, {0, 1}), "multiple of 3");
  EXPECT_REFUSED(surface(points, {}), "no triangles");
  EXPECT_REFUSED(surface(on_host(std::vector<float>{0, 0, 0, 1, NAN, 0}), {0, 1, 1}),
                 "vertex 1 has the");
  EXPECT_REFUSED(surface(on_host(faces), {0, 1, 2}), "float32 or float64");
  EXPECT_REFUSED(surface(undula_device_array(points.data, 12, points.type), {0, 1, 2}),
                 "on the host");
  EXPECT_REFUSED(surface(undula_host_array(nullptr, 12, points.type), {0, 1, 2}), "is null");
  EXPECT_REFUSED(undula_mesh_from_triangles(points, points, mesh.out()), "int32");
  EXPECT_REFUSED(undula_mesh_from_triangles(points, on_host(faces), nullptr), "is null");
  EXPECT_REFUSED(undula_mesh_from_tets(points, points, 4, mesh.out()), "int32");
  EXPECT_REFUSED(undula_mesh_from_tets(points, on_host(tet), 0, mesh.out()), "4 or 10 nodes");
  EXPECT_REFUSED(undula_mesh_from_tets(points, on_host(tet), 10, mesh.out()), "4 indices");
  EXPECT_REFUSED(undula_mesh_from_tets(points, on_host(std::array{0, 1, 2, 7}), 4, mesh.out()),
                 "tet 0 names node 7");
  EXPECT_EQ(mesh, nullptr);
}

TEST(CScenesRefuse, BadScenesAndChanges) {
  CScene scene;
  EXPECT_REFUSED(undula_scene_load(nullptr, scene.out()), "is null");
  EXPECT_REFUSED(undula_scene_load("no such.toml", scene.out()), "no such.toml: cannot read");
  EXPECT_REFUSED(undula_scene_create(nullptr, nullptr), "is null");
  undula_scene_options given = undula_scene_defaults();
  given.text = "[[body]]\nyung = 1";
  given.path = "level.toml";
  EXPECT_REFUSED(undula_scene_create(&given, scene.out()), "level.toml:2: unknown key 'yung'");
  given.override_count = 1;
  EXPECT_REFUSED(undula_scene_create(&given, scene.out()), "`overrides` is null");
  const undula_asset empty{"part", nullptr, nullptr};
  given.assets = &empty;
  given.asset_count = 1;
  EXPECT_REFUSED(undula_scene_create(&given, scene.out()), "either a mesh or a model");

  ASSERT_OK(undula_scene_create(nullptr, scene.out()));
  CBatch batch;
  EXPECT_REFUSED(undula_batch_create(scene, nullptr, batch.out()), "no body");
  EXPECT_REFUSED(undula_scene_set(scene, "simulation.dt=-1"), "above 0");
  EXPECT_REFUSED(undula_scene_set(scene, nullptr), "is null");
  EXPECT_REFUSED(undula_scene_set(nullptr, "simulation.dt=1"), "is null");
  undula_body_options body = undula_body_defaults();
  undula_fixture_options fixture = undula_fixture_defaults();
  EXPECT_REFUSED(undula_scene_add_body(nullptr, &body), "is null");
  EXPECT_REFUSED(undula_scene_add_body(scene, nullptr), "is null");
  EXPECT_REFUSED(undula_scene_add_container(nullptr, &fixture), "is null");
  EXPECT_REFUSED(undula_scene_add_obstacle(scene, nullptr), "is null");
  EXPECT_REFUSED(undula_scene_add_body(scene, &body), "either a mesh or a shape");
  body.name = fixture.name = "ball";
  body.shape = "spere";
  EXPECT_REFUSED(undula_scene_add_body(scene, &body), "'sphere'");
  body.shape = "sphere";
  EXPECT_REFUSED(undula_scene_add_body(scene, &body), "ball.radius must be above 0");
  fixture.shape = "plane";
  EXPECT_REFUSED(undula_scene_add_container(scene, &fixture), "encloses nothing");
  body.dimensions[0] = 0.1;
  body.modes = 0;
  ASSERT_OK(undula_scene_add_body(scene, &body));
  EXPECT_REFUSED(undula_scene_add_obstacle(scene, &fixture), "taken");
  ASSERT_OK(undula_batch_create(scene, nullptr, batch.out()));
  EXPECT_THAT(list(batch, UNDULA_BODY_NAMES), ElementsAre("ball"));
}

TEST(MeshesInMemory, AreRepairedAsFilesAre) {
  TetMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {9, 9, 9}, {0, 0, 1}}, {0, 2, 1, 4}};
  Batch batch(part_scene({.tets = mesh}, {"part.modes=0", "part.velocity.x=1"}), on_cpu);
  EXPECT_THAT(batch.warnings(),
              ElementsAre("part: removed 1 unused node", "part: reoriented 1 inverted tet"));
  EXPECT_NEAR(batch.read(Field::energy)[0], 1000.0 / 6 / 2, 1e-9);

  SurfaceMesh surface = batch.surface(0);
  std::swap(surface.triangles[0][0], surface.triangles[0][1]);
  EXPECT_THAT(Batch(part_scene({.surface = surface}, {"part.modes=0", "part.resolution=3"}), on_cpu)
                  .warnings(),
              Contains("part: reoriented 1 flipped face"));

  const auto problem = [](MeshData data) {
    return refusal([&] { const Batch refused(part_scene(std::move(data)), on_cpu); });
  };
  EXPECT_THAT(problem({}), HasSubstr("folder/scene.toml:1: body 'part': part: it is empty"));
  EXPECT_THAT(problem({.tets = mesh, .surface = surface}), HasSubstr("only one of"));
  mesh.nodes[4] = {1, 1, 0};
  EXPECT_THAT(problem({.tets = mesh}), HasSubstr("'part': part: tet 0 "));
  mesh.nodes[4][1] = INFINITY;
  EXPECT_THAT(problem({.tets = mesh}), HasSubstr("node 4 has the coordinate inf"));
}

TEST(MeshesInMemory, ModesStandInForTheirMeshAndBringTheirMaterial) {
  const TetMesh box = make_box({0.1, 0.1, 0.1}, 2);
  ModesFile modes{.basis = compute_modes(box, {.count = 6, .order = 1}), .order = 1, .young = 3e5};
  Scene saved = part_scene({.modes = modes}, {});
  EXPECT_EQ(saved.bodies[0].properties.young, 3e5);
  Scene solved = part_scene({.tets = box}, {"part.modes=6", "part.order=1", "part.young=3e5"});
  std::vector<double> vertices[2];
  for (Scene* scene : {&saved, &solved}) {
    // Any kind of mesh serves as a container, and needs no name.
    Container& room = scene->containers.emplace_back();
    room.geometry.data = scene->bodies[0].geometry.data;
    room.scale = 1.02;
    Batch batch(*scene, on_cpu);
    batch.step(20);
    EXPECT_GT(batch.read(Field::contact_impulse)[2], 0);
    vertices[scene == &saved ? 0 : 1] = batch.read(Field::vertices);
  }
  EXPECT_EQ(vertices[0], vertices[1]);

  // A value that was set to the usual default is not taken from the modes again.
  apply_overrides(saved, {"part.young=1e6"});
  apply_overrides(saved, {"part.poisson=0.4"});
  EXPECT_EQ(saved.bodies[0].properties.young, 1e6);
  EXPECT_THAT(refusal([&] { const Batch batch(saved, on_cpu); }), HasSubstr("poisson is 0.4"));
  modes.basis.surface_modes.pop_back();
  EXPECT_THAT(refusal([&] { check_mesh_data({.modes = modes}); }), HasSubstr("disagree"));
}

TEST(ModelsInMemory, NameTheirLineInAnError) {
  Scene scene = parse_scene(arm_scene, "", {}, {.models = {{"arm.xml", "<mujoco>\n<a></b>"}}});
  EXPECT_THAT(refusal([&] { const Batch batch(scene, on_cpu); }),
              HasSubstr("arm.xml:2: not valid XML"));
  scene.articulations[0].model.clear();
  scene.articulations[0].text = arm_model;
  EXPECT_THAT(Batch(scene, on_cpu).link_names(0), ElementsAre("upper"));
  apply_overrides(scene, {"arm.model=other.xml"});
  EXPECT_THAT(refusal([&] { const Batch batch(scene, on_cpu); }), HasSubstr("other.xml: cannot"));
}

TEST(SceneChanges, ActAsOverridesDoWhileLoading) {
  const std::string text = std::string(cube_scene) + "copies = 2\nspacing = 0.2";
  Scene scene = parse_scene(text);
  apply_overrides(scene, {"cube.position.z=2", "cube.shape=sphere", "cube.radius=0.03",
                          "ground.orientation=[2, 0, 0, 0]"});
  for (const Body& body : scene.bodies) {
    EXPECT_EQ(body.properties.position[2], 2);
    EXPECT_EQ(body.geometry.radius, 0.03);
  }
  EXPECT_EQ(scene.obstacles[0].orientation[0], 1);
  apply_overrides(scene, {"cube.mesh=part"}, one_mesh({.tets = make_box({1, 1, 1}, 2)}));
  EXPECT_NE(scene.bodies[1].geometry.data, nullptr);
  apply_overrides(scene, {"cube.mesh=part"});
  EXPECT_EQ(scene.bodies[1].geometry.data, nullptr);
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("has length 2")));

  scene.simulation.worlds = 1;
  apply_overrides(scene, {"vary.cube.young={values=[1e5, 1e6, 1e7]}"});
  EXPECT_EQ(scene.simulation.worlds, 3);
  for (const auto& [change, words] : {std::pair{"cube.young=-1", "above 0"},
                                      {"cube.shape=capsule", "is missing"},
                                      {"cube.size=[1, 1, 1]", "does not apply"},
                                      {"cube.copies=3", "while the scene is loaded"},
                                      {"cub.young=1", "'cube'"}}) {
    const std::vector<std::string> changes{"simulation.dt=1", change};
    EXPECT_THAT(refusal([&] { apply_overrides(scene, changes); }), HasSubstr(words));
    EXPECT_EQ(scene.simulation.dt, 0.002);
  }
}

}  // namespace
}  // namespace undula::test
