// Trees over bumpy spheres, and their intersections.

#include <algorithm>
#include <cmath>

#include "core/benchmark/bumpy_spheres.hpp"
#include "core/benchmark/jobs.hpp"
#include "core/collision/device.hpp"
#include "core/collision/triangles.hpp"
#include "core/math/arrays.hpp"

namespace undula::bench {
namespace {

/// Trees are built for frame 0, and refitted to this one.
constexpr int later_frame = 10;

/// Triangles of a sphere with uncut edges.
constexpr int icosahedron_faces = 20;

/// A triangle's three indices, and its half a vertex in floats.
constexpr double mesh_bytes = sizeof(Corners) + 3 * sizeof(float) / 2.0;

int cuts_for(std::int64_t triangles, int spheres) {
  const double cuts = root(static_cast<double>(triangles) / (icosahedron_faces * spheres));
  return max(1, static_cast<int>(std::lround(cuts)));
}

ColliderOptions options_for(const Context& context) {
  const BenchmarkOptions& options = context.options;
  return {.backend = options.backend, .threads = options.threads, .device = options.device};
}

ExactTriangle triangle_of(const SurfaceMesh& mesh, std::int32_t index) {
  const auto& [a, b, c] = mesh.triangles[index];
  return {{to_vec3(mesh.vertices[a]), to_vec3(mesh.vertices[b]), to_vec3(mesh.vertices[c])}};
}

Aabb box_of(const SurfaceMesh& mesh, std::int32_t index) {
  Aabb box = empty_box();
  for (const Vec3<double>& corner : triangle_of(mesh, index).corner) {
    box = merged(box, {convert<float>(corner), convert<float>(corner)});
  }
  return box;
}

/// Every node must be reached once from the root, and have the tightest box; every triangle must be
/// in one leaf. A new tree must also meet its leaves in Morton order.
std::int64_t count_faults(std::span<const TreeNode> nodes, const SurfaceMesh& mesh, bool is_new) {
  Aabb centres = empty_box();
  for (std::int32_t i = 0; is_new && i < std::ssize(mesh.triangles); ++i) {
    const Vec3<float> point = centre(box_of(mesh, i));
    centres = merged(centres, {point, point});
  }
  const auto outside = [](std::int32_t index, const auto& range) {
    return index < 0 || index >= std::ssize(range);
  };
  std::vector<bool> reached(nodes.size());
  std::vector<bool> held(mesh.triangles.size());
  std::int64_t faults = 0;
  std::uint32_t last_code = 0;
  for (std::vector<std::int32_t> open{0}; !open.empty();) {
    const std::int32_t index = open.back();
    open.pop_back();
    const TreeNode& node = nodes[index];
    const bool leaf = is_leaf(node);
    if (reached[index] || (leaf ? outside(node.left, held)
                                : outside(node.left, nodes) || outside(node.right, nodes))) {
      ++faults;
      continue;
    }
    reached[index] = true;
    if (leaf) {
      held[node.left] = true;
      const std::uint32_t code = is_new ? morton_code(node.box, centres) : 0;
      faults += node.box == box_of(mesh, node.left) && code >= last_code ? 0 : 1;
      last_code = code;
    } else {
      faults += node.box == merged(nodes[node.left].box, nodes[node.right].box) ? 0 : 1;
      open.push_back(node.right);
      open.push_back(node.left);
    }
  }
  return faults + std::ranges::count(held, false);
}

/// Through the backend's own collider, which shows its nodes.
class Trees : public Workload {
 public:
  StreamHandle stream() override {
    return on_device_ != nullptr ? on_device_->memory().stream_handle() : nullptr;
  }

 protected:
  Trees(const Context& context, std::vector<SurfaceMesh> meshes)
      : meshes_(std::move(meshes)),
        collider_(context.backend->create_collider(join_meshes(meshes_), options_for(context))),
        on_device_(collider_->on_device()) {}

