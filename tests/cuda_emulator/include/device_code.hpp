// Included ahead of every file of the CUDA backend, so that g++ accepts CUDA C++.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define __global__
// Blocks run one at a time, so the module's thread-local segment serves as their shared memory.
#define __shared__ thread_local
#define __launch_bounds__(...)
// Empty, because the standard library writes __attribute__((__noinline__)).
#define __noinline__
// NOLINTEND(bugprone-reserved-identifier)

#include <cuda_runtime.h>

#include <tuple>
#include <utility>

#include "tests/cuda_emulator/include/collectives.hpp"
#include "tests/cuda_emulator/include/entry_points.hpp"
#include "tests/cuda_emulator/include/intrinsics.hpp"

namespace undula::emulator {

/// Stands in for cudaLaunchKernelEx, whose C form loses the types that calling a kernel needs.
template <class... Parameters, class... Arguments>
cudaError_t launch_kernel(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                          Arguments&&... arguments) {
  struct Call {
    void (*kernel)(Parameters...);
    std::tuple<Parameters...> parameters;

    static void run(const void* self) {
      const auto& call = *static_cast<const Call*>(self);
      std::apply(call.kernel, call.parameters);
    }
  };
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "CUDA 12.0 takes 4 KiB of parameters");
  const Call call{kernel, std::tuple<Parameters...>(std::forward<Arguments>(arguments)...)};
  return queue_kernel(*config, reinterpret_cast<const void*>(kernel), &Call::run, &call,
                      sizeof(call));
}

}  // namespace undula::emulator

#define cudaLaunchKernelEx ::undula::emulator::launch_kernel

// NOLINTBEGIN(readability-identifier-naming)
/// CUDA's header shows this overload only to a CUDA compiler.
template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute,
                                 int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

inline constexpr const uint3& threadIdx = undula::emulator::position.thread.index;
inline constexpr const uint3& blockIdx = undula::emulator::position.block;
inline constexpr const dim3& blockDim = undula::emulator::position.block_size;
inline constexpr const dim3& gridDim = undula::emulator::position.grid_size;
inline constexpr int warpSize = undula::emulator::warp_size;
// NOLINTEND(readability-identifier-naming)
