#include <atomic>

#include <gtest/gtest.h>
#include <undula/modal_stepper.hpp>

#include "cpu_reference/thread_pool.hpp"
#include "tests/batch/environment.hpp"
#include "tests/conformance/scenes.hpp"
#include "tests/cpu_reference/allocations.hpp"

namespace undula::test {
namespace {

/// A processor that lacks the instruction set runs the best that it has.
std::vector<Point> vertices_after_a_bounce(const Scene& scene, Precision precision,
                                           const std::string& instruction_set) {
  const ScopedVariable chosen("UNDULA_CPU_ISA", instruction_set);
  Batch batch(scene, {.backend = BackendKind::cpu, .precision = precision});
  const std::string name = batch.device().name;
  EXPECT_TRUE(instruction_set != "baseline" || name.ends_with("(baseline)")) << name;
  EXPECT_TRUE(instruction_set == "avx512" || !name.ends_with("(avx512)")) << name;
  batch.step(15);
  return points(batch, Field::vertices);
}

TEST(CpuBackend, EveryInstructionSetAgreesWithThePortableOneThroughABounce) {
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    for (const Scene& scene : {thrown_balls(8), mixed_bodies(2)}) {
      const std::vector<Point> expected = vertices_after_a_bounce(scene, precision, "baseline");
      for (const char* instruction_set : {"avx2", "avx512"}) {
        const std::vector<Point> found = vertices_after_a_bounce(scene, precision, instruction_set);
        double distance = 0;
        for (std::size_t i = 0; i < found.size(); ++i) {
          distance = max(length(found[i] - expected[i]), distance);
        }
        EXPECT_LE(distance, 1e-3) << instruction_set;  // What the backends must agree to.
      }
    }
  }
}

TEST(CpuBackend, SteppingAllocatesNothingOnAnyNumberOfThreads) {
  for (const int threads : {1, 3}) {
    const std::int64_t at_first = allocations();
    Batch batch(mixed_bodies(12), {.backend = BackendKind::cpu, .threads = threads});
    const std::int64_t before = allocations();
    batch.step(1);
    batch.step(20);
    EXPECT_EQ(allocations(), before);
    EXPECT_GT(before, at_first);
    EXPECT_GT(points(batch, Field::contact_impulse)[0].z, 0);
  }
}

TEST(CpuBackend, AModalStepAllocatesNothing) {
  ModalStepper stepper(bar_basis(8), {.backend = BackendKind::cpu, .instances = 200, .threads = 3});
  const std::vector<float> forces(stepper.surface().vertices.size() * 3 * 200, 1);
  std::vector<float> vertices(forces.size());
  const std::int64_t before = allocations();
  stepper.step(0.01, {.vertex_forces = host_array(forces)});
  stepper.read_array(ModalField::vertices, host_array(vertices));
  EXPECT_EQ(allocations(), before);
  EXPECT_GT(stepper.read(ModalField::net_force).back(), 0);
}

TEST(CpuBackend, SteppingFiguresInAFluidAllocatesNothing) {
  const Scene scene = parse_scene(R"(
    simulation = { dt = 0.005, worlds = 4 }
    fluid = { size = [0.16, 0.16, 0.16], cell = 0.02, coupling = "sampled" }
    body = [{ name = "ball", shape = "sphere", radius = 0.03, modes = 0, density = 2000 }])");
  Batch batch(scene, {.backend = BackendKind::cpu, .threads = 2});
  const Buffer velocity = batch.view(Field::velocity);
  const std::int64_t before = allocations();
  batch.step(3);
  EXPECT_EQ(allocations(), before);
  EXPECT_LT(static_cast<const float*>(velocity.array().data)[2], 0);
}

TEST(CpuBackend, SteppingLeavesTheCallersSubnormalsAlone) {
  Batch batch(free_bar(0), {.backend = BackendKind::cpu, .threads = 1});
  batch.step();
  const volatile double least = std::numeric_limits<double>::min();
  EXPECT_GT(least / 4, 0);
}

TEST(ThreadPool, HandsOutEveryItemOnceInEachOfManyJobs) {
  cpu::ThreadPool pool(4);
  for (std::int64_t count = 0; count < 2000; count += 1 + count / 8) {
    std::vector<int> visits(count);
    std::atomic<bool> known_thread = true;
    pool.run(count, 3, [&](int thread, std::int64_t first, std::int64_t last) {
      if (thread < 0 || thread >= pool.size()) {
        known_thread = false;
      }
      for (std::int64_t item = first; item < last; ++item) {
        ++visits[item];
      }
    });
    ASSERT_EQ(visits, std::vector<int>(count, 1));
    ASSERT_TRUE(known_thread);
  }
}

}  // namespace
}  // namespace undula::test
