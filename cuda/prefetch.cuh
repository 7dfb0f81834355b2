#pragma once

#include <cuda_runtime.h>

namespace undula::cuda {

/// Starts to fetch a line of global memory, so that loads which follow each other wait only once.
__device__ inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#endif
}

}  // namespace undula::cuda
