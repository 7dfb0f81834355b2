#pragma once

#include <string>
#include <vector>

#include <undula/run.hpp>

#include "core/run/chunk_sizer.hpp"
#include "core/run/layout.hpp"

// What is settled before a run's first step.
namespace undula {

/// Adds the warnings that the result lacks, and on rank 0 reports them.
void warn(RunResult& result, const RunOptions& options, const std::vector<std::string>& warnings);

Schedule schedule_of(const Scene& scene);

/// All that is known before any slow work. Throws InputError.
RunResult plan_run(const Scene& scene, const RunOptions& options);

/// For a batch of the first world alone, on this rank's GPU or share of the cores.
BatchOptions first_batch_options(const RunOptions& options, BackendKind backend);

/// Adds what only a batch can tell.
void describe_batch(RunResult& result, const Batch& batch);

/// Throws OutOfMemory if chunks of a size that was asked for cannot fit.
ChunkLimits chunk_limits(const RunOptions& options, const Batch& batch, const Layout& layout);

}  // namespace undula
