#include "cuda/lbvh.hpp"

#include <array>

#include "cuda/lanes.cuh"
#include "cuda/launch.cuh"
#include "cuda/records.cuh"
#include "cuda/sort.hpp"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// More would lengthen a warp's work; fewer would queue more atomics on one tree's bounds.
constexpr int boxes_per_thread = 8;

constexpr int bound_count = 6;
constexpr std::uint32_t sign_bit = 0x80000000U;

/// An unsigned number that orders as the float does, and is above 0 unless that is NaN.
__device__ std::uint32_t ordered_bits(float value) {
  const std::uint32_t bits = __float_as_uint(value);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

__device__ float from_ordered_bits(std::uint32_t bits) {
  return __uint_as_float((bits & sign_bit) != 0 ? bits ^ sign_bit : ~bits);
}

__device__ void widen_bounds(const ForestArrays& forest, std::int64_t tree, const Aabb& box) {
  const float values[bound_count] = {-box.low.x, -box.low.y, -box.low.z,
                                     box.high.x, box.high.y, box.high.z};
#pragma unroll
  for (int i = 0; i < bound_count; ++i) {
    atomicMax(&forest.bounds[tree * bound_count + i], ordered_bits(values[i]));
  }
}

__device__ Aabb read_bounds(const ForestArrays& forest, std::int64_t tree) {
  const auto value = [&](int i) {
    return from_ordered_bits(forest.bounds[tree * bound_count + i]);
  };
  return {{-value(0), -value(1), -value(2)}, {value(3), value(4), value(5)}};
}

__device__ Vec3<float> shuffle_xor(const Vec3<float>& a, int distance) {
  return {__shfl_xor_sync(all_lanes, a.x, distance), __shfl_xor_sync(all_lanes, a.y, distance),
          __shfl_xor_sync(all_lanes, a.z, distance)};
}

/// Each lane's box, of those from `first` on. Lanes past the end get the last.
__device__ Aabb read_boxes(const ForestArrays& forest, std::int64_t first) {
  const auto* numbers = reinterpret_cast<const float*>(forest.boxes + first);
  return read_records<Aabb, block_size>(
      static_cast<int>(min<std::int64_t>(lane_count, forest.count - first)),
      [=](int k) { return numbers[k]; });
}

/// A warp owns consecutive boxes, and a thread every 32nd of them. Lanes that all end in one tree
/// merge their bounds first. A maximum does not depend on the order of the atomics.
__global__ void __launch_bounds__(block_size) bound_centres(ForestArrays forest) {
  const int lane = static_cast<int>(threadIdx.x) % lane_count;
  const std::int64_t start = (thread_in_grid() - lane) * boxes_per_thread;
  if (start >= forest.count) {
    return;
  }
  Aabb bounds = empty_box();
  std::uint32_t tree = forest.owners[start];
  const std::int64_t end = min<std::int64_t>(start + boxes_per_thread * lane_count, forest.count);
  for (std::int64_t first = start; first < end; first += lane_count) {
    const std::int64_t i = min(first + lane, end - 1);
    if (forest.owners[i] != tree) {
      widen_bounds(forest, tree, bounds);
      bounds = empty_box();
      tree = forest.owners[i];
    }
    const Vec3<float> point = centre(read_boxes(forest, first));
    bounds = merged(bounds, {point, point});
  }
  const bool one_tree = __all_sync(all_lanes, tree == __shfl_sync(all_lanes, tree, 0)) != 0;
  for (int distance = lane_count / 2; one_tree && distance > 0; distance /= 2) {
    bounds =
        merged(bounds, {shuffle_xor(bounds.low, distance), shuffle_xor(bounds.high, distance)});
  }
  if (lane == 0 || !one_tree) {
    widen_bounds(forest, tree, bounds);
  }
}

/// A thread owns a box.
__global__ void __launch_bounds__(block_size) assign_codes(ForestArrays forest) {
  const std::int64_t i = thread_in_grid();
  const std::int64_t first = i - i % lane_count;
  if (first >= forest.count) {
    return;
  }
  if (const Aabb box = read_boxes(forest, first); i < forest.count) {
    forest.codes[i] = morton_code(box, read_bounds(forest, forest.owners[i]));
    forest.indices[i] = static_cast<std::int32_t>(i);
  }
}

/// A thread owns an element of `to`.
__global__ void __launch_bounds__(block_size)
    gather_keys(const std::uint32_t* from, const std::int32_t* order, std::int32_t count,
                std::uint32_t* to) {
  if (const std::int64_t i = thread_in_grid(); i < count) {
    to[i] = from[order[i]];
  }
}

/// How many leading bits the keys of two of a tree's leaves share; -1 if the second does not exist.
__device__ int shared_bits(const std::uint32_t* codes, std::int32_t count, std::int32_t leaf,
                           std::int64_t other) {
  if (other < 0 || other >= count) {
    return -1;
  }
  return __clzll(static_cast<long long>(leaf_key(codes, leaf) ^
                                        leaf_key(codes, static_cast<std::int32_t>(other))));
}

/// A thread owns an inner node. Its leaves start or end at its own index; the thread finds their
/// other end by doubling and halving, and splits them.
__global__ void __launch_bounds__(block_size) link_nodes(ForestArrays forest) {
  if (thread_in_grid() >= forest.count) {
    return;
  }
  const TreeRange tree = forest.trees[forest.owners[thread_in_grid()]];
  const auto node = static_cast<std::int32_t>(thread_in_grid() - tree.first_leaf);
  if (node == tree.count - 1) {
    return;
  }
  const std::uint32_t* codes = forest.sorted_codes + tree.first_leaf;
  const auto shared = [&](std::int64_t other) {
    return shared_bits(codes, tree.count, node, other);
  };
  const int before = shared(node - 1);
  const int after = shared(node + 1);
  const std::int64_t direction = after > before ? 1 : -1;
  const int outside = min(before, after);
  std::int64_t stride = 2;
  while (shared(node + direction * stride) > outside) {
    stride *= 2;
  }
  std::int64_t end = node;
  for (stride /= 2; stride > 0; stride /= 2) {
    if (shared(end + direction * stride) > outside) {
      end += direction * stride;
    }
  }
  const std::int32_t first = min(node, static_cast<std::int32_t>(end));
  const std::int32_t last = max(node, static_cast<std::int32_t>(end));
  const std::int32_t split = find_split(codes, first, last);
  const std::int32_t left = split == first ? tree.count - 1 + split : split;
  const std::int32_t right = split + 1 == last ? tree.count + split : split + 1;
  forest.nodes[tree.first_node + node].left = left;
  forest.nodes[tree.first_node + node].right = right;
  forest.parents[tree.first_node + left] = node;
  forest.parents[tree.first_node + right] = node;
}

/// Reads past the multiprocessor's own cache, which may hold the line from before it was written.
__device__ Vec3<float> load_fresh(const Vec3<float>& a) {
  return {__ldcg(&a.x), __ldcg(&a.y), __ldcg(&a.z)};
}

/// A thread owns a leaf and climbs from it. Of the two threads that reach a node, the first stops,
/// and the second, which finds both boxes ready, goes on. Every count ends even, ready for a refit.
__global__ void __launch_bounds__(block_size) fit_boxes(ForestArrays forest) {
  const std::int64_t leaf = thread_in_grid();
  if (leaf >= forest.count) {
    return;
  }
  const TreeRange tree = forest.trees[forest.owners[leaf]];
  TreeNode* nodes = forest.nodes + tree.first_node;
  auto node = static_cast<std::int32_t>(tree.count - 1 + (leaf - tree.first_leaf));
  Aabb box = forest.boxes[forest.order[leaf]];
  nodes[node] = {box, forest.order[leaf] - tree.first_leaf, -1};
  while (node != 0) {
    const std::int32_t parent = forest.parents[tree.first_node + node];
    __threadfence();
    if (atomicAdd(&forest.arrivals[tree.first_leaf + parent], 1U) % 2 == 0) {
      return;
    }
    __threadfence();
    TreeNode& above = nodes[parent];
    const Aabb& other = nodes[above.left == node ? above.right : above.left].box;
    box = merged(box, {load_fresh(other.low), load_fresh(other.high)});
    above.box = box;
    node = parent;
  }
}

}  // namespace

