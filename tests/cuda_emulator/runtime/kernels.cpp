#include "tests/cuda_emulator/runtime/kernels.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>

#include "tests/cuda_emulator/checks/events.hpp"
#include "tests/cuda_emulator/counters.hpp"
#include "tests/cuda_emulator/runtime/block.hpp"
#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/grid.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"
#include "tests/cuda_emulator/runtime/module.hpp"
#include "tests/cuda_emulator/runtime/shared_memory.hpp"
#include "tests/cuda_emulator/runtime/streams.hpp"

namespace undula::emulator {
namespace {

struct Kernel {
  std::size_t shared_limit = default_shared_bytes;
  std::int64_t launches = 0;
};

struct Kernels {
  std::map<const void*, Kernel> by_address;
  std::optional<Random> random;
};

Kernels& kernels() {
  static auto* const state = new Kernels;
  return *state;
}

Random& schedule_random() {
  std::optional<Random>& random = kernels().random;
  if (random) {
    return *random;
  }
  const char* text = std::getenv("UNDULA_EMULATOR_SEED");
  char* end = nullptr;
  const std::uint64_t seed = text != nullptr ? std::strtoull(text, &end, 10) : 0;
  require(end == nullptr || *end == '\0', cudaErrorInvalidValue,
          "UNDULA_EMULATOR_SEED must be a whole number");
  return random.emplace(seed);
}

struct Launch {
  cudaLaunchConfig_t config;  ///< Its attributes are the caller's, and gone by the time it runs.
  bool cooperative;
  const void* kernel;
  void (*run)(const void*);
  std::vector<std::max_align_t> call;
};

std::string describe(dim3 size) {
  return std::to_string(size.x) + " x " + std::to_string(size.y) + " x " + std::to_string(size.z);
}

void require_within(dim3 size, dim3 limit, const std::string& what) {
  if (volume(size) == 0 || size.x > limit.x || size.y > limit.y || size.z > limit.z) {
    throw Finding{cudaErrorInvalidConfiguration,
                  what + " of " + describe(size) + " is empty or exceeds " + describe(limit)};
  }
}

bool is_cooperative(const cudaLaunchConfig_t& config) {
  bool cooperative = false;
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    require(attribute.id == cudaLaunchAttributeCooperative, cudaErrorNotSupported,
            "this launch attribute is not emulated");
    cooperative = attribute.val.cooperative != 0;
  }
  return cooperative;
}

/// Registers and static shared memory are not known here, and do not count.
std::size_t blocks_per_multiprocessor(const void* kernel, std::size_t block_threads,
                                      std::size_t shared_bytes) {
  if (block_threads > max_block_threads ||
      shared_bytes > kernels().by_address[kernel].shared_limit) {
    return 0;
  }
  const std::size_t warps = (block_threads + warp_size - 1) / warp_size;
  return std::min({std::size_t{multiprocessor_blocks}, multiprocessor_threads / warp_size / warps,
                   multiprocessor_shared_bytes / (shared_bytes + reserved_shared_bytes)});
}

void require_valid(const cudaLaunchConfig_t& config, const void* kernel) {
  const std::string prefix = "kernel " + function_name(kernel) + ": ";
  require_within(config.gridDim, max_grid_size, prefix + "a grid");
  require_within(config.blockDim, max_block_size, prefix + "a block");
  require(volume(config.blockDim) <= max_block_threads, cudaErrorInvalidConfiguration,
          prefix + "a block has more than 1024 threads");
  require(config.dynamicSmemBytes <= kernels().by_address[kernel].shared_limit,
          cudaErrorInvalidValue,
          prefix + std::to_string(config.dynamicSmemBytes) +
              " bytes of dynamic shared memory need cudaFuncSetAttribute first");
  if (is_cooperative(config)) {
    const std::size_t resident =
        multiprocessors *
        blocks_per_multiprocessor(kernel, volume(config.blockDim), config.dynamicSmemBytes);
    require(volume(config.gridDim) <= resident, cudaErrorCooperativeLaunchTooLarge,
            prefix + "a cooperative grid of " + describe(config.gridDim) + " exceeds the " +
                std::to_string(resident) + " blocks that can be resident");
  }
}

void run_grid(const Launch& launch) {
  const std::string& name = function_name(launch.kernel);
  ++kernels().by_address[launch.kernel].launches;
  position.grid_size = launch.config.gridDim;
  position.block_size = launch.config.blockDim;
  position.cooperative = launch.cooperative;
  const SharedMemory shared(launch.config.dynamicSmemBytes);
  on_launch(name, shared, std::as_bytes(std::span(launch.call)));

  Random& random = schedule_random();
  const auto run_blocks = launch.cooperative ? run_cooperative_blocks : run_independent_blocks;
  try {
    run_blocks({launch.run, launch.call.data()}, shared, random);
  } catch (const Finding& finding) {
    throw Finding{finding.code, "kernel " + name + ", " + finding.text};
  }
  require(is_poison(shared.excess()), cudaErrorIllegalAddress,
          "kernel " + name + ": write beyond its " + std::to_string(shared.dynamic().size()) +
              " bytes of dynamic shared memory");
  require_intact_padding(name);
  on_launch_end();
}

}  // namespace

cudaError_t queue_kernel(const cudaLaunchConfig_t& config, const void* kernel,
                         void (*run)(const void*), const void* call, std::size_t call_bytes) {
  return api_call([&] {
    require_valid(config, kernel);
    Launch launch{config, is_cooperative(config), kernel, run, {}};
    launch.call.resize(call_bytes / sizeof(std::max_align_t) + 1);
    std::memcpy(launch.call.data(), call, call_bytes);
    enqueue(config.stream, [launch = std::move(launch)] { run_grid(launch); });
  });
}

void reset_kernels() {
  for (auto& [address, kernel] : kernels().by_address) {
    kernel.shared_limit = default_shared_bytes;
  }
  kernels().random.reset();
}

}  // namespace undula::emulator

using namespace undula::emulator;

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return api_call([&] {
    if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
      return;  // Only a hint.
    }
    require(attr == cudaFuncAttributeMaxDynamicSharedMemorySize, cudaErrorNotSupported,
            "this function attribute is not emulated");
    require(value >= 0 && static_cast<std::size_t>(value) <= max_shared_bytes,
            cudaErrorInvalidValue,
            "a block cannot have " + std::to_string(value) + " bytes of shared memory");
    kernels().by_address[func].shared_limit = value;
  });
}

// NOLINTBEGIN(readability-identifier-naming): the parameters have CUDA's names.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   std::size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return api_call([&] {
    require(blockSize > 0, cudaErrorInvalidValue, "a block needs at least one thread");
    *numBlocks = static_cast<int>(blocks_per_multiprocessor(func, blockSize, dynamicSMemSize));
  });
}
// NOLINTEND(readability-identifier-naming)

std::int64_t undula_emulator_launches(const char* name_part) {
  std::int64_t launches = 0;
  api_call_despite_fault([&] {
    for (const auto& [address, kernel] : kernels().by_address) {
      if (function_name(address).find(name_part) != std::string::npos) {
        launches += kernel.launches;
      }
    }
  });
  return launches;
}
