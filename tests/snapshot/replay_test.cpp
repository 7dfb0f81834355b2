#include <bit>
#include <cmath>

#include <gmock/gmock.h>
#include <undula/error.hpp>

#include "tests/conformance/fixture.hpp"
#include "tests/snapshot/scenes.hpp"
#include "tests/snapshot/unpacked.hpp"
#include "tests/support/captured_work.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Gt;
using testing::Pointwise;

/// Of every field that the scene has, and of the reports.
std::vector<std::uint64_t> all_bits(Batch& batch) {
  std::vector<double> numbers{static_cast<double>(batch.steps_taken())};
  for (int index = 0; index <= static_cast<int>(Field::fixture_targets); ++index) {
    const auto field = static_cast<Field>(index);
    for (int body = 0; body < (is_of_one_body(field) ? std::ssize(batch.body_names()) : 1);
         ++body) {
      try {
        const std::vector<double> values = batch.read(field, body);
        numbers.insert(numbers.end(), values.begin(), values.end());
      } catch (const InputError&) {
        EXPECT_GT(field, Field::contact_impulse) << "every scene has those before it";
      }
    }
  }
  for (const WorldReport& report : batch.reports()) {
    numbers.insert(numbers.end(), {report.max_penetration, report.max_strain, report.couple_faces,
                                   report.pressure_iterations, report.substeps});
  }
  std::vector<std::uint64_t> bits(numbers.size());
  std::ranges::transform(numbers, bits.begin(), std::bit_cast<std::uint64_t, double>);
  return bits;
}

std::vector<std::int32_t> contact_counts(Batch& batch) {
  std::vector<std::int32_t> counts(batch.worlds());
  std::vector<std::int32_t> members(2 * batch.worlds());
  std::vector<double> values(9 * batch.worlds());
  batch.read_contacts({1, host_array(counts), host_array(members), host_array(values)});
  return counts;
}

class Replay : public Conformance {
 protected:
  /// The future includes a reset and a redraw, which show the values and the episodes.
  static std::vector<std::vector<std::uint64_t>> future(Batch& batch) {
    std::vector<std::vector<std::uint64_t>> stages{all_bits(batch)};
    batch.step(3);
    stages.push_back(all_bits(batch));
    batch.reset(std::vector<std::int64_t>{0});
    batch.reset(std::vector<std::int64_t>{1}, true);
    batch.step();
    stages.push_back(all_bits(batch));
    return stages;
  }

