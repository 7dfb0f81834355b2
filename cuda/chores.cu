#include "cuda/chores.hpp"

#include "cuda/launch.cuh"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// A thread owns one item.
__global__ void __launch_bounds__(block_size) do_chores(const __grid_constant__ Chore chore) {
  if (const std::int64_t item = thread_in_grid(); item < items_of(chore)) {
    do_chore(chore, item);
  }
}

}  // namespace

void run_chore(const DeviceMemory& memory, const Chore& chore) {
  const DeviceScope scope(memory.device());
  launch(do_chores, cover(items_of(chore), block_size), memory.stream(), chore);
}

}  // namespace undula::cuda
