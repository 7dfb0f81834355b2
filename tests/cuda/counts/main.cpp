// Prints the counts of every job as JSON, for report.py.

#include <cstdlib>
#include <iostream>

#include <nlohmann/json.hpp>

#include "tests/cuda/counts/jobs.hpp"
#include "tests/cuda_emulator/counters.hpp"
#include "tests/cuda_emulator/plugin_function.hpp"

namespace undula::emulator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sectors, touched, ideal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, requests, bytes, sectors, record_sectors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, calls, writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GlobalBytes, distinct, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelCounts, launches, block_threads, dynamic_shared_bytes,
                                   read, written, state_read, warp_accesses, lane_accesses, places)

}  // namespace undula::emulator

namespace undula::test {

NLOHMANN_JSON_SERIALIZE_ENUM(JobKind, {{JobKind::step, "step"},
                                       {JobKind::query, "query"},
                                       {JobKind::rest, "rest"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, name, kind, host_waits, allocations, counts)

Job count_job(const std::string& name, JobKind kind, const std::function<void()>& work,
              const std::function<void()>& wait) {
  const auto count_into = UNDULA_PLUGIN_FUNCTION(UNDULA_CHECKED_PLUGIN, undula_emulator_count_into);
  const auto host_waits = UNDULA_PLUGIN_FUNCTION(UNDULA_CHECKED_PLUGIN, undula_emulator_host_waits);
  const auto allocations =
      UNDULA_PLUGIN_FUNCTION(UNDULA_CHECKED_PLUGIN, undula_emulator_allocations);
  if (kind != JobKind::rest) {
    work();
  }
  wait();
  Job job{name, kind, -host_waits(), -allocations()};
  count_into(&job.counts);
  try {
    work();
    job.host_waits += host_waits();
    job.allocations += allocations();
    wait();
  } catch (...) {
    count_into(nullptr);
    throw;
  }
  count_into(nullptr);
  return job;
}

}  // namespace undula::test

int main() try {
  setenv("UNDULA_CUDA_PLUGIN", UNDULA_CHECKED_PLUGIN, 1);
  std::vector<undula::test::Job> jobs;
  count_worlds(jobs);
  count_services(jobs);
  count_validation(jobs);
  std::cout << nlohmann::json(jobs) << '\n';
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
