#pragma once

#include "core/benchmark/workload.hpp"

namespace undula::bench {

/// Warms up, and returns the seconds of one run in each sample. The workload has been checked.
std::vector<double> time_workload(const Context& context, Workload& workload);

/// The value below which `share` of the samples lie, interpolated.
double quantile(std::vector<double> samples, double share);

}  // namespace undula::bench