Lbvh::Lbvh(std::span<const Aabb> boxes)
    : Lbvh(std::array<std::int32_t, 2>{0, static_cast<std::int32_t>(boxes.size())}) {
  if (!boxes.empty()) {
    memory_.upload(arrays_.boxes, boxes.data(), boxes.size_bytes());
  }
}

Lbvh::Lbvh(std::span<const std::int32_t> first_leaf)
    : tree_count_(static_cast<std::int32_t>(first_leaf.size()) - 1) {
  const std::int32_t count = first_leaf.back();
  if (count == 0) {
    return;
  }
  std::vector<TreeRange> trees;
  std::vector<std::uint32_t> owners;
  for (std::int32_t tree = 0; tree < tree_count_; ++tree) {
    trees.push_back({first_leaf[tree], first_leaf[tree + 1] - first_leaf[tree], node_count_});
    owners.resize(first_leaf[tree + 1], tree);
    node_count_ += node_count(trees.back().count);
  }
  arrays_ = {.count = count,
             .trees = place(memory_, trees),
             .owners = place(memory_, owners),
             .boxes = allocate<Aabb>(memory_, count),
             .bounds = allocate<std::uint32_t>(memory_, std::int64_t{bound_count} * tree_count_),
             .codes = allocate<std::uint32_t>(memory_, count),
             .sorted_codes = allocate<std::uint32_t>(memory_, count),
             .indices = allocate<std::int32_t>(memory_, count),
             .order = allocate<std::int32_t>(memory_, count),
             .parents = allocate<std::int32_t>(memory_, node_count_),
             .arrivals = allocate<std::uint32_t>(memory_, count),
             .nodes = allocate<TreeNode>(memory_, node_count_)};
  if (tree_count_ > 1) {
    spare_keys_ = allocate<std::uint32_t>(memory_, count);
    spare_order_ = allocate<std::int32_t>(memory_, count);
  }
  sort_bytes_ = sort_pairs_bytes(count);
  sort_storage_ = memory_.allocate(sort_bytes_);
}

