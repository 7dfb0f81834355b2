#pragma once

#include "core/collision/backend.hpp"
#include "cuda/lbvh.hpp"

namespace undula::cuda {

/// All meshes, on the device.
struct MeshArrays {
  const Corners* triangles;
  const Vec3<double>* vertices;
};

/// A search for each triangle of the smaller mesh of each pair.
struct PairJob {
  std::int64_t first_search;
  MeshPair meshes;
};

/// What the device makes of pairs that the host has not seen.
struct SearchPlan {
  std::int64_t search_count;
  std::int32_t fault;  ///< 0, or the count that reports bad input. Nothing is searched then.
};

struct PlanArrays {
  const MeshPair* pairs;
  std::int32_t pair_count;
  const std::int32_t* first_triangle;  ///< [mesh + 1]
  std::int32_t mesh_count;
  const std::int32_t* refused;  ///< Whether the last refit was.
  PairJob* jobs;                ///< [pair]
  SearchPlan* plan;
};

/// Queues the filling of the jobs and the plan.
void plan_searches(const PlanArrays& arrays, cudaStream_t stream);

struct SearchArrays {
  const PairJob* jobs;
  std::int32_t job_count;
  std::int64_t search_count;
  Intersection* found;
  unsigned long long capacity;
  unsigned long long* found_count;  ///< Goes on counting when `found` is full.

  /// If there is one, it counts the searches, and `search_count` only sizes the grid.
  const SearchPlan* plan;
};

/// Queues the search. Intersections arrive in any order.
void search_pairs(const ForestArrays& forest, const MeshArrays& meshes, const SearchArrays& search,
                  cudaStream_t stream);

}  // namespace undula::cuda
