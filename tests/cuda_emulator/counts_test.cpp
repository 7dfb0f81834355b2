// The kernels are in cases/patterns.cu. Every expected figure is worked out for one warp.

#include "tests/cuda_emulator/counts/counts.hpp"

#include <array>

#include <gtest/gtest.h>

#include "tests/cuda_emulator/run_case.hpp"

namespace undula::test {
namespace {

using emulator::Counts;
using emulator::KernelCounts;

constexpr std::int64_t warps = 4;

class KernelCounter : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    const auto count_into = UNDULA_PLUGIN_FUNCTION(checked, undula_emulator_count_into);
    count_into(&counts_);
    const std::string outcome = run(checked, "patterns_of_access", false, GetParam());
    count_into(nullptr);
    ASSERT_EQ(outcome, right);
  }

  const KernelCounts& of(const char* kernel) const { return counts_.at(kernel); }

  /// For one warp in one launch: requests, their sectors and the ideal, then the same two for whole
  /// records.
  using Figures = std::array<double, 5>;

  Figures traffic(const char* kernel, bool writes) const {
    Figures figures{};
    const auto share = 1 / static_cast<double>(warps * of(kernel).launches);
    for (const auto& [place, found] : of(kernel).places) {
      const std::array parts{found.requests, found.sectors.touched, found.sectors.ideal,
                             found.record_sectors.touched, found.record_sectors.ideal};
      for (std::size_t i = 0; place.writes == writes && i < parts.size(); ++i) {
        figures[i] += share * static_cast<double>(parts[i]);
      }
    }
    return figures;
  }

  Figures loads(const char* kernel) const { return traffic(kernel, false); }
  Figures stores(const char* kernel) const { return traffic(kernel, true); }

  double busy_lanes(const char* kernel) const {
    return static_cast<double>(of(kernel).lane_accesses) /
           static_cast<double>(of(kernel).warp_accesses);
  }

 private:
  Counts counts_;
};

TEST_P(KernelCounter, NeighbouringWordsFillTheirSectors) {
  EXPECT_EQ(loads("pick<1, 0>"), (Figures{1, 4, 4, 4, 4}));
  EXPECT_EQ(stores("pick<1, 0>"), (Figures{1, 4, 4, 4, 4}));
  const KernelCounts& counts = of("pick<1, 0>");
  EXPECT_EQ(counts.block_threads, 64);
  for (const emulator::GlobalBytes& bytes : {counts.read, counts.written}) {
    EXPECT_EQ(bytes.distinct, warps * 128);
    EXPECT_EQ(bytes.total, warps * 128);
  }
  EXPECT_EQ(counts.state_read.total, 0);
  EXPECT_EQ(busy_lanes("pick<1, 0>"), 32);
}

TEST_P(KernelCounter, AnOffsetOrAStrideCostsSectors) {
  EXPECT_EQ(loads("pick<1, 1>"), (Figures{1, 5, 4, 5, 4}));
  EXPECT_EQ(loads("pick<2, 0>"), (Figures{1, 8, 4, 8, 4}));
  EXPECT_EQ(loads("pick<32, 0>"), (Figures{1, 32, 4, 32, 4}));
  EXPECT_EQ(loads("sum_own_row"), (Figures{8, 8 * 32, 8 * 4, 8 * 32, 8 * 4}));
}

TEST_P(KernelCounter, ABroadcastIsOneSectorAndCountsOnceForEachWarp) {
  EXPECT_EQ(loads("pick<0, 0>"), (Figures{1, 1, 1, 1, 1}));
  const KernelCounts& counts = of("pick<0, 0>");
  EXPECT_EQ(counts.launches, 2);
  EXPECT_EQ(counts.read.distinct, 2 * 4);
  EXPECT_EQ(counts.read.total, 2 * warps * 4);
}

TEST_P(KernelCounter, AStructGoesInItsWidestAlignedPiecesHoweverItIsWritten) {
  const Figures by_word{3, 3 * 12, 3 * 4, 12, 12};
  EXPECT_EQ(loads("copy_whole<Triple>"), by_word);
  EXPECT_EQ(stores("copy_whole<Triple>"), by_word);
  EXPECT_EQ(loads("sum_triple"), by_word);
  EXPECT_EQ(loads("sum_triple_by_calls"), by_word);
  const Figures at_once{1, 16, 16, 16, 16};
  EXPECT_EQ(loads("copy_whole<Quad>"), at_once);
  EXPECT_EQ(loads("sum_quad"), at_once);
}

TEST_P(KernelCounter, LanesThatPartLeaveOthersIdle) {
  EXPECT_EQ(stores("branch_by_half"), (Figures{2, 4, 4, 4, 4}));
  EXPECT_EQ(busy_lanes("branch_by_half"), 16);
  EXPECT_EQ(busy_lanes("call_by_half"), 16);
  EXPECT_EQ(loads("loop_by_lane")[0], 32);
  EXPECT_EQ(busy_lanes("loop_by_lane"), (32 * 33 / 2.0 + 32) / (32 + 1));
  EXPECT_EQ(stores("take_turns"), (Figures{32, 32, 32, 32, 32}));
  EXPECT_EQ(busy_lanes("take_turns"), 1);
}

TEST_P(KernelCounter, StateThatMakesSeveralTripsShows) {
  const KernelCounts& counts = of("update_thrice");
  EXPECT_EQ(counts.read.total, 6 * warps * 128);
  for (const emulator::GlobalBytes& bytes : {counts.state_read, counts.written}) {
    EXPECT_EQ(bytes.distinct, warps * 128);
    EXPECT_EQ(bytes.total, 3 * warps * 128);
  }
  EXPECT_EQ(of("branch_by_half").state_read.total, warps * 64) << "an atomic reads too";
}

TEST_P(KernelCounter, SharedMemoryIsWorkButNoTraffic) {
  const KernelCounts& counts = of("reverse_in_shared");
  EXPECT_EQ(counts.warp_accesses, 4 * warps);
  EXPECT_EQ(counts.read.total + counts.written.total, 2 * warps * 128);
}

INSTANTIATE_TEST_SUITE_P(Seed, KernelCounter, testing::Range(0, seeds));

}  // namespace
}  // namespace undula::test
