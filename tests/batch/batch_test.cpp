#include <type_traits>

#include <gmock/gmock.h>
#include <undula/error.hpp>
#include <undula/validate.hpp>

#include "tests/batch/environment.hpp"
#include "tests/conformance/scenes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Programs keep options in constants and copy them as bytes, so none of their members owns memory.
template <class Options>
constexpr bool is_plain = std::is_aggregate_v<Options> && std::is_trivially_copyable_v<Options>;
static_assert(is_plain<BatchOptions> && is_plain<ModalOptions>);
static_assert(BatchOptions{BackendKind::cpu, Precision::float64, 8, 0, 1, 0}.worlds == 8);
static_assert(ModalOptions{0.25, 6, 1, 1, false}.count == 6);
// They also pass this function by name, as to std::async, which an overload would break.
static_assert(
    std::is_same_v<decltype(compute_modes), ModalBasis(const TetMesh&, const ModalOptions&)>);

/// Asking for CUDA is an error that gives the cause, and `automatic` takes the CPU.
void expect_turned_down(const std::string& plugin, const std::string& cause) {
  const ScopedVariable named("UNDULA_CUDA_PLUGIN", plugin);
  EXPECT_THAT([] { Batch(free_bar(0), {.backend = BackendKind::cuda}); },
              ThrowsMessage<InputError>(HasSubstr(cause)));
  const Batch fallback(free_bar(0));
  EXPECT_EQ(fallback.device().backend, "cpu");
  EXPECT_THAT(fallback.device_reason(), HasSubstr(cause));
  const DeviceList list = list_devices();
  EXPECT_EQ(list.devices.size(), 1U);
  EXPECT_THAT(list.cuda_problem, HasSubstr(cause));
}

TEST(SetUp, ReportsTheProgressOfASolveButNotOfTheCache) {
  const ScratchFolder folder;
  const ScopedVariable cache("UNDULA_CACHE_DIR", folder.path());
  std::vector<std::string> reports;
  constexpr BatchOptions options{.backend = BackendKind::cpu};
  const auto note = [&](const std::string& body, const ModalProgress& progress) {
    reports.push_back(body + " " + std::to_string(progress.wanted - progress.found));
  };
  const Batch cold(free_bar(3), options, note);
  ASSERT_GE(reports.size(), 2U);
  EXPECT_EQ(reports.front(), "body 3");
  EXPECT_EQ(reports.back(), "body 0");
  reports.clear();
  const Batch warm(free_bar(3), options, note);
  EXPECT_TRUE(reports.empty());
}

TEST(Plugin, AMissingFileIsNamed) {
  const ScratchFolder folder;
  expect_turned_down(folder.path() / "absent.so", "absent.so");
}

TEST(Plugin, AFileThatIsNoLibraryIsTurnedDown) {
  const ScratchFolder folder;
  expect_turned_down(folder.write("text.so", "text"), "does not load");
}

TEST(Plugin, AnotherLibraryIsTurnedDown) {
  expect_turned_down(UNDULA_FOREIGN_PLUGIN, "is not an Undula plug-in");
}

TEST(Plugin, AnotherReleaseIsTurnedDown) {
  expect_turned_down(UNDULA_NEWER_PLUGIN, "another release");
}

TEST(Batch, NegativeOptionsAreRefused) {
  for (BatchOptions options : {BatchOptions{.worlds = -1}, {.first_world = -1}, {.threads = -1}}) {
    options.backend = BackendKind::cpu;
    EXPECT_THROW(Batch(free_bar(0), options), InputError);
  }
}

TEST(Batch, ABodyOutsideItsContainerIsNamedWithItsWorld) {
  Scene scene = ball_in_box();
  sweep(scene, "body.position.x", {0, 0.2, 0.7});
  EXPECT_THAT([&] { Batch(scene, {.backend = BackendKind::cpu}); },
              ThrowsMessage<InputError>(
                  HasSubstr("body 'body' starts outside container 'room' in world 2")));
}

TEST(Batch, ABallInABoxNeedsAtMostEightKilobytesPerWorld) {
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const Batch batch(ball_in_box(), {.backend = BackendKind::cpu, .precision = precision});
    EXPECT_LE(batch.bytes_per_world(), 8000);
  }
}

TEST(Batch, KeepsItsWorldsWhenMoved) {
  Batch first(thrown_balls(2), {.backend = BackendKind::cpu});
  Batch twin(thrown_balls(2), {.backend = BackendKind::cpu});
  first.step(3);
  Batch second = std::move(first);
  second.step(3);
  twin.step(6);
  EXPECT_EQ(world_bits(second, 1), world_bits(twin, 1));
}

TEST(Status, EveryFailureHasANameAndAdvice) {
  EXPECT_EQ(status_name(WorldStatus::ok), "ok");
  EXPECT_THAT(status_advice(WorldStatus::non_finite), HasSubstr("double precision"));
  EXPECT_THAT(status_advice(WorldStatus::too_fast), HasSubstr("simulation.dt"));
  EXPECT_THAT(status_advice(WorldStatus::escaped), HasSubstr("simulation.substeps"));
  EXPECT_THAT(status_advice(WorldStatus::crowded), HasSubstr("simulation.max_neighbours"));
  EXPECT_THAT(status_advice(WorldStatus::tangled), HasSubstr("start apart"));
}

TEST(Validate, WarnsWhenNoBodyTouchesAnything) {
  Scene scene = ball_in_box();
  scene.simulation.duration = 0.01;
  EXPECT_THAT(validate(scene, {.backend = BackendKind::cpu}).warnings,
              testing::Contains(HasSubstr("no body touches anything")));
}

TEST(Validate, AnErrorThatIsNotANumberFails) {
  const StageResult stage{"modal", std::numeric_limits<double>::quiet_NaN(), 1, ""};
  EXPECT_FALSE(stage.passed());
}

}  // namespace
}  // namespace undula::test