void Lbvh::build() {
  if (arrays_.count == 0) {
    return;
  }
  const DeviceScope scope(memory_.device());
  cudaStream_t stream = memory_.stream();
  const LaunchShape leaves = cover(arrays_.count, block_size);
  const std::int64_t warps = 1 + (arrays_.count - 1) / (lane_count * boxes_per_thread);
  check(
      cudaMemsetAsync(arrays_.bounds, 0, sizeof(std::uint32_t) * bound_count * tree_count_, stream),
      "clearing the bounds of the trees");
  launch(bound_centres, cover(warps * lane_count, block_size), stream, arrays_);
  launch(assign_codes, leaves, stream, arrays_);
  sort_leaves();
  launch(link_nodes, leaves, stream, arrays_);
  launch(fit_boxes, leaves, stream, arrays_);
}

/// By code and then, since the sort is stable, by tree.
void Lbvh::sort_leaves() {
  cudaStream_t stream = memory_.stream();
  const std::int32_t count = arrays_.count;
  sort_pairs(sort_storage_, sort_bytes_, arrays_.codes, arrays_.sorted_codes, arrays_.indices,
             tree_count_ == 1 ? arrays_.order : spare_order_, count, morton_bits, stream);
  if (tree_count_ == 1) {
    return;
  }
  const LaunchShape leaves = cover(count, block_size);
  launch(gather_keys, leaves, stream, arrays_.owners, spare_order_, count, spare_keys_);
  sort_pairs(sort_storage_, sort_bytes_, spare_keys_, arrays_.sorted_codes, spare_order_,
             arrays_.order, count, key_bits_for(tree_count_), stream);
  launch(gather_keys, leaves, stream, arrays_.codes, arrays_.order, count, arrays_.sorted_codes);
}

void Lbvh::refit() {
  if (arrays_.count > 0) {
    const DeviceScope scope(memory_.device());
    launch(fit_boxes, cover(arrays_.count, block_size), memory_.stream(), arrays_);
  }
}

std::vector<TreeNode> Lbvh::read_nodes() {
  return download(memory_, arrays_.nodes, node_count_);
}

}  // namespace undula::cuda
