#include "cpu_reference/collider.hpp"

#include <algorithm>
#include <exception>
#include <numeric>
#include <type_traits>

#include "cpu_reference/aabb4.hpp"
#include "cpu_reference/machine.hpp"
#include "cpu_reference/mesh_lbvh.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {
namespace {

/// Triangles that are worth another thread.
constexpr std::int64_t triangles_per_piece = 4096;

template <class Tree>
class CpuCollider final : public BackendCollider {
 public:
  CpuCollider(MeshSet&& meshes, int threads)
      : meshes_(std::move(meshes)),
        rounded_(meshes_.vertices.size()),
        pool_(static_cast<int>(
            min<std::int64_t>(threads > 0 ? threads : usable_cores(),
                              1 + std::ssize(meshes_.triangles) / triangles_per_piece))),
        searches_(pool_.size()),
        failures_(pool_.size()) {
    const std::size_t count = meshes_.first_triangle.size() - 1;
    trees_.reserve(count);
    for (std::size_t mesh = 0; mesh < count; ++mesh) {
      trees_.emplace_back(MeshView{triangles_of(mesh), rounded_.data()});
    }
    share_out(count, [&](int, std::int64_t mesh) {
      move_vertices(mesh, meshes_.vertices);
      trees_[mesh].build();
    });
  }

  void refit(std::span<const Vector3> vertices) override {
    share_out(trees_.size(), [&](int, std::int64_t mesh) {
      move_vertices(mesh, vertices);
      trees_[mesh].refit();
    });
    rounded_are_exact_ = false;
  }

  void refit(std::span<const float> coordinates) override {
    share_out(trees_.size(), [&](int, std::int64_t mesh) {
      Quad* const rounded = rounded_.data();
      const std::int64_t end = meshes_.first_vertex[mesh + 1];
      for (std::int64_t i = meshes_.first_vertex[mesh]; i < end; ++i) {
        rounded[i] = Quad{coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2], 0};
      }
      trees_[mesh].refit();
    });
    rounded_are_exact_ = true;
  }

  void rebuild() override {
    share_out(trees_.size(), [&](int, std::int64_t mesh) { trees_[mesh].build(); });
  }

  void wait() override {}

  std::vector<Intersection> query(std::span<const MeshPair> pairs) override {
    for (PairSearch& search : searches_) {
      search.reset(rounded_are_exact_ ? nullptr : meshes_.vertices.data());
    }
    std::vector<std::size_t> starts(pairs.size() + 1);
    share_out(pairs.size(), [&](int thread, std::int64_t pair) {
      starts[pair + 1] =
          search_pair(pairs[pair], static_cast<std::int32_t>(pair), searches_[thread]);
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Intersection> all(starts.back());
    for (const PairSearch& search : searches_) {
      for (const Intersection& found : search.found) {
        all[starts[found.pair]++] = found;
      }
    }
    return all;
  }

  std::vector<TreeNode> read_nodes() override {
    std::vector<TreeNode> nodes;
    if constexpr (std::is_same_v<Tree, MeshLbvh>) {
      for (const Tree& tree : trees_) {
        const std::vector<TreeNode> own = tree.whole_tree();
        nodes.insert(nodes.end(), own.begin(), own.end());
      }
    }
    return nodes;
  }

 private:
  std::span<const Corners> triangles_of(std::size_t mesh) const {
    return {meshes_.triangles.data() + meshes_.first_triangle[mesh],
            meshes_.triangles.data() + meshes_.first_triangle[mesh + 1]};
  }

  void move_vertices(std::int64_t mesh, std::span<const Vector3> vertices) {
    Vector3* const exact = meshes_.vertices.data();
    Quad* const rounded = rounded_.data();
    const std::int32_t end = meshes_.first_vertex[mesh + 1];
    for (std::int32_t i = meshes_.first_vertex[mesh]; i < end; ++i) {
      const auto [x, y, z] = vertices[i];
      exact[i] = {x, y, z};
      rounded[i] = Quad{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0};
    }
  }

  /// Appends the pair's intersections, sorted, and returns how many they are.
  std::size_t search_pair(MeshPair meshes, std::int32_t pair, PairSearch& search) const {
    if (triangles_of(meshes.first).empty() || triangles_of(meshes.second).empty()) {
      return 0;
    }
    const std::size_t start = search.found.size();
    trees_[meshes.first].intersect(trees_[meshes.second], pair, search);
    const std::span<Intersection> found = std::span(search.found).subspan(start);
    std::ranges::sort(found, {}, [](const Intersection& each) {
      return std::int64_t{each.first} << 32 | each.second;
    });
    return found.size();
  }

  /// Calls `work(thread, item)` for each mesh or pair. It may run out of memory.
  template <class Work>
  void share_out(std::size_t count, const Work& work) {
    const std::int64_t grain =
        1 + triangles_per_piece * std::ssize(trees_) / (std::ssize(meshes_.triangles) + 1);
    std::ranges::fill(failures_, std::exception_ptr());
    pool_.run(static_cast<std::int64_t>(count), grain,
              [&](int thread, std::int64_t first, std::int64_t last) {
                try {
                  for (std::int64_t item = first; item < last && !failures_[thread]; ++item) {
                    work(thread, item);
                  }
                } catch (...) {
                  failures_[thread] = std::current_exception();
                }
              });
    for (const std::exception_ptr& failure : failures_) {
      if (failure) {
        std::rethrow_exception(failure);
      }
    }
  }

  MeshSet meshes_;
  std::vector<Quad> rounded_;
  bool rounded_are_exact_ = false;  ///< Then `meshes_.vertices` is out of date.
  std::vector<Tree> trees_;
  ThreadPool pool_;
  std::vector<PairSearch> searches_;          ///< [thread]
  std::vector<std::exception_ptr> failures_;  ///< [thread]
};

}  // namespace

std::unique_ptr<BackendCollider> make_collider(MeshSet&& meshes, const ColliderOptions& options) {
  if (options.tree == TreeKind::aabb4) {
    return std::make_unique<CpuCollider<Aabb4>>(std::move(meshes), options.threads);
  }
  return std::make_unique<CpuCollider<MeshLbvh>>(std::move(meshes), options.threads);
}

}  // namespace undula::cpu