  /// In the batch itself once it has moved on, and in a new one.
  static void expect_replay(Batch& batch) {
    const Bytes snapshot = batch.snapshot();
    const auto expected = future(batch);
    const Bytes last = batch.snapshot();
    ASSERT_FALSE(last == snapshot);
    Batch fresh = start(batch.scene());
    for (Batch* restored : {&batch, &fresh}) {
      SCOPED_TRACE(restored == &fresh ? "a new batch" : "the same batch");
      restored->restore(snapshot);
      EXPECT_TRUE(restored->snapshot() == snapshot);
      EXPECT_TRUE(future(*restored) == expected);
      EXPECT_TRUE(restored->snapshot() == last);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, Replay, testing::ValuesIn(targets), target_name);

TEST_P(Replay, ABallInMidBounceRepeatsBitForBit) {
  Batch batch = start(ball_scene());
  batch.write_parameter("ball.young", host_array(std::vector{5e5, 7e5, 9e5}));
  fill(batch, Field::force, 1, 1);
  batch.step(3);
  ASSERT_THAT(contact_counts(batch), Each(Gt(0)));
  expect_replay(batch);
}

TEST_P(Replay, AHeapWithADrivenFixtureHeldForcesAndRedrawnWorldsRepeatsBitForBit) {
  Batch batch = start(heap_scene());
  stir_heap(batch);
  expect_all_ok(batch);
  const Unpacked unpacked(batch.snapshot());
  for (const char* column : {"contact.point", "feature.kind", "mode.load", "driven.motion.start"}) {
    ASSERT_GT(unpacked.columns.at(column).count, 0) << column;
  }
  expect_replay(batch);
}

TEST_P(Replay, ABodyThatIsOffAndAWorldThatFailedStaySo) {
  Batch batch = start(heap_scene({"simulation.worlds=4"}));
  stir_heap(batch);
  std::vector<std::uint8_t> enabled(16, 1);
  enabled[1] = enabled[4] = 0;
  batch.write_array(Field::enabled, host_array(enabled));
  // One world overflows in a step, and the other is refused a NaN.
  std::vector<double> velocities = batch.read(Field::modal_velocity);
  velocities[6] = rounding() > 1e-10 ? 1e30 : 1e200;
  velocities[9] = std::nan("");
  batch.write_array(Field::modal_velocity, host_array(velocities));
  batch.step();
  ASSERT_THAT(batch.read(Field::status), testing::ElementsAre(0, 0, Gt(0), Gt(0)));
  expect_replay(batch);
}

TEST_P(Replay, NaNInAFailedWorldKeepsItsBits) {
  Batch batch = start(ball_scene());
  Unpacked unpacked(batch.snapshot());
  unpacked.set("world.status", 2, WorldStatus::non_finite).set("body.position", 6, std::nan("7"));
  batch.restore(unpacked.pack());
  ASSERT_TRUE(std::isnan(batch.read(Field::position)[6]));
  expect_replay(batch);
}

TEST_P(Replay, AFigureInContactRepeatsBitForBit) {
  Batch batch = start(crawler_scene({"stroke.max_torque=0.05"}));
  stir_eel(batch);
  ASSERT_THAT(contact_counts(batch), Each(Gt(0)));
  expect_replay(batch);
}

TEST_P(Replay, ASwimmerRepeatsBitForBit) {
  Batch batch = start(swimmer_scene({"fluid.coupling=sampled"}));
  stir_eel(batch);
  expect_all_ok(batch);
  ASSERT_GT(batch.reports()[0].couple_faces, 0);
  expect_replay(batch);
}

TEST_P(Replay, ASoftBallOnASwimmerRepeatsBitForBit) {
  Batch batch = start(playground_scene());
  fill(batch, Field::vertex_forces, -1e-3, 1e-4);
  batch.step(2);
  expect_all_ok(batch);
  ASSERT_THAT(contact_counts(batch), Each(Gt(0)));
  expect_replay(batch);
}

TEST_P(Replay, FiguresSavedBeforeTheyCouldTouchRestore) {
  Batch batch =
      start(eel_in("[[body]]\nshape = 'sphere'\nradius = 0.05\nmodes = 0\n"
                   "position = [0.05, 0, 0.13]\nvelocity = [0, 0, -1]\n",
                   {}));
  Unpacked old(batch.snapshot());
  ASSERT_EQ(std::erase_if(old.columns,
                          [](const auto& column) {
                            return column.first.starts_with("touch.") ||
                                   column.first == "world.touches";
                          }),
            7);
  const auto expected = future(batch);
  batch.restore(old.pack());
  EXPECT_TRUE(future(batch) == expected);
}

TEST_P(Replay, ViewsAndCapturedGraphsFollowARestore) {
  Batch source = start(heap_scene());
  stir_heap(source);
  Batch batch = start(heap_scene());
  const Buffer view = batch.view(Field::episode);
  // Captured before the batch has any room for vertex forces.
  const CapturedWork step(batch.device(), batch.stream(), [&] { batch.step(); });
  batch.restore(source.snapshot());
  std::vector<std::int32_t> episodes(2);
  view.download(host_array(episodes));
  EXPECT_THAT(episodes, testing::ElementsAre(0, 1));
  step.launch();
  source.step();
  EXPECT_EQ(batch.read(Field::modal), source.read(Field::modal));
  EXPECT_EQ(batch.read(Field::position), source.read(Field::position));
}

TEST_P(Replay, ASnapshotCrossesToAnotherBackendAndPrecisionAndBack) {
  const Precision other = rounding() > 1e-10 ? Precision::float64 : Precision::float32;
  for (const Scene& scene : {heap_scene(), swimmer_scene()}) {
    Batch home(scene, {.backend = BackendKind::cpu, .precision = Precision::float32});
    (scene.fluid ? stir_eel : stir_heap)(home);
    const Bytes snapshot = home.snapshot();
    Batch away = start(scene);
    away.restore(snapshot);
    Batch back(scene, {.backend = BackendKind::cpu, .precision = other});
    back.restore(away.snapshot());
    home.step();
    home.restore(back.snapshot());
    EXPECT_TRUE(home.snapshot() == snapshot) << "single precision loses nothing on the way";

    home.step(2);
    away.step(2);
    expect_all_ok(away);
    // Rounding may decide when a contact forms, and a contact may sink by 2e-4 of a radius.
    EXPECT_THAT(away.read(Field::position),
                Pointwise(DoubleNear(1e-5), home.read(Field::position)));
    EXPECT_EQ(away.read(Field::time), home.read(Field::time));
  }
}

TEST(Snapshots, ManyWorldsRepeatAndTakeLittleRoom) {
  constexpr std::int64_t worlds = 4096;  // Several pieces.
  const Scene scene = ball_scene();
  Batch batch(scene, {.backend = BackendKind::cpu, .worlds = worlds, .threads = 1});
  const std::vector<double> forces(3 * batch.surface(0).vertices.size(), 0.01);
  batch.write(Field::vertex_forces, forces, 0, worlds - 1);
  batch.write(Field::force, std::vector{1.0, 2.0, 3.0}, 0, worlds - 2);
  batch.step(2);
  const Bytes snapshot = batch.snapshot();
  EXPECT_LT(std::ssize(snapshot), worlds * batch.bytes_per_world() / 4);
  Batch fresh(scene, {.backend = BackendKind::cpu, .worlds = worlds, .threads = 1});
  fresh.restore(snapshot);
  batch.step();
  fresh.step();
  for (const Field field : {Field::position, Field::modal, Field::force}) {
    EXPECT_TRUE(fresh.read(field) == batch.read(field));
  }
  EXPECT_TRUE(fresh.snapshot() == batch.snapshot());
}

TEST(Snapshots, EqualStatesGiveEqualBytesWhateverCameBefore) {
  Batch used(heap_scene(), {.backend = BackendKind::cpu});
  const Bytes first = used.snapshot();
  stir_heap(used);
  used.load_worlds(0, 2);
  EXPECT_TRUE(used.snapshot() == first);
}

Batch restored_from(const char* file, const Scene& scene) {
  Batch batch(scene, {.backend = BackendKind::cpu});
  batch.restore(as_bytes(read_text(std::filesystem::path(UNDULA_FIXTURES) / file)));
  EXPECT_THAT(batch.read(Field::episode), testing::ElementsAre(0, 1));
  return batch;
}

// These files hold the states of stir_heap() and stir_eel(). They are never written again.

TEST(StoredSnapshots, Version1OfElasticBodiesGoesOn) {
  Batch batch = restored_from("version_1_heap.snapshot", heap_scene());
  EXPECT_EQ(batch.steps_taken(), 5);
  EXPECT_THAT(contact_counts(batch), Each(Gt(3)));
  batch.step(10);
  EXPECT_THAT(batch.read(Field::status), Each(0));
  EXPECT_NEAR(batch.read(Field::fixture_poses)[0], -0.0701 + 8e-4, 1e-12);
  const std::vector<double> position = batch.read(Field::position);
  constexpr double time = 15 * 0.002;
  EXPECT_NEAR(position[9], 1 + time, 1e-6);
  EXPECT_NEAR(position[11], 1 - 9.81 * time * time / 2, 1e-6);
  // Unsupported, the others would have fallen by 4 mm.
  EXPECT_NEAR(position[2], 0.03, 1e-3);
  EXPECT_NEAR(position[5], 0.1, 1e-3);
  EXPECT_NEAR(position[8], 0.025, 1e-4);
}

TEST(StoredSnapshots, Version1OfASwimmerGoesOn) {
  Batch batch = restored_from("version_1_swimmer.snapshot", swimmer_scene());
  Batch again(swimmer_scene(), {.backend = BackendKind::cpu});
  stir_eel(again);
  batch.step(10);
  again.step(10);
  EXPECT_THAT(batch.read(Field::status), Each(0));
  EXPECT_THAT(batch.read(Field::joints), Each(Gt(0.1)));
  // A few per cent, which leaves room to improve the solver.
  EXPECT_THAT(batch.read(Field::joints), Pointwise(DoubleNear(0.01), again.read(Field::joints)));
  const double energy = again.read(Field::energy)[0];
  EXPECT_NEAR(batch.read(Field::energy)[0], energy, 0.05 * energy);
}

}  // namespace
}  // namespace undula::test
