#pragma once

#include "core/sampling/space.hpp"

// Interpolation and its transpose. The transpose is a gather over each sample's *takers*, the faces
// that it is a donor of, in their order, so that its rounding never depends on the threads'.
namespace undula::tank {

/// Once taker_starts has been scanned.
template <class Atomics>
UNDULA_TEAM void enlist_taker(const SamplingSpace& space, int face) {
  const Donors& donors = space.donors[face];
  for (int k = 0; k < quadrants; ++k) {
    if (donors.weight[k] != 0) {
      const int sample = donors.sample[k];
      const int place = space.taker_starts[sample] + Atomics::add(space.taker_counts[sample], 1);
      space.takers[place] = quadrants * face + k;
    }
  }
}

/// Puts `value` at `node` of a heap, or as far below as it belongs.
UNDULA_HOST_DEVICE void sift_down(std::int32_t* heap, int count, int node, std::int32_t value) {
  for (int child = 2 * node + 1; child < count; child = 2 * node + 1) {
    child += child + 1 < count && heap[child + 1] > heap[child] ? 1 : 0;
    if (heap[child] < value) {
      break;
    }
    heap[node] = heap[child];
    node = child;
  }
  heap[node] = value;
}

/// A heap sort, since one sample may serve all faces. A single thread enlists them in order.
UNDULA_HOST_DEVICE void sort_takers(std::int32_t* takers, int count) {
  int ordered = 1;
  while (ordered < count && takers[ordered - 1] < takers[ordered]) {
    ++ordered;
  }
  if (ordered >= count) {
    return;
  }
  for (int node = count / 2 - 1; node >= 0; --node) {
    sift_down(takers, count, node, takers[node]);
  }
  for (int last = count - 1; last > 0; --last) {
    const std::int32_t value = takers[last];
    takers[last] = takers[0];
    sift_down(takers, last, 0, value);
  }
}

UNDULA_HOST_DEVICE void settle_takers(const SamplingSpace& space, int sample) {
  const int first = space.taker_starts[sample];
  const int end = space.taker_starts[sample + 1];
  sort_takers(space.takers + first, end - first);
  for (int i = first; i < end; ++i) {
    const auto taker = static_cast<std::uint32_t>(space.takers[i]);
    space.taker_weights[i] = space.donors[taker / quadrants].weight[taker % quadrants];
  }
}

/// Sample s has the value `at_samples[s * spacing]`.
template <class Value>
UNDULA_HOST_DEVICE Value interpolated(const Donors& donors, const Value* at_samples,
                                      std::int64_t spacing = 1) {
  Value total = donors.weight[0] * at_samples[donors.sample[0] * spacing];
  for (int k = 1; k < quadrants; ++k) {
    total += donors.weight[k] * at_samples[donors.sample[k] * spacing];
  }
  return total;
}

/// Face f has the value `at_faces[f * spacing]`.
template <class Value>
UNDULA_HOST_DEVICE Value gathered(const SamplingSpace& space, int sample, const Value* at_faces,
                                  std::int64_t spacing = 1) {
  Value total{};
  for (int i = space.taker_starts[sample], end = space.taker_starts[sample + 1]; i < end; ++i) {
    const std::uint32_t face = static_cast<std::uint32_t>(space.takers[i]) / quadrants;
    total += space.taker_weights[i] * at_faces[face * spacing];
  }
  return total;
}

}  // namespace undula::tank
