#include "cuda/intersections.hpp"

#include "core/math/scalar.hpp"
#include "cuda/launch.cuh"
#include "cuda/sort.hpp"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// The fields of an Intersection, from the least significant.
enum class SortKey { second, first, pair };

struct SortArrays {
  std::int32_t rows;
  const unsigned long long* count;
  const Intersection* found;
  std::uint32_t* keys;
  std::int32_t* order;
};

__device__ bool is_in_use(const SortArrays& sort, std::int64_t place) {
  const auto count = static_cast<std::int64_t>(*sort.count);
  return place < count && count <= sort.rows;
}

/// A thread owns a place in the order so far. The first pass starts from the order of arrival. The
/// places that are not in use have the largest key, so a stable sort leaves them at the end.
__global__ void __launch_bounds__(block_size) pick_keys(SortArrays sort, SortKey key) {
  const std::int64_t i = thread_in_grid();
  if (i >= sort.rows) {
    return;
  }
  if (key == SortKey::second) {
    sort.order[i] = static_cast<std::int32_t>(i);
  }
  const Intersection found =
      is_in_use(sort, i) ? sort.found[sort.order[i]] : Intersection{-1, -1, -1};
  const std::int32_t triangle = key == SortKey::second ? found.second : found.first;
  sort.keys[i] = static_cast<std::uint32_t>(key == SortKey::pair ? found.pair : triangle);
}

/// A thread owns a place in the result.
__global__ void __launch_bounds__(block_size) put_in_order(SortArrays sort, Intersection* sorted) {
  if (const std::int64_t i = thread_in_grid(); i < sort.rows) {
    sorted[i] = is_in_use(sort, i) ? sort.found[sort.order[i]] : Intersection{-1, -1, -1};
  }
}

}  // namespace

void IntersectionList::reserve(std::int32_t capacity) {
  if (capacity > this->capacity()) {
    found_ = {};  // It comes back last, so that the list has no capacity if memory runs out.
    cuda::reserve(keys_, capacity);
    cuda::reserve(sorted_keys_, capacity);
    cuda::reserve(order_, capacity);
    cuda::reserve(next_order_, capacity);
    cuda::reserve(storage_, sort_pairs_bytes(capacity));
    cuda::reserve(found_, capacity);
  }
}

/// Three stable sorts of the order, one for each field.
void IntersectionList::sort(const Sorting& sorting, cudaStream_t stream) {
  const LaunchShape shape = cover(sorting.rows, block_size);
  cuda::reserve(storage_, sort_pairs_bytes(sorting.rows));
  std::int32_t* next_order = next_order_.data();
  SortArrays sort{sorting.rows, sorting.count, found_.data(), keys_.data(), order_.data()};
  for (const SortKey key : {SortKey::second, SortKey::first, SortKey::pair}) {
    launch(pick_keys, shape, stream, sort, key);
    sort_pairs(storage_.data(), storage_.size(), sort.keys, sorted_keys_.data(), sort.order,
               next_order, sort.rows,
               key_bits_for(max(1, key == SortKey::pair ? sorting.pairs : sorting.triangles)),
               stream);
    std::swap(sort.order, next_order);
  }
  launch(put_in_order, shape, stream, sort, sorting.sorted);
}

}  // namespace undula::cuda
