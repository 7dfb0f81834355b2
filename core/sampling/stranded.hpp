#pragma once

#include "core/sampling/donors.hpp"

// A face with no sample in its window takes its shape's nearest one. A tree of boxes over the
// listed samples finds it, because trying them all would be quadratic where faces are sparse. It is
// built only if some face needs it. A box may mix shapes, which only makes it looser.
namespace undula::tank {

UNDULA_HOST_DEVICE void bound_leaf(const SamplingSpace& space, int leaves, int sample_count,
                                   int leaf) {
  constexpr double far = largest<float>;
  SampleBox box{{far, far, far}, {-far, -far, -far}};
  for (int i = leaf * samples_per_leaf; i < min(sample_count, (leaf + 1) * samples_per_leaf); ++i) {
    const Vec3<double>& local = space.listed[i].point.local;
    box = {smaller(box.low, local), larger(box.high, local)};
  }
  space.tree[leaves + leaf] = box;
}

UNDULA_HOST_DEVICE void bound_node(const SamplingSpace& space, int node) {
  const SampleBox* children = space.tree + 2 * std::int64_t{node};
  space.tree[node] = {smaller(children[0].low, children[1].low),
                      larger(children[0].high, children[1].high)};
}

/// No sample in the box ranks before this.
UNDULA_HOST_DEVICE std::uint64_t box_rank(const SampleBox& box, const Vec3<double>& point) {
  return donor_rank(length_squared(larger(larger(box.low - point, point - box.high), {})), 0);
}

/// Among the listed samples from `first` to `end` - 1, of which there must be one.
UNDULA_HOST_DEVICE std::int32_t nearest_sample(const SamplingSpace& space, int leaves, int first,
                                               int end, const Vec3<double>& point) {
  struct Branch {
    int node;
    int leaves;
  };
  constexpr int most_levels = 28;
  Branch waiting[most_levels];
  waiting[0] = {1, leaves};
  std::uint64_t best = no_donor;
  for (int count = 1; count > 0;) {
    const Branch branch = waiting[--count];
    const int start = (branch.node * branch.leaves - leaves) * samples_per_leaf;
    const int low = max(first, start);
    const int high = min(end, start + branch.leaves * samples_per_leaf);
    if (low >= high || box_rank(space.tree[branch.node], point) > best) {
      continue;
    }
    if (branch.leaves == 1) {
      for (int i = low; i < high; ++i) {
        const ListedSample& listed = space.listed[i];
        best = min(best, donor_rank(length_squared(listed.point.local - point), listed.sample));
      }
    } else {
      const int left = 2 * branch.node;
      const bool right_first =
          box_rank(space.tree[left + 1], point) < box_rank(space.tree[left], point);
      waiting[count++] = {right_first ? left : left + 1, branch.leaves / 2};
      waiting[count++] = {right_first ? left + 1 : left, branch.leaves / 2};
    }
  }
  return ranked_index(best);
}

template <class Atomics>
UNDULA_TEAM void rescue_face(const SamplingSpace& space, int leaves, int face) {
  if (!is_stranded(space.donors[face])) {
    return;
  }
  const MappedFace& mapped = space.faces[face];
  const SamplingArray array = space.arrays[mapped.shape];
  const std::int32_t* before = space.before_cell + array.first_cell;
  const int cells = array.width * array.height;
  const int sample = nearest_sample(space, leaves, before[0], before[cells], mapped.point.local);
  space.donors[face] = sole_donor(sample);
  Atomics::add(space.taker_starts[sample], 1);
}

}  // namespace undula::tank