  Check check_trees(bool are_new) {
    run();
    const std::vector<TreeNode> nodes = collider_->read_nodes();
    const std::size_t each = nodes.size() / meshes_.size();
    std::int64_t faults = 0;
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
      faults += count_faults(std::span(nodes).subspan(i * each, each), meshes_[i], are_new);
    }
    return {static_cast<double>(faults), 0, "faulty nodes, against the triangles"};
  }

  /// Adds the nodes to `bytes_each`: two for each leaf, which on the CPU holds up to four
  /// triangles.
  Counts count_triangles(double bytes_each) const {
    const double node_bytes = 2.0 * sizeof(TreeNode) / (on_device_ != nullptr ? 1 : 4);
    const auto triangles = static_cast<double>(meshes_.size() * meshes_[0].triangles.size());
    return {triangles, (bytes_each + node_bytes) * triangles, 0};
  }

  std::vector<SurfaceMesh> meshes_;
  std::unique_ptr<BackendCollider> collider_;
  DeviceCollider* on_device_;
};

std::vector<SurfaceMesh> first_meshes(const BumpySpheres& spheres, int frame, int count) {
  std::array<SurfaceMesh, 2> both = spheres.meshes(frame);
  return {std::move_iterator(both.begin()), std::move_iterator(both.begin() + count)};
}

class TreeBuild final : public Trees {
 public:
  TreeBuild(const Context& context, const BumpySpheres& spheres)
      : Trees(context, first_meshes(spheres, 0, 1)) {}

  Check check() override { return check_trees(true); }
  void run() override { collider_->rebuild(); }

  /// A box is read, a code and an index are written and read once, and the nodes are written.
  Counts counts() override { return count_triangles(sizeof(Aabb) + 2 * sizeof(std::uint64_t)); }
};

class Refit final : public Trees {
 public:
  Refit(const Context& context, const BumpySpheres& spheres)
      : Trees(context, first_meshes(spheres, 0, 2)),
        coordinates_(context, spheres.coordinates(later_frame)) {
    meshes_ = first_meshes(spheres, later_frame, 2);
  }

  Check check() override { return check_trees(false); }

  void run() override {
    const Array& array = coordinates_.array();
    if (on_device_ != nullptr) {
      on_device_->queue_refit({array.data, false});
    } else {
      collider_->refit(std::span(static_cast<const float*>(array.data), array.size));
    }
  }

  Counts counts() override { return count_triangles(mesh_bytes); }

 private:
  DeviceArray coordinates_;
};

/// Finds the intersections without a tree, by halving lists of triangles until trying every pair is
/// cheap.
class Halving {
 public:
  explicit Halving(const std::array<SurfaceMesh, 2>& meshes) : meshes_(meshes) {
    Lists lists;
    for (const int side : {0, 1}) {
      for (std::int32_t i = 0; i < std::ssize(meshes[side].triangles); ++i) {
        lists[side].push_back({box_of(meshes[side], i), i});
      }
    }
    search(std::move(lists));
    std::ranges::sort(found);
  }

  std::vector<Intersection> found;

 private:
  struct Entry {
    Aabb box;
    std::int32_t triangle;
  };
  using Lists = std::array<std::vector<Entry>, 2>;

  static Aabb bounds_of(const std::vector<Entry>& entries) {
    Aabb bounds = empty_box();
    for (const Entry& entry : entries) {
      bounds = merged(bounds, entry.box);
    }
    return bounds;
  }

