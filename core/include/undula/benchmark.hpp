#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <undula/devices.hpp>
#include <undula/state.hpp>

// Fixed jobs that measure a device. docs/benchmarks.md describes them.
namespace undula {

struct BenchmarkOptions {
  BackendKind backend = BackendKind::automatic;
  Precision precision = Precision::float32;
  int threads = 0;  ///< CPU threads; 0 uses every core.
  int device = 0;   ///< Which GPU.

  std::vector<std::string> filters{};  ///< Takes the jobs whose names hold one of these, or all.
  std::vector<std::int64_t> sizes{};   ///< In place of each job's own sweep.
  bool full = false;                   ///< Adds the sizes that take minutes.
  int repeats = 0;                     ///< Timed samples of each size; 0 chooses from 3 to 25.

  /// Checks the results and times nothing. Without `sizes`, each job runs at one small size.
  bool check_only = false;
};

/// The best that the device did in kernels that do nothing else. Zero if nothing was timed.
struct Ceilings {
  double copy_bytes_per_second = 0;  ///< Read plus written.
  double single_operations_per_second = 0;
  double double_operations_per_second = 0;
};

/// `skipped`: the size does not fit in memory, or a smaller one was already slow.
enum class JobStatus { ok, failed, skipped };

/// One job at one size.
struct JobResult {
  std::string job;
  int version = 0;  ///< Figures of different versions cannot be compared.
  std::int64_t size = 0;
  std::string size_unit;  ///< Such as "worlds".
  std::string item;       ///< What a rate counts, such as "body-steps".
  JobStatus status = JobStatus::ok;
  std::string message{};  ///< Why it failed or was skipped.

  // The check that came before the timing.
  double error = 0;
  double tolerance = 0;
  std::string check{};  ///< What `error` is.

  // Of one run. The bytes and operations are the least that its method needs.
  double items = 0;
  double bytes = 0;
  double operations = 0;

  // The rest is empty or zero if nothing was timed.
  std::vector<double> seconds{};  ///< Of one run, in each sample.
  double median_seconds = 0;
  double rate = 0;        ///< Items per second, at the median.
  double spread = 0;      ///< The samples' interquartile range, over the median.
  double share = 0;       ///< The time that the nearer ceiling allows, over the median.
  std::string ceiling{};  ///< Which that is: "bandwidth" or "arithmetic".
  bool bound = false;     ///< False if branches and latency limit the job, and neither ceiling.
};

struct Benchmark {
  Device device;
  std::string device_reason;
  int threads = 0;  ///< On the CPU; 0 on a GPU.
  Ceilings ceilings{};
  std::vector<JobResult> results{};

  bool passed() const;  ///< Whether no job failed.
};

/// Called on the caller's thread once the ceilings are known, and again after each result.
using BenchmarkCallback = std::function<void(const Benchmark& so_far)>;

/// A job that fails is reported in its result, and the others go on. Throws InputError for a bad
/// option, a filter that matches no job, a missing backend, and a request to time the emulator.
Benchmark run_benchmark(const BenchmarkOptions& options = {},
                        const BenchmarkCallback& on_progress = {});

}  // namespace undula
