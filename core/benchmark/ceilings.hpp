#pragma once

#include "core/benchmark/workload.hpp"

namespace undula::bench {

/// Checks the meter's kernels and, unless only checks are wanted, times them. Throws Error if one
/// gives a wrong result.
Ceilings measure_ceilings(Context& context);

}  // namespace undula::bench
