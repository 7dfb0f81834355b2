// Threads, leaks and allocations.

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <thread>

#include <undula/batch.hpp>

#include "tests/c_api/fixture.hpp"
#include "tests/c_api/host_memory.hpp"
#include "tests/cuda_emulator/counters.hpp"
#include "tests/cuda_emulator/plugin_function.hpp"

namespace undula::test {
namespace {

UNDULA_C_SUITE(CResources);

std::int64_t entries_of(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

/// The emulated device's allocations and host waits so far.
std::int64_t emulator_stalls() {
  const char* named = std::getenv("UNDULA_CUDA_PLUGIN");
  const char* plugin = named != nullptr ? named : "";
  return UNDULA_PLUGIN_FUNCTION(plugin, undula_emulator_allocations)() +
         UNDULA_PLUGIN_FUNCTION(plugin, undula_emulator_host_waits)();
}

TEST(HostMemory, CountsABlockUntilItIsFreed) {
  const std::function<void*()> ways[] = {[] { return std::malloc(100); },
                                         [] { return std::calloc(25, 4); },
                                         [] { return std::realloc(std::malloc(10), 100); },
                                         [] { return std::realloc(std::malloc(1000), 100); },
                                         [] { return std::aligned_alloc(64, 128); },
                                         [] {
                                           void* block = nullptr;
                                           return posix_memalign(&block, 64, 100) == 0 ? block
                                                                                       : nullptr;
                                         }};
  for (const auto& allocate : ways) {
    const std::int64_t before = host_bytes();
    void* block = allocate();
    const std::int64_t held = host_bytes() - before;
    std::free(block);
    const std::int64_t left = host_bytes() - before;
    SCOPED_TRACE(&allocate - ways);
    EXPECT_GE(held, 100);
    EXPECT_LT(held, 300);
    EXPECT_EQ(left, 0);
  }
}

TEST_P(CResources, TwoThreadsStepTwoBatchesAsIfAlone) {
  const CScene scene = scene_of(cube_scene, {"cube.position.z=0.055", "cube.orientation.x=0.02",
                                             "vary.cube.velocity.x={uniform=[-1, 1]}"});
  const auto run = [&](std::int64_t first_world) {
    undula_batch_options given = options();
    given.first_world = first_world;
    given.worlds = GetParam() == "cpu" ? 64 : 2;
    given.threads = 2;
    const CBatch batch = start(scene, given);
    const std::string key = "cube.key" + std::to_string(first_world);
    for (int round = 0; round < 15; ++round) {
      undula_shape shape{};
      EXPECT_EQ(undula_batch_parameter_shape(batch, key.c_str(), &shape), UNDULA_BAD_INPUT);
      must(undula_batch_step(batch, 2));
      read(batch, UNDULA_VERTICES);
      EXPECT_THAT(undula_last_error(), testing::HasSubstr(key.substr(5)));
    }
    EXPECT_GT(read(batch, UNDULA_CONTACT_IMPULSE)[2], 0);
    return snapshot(batch);
  };
  std::string together[2];
  {
    const std::jthread first([&] { together[0] = run(100); });
    const std::jthread second([&] { together[1] = run(200); });
  }
  EXPECT_TRUE(together[0] == run(100));
  EXPECT_TRUE(together[1] == run(200));
  EXPECT_FALSE(together[0] == together[1]);
}

TEST_P(CResources, AThousandCyclesLeakNothing) {
  const auto cycle = [&](int number) {
    // The emulator takes long over a figure's many arrays, and over a snapshot.
    const CScene scene = number % 50 == 0 ? scene_of(arm_scene) : scene_of(cube_scene);
    undula_batch_options given = options();
    given.threads = 2;
    const CBatch batch = start(scene, given);
    CBuffer view;
    must(undula_batch_view(batch, UNDULA_POSITION, 0, view.out()));
    must(undula_batch_step(batch, 1));
    list(batch, UNDULA_BODY_NAMES);
    if (number % 25 == 0) {
      snapshot(batch);
    }
    EXPECT_NE(undula_batch_step(batch, -1), UNDULA_OK);
  };
  // Worlds of a few hundred bytes gauge the free memory of the emulated device.
  const auto room_on_device = [] {
    const Scene rigid = parse_scene(cube_scene, "", {"cube.modes=0"});
    return GetParam() == "cuda" ? Batch(rigid, {.backend = BackendKind::cuda}).fitting_worlds() : 0;
  };
  for (int number = 0; number < 26; ++number) {
    cycle(number);  // Fills the mode cache.
  }
  const std::int64_t room = room_on_device();
  const std::int64_t threads = entries_of("/proc/self/task");
  const std::int64_t files = entries_of("/proc/self/fd");
  const std::int64_t bytes = host_bytes();
  constexpr int cycles = 1000;
  for (int number = 0; number < cycles; ++number) {
    cycle(number);
  }
  // A block holds at least 24 bytes, so this shows one that is lost in the rarest kind of cycle.
  EXPECT_LT(host_bytes() - bytes, 24 * cycles / 50);
  EXPECT_EQ(entries_of("/proc/self/fd"), files);
  // A thread that has been joined may stay listed for a moment.
  EXPECT_LE(entries_of("/proc/self/task"), threads + 1);
  EXPECT_EQ(room_on_device(), room);
}

TEST_P(CResources, AStepAllocatesNothing) {
  const std::string cubes = std::string(cube_scene) + "copies = [1, 1, 2]\nspacing = 0.1\n";
  const std::string tank =
      std::string(arm_scene) + "fluid = { size = [0.6, 0.2, 0.2], cell = 0.05 }";
  const CScene scenes[] = {scene_of(cube_scene, {"cube.position.z=0.05"}),
                           scene_of(cubes.c_str(), {"cube.position.z=0.1"}),
                           scene_of(tank.c_str(), {"shoulder.offset=0.1"})};
  for (const CScene& scene : scenes) {
    SCOPED_TRACE(&scene - scenes);
    undula_batch_options given = options();
    given.threads = 2;
    const std::int64_t at_start = host_allocations();
    const CBatch batch = start(scene, given);
    ASSERT_GT(host_allocations(), at_start);
    CBuffer view;
    ASSERT_OK(undula_batch_view(batch, UNDULA_POSITION, 0, view.out()));

    // The emulator allocates on the host as it runs a kernel, so there the device is watched.
    const auto count = [&]() -> std::int64_t {
      return GetParam() == "cpu" ? host_allocations() : emulator_stalls();
    };
    const std::int64_t before = count();
    const undula_status status = undula_batch_step(batch, 1) | undula_batch_step(batch, 2);
    const std::int64_t after = count();
    ASSERT_OK(status);
    EXPECT_EQ(after, before);
    EXPECT_THAT(read(batch, UNDULA_TIME), testing::Each(testing::Gt(0.005)));
  }
}

}  // namespace
}  // namespace undula::test
