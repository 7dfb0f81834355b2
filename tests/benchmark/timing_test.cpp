// The clock here is a pretence, which the workload advances. Nothing is timed.
#include "core/benchmark/timing.hpp"

#include <gmock/gmock.h>
#include <undula/error.hpp>

#include "core/benchmark/ceilings.hpp"

namespace undula::bench {
namespace {

using testing::DoubleNear;
using testing::Each;

/// Its kernels do nothing.
class PretendedMeter final : public Meter {
 public:
  void start(StreamHandle) override { seconds = 0; }
  double stop(StreamHandle) override { return seconds; }
  int threads() const override { return 1; }
  int chains_per_thread(Precision) const override { return 1; }
  void copy(const CopyBlock*, CopyBlock*, std::int64_t) override {}
  void multiply_add(const Chains&) override {}

  double seconds = 0;
};

class Timing : public testing::Test, public Workload {
 protected:
  Check check() override { return {}; }
  StreamHandle stream() override { return nullptr; }
  Counts counts() override { return {}; }

  void run() override {
    clock->seconds += runs++ == 0 ? first_cost : cost;
    stale_runs += fresh ? 0 : 1;
    fresh = false;
  }

  bool restart() override {
    clock->seconds += 100;
    fresh = true;
    return has_state;
  }

  void check_end() override {
    if (ends_badly) {
      throw Error("a world failed");
    }
  }

  std::vector<double> samples(double first, double later) {
    first_cost = first;
    cost = later;
    return time_workload(context, *this);
  }

  Context context{{},
                  open_cpu_backend(),
                  open_cpu_backend()->create_memory(),
                  std::make_unique<PretendedMeter>()};
  PretendedMeter* clock = static_cast<PretendedMeter*>(context.meter.get());
  double first_cost = 0;
  double cost = 0;
  bool has_state = false;
  bool ends_badly = false;
  bool fresh = false;
  int runs = 0;
  int stale_runs = 0;
};

TEST_F(Timing, AShortJobWarmsUpAndHasManyRunsInASample) {
  const std::vector<double> found = samples(0.05, 1e-4);
  EXPECT_EQ(found.size(), 25);
  EXPECT_THAT(found, Each(DoubleNear(1e-4, 1e-15)));
  EXPECT_GE(runs, 25 * 40);
}

TEST_F(Timing, AJobWithStateStartsEveryRunAfreshAndOffTheClock) {
  has_state = true;
  EXPECT_THAT(samples(0.05, 1e-4), Each(1e-4));
  EXPECT_EQ(stale_runs, 0);
}

TEST_F(Timing, ALongJobRunsThreeTimes) {
  EXPECT_THAT(samples(3, 2), testing::ElementsAre(3, 2, 2));
  EXPECT_EQ(runs, 3);
}

TEST_F(Timing, RepeatsSetTheNumberOfSamples) {
  context.options.repeats = 7;
  EXPECT_EQ(samples(0.01, 0.01).size(), 7);
}

TEST_F(Timing, ARunThatEndsBadlyGivesNoFigure) {
  ends_badly = true;
  EXPECT_THROW(samples(1, 1), Error);
}

TEST_F(Timing, AKernelThatDoesNothingGivesNoCeiling) {
  context.options.check_only = true;
  EXPECT_THAT([&] { measure_ceilings(context); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("words of a copy that differ")));
}

TEST(Quantile, InterpolatesBetweenTheSortedSamples) {
  EXPECT_EQ(quantile({7}, 0.75), 7);
  EXPECT_EQ(quantile({9, 1, 4}, 0.5), 4);
  EXPECT_EQ(quantile({9, 1, 4, 2}, 0.5), 3);
  EXPECT_EQ(quantile({9, 1, 4}, 0.25), 2.5);
}

}  // namespace
}  // namespace undula::bench
