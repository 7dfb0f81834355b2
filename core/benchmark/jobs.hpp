#pragma once

#include <span>

#include "core/benchmark/workload.hpp"

namespace undula::bench {

using Sizes = std::vector<std::int64_t>;
using MakeWorkload = std::unique_ptr<Workload>(Context& context, std::int64_t size);

struct Sweep {
  Sizes usual;
  Sizes slow;  ///< What BenchmarkOptions::full adds.
};

struct Job {
  const char* name;
  int version;  ///< Raise it with any change to the job's inputs, or to what is timed or counted.
  MakeWorkload* make;
  const char* size_unit;
  const char* item;
  bool bound;         ///< See JobResult.
  double host_bytes;  ///< At most, for each unit of size. 0 where a Batch checks its own memory.
  std::int64_t checked_size;
  Sweep on_cpu;
  Sweep on_gpu;

  /// For a job that comes only in certain sizes: the one that stands for `wanted`.
  std::int64_t (*nearest_size)(std::int64_t wanted) = nullptr;
};

std::span<const Job> jobs();

MakeWorkload make_modal_update, make_vertices;
MakeWorkload make_tree_build, make_refit, make_pairs;
MakeWorkload make_one_ball, make_fine_ball, make_sixteen_balls, make_bin;
MakeWorkload make_sampling, make_interpolation;
MakeWorkload make_pressure_solve, make_swimmer;

/// The numbers of triangles nearest to `wanted` that one geodesic sphere, and two, can have.
std::int64_t one_sphere_size(std::int64_t wanted);
std::int64_t two_spheres_size(std::int64_t wanted);

}  // namespace undula::bench
