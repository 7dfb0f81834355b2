#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/cuda_emulator/run_case.hpp"

namespace undula::test {
namespace {

using testing::ContainsRegex;

void expect_right_in_both_builds(const char* name) {
  for (int seed = 0; seed < seeds; ++seed) {
    EXPECT_EQ(run(plain, name, false, seed), right) << "plain, seed " << seed;
    EXPECT_EQ(run(checked, name, false, seed), right) << "checked, seed " << seed;
  }
}

/// A case in cases/, and patterns for its outcome with the bug in each build.
struct Bug {
  const char* name;
  const char* checked_outcome;
  const char* plain_outcome;  ///< Null where the plain build may miss it.
};

constexpr Bug in_both(const char* name, const char* outcome) {
  return {name, outcome, outcome};
}

constexpr Bug bugs[] = {
    {"missing_barrier", "kernel exchange<int>, block .0,0,0., thread .*static shared.*races",
     wrong},
    {"missing_barrier_before_reuse", "races with", wrong},
    {"shuffle_in_place_of_syncwarp", "read at static shared memory races with the write", nullptr},
    {"syncwarp_without_the_partner", "races with", nullptr},
    {"race_on_single_bytes", "1-byte read .* races with the write", nullptr},
    {"write_after_many_reads", "races with", nullptr},
    {"missing_atomic_in_a_block", "count_threads.*races with the write by block .0,0,0.", nullptr},
    {"missing_atomic_across_blocks", "races with the write by block .*, thread .0,0,0.", nullptr},
    {"missing_fence", "kernel sum_upwards.*read .* races with the write", nullptr},
    {"cached_read_without_a_fence", "read .* races with the write", nullptr},
    {"fence_without_the_rest_of_the_block", "read .* races with the write", nullptr},
    {"race_in_struct_assignment", "write .* races with the write", nullptr},
    {"race_in_returned_struct", "write .* races with the write", nullptr},
    {"race_in_memcpy", "100-byte write .* races with the write", nullptr},
    {"race_in_memset", "100-byte write .* races with the write", nullptr},
    {"read_only_load_of_written_data", "__ldg on data that this kernel writes", nullptr},

    {"uninitialised_global_memory", "allocation of 128 bytes is of uninitialised memory", wrong},
    {"uninitialised_shared_memory", "static shared memory is of uninitialised memory", wrong},
    {"too_little_dynamic_shared_memory", "thread .30,0,0.: .*byte 124 of 124 bytes of dynamic",
     "through_dynamic_shared: write beyond its 124 bytes"},
    in_both("large_shared_memory_without_opt_in", "65536 bytes .* need cudaFuncSetAttribute"),
    {"kernel_reads_host_memory", "read at host memory", nullptr},
    {"write_out_of_bounds",
     "kernel copy, block .1,0,0., thread .18,0,0.: 4-byte write at byte 200 of an allocation of "
     "200 bytes is out of bounds",
     "kernel copy: write out of bounds"},
    {"read_out_of_bounds", "read at byte 196 .* is out of bounds", wrong},
    in_both("write_into_the_next_page", "block .2,0,0., thread .0,0,0.: .*byte 256 of an alloc"),
    in_both("use_after_free", "kernel copy.*no live allocation"),
    in_both("copy_past_the_allocation", "must be 20 bytes of device memory"),
    {"index_past_a_shared_array", "array index out of bounds .*memory.cu", nullptr},
    {"misaligned_float4", "kernel load_vector.*misaligned address", nullptr},
    {"division_by_zero", "kernel divide.*division by zero", nullptr},
    {"index_overflows_32_bits", "signed overflow", nullptr},

    in_both("divergent_shuffle", "__shfl_xor_sync is in deadlock, waiting for lane 16"),
    in_both("shuffle_from_a_returned_lane", "__shfl_sync reads from absent lane 20"),
    in_both("divergent_barrier", "barrier_in_branch.*__syncthreads on lines"),
    in_both("oversized_grid", "kernel mark: a grid of 1 x 65536 x 1"),
    in_both("oversized_block", "a block of 1025 x 1 x 1"),
    in_both("empty_grid", "a grid of 0 x 1 x 1 is empty"),

    {"missing_grid_barrier", "kernel pass_around.*races with the read by block", wrong},
    {"missing_grid_barrier_before_reuse", "kernel pass_around.*races with", wrong},
    {"missing_grid_barrier_after_atomics", "kernel sign_log.*atomic .* races with the read", wrong},
    {"shared_memory_written_only_by_another_block", "block .3,0,0.*shared memory is of uninit",
     wrong},
    in_both("grid_barrier_in_an_ordinary_launch", "grid_sync in a launch that is not cooperative"),
    in_both("cooperative_grid_too_large", "5 x 1 x 1 exceeds the 4 .*CooperativeLaunchTooLarge"),
    in_both("thread_returns_before_a_grid_barrier", "block .3,0,0., thread .63,0,0.: returned"),
    in_both("block_returns_before_a_grid_barrier", "block .3,0,0.: returned without reaching"),
    in_both("block_barrier_in_place_of_a_grid_barrier", "grid_sync and __syncthreads on line"),

    in_both("missing_stream_wait", wrong),
    in_both("missing_event", wrong),
    in_both("default_stream_beside_a_non_blocking_one", wrong),
    in_both("thrust_during_capture", "Thrust.* is not allowed during stream capture"),
    in_both("allocation_during_capture", "cudaMalloc is not allowed during stream capture"),
    in_both("ignored_error_during_capture", "invalidated by cudaStreamSynchronize"),
    in_both("allocation_past_capacity", "out of memory .cudaErrorMemoryAllocation."),

    in_both("row_major_leading_dimension", "leading dimension of matrix A"),
    in_both("matrix_on_the_host", "matrix A must be .* device memory, but points to host memory"),
    in_both("dev_info_on_the_host", "devInfo must be .* device memory, but points to host memory"),
    in_both("triangle_of_the_wrong_side", "leading dimension of matrix A"),
    in_both("scalar_on_the_device", "alpha and beta must be on the host"),
    in_both("product_in_place", "matrices A and C overlap"),
    in_both("workspace_not_asked_for", "the workspace is smaller than was asked for"),
    in_both("eigenvalues_on_the_host", "W must be .* device memory, but points to host memory"),
    in_both("sparse_indices_on_the_host", "csrColInd must be .* but points to host memory"),
    in_both("sparse_indices_from_one", "matA has an index out of range"),
    in_both("sparse_product_without_a_buffer", "externalBuffer must be .* a null pointer"),
    in_both("sparse_product_into_uninitialised_memory", wrong),
    in_both("sort_in_place", "keys_in overlaps keys_out"),
};

class PlantedBug : public testing::TestWithParam<Bug> {};

TEST_P(PlantedBug, IsCaughtAndItsCorrectionIsNot) {
  const Bug& bug = GetParam();
  for (int seed = 0; seed < seeds; ++seed) {
    EXPECT_THAT(run(checked, bug.name, true, seed), ContainsRegex(bug.checked_outcome));
    if (bug.plain_outcome != nullptr) {
      EXPECT_THAT(run(plain, bug.name, true, seed), ContainsRegex(bug.plain_outcome));
    }
  }
  expect_right_in_both_builds(bug.name);
}

INSTANTIATE_TEST_SUITE_P(Emulator, PlantedBug, testing::ValuesIn(bugs),
                         [](const auto& test) { return test.param.name; });

TEST(EmulatorDeathTest, HostCodeThatReadsDeviceMemoryCrashesWithTheReason) {
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  constexpr const char* name = "host_reads_device_memory";
  expect_right_in_both_builds(name);
  for (const char* plugin : {plain, checked}) {
    EXPECT_EXIT(run(plugin, name, true), testing::KilledBySignal(SIGSEGV),
                "host code touched device memory");
  }
}

class CorrectProgram : public testing::TestWithParam<const char*> {};

TEST_P(CorrectProgram, GivesItsResult) {
  expect_right_in_both_builds(GetParam());
}

constexpr const char* correct_programs[] = {
    "shuffles_move_every_type_between_the_documented_lanes",
    "votes_and_barriers_count_only_live_threads",
    "intrinsics_tables_and_parameters_have_their_values",
    "atomics_return_the_old_value",
    "every_thread_runs_once_in_an_order_set_by_the_seed",
    "the_largest_cooperative_grids_run",
    "blocks_take_every_order_between_grid_barriers",
    "a_failed_allocation_leaves_the_device_usable",
    "a_fault_fails_every_call_until_a_reset",
    "a_pageable_source_may_be_reused_at_once",
    "buffers_move_and_may_be_empty",
    "the_device_says_that_it_is_emulated",
    "counters_see_allocations_waits_and_launches",
    "dev_info_names_the_first_minor_that_is_not_positive",
    "host_threads_share_the_device",
};

INSTANTIATE_TEST_SUITE_P(Emulator, CorrectProgram, testing::ValuesIn(correct_programs),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace undula::test
