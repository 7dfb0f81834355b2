#pragma once

#include "bench/stages.hpp"

namespace undula::bench {

/// Stages on about `options.worlds` faces, in double precision. Items are faces. The baselines have
/// a `gpu_size` of 0: they run only on the CPU.
std::span<const Stage> sampling_stages();

}  // namespace undula::bench
