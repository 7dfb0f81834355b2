#include "core/benchmark/timing.hpp"

#include <algorithm>
#include <cmath>

namespace undula::bench {
namespace {

// All in seconds.
constexpr double warm_up = 0.03;
constexpr double shortest_sample = 0.004;  ///< Far above the clock's step and a launch's delay.
constexpr double sampling_time = 0.15;
constexpr double long_run = 0.2;  ///< What is cold in it no longer shows.

constexpr int most_runs_per_sample = 256;
constexpr int most_samples = 25;

double time_runs(Meter& meter, Workload& workload, int runs) {
  workload.restart();
  const StreamHandle stream = workload.stream();
  meter.start(stream);
  for (int run = 0; run < runs; ++run) {
    workload.run();
  }
  return meter.stop(stream) / runs;
}

int count_for(double seconds, double each, int least, int most) {
  return static_cast<int>(std::clamp<double>(std::ceil(seconds / each), least, most));
}

}  // namespace

std::vector<double> time_workload(const Context& context, Workload& workload) {
  Meter& meter = *context.meter;
  double each = time_runs(meter, workload, 1);
  workload.check_end();
  std::vector<double> samples;
  int runs = 1;
  if (each >= long_run) {
    samples.push_back(each);  // The check has warmed it up.
  } else {
    const int most_runs = workload.restart() ? 1 : most_runs_per_sample;
    double spent = 0;
    for (int round = 0; round < most_samples && spent < warm_up; ++round) {
      each = time_runs(meter, workload, runs);
      spent += runs * each;
      runs = count_for(shortest_sample, each, 1, most_runs);
    }
  }
  const int wanted = context.options.repeats > 0 ? context.options.repeats
                                                 : count_for(sampling_time, runs * each,
                                                             samples.empty() ? 5 : 3, most_samples);
  while (std::ssize(samples) < wanted) {
    samples.push_back(time_runs(meter, workload, runs));
  }
  return samples;
}

double quantile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  const double place = share * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                   place - static_cast<double>(below));
}

}  // namespace undula::bench
