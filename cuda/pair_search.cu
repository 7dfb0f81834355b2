#include "cuda/pair_search.hpp"

#include "core/collision/device.hpp"
#include "core/collision/triangles.hpp"
#include "cuda/launch.cuh"

namespace undula::cuda {
namespace {

constexpr int block_size = 128;

/// Enough to fill any GPU; further searches go round again.
constexpr std::int64_t most_threads = std::int64_t{1} << 24;

__device__ ExactTriangle triangle_of(const MeshArrays& meshes, std::int32_t index) {
  const Corners corners = meshes.triangles[index];
  return {{meshes.vertices[corners.a], meshes.vertices[corners.b], meshes.vertices[corners.c]}};
}

/// The last job that starts at or before `index`, which skips the jobs of empty meshes.
__device__ std::int32_t find_job(const SearchArrays& search, std::int64_t index) {
  std::int32_t first = 0;
  for (std::int32_t end = search.job_count; end - first > 1;) {
    const std::int32_t middle = first + (end - first) / 2;
    if (search.jobs[middle].first_search <= index) {
      first = middle;
    } else {
      end = middle;
    }
  }
  return first;
}

/// Goes through the leaves of a tree that touch a box.
class LeafWalk {
 public:
  __device__ LeafWalk(const TreeNode* nodes, const Aabb& box) : nodes_(nodes), box_(box) {
    waiting_[0] = 0;
  }

  /// The next leaf's primitive, or -1 after the last.
  __device__ std::int32_t next() {
    while (count_ > 0) {
      const TreeNode node = nodes_[waiting_[--count_]];
      if (!overlaps(node.box, box_)) {
        continue;
      }
      if (is_leaf(node)) {
        return node.left;
      }
      waiting_[count_++] = node.right;
      waiting_[count_++] = node.left;
    }
    return -1;
  }

 private:
  const TreeNode* nodes_;
  Aabb box_;
  int count_ = 1;
  std::int32_t waiting_[max_tree_depth + 1];  ///< One for each level passed, and one more.
};

/// A thread owns a triangle of the smaller mesh of a pair and takes it through the other's tree.
/// A warp's triangles are neighbours in Morton order, so its threads visit much the same nodes.
__global__ void __launch_bounds__(block_size, 4)
    find_intersections(ForestArrays forest, MeshArrays meshes, SearchArrays search) {
  const std::int64_t count =
      search.plan != nullptr ? search.plan->search_count : search.search_count;
  const std::int64_t threads = std::int64_t{gridDim.x} * block_size;
  for (std::int64_t index = thread_in_grid(); index < count; index += threads) {
    const std::int32_t pair = find_job(search, index);
    const PairJob job = search.jobs[pair];
    const bool swapped =
        forest.trees[job.meshes.second].count < forest.trees[job.meshes.first].count;
    const TreeRange own = forest.trees[swapped ? job.meshes.second : job.meshes.first];
    const TreeRange other = forest.trees[swapped ? job.meshes.first : job.meshes.second];
    const TreeNode leaf = forest.nodes[own.first_node + own.count - 1 + (index - job.first_search)];
    LeafWalk walk(forest.nodes + other.first_node, leaf.box);
    for (std::int32_t near = walk.next(); near >= 0; near = walk.next()) {
      if (!triangles_intersect(triangle_of(meshes, own.first_leaf + leaf.left),
                               triangle_of(meshes, other.first_leaf + near))) {
        continue;
      }
      if (const auto place = atomicAdd(search.found_count, 1ULL); place < search.capacity) {
        search.found[place] = {pair, swapped ? near : leaf.left, swapped ? leaf.left : near};
      }
    }
  }
}

constexpr int planners = 256;

__device__ std::int32_t searches_for(const PlanArrays& arrays, const MeshPair& pair) {
  const auto size = [&](std::int32_t mesh) {
    return arrays.first_triangle[mesh + 1] - arrays.first_triangle[mesh];
  };
  return is_known(pair, arrays.mesh_count) ? min(size(pair.first), size(pair.second)) : 0;
}

/// One block, in which a thread owns a run of pairs.
__global__ void __launch_bounds__(planners) plan_jobs(PlanArrays arrays) {
  __shared__ std::int64_t totals[planners];
  __shared__ bool faults[planners];
  const std::int64_t run = (arrays.pair_count + planners - 1) / planners;
  const std::int64_t first = run * threadIdx.x;
  const std::int64_t end = min(first + run, std::int64_t{arrays.pair_count});
  std::int64_t total = 0;
  bool fault = false;
  for (std::int64_t i = first; i < end; ++i) {
    const MeshPair pair = arrays.pairs[i];
    total += searches_for(arrays, pair);
    fault = fault || !(is_known(pair, arrays.mesh_count) || is_unused(pair));
  }
  totals[threadIdx.x] = total;
  faults[threadIdx.x] = fault;
  __syncthreads();
  total = 0;
  for (unsigned earlier = 0; earlier < threadIdx.x; ++earlier) {
    total += totals[earlier];
    fault = fault || faults[earlier];
  }
  for (std::int64_t i = first; i < end; ++i) {
    arrays.jobs[i] = {total, arrays.pairs[i]};
    total += searches_for(arrays, arrays.pairs[i]);
  }
  if (threadIdx.x == planners - 1) {
    const std::int32_t verdict = *arrays.refused != 0 ? count_for_bad_vertex
                                 : fault              ? count_for_bad_pair
                                                      : 0;
    *arrays.plan = {verdict == 0 ? total : 0, verdict};
  }
}

}  // namespace

void plan_searches(const PlanArrays& arrays, cudaStream_t stream) {
  launch(plan_jobs, cover(planners, planners), stream, arrays);
}

void search_pairs(const ForestArrays& forest, const MeshArrays& meshes, const SearchArrays& search,
                  cudaStream_t stream) {
  check(cudaMemsetAsync(search.found_count, 0, sizeof(*search.found_count), stream),
        "clearing the count of intersections");
  launch(find_intersections, cover(min(search.search_count, most_threads), block_size), stream,
         forest, meshes, search);
}

}  // namespace undula::cuda
