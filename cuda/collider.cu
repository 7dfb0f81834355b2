#include "cuda/collider.hpp"

#include <limits>

#include "core/collision/device.hpp"
#include "cuda/intersections.hpp"
#include "cuda/launch.cuh"
#include "cuda/pair_search.hpp"

namespace undula::cuda {
namespace {

constexpr int block_size = 256;

/// Intersections that the first query has room for.
constexpr std::int32_t first_capacity = 4096;

constexpr unsigned long long most_intersections = std::numeric_limits<std::int32_t>::max();

/// The grid of a search whose size only the device knows. It fills any GPU.
constexpr std::int64_t most_planned_threads = std::int64_t{1} << 20;

static_assert(sizeof(Vector3) == sizeof(Vec3<double>), "vertices are uploaded as they are");

/// A thread owns a coordinate.
__global__ void __launch_bounds__(block_size)
    check_coordinates(RealSource coordinates, std::int64_t count, std::int32_t* refused) {
  const std::int64_t i = thread_in_grid();
  if (i < count && !(magnitude(coordinates[i]) <= largest<float>)) {
    atomicOr(refused, 1);
  }
}

/// The same.
__global__ void __launch_bounds__(block_size)
    take_vertices(RealSource from, std::int64_t count, const std::int32_t* refused, double* to) {
  if (const std::int64_t i = thread_in_grid(); i < count && *refused == 0) {
    to[i] = from[i];
  }
}

/// A thread owns a triangle.
__global__ void __launch_bounds__(block_size)
    bound_triangles(MeshArrays meshes, ForestArrays forest) {
  if (const std::int64_t i = thread_in_grid(); i < forest.count) {
    const auto box_at = [&](std::int32_t vertex) {
      const Vec3<float> point = convert<float>(meshes.vertices[vertex]);
      return Aabb{point, point};
    };
    const Corners corners = meshes.triangles[i];
    forest.boxes[i] = merged(merged(box_at(corners.a), box_at(corners.b)), box_at(corners.c));
  }
}

/// One thread.
__global__ void report_count(const SearchPlan* plan, const unsigned long long* found,
                             std::int32_t* count) {
  *count =
      plan->fault != 0 ? plan->fault : static_cast<std::int32_t>(min(*found, most_intersections));
}

/// Every stage covers all meshes or all pairs, so no count of launches depends on theirs.
class CudaCollider final : public BackendCollider, public DeviceCollider {
 public:
  explicit CudaCollider(const MeshSet& meshes)
      : first_triangle_(meshes.first_triangle),
        vertex_count_(std::ssize(meshes.vertices)),
        forest_(first_triangle_),
        vertices_(allocate<Vec3<double>>(memory(), vertex_count_)),
        meshes_{place(memory(), meshes.triangles), vertices_},
        device_first_triangle_(place(memory(), first_triangle_)),
        found_count_(allocate<unsigned long long>(memory(), 1)),
        refused_(allocate<std::int32_t>(memory(), 1)),
        plan_(allocate<SearchPlan>(memory(), 1)) {
    for (std::int32_t mesh = 0; mesh < mesh_count(); ++mesh) {
      largest_mesh_ = max(largest_mesh_, size_of_mesh(mesh));
    }
    move_vertices(meshes.vertices);
    forest_.build();
  }

  /// Queued work still reads the members.
  ~CudaCollider() override { cudaStreamSynchronize(memory().stream()); }

  DeviceCollider* on_device() override { return this; }
  DeviceMemory& memory() override { return forest_.memory(); }

  void refit(std::span<const Vector3> vertices) override {
    move_vertices(vertices);
    forest_.refit();
  }

  void refit(std::span<const float> coordinates) override {
    const DeviceScope scope(memory().device());
    if (!coordinates.empty()) {
      memory().upload(reserve(floats_, coordinates.size()), coordinates.data(),
                      coordinates.size_bytes());
    }
    queue_refit({floats_.data(), false});
  }

  void queue_refit(const RealSource& coordinates) override {
    if (vertex_count_ > 0) {
      const DeviceScope scope(memory().device());
      clear_refusal();
      launch(check_coordinates, cover(3 * vertex_count_, block_size), memory().stream(),
             coordinates, 3 * vertex_count_, refused_);
      launch(take_vertices, cover(3 * vertex_count_, block_size), memory().stream(), coordinates,
             3 * vertex_count_, refused_, reinterpret_cast<double*>(vertices_));
      update_boxes();
      forest_.refit();
    }
  }

  bool was_refused() override { return download(memory(), refused_, 1)[0] != 0; }

  void rebuild() override { forest_.build(); }
  void wait() override { forest_.wait(); }