  void search(Lists lists) {
    constexpr std::size_t few_pairs = 1024;
    for (const int side : {0, 1}) {
      const Aabb other = bounds_of(lists[1 - side]);
      std::erase_if(lists[side], [&](const Entry& entry) { return !overlaps(entry.box, other); });
    }
    if (lists[0].size() * lists[1].size() <= few_pairs) {
      return try_all(lists);
    }
    const int side = lists[0].size() >= lists[1].size() ? 0 : 1;
    std::vector<Entry>& longer = lists[side];
    const Aabb bounds = bounds_of(longer);
    const Vec3<float> size = bounds.high - bounds.low;
    const auto axis = size.x >= max(size.y, size.z) ? &Vec3<float>::x
                      : size.y >= size.z            ? &Vec3<float>::y
                                                    : &Vec3<float>::z;
    const auto middle = longer.begin() + std::ssize(longer) / 2;
    std::nth_element(longer.begin(), middle, longer.end(), [axis](const Entry& a, const Entry& b) {
      return a.box.low.*axis < b.box.low.*axis;
    });
    Lists upper;
    upper[side].assign(middle, longer.end());
    upper[1 - side] = lists[1 - side];
    longer.erase(middle, longer.end());
    search(std::move(upper));
    search(std::move(lists));
  }

  void try_all(const Lists& lists) {
    for (const Entry& a : lists[0]) {
      for (const Entry& b : lists[1]) {
        if (overlaps(a.box, b.box) && triangles_intersect(triangle_of(meshes_[0], a.triangle),
                                                          triangle_of(meshes_[1], b.triangle))) {
          found.push_back({0, a.triangle, b.triangle});
        }
      }
    }
  }

  const std::array<SurfaceMesh, 2>& meshes_;
};

class Pairs final : public Workload {
 public:
  Pairs(const Context& context, const BumpySpheres& spheres)
      : meshes_(spheres.meshes(later_frame)),
        expected_(Halving(meshes_).found),
        pair_(context, std::vector<std::int32_t>{0, 1}),
        rows_(context, ElementType::int32, 3 * (1 + 2 * std::ssize(expected_))),
        count_(context, ElementType::int32, 1),
        collider_(spheres.meshes(0), options_for(context)) {
    collider_.refit(spheres.coordinates(later_frame));
  }

  Check check() override {
    run();
    collider_.wait();
    const std::vector<std::int32_t> rows = rows_.read<std::int32_t>(0, 3 * std::ssize(expected_));
    std::int64_t wrong = std::abs(count_.read<std::int32_t>(0, 1)[0] - std::ssize(expected_));
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      wrong += expected_[i] == Intersection{rows[3 * i], rows[3 * i + 1], rows[3 * i + 2]} ? 0 : 1;
    }
    return {static_cast<double>(wrong), 0, "pairs that differ from a search without a tree"};
  }

  void run() override { collider_.query_array(pair_.array(), rows_.array(), count_.array()); }
  StreamHandle stream() override { return collider_.stream(); }

  /// No search can read less than the triangles that it reports.
  Counts counts() override {
    constexpr double bytes_each = sizeof(Intersection) + 2 * mesh_bytes;
    return {2 * static_cast<double>(meshes_[0].triangles.size()),
            bytes_each * static_cast<double>(expected_.size()), 0};
  }

 private:
  std::array<SurfaceMesh, 2> meshes_;
  std::vector<Intersection> expected_;
  DeviceArray pair_;
  DeviceArray rows_;
  DeviceArray count_;
  Collider collider_;
};

}  // namespace

std::int64_t one_sphere_size(std::int64_t wanted) {
  return icosahedron_faces * square<std::int64_t>(cuts_for(wanted, 1));
}

std::int64_t two_spheres_size(std::int64_t wanted) {
  return 2 * one_sphere_size(wanted / 2);
}

std::unique_ptr<Workload> make_tree_build(Context& context, std::int64_t size) {
  return std::make_unique<TreeBuild>(context, BumpySpheres(cuts_for(size, 1)));
}

std::unique_ptr<Workload> make_refit(Context& context, std::int64_t size) {
  return std::make_unique<Refit>(context, BumpySpheres(cuts_for(size, 2)));
}

std::unique_ptr<Workload> make_pairs(Context& context, std::int64_t size) {
  return std::make_unique<Pairs>(context, BumpySpheres(cuts_for(size, 2)));
}

}  // namespace undula::bench
