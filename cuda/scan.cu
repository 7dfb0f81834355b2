#include "cuda/scan.hpp"

#include "cuda/launch.cuh"

namespace undula::cuda {
namespace {

constexpr int warp = 32;
constexpr int block_size = 256;
constexpr int values_per_thread = 4;
constexpr int tile = block_size * values_per_thread;

int tiles_for(int count) {
  return (count + tile - 1) / tile;
}

/// A block scans a tile on its own and gives the tile's total. A warp owns consecutive values, and
/// a thread every 32nd of them.
__global__ void __launch_bounds__(block_size)
    scan_tiles(std::int32_t* values, int count, std::int32_t* totals) {
  __shared__ int warp_totals[block_size / warp];
  const unsigned lane = threadIdx.x % warp;
  const std::int64_t first = (thread_in_grid() - lane) * values_per_thread + lane;
  int before[values_per_thread];
  int total = 0;
  for (int k = 0; k < values_per_thread; ++k) {
    const int own = first + k * warp < count ? values[first + k * warp] : 0;
    int through = own;
    for (unsigned distance = 1; distance < warp; distance *= 2) {
      const int earlier = __shfl_up_sync(~0U, through, distance);
      through += lane >= distance ? earlier : 0;
    }
    before[k] = total + through - own;
    total += __shfl_sync(~0U, through, warp - 1);
  }
  if (lane == 0) {
    warp_totals[threadIdx.x / warp] = total;
  }
  __syncthreads();
  int offset = 0;
  for (unsigned earlier = 0; earlier < threadIdx.x / warp; ++earlier) {
    offset += warp_totals[earlier];
  }
  for (int k = 0; k < values_per_thread; ++k) {
    if (first + k * warp < count) {
      values[first + k * warp] = offset + before[k];
    }
  }
  if (threadIdx.x == block_size - 1) {
    totals[blockIdx.x] = offset + total;
  }
}

/// A thread owns a value.
__global__ void __launch_bounds__(block_size)
    add_earlier_tiles(std::int32_t* values, int count, const std::int32_t* before_tile) {
  if (const std::int64_t i = thread_in_grid(); i < count) {
    values[i] += before_tile[i / tile];
  }
}

}  // namespace

int scan_storage(int count) {
  const int tiles = tiles_for(count);
  return tiles + (tiles > 1 ? scan_storage(tiles) : 0);
}

void queue_scan(std::int32_t* values, int count, std::int32_t* storage, cudaStream_t stream) {
  const int tiles = tiles_for(count);
  launch(scan_tiles, cover(std::int64_t{tiles} * block_size, block_size), stream, values, count,
         storage);
  if (tiles > 1) {
    queue_scan(storage, tiles, storage + tiles, stream);
    launch(add_earlier_tiles, cover(count, block_size), stream, values, count, storage);
  }
}

}  // namespace undula::cuda