  std::vector<Intersection> query(std::span<const MeshPair> pairs) override {
    const DeviceScope scope(memory().device());
    const std::int32_t count = search(pairs);
    if (count == 0) {
      return {};
    }
    // Sized like the list, so that a count that creeps up does not allocate each time.
    Intersection* sorted = reserve(sorted_, found_.capacity());
    found_.sort({found_count_, count, sorted, static_cast<std::int32_t>(pairs.size()),
                 first_triangle_.back()},
                memory().stream());
    return download(memory(), sorted, count);
  }

  void queue_query(const ArrayQuery& query) override {
    const DeviceScope scope(memory().device());
    cudaStream_t stream = memory().stream();
    PairJob* jobs = reserve(planned_jobs_, query.pair_count);
    planned_found_.reserve(query.capacity);
    plan_searches({query.pairs, query.pair_count, device_first_triangle_, mesh_count(), refused_,
                   jobs, plan_},
                  stream);
    const std::int64_t threads =
        min(most_planned_threads, 1 + std::int64_t{query.pair_count} * largest_mesh_);
    search_pairs(forest_.arrays(), meshes_,
                 {jobs, query.pair_count, threads, planned_found_.data(),
                  static_cast<unsigned long long>(query.capacity), found_count_, plan_},
                 stream);
    if (query.capacity > 0) {
      planned_found_.sort(
          {found_count_, query.capacity, query.intersections, query.pair_count, largest_mesh_},
          stream);
    }
    launch(report_count, cover(1, 1), stream, plan_, found_count_, query.count);
  }

  std::vector<TreeNode> read_nodes() override { return forest_.read_nodes(); }

 private:
  std::int32_t mesh_count() const { return static_cast<std::int32_t>(first_triangle_.size()) - 1; }

  std::int32_t size_of_mesh(std::int32_t mesh) const {
    return first_triangle_[mesh + 1] - first_triangle_[mesh];
  }

  void clear_refusal() {
    check(cudaMemsetAsync(refused_, 0, sizeof(*refused_), memory().stream()), "starting a refit");
  }

  void move_vertices(std::span<const Vector3> vertices) {
    if (vertex_count_ > 0) {
      const DeviceScope scope(memory().device());
      clear_refusal();
      memory().upload(vertices_, vertices.data(), vertices.size_bytes());
      update_boxes();
    }
  }

  void update_boxes() {
    if (const ForestArrays& forest = forest_.arrays(); forest.count > 0) {
      launch(bound_triangles, cover(forest.count, block_size), memory().stream(), meshes_, forest);
    }
  }

  /// Fills `found_` and returns the count. If it was too small, it grows and the search is
  /// repeated.
  std::int32_t search(std::span<const MeshPair> pairs) {
    std::vector<PairJob> jobs;
    jobs.reserve(pairs.size());
    std::int64_t searches = 0;
    for (const MeshPair& pair : pairs) {
      jobs.push_back({searches, pair});
      searches += min(size_of_mesh(pair.first), size_of_mesh(pair.second));
    }
    if (searches == 0) {
      return 0;
    }
    memory().upload(reserve(jobs_, jobs.size()), jobs.data(), jobs.size() * sizeof(PairJob));
    found_.reserve(first_capacity);
    for (;;) {
      const auto capacity = static_cast<unsigned long long>(found_.capacity());
      search_pairs(forest_.arrays(), meshes_,
                   {jobs_.data(), static_cast<std::int32_t>(jobs.size()), searches, found_.data(),
                    capacity, found_count_, nullptr},
                   memory().stream());
      const unsigned long long count = download(memory(), found_count_, 1)[0];
      if (count > most_intersections) {
        throw Error("CUDA: " + std::to_string(count) +
                    " intersections are too many for one query; ask about fewer pairs at a time");
      }
      if (count <= capacity) {
        return static_cast<std::int32_t>(count);
      }
      found_.reserve(static_cast<std::int32_t>(min(most_intersections, count + count / 2)));
    }
  }

  std::vector<std::int32_t> first_triangle_;
  std::int64_t vertex_count_;
  std::int32_t largest_mesh_ = 0;
  Lbvh forest_;
  Vec3<double>* vertices_;
  MeshArrays meshes_;
  const std::int32_t* device_first_triangle_;
  unsigned long long* found_count_;
  std::int32_t* refused_;
  SearchPlan* plan_;
  DeviceBuffer<float> floats_;
  DeviceBuffer<PairJob> jobs_;
  IntersectionList found_;
  DeviceBuffer<Intersection> sorted_;

  // Those of queue_query() stand apart, so that query() never frees what a graph uses.
  DeviceBuffer<PairJob> planned_jobs_;
  IntersectionList planned_found_;
};

}  // namespace

std::unique_ptr<BackendCollider> make_collider(const MeshSet& meshes) {
  return std::make_unique<CudaCollider>(meshes);
}

}  // namespace undula::cuda
