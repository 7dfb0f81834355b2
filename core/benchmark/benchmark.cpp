#include <algorithm>
#include <new>

#include <fmt/format.h>
#include <undula/benchmark.hpp>
#include <undula/error.hpp>

#include "core/batch/backends.hpp"
#include "core/batch/plugin.hpp"
#include "core/benchmark/ceilings.hpp"
#include "core/benchmark/jobs.hpp"
#include "core/benchmark/timing.hpp"

namespace undula {
namespace {

using namespace bench;

/// After a run of this many seconds, a usual sweep leaves out its larger sizes.
constexpr double slow_run = 2.5;

/// No index of a triangle then overflows.
constexpr std::int64_t largest_size = 500'000'000;

void check_options(const BenchmarkOptions& options) {
  if (options.threads < 0 || options.repeats < 0) {
    throw InputError("a benchmark's threads and repeats must not be negative");
  }
  for (const std::int64_t size : options.sizes) {
    if (size < 1 || size > largest_size) {
      throw InputError(fmt::format("a size must be from 1 to {}, not {}", largest_size, size));
    }
  }
}

std::vector<const Job*> choose_jobs(const std::vector<std::string>& filters) {
  std::vector<std::string_view> names;
  std::vector<const Job*> chosen;
  for (const Job& job : jobs()) {
    const std::string_view name = names.emplace_back(job.name);
    const auto matches = [&](const std::string& part) { return name.find(part) != name.npos; };
    if (filters.empty() || std::ranges::any_of(filters, matches)) {
      chosen.push_back(&job);
    }
  }
  for (const std::string& part : filters) {
    if (std::ranges::none_of(names, [&](auto name) { return name.find(part) != name.npos; })) {
      throw InputError(
          fmt::format("no job's name holds '{}'; the jobs are {}", part, fmt::join(names, ", ")));
    }
  }
  return chosen;
}

Context open_context(BenchmarkOptions options, std::unique_ptr<Backend> backend) {
  std::unique_ptr<Memory> memory = backend->create_memory();
  options.backend = memory->is_host() ? BackendKind::cpu : BackendKind::cuda;
  std::unique_ptr<Meter> meter =
      memory->is_host()
          ? open_cpu_meter(options.threads)
          : plugin_table<MeterPlugin>(meter_plugin_entry, meter_plugin_version).open(*memory);
  return {std::move(options), std::move(backend), std::move(memory), std::move(meter)};
}

Sizes sizes_of(const Job& job, const BenchmarkOptions& options) {
  Sizes sizes = options.sizes;
  if (sizes.empty() && options.check_only) {
    sizes = {job.checked_size};
  } else if (sizes.empty()) {
    const Sweep& sweep = options.backend == BackendKind::cpu ? job.on_cpu : job.on_gpu;
    sizes = sweep.usual;
    if (options.full) {
      sizes.insert(sizes.end(), sweep.slow.begin(), sweep.slow.end());
    }
  }
  if (job.nearest_size != nullptr) {
    std::ranges::transform(sizes, sizes.begin(), job.nearest_size);
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  }
  return sizes;
}

void summarise(const Context& context, const Ceilings& ceilings, JobResult& result) {
  const double median = result.median_seconds = quantile(result.seconds, 0.5);
  result.rate = result.items / median;
  result.spread = (quantile(result.seconds, 0.75) - quantile(result.seconds, 0.25)) / median;
  const double moving = result.bytes / ceilings.copy_bytes_per_second;
  const double computing =
      result.operations / (context.is_single() ? ceilings.single_operations_per_second
                                               : ceilings.double_operations_per_second);
  result.share = max(moving, computing) / median;
  result.ceiling = moving >= computing ? "bandwidth" : "arithmetic";
}

/// The system would grant too much, and then kill the process.
void check_host_memory(double bytes) {
  if (const auto free = static_cast<double>(open_cpu_backend()->free_bytes()); bytes > free) {
    throw OutOfMemory(
        fmt::format("it needs up to {:.1f} GB of the host's memory, and {:.1f} GB is free",
                    1e-9 * bytes, 1e-9 * free));
  }
}

void measure(Context& context, const Job& job, const Ceilings& ceilings, JobResult& result) {
  check_host_memory(job.host_bytes * static_cast<double>(result.size));
  const std::unique_ptr<Workload> workload = job.make(context, result.size);
  const Check check = workload->check();
  result.error = check.error;
  result.tolerance = check.tolerance;
  result.check = check.measure;
  if (!check.passed()) {
    throw Error(fmt::format("wrong result: {:.3g}, where {:.3g} is allowed ({})", check.error,
                            check.tolerance, check.measure));
  }
  if (!context.options.check_only) {
    result.seconds = time_workload(context, *workload);
    const Counts counts = workload->counts();
    result.items = counts.items;
    result.bytes = counts.bytes;
    result.operations = counts.operations;
    summarise(context, ceilings, result);
  }
}

void try_to_measure(Context& context, const Job& job, const Ceilings& ceilings, JobResult& result) {
  const auto give_up = [&](JobStatus status, const char* why) {
    result.status = status;
    result.message = why;
    result.seconds.clear();
  };
  // A size that the caller named must run.
  const JobStatus too_large =
      context.options.sizes.empty() ? JobStatus::skipped : JobStatus::failed;
  try {
    measure(context, job, ceilings, result);
  } catch (const OutOfMemory& error) {
    give_up(too_large, error.what());
  } catch (const std::bad_alloc&) {
    give_up(too_large, "the host is out of memory");
  } catch (const Error& error) {
    give_up(JobStatus::failed, error.what());
  }
}

}  // namespace

bool Benchmark::passed() const {
  return std::ranges::count(results, JobStatus::failed, &JobResult::status) == 0;
}

Benchmark run_benchmark(const BenchmarkOptions& options, const BenchmarkCallback& on_progress) {
  check_options(options);
  const std::vector<const Job*> chosen_jobs = choose_jobs(options.filters);
  ChosenBackend chosen = choose_backend(options.backend, options.device);
  Benchmark benchmark{chosen.backend->device(), chosen.reason};
  if (benchmark.device.emulated && !options.check_only) {
    throw InputError(fmt::format(
        "{} is the test emulator, whose speed means nothing; `undula bench --check` runs the jobs' "
        "checks alone",
        benchmark.device.name));
  }
  const auto report = [&] {
    if (on_progress) {
      on_progress(benchmark);
    }
  };
  Context context = open_context(options, std::move(chosen.backend));
  benchmark.threads = context.memory->is_host() ? context.meter->threads() : 0;
  benchmark.ceilings = measure_ceilings(context);
  report();

  const bool hurried = !options.full && options.sizes.empty();
  for (const Job* job : chosen_jobs) {
    bool too_slow = false;
    for (const std::int64_t size : sizes_of(*job, context.options)) {
      JobResult result{job->name, job->version, size, job->size_unit, job->item};
      result.bound = job->bound;
      if (too_slow) {
        result.status = JobStatus::skipped;
        result.message = "a smaller size was slow; --full runs it";
      } else {
        try_to_measure(context, *job, benchmark.ceilings, result);
        too_slow = hurried && result.median_seconds > slow_run;
      }
      benchmark.results.push_back(std::move(result));
      report();
    }
  }
  return benchmark;
}

}  // namespace undula
