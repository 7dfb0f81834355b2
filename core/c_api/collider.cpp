#include <cstring>

#include <fmt/core.h>
#include <undula/collision.hpp>

#include "core/c_api/handles.hpp"

struct undula_collider {  // NOLINT(readability-identifier-naming)
  undula::Collider collider;
};

namespace undula::c_api {
namespace {

static_assert(UNDULA_COUNT_BAD_VERTEX == count_for_bad_vertex &&
              UNDULA_COUNT_BAD_PAIR == count_for_bad_pair);

template <class Handle>
auto& collider_of(Handle* handle) {
  return require(handle, "the collider").collider;
}

TreeKind to_tree(const char* name) {
  const std::string_view word = name == nullptr ? "lbvh" : name;
  if (word != "lbvh" && word != "aabb4") {
    refuse("the tree", fmt::format(R"(must be "lbvh" or "aabb4", not "{}")", word));
  }
  return word == "lbvh" ? TreeKind::lbvh : TreeKind::aabb4;
}

SurfaceMesh to_surface(const undula_collider_mesh& given, std::size_t index) {
  SurfaceMesh mesh{to_points(given.vertices, fmt::format("the vertices of mesh {}", index)), {}};
  if (given.triangles.size != 0) {
    const std::vector<std::int32_t> corners =
        to_indices(given.triangles, 3, fmt::format("the triangles of mesh {}", index));
    mesh.triangles.resize(corners.size() / 3);
    std::memcpy(mesh.triangles.data(), corners.data(), corners.size() * sizeof(std::int32_t));
  }
  return mesh;
}

undula_collider make_collider(std::span<const undula_collider_mesh> given,
                              const undula_collider_options& options) {
  std::vector<SurfaceMesh> meshes;
  for (const undula_collider_mesh& mesh : given) {
    meshes.push_back(to_surface(mesh, meshes.size()));
  }
  undula_collider made{Collider(meshes, {.backend = to_backend(options.backend),
                                         .tree = to_tree(options.tree),
                                         .threads = options.threads,
                                         .device = options.device})};
  made.collider.set_stream(options.stream);
  return made;
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;

undula_status undula_collider_create(const undula_collider_mesh* meshes, int32_t count,
                                     const undula_collider_options* options,
                                     undula_collider** collider) {
  return create(__func__, collider, [&] {
    return make_collider(to_span(meshes, count, "`meshes`"),
                         read_options(options, undula_collider_defaults()));
  });
}

void undula_collider_destroy(undula_collider* collider) {
  delete collider;
}

undula_status undula_collider_refit(undula_collider* collider, undula_array vertices) {
  return guard(__func__,
               [&] { collider_of(collider).refit_array(to_array(vertices, "`vertices`")); });
}

undula_status undula_collider_rebuild(undula_collider* collider) {
  return guard(__func__, [&] { collider_of(collider).rebuild(); });
}

undula_status undula_collider_query(undula_collider* collider, undula_array pairs,
                                    undula_array intersections, undula_array count) {
  return guard(__func__, [&] {
    collider_of(collider).query_array(to_array(pairs, "`pairs`"),
                                      to_array(intersections, "`intersections`"),
                                      to_array(count, "`count`"));
  });
}

undula_status undula_collider_wait(undula_collider* collider) {
  return guard(__func__, [&] { collider_of(collider).wait(); });
}

undula_status undula_collider_set_stream(undula_collider* collider, undula_stream stream) {
  return guard(__func__, [&] { collider_of(collider).set_stream(stream); });
}

undula_status undula_collider_follow(undula_collider* collider, undula_stream other) {
  return guard(__func__, [&] { collider_of(collider).follow(other); });
}

undula_status undula_collider_precede(undula_collider* collider, undula_stream other) {
  return guard(__func__, [&] { collider_of(collider).precede(other); });
}

undula_status undula_collider_device(const undula_collider* collider, undula_device_info* info) {
  return guard(__func__, [&] {
    write_device(collider_of(collider).device(), collider_of(collider).device_reason(), info);
  });
}
