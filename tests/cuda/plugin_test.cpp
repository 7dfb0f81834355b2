#include <gtest/gtest.h>
#include <undula/collision.hpp>
#include <undula/error.hpp>
#include <undula/sampling.hpp>
#include <undula/validate.hpp>

#include "tests/conformance/scenes.hpp"
#include "tests/cuda/emulated_plugin.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

constexpr BatchOptions on_cuda{.backend = BackendKind::cuda};

TEST_F(EmulatedPlugin, SteppingNeitherAllocatesNorWaits) {
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    Batch batch(mixed_bodies(2), {.backend = BackendKind::cuda, .precision = precision});
    const std::int64_t allocated = allocations();
    const std::int64_t waited = host_waits();
    batch.step(1);
    batch.step(4);
    EXPECT_EQ(host_waits(), waited);
    batch.wait();
    EXPECT_GT(host_waits(), waited);
    EXPECT_EQ(allocations(), allocated);
    EXPECT_GT(points(batch, Field::contact_impulse)[0].z, 0);
  }
}

TEST_F(EmulatedPlugin, ManyStepsTakeOneLaunch) {
  for (const Scene& scene : {thrown_balls(2), mixed_bodies(2)}) {
    Batch batch(scene, on_cuda);
    batch.wait();
    const std::int64_t before = launches("");
    batch.step(5);
    batch.wait();
    EXPECT_EQ(launches(""), before + 1);
  }
}

TEST_F(EmulatedPlugin, ReadingAgainAllocatesNothing) {
  Batch batch(mixed_bodies(2), on_cuda);
  world_bits(batch, 0);
  const std::int64_t before = allocations();
  world_bits(batch, 1);
  EXPECT_EQ(allocations(), before);
}

TEST_F(EmulatedPlugin, ValidationLaunchesEveryKernel) {
  Scene scene = mixed_bodies(1);
  scene.simulation.duration = 0.008;
  Scene alone = thrown_balls(1);
  alone.simulation.duration = 0.008;
  scene.bodies[0].modes = 70;  // Its vertices go through cuBLAS.
  const std::vector<const char*> kernels{
      "step_crowds",    "step_worlds",   "read_parts",  "report_worlds", "detect_worlds",
      "bound_centres",  "assign_codes",  "link_nodes",  "fit_boxes",     "gather_coordinates",
      "place_vertices", "expand_bodies", "lay_out_rows"};
  expect_launches(kernels, [&] {
    validate(scene, on_cuda);
    validate(alone, on_cuda);
  });
}

TEST_F(EmulatedPlugin, FiguresStepInOneLaunchWithoutAllocatingOrWaiting) {
  const ScratchFolder folder;
  folder.write("model.xml",
               "<mujoco><worldbody><body><joint type='ball'/><geom size='0.1' pos='1 0 0'/></body>"
               "</worldbody></mujoco>");
  Batch batch(parse_scene("simulation = {dt = 0.002, duration = 1, worlds = 20}\n"
                          "[[articulation]]\nmodel = 'model.xml'",
                          folder.path() / "scene.toml"),
              on_cuda);
  batch.wait();
  const std::int64_t transfers = launches("access_tanks");
  batch.read(Field::velocity);
  const std::int64_t allocated = allocations();
  const std::int64_t waited = host_waits();
  const std::int64_t before = launches("step_tanks");
  batch.step(3);
  EXPECT_EQ(host_waits(), waited);
  EXPECT_LT(batch.read(Field::velocity).back(), 0);
  EXPECT_EQ(allocations(), allocated);
  EXPECT_EQ(launches("step_tanks"), before + 1);
  EXPECT_EQ(launches("access_tanks"), transfers + 2);
}

TEST_F(EmulatedPlugin, AColliderLaunchesNoMoreForManyMeshesAndAllocatesOnlyAtFirst) {
  const auto launches_for = [&](std::int32_t count) {
    const std::vector meshes(count, SurfaceMesh{{{}}, {{0, 0, 0}}});
    const std::vector<float> coordinates(3 * count);
    const std::vector pairs(count, MeshPair{0, count - 1});
    Collider collider(meshes, {.backend = BackendKind::cuda});
    const auto frame = [&] {
      collider.refit(coordinates);
      collider.rebuild();
      EXPECT_EQ(collider.query(pairs).size(), count);
    };
    frame();
    const std::int64_t allocated = allocations();
    const std::int64_t launched = launches("");
    frame();
    EXPECT_EQ(allocations(), allocated);
    return launches("") - launched;
  };
  EXPECT_EQ(launches_for(500), launches_for(2));
}

TEST_F(EmulatedPlugin, ASamplerLaunchesEveryKernelAndAllocatesOnlyAtFirst) {
  const std::vector<SamplingLink> links(3, {.radius = 1});
  Sampler sampler({.backend = BackendKind::cuda, .cell = 0.1, .edge_rule = false});
  const auto frame = [&](std::size_t count) {
    std::vector<Vector3> at_faces(count);
    std::vector<Vector3> at_samples(sampler.sample(links, std::vector<SamplingFace>(count)).size());
    sampler.gather_forces(at_faces, at_samples);
    sampler.interpolate(at_samples, at_faces);
  };
  frame(100);
  const std::vector<const char*> kernels{
      "clear_arrays",   "map_faces",           "elect_faces",        "mark_samples",
      "ensure_samples", "scan_tiles",          "add_earlier_tiles",  "list_samples",
      "choose_donors",  "bound_sample_leaves", "bound_sample_nodes", "rescue_faces",
      "enlist_takers",  "order_takers",        "interpolate_faces",  "gather_at_samples"};
  const std::int64_t allocated = allocations();
  expect_launches(kernels, [&] { frame(105); });
  EXPECT_EQ(allocations(), allocated);
}

TEST_F(EmulatedPlugin, IsListedAsEmulatedAndNeverChosenAutomatically) {
  const DeviceList list = list_devices();
  ASSERT_EQ(list.devices.size(), 2U) << list.cuda_problem;
  EXPECT_TRUE(list.devices[1].emulated);
  const Batch batch(free_bar(0));
  EXPECT_EQ(batch.device().backend, "cpu");
  EXPECT_NE(batch.device_reason().find("emulator"), std::string::npos);
}

TEST_F(EmulatedPlugin, ADeviceThatIsNotThereIsRefused) {
  EXPECT_THROW(Batch(free_bar(0), {.backend = BackendKind::cuda, .device = 1}), InputError);
  EXPECT_THROW(Batch(free_bar(0), {.backend = BackendKind::cuda, .device = -1}), InputError);
}

TEST_F(EmulatedPlugin, ABatchMayBeDestroyedWithStepsStillQueued) {
  Batch survivor(thrown_balls(1), on_cuda);
  Batch(thrown_balls(1), on_cuda).step(3);
  survivor.step(3);
  EXPECT_GT(points(survivor, Field::contact_impulse)[0].z, 0);
}

}  // namespace
}  // namespace undula::test
