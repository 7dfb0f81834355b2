#include "core/io/mesh_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/scene_assets.hpp>

#include "core/geometry/mesh_checks.hpp"
#include "core/io/finish_mesh.hpp"
#include "core/io/modes_check.hpp"
#include "core/io/solid_surface.hpp"

namespace undula {
namespace {

[[noreturn]] void fail(std::string_view name, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", name, cause));
}

void check_points(const std::vector<Vector3>& points, std::string_view name,
                  std::string_view noun) {
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const double value : points[point]) {
      if (!(std::abs(value) <= geometry::largest_coordinate)) {
        fail(name, fmt::format("{} {} has the coordinate {}, which is not {}", noun, point, value,
                               std::isfinite(value) ? "a plausible size" : "a finite number"));
      }
    }
  }
}

void check_surface(const SurfaceMesh& mesh, std::string_view name) {
  if (mesh.triangles.empty()) {
    fail(name, "there are vertices, but no triangles");
  }
  check_points(mesh.vertices, name, "vertex");
  for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    for (const std::int32_t vertex : mesh.triangles[triangle]) {
      if (vertex < 0 || vertex >= std::ssize(mesh.vertices)) {
        fail(name, fmt::format("triangle {} names vertex {}, but there are {}, counted from 0",
                               triangle, vertex, mesh.vertices.size()));
      }
    }
  }
}

void check_tets(const TetMesh& mesh, std::string_view name) {
  if (mesh.nodes_per_tet != 4 && mesh.nodes_per_tet != 10) {
    fail(name, fmt::format("a tet has 4 or 10 nodes, not {}", mesh.nodes_per_tet));
  }
  if (mesh.tets.empty() || mesh.tets.size() % mesh.nodes_per_tet != 0) {
    fail(name, fmt::format("{} indices do not make one or more tets of {} nodes", mesh.tets.size(),
                           mesh.nodes_per_tet));
  }
  if (std::ssize(mesh.nodes) > io::most_nodes || mesh.tet_count() > io::most_tets) {
    fail(name, fmt::format("the mesh is past the limit of {} nodes or {} tets", io::most_nodes,
                           io::most_tets));
  }
  check_points(mesh.nodes, name, "node");
  for (std::size_t i = 0; i < mesh.tets.size(); ++i) {
    if (mesh.tets[i] < 0 || mesh.tets[i] >= std::ssize(mesh.nodes)) {
      fail(name, fmt::format("tet {} names node {}, but there are {}, counted from 0",
                             i / mesh.nodes_per_tet, mesh.tets[i], mesh.nodes.size()));
    }
  }
}

/// Passes the tets through what follows a file's reader. Their labels are their indices.
SolidFile repair_tets(const TetMesh& mesh, const std::string& name) {
  io::RawMesh raw;
  for (std::int64_t node = 0; node < std::ssize(mesh.nodes); ++node) {
    raw.nodes.push_back({node, mesh.nodes[node]});
  }
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    raw.tets.push_back({tet, mesh.nodes_per_tet});
    std::copy_n(&mesh.tets[tet * mesh.nodes_per_tet], mesh.nodes_per_tet,
                raw.tets.back().node_tags.begin());
  }
  MeshFile file = io::finish_mesh(std::move(raw), io::MeshSources(name, ""));
  SurfaceMesh surface = boundary_surface(file.mesh);
  return {std::move(file.mesh), std::move(surface), std::move(file.warnings)};
}

const MeshData& checked_data(const Geometry& geometry) {
  check_mesh_data(*geometry.data, io::mesh_name(geometry));
  return *geometry.data;
}

}  // namespace

void check_mesh_data(const MeshData& data, std::string_view name) {
  const bool tets = !data.tets.nodes.empty() || !data.tets.tets.empty();
  const bool surface = !data.surface.vertices.empty() || !data.surface.triangles.empty();
  const int kinds = (tets ? 1 : 0) + (surface ? 1 : 0) + (data.modes ? 1 : 0);
  if (kinds != 1) {
    fail(name, kinds == 0 ? "it is empty" : "it must hold only one of tets, a surface and modes");
  }
  if (data.modes) {
    io::check_modes(*data.modes, name);
  } else if (tets) {
    check_tets(data.tets, name);
  } else {
    check_surface(data.surface, name);
  }
}

std::string io::mesh_name(const Geometry& geometry) {
  return geometry.mesh.empty() ? "the mesh in memory" : geometry.mesh.string();
}

bool io::holds_modes(const Geometry& geometry) {
  return geometry.data ? geometry.data->modes.has_value() : is_modes_file(geometry.mesh);
}

SolidFile io::read_solid_of(const Geometry& geometry) {
  if (!geometry.data) {
    return read_solid(geometry.mesh);
  }
  const MeshData& data = checked_data(geometry);
  if (!data.tets.tets.empty()) {
    return repair_tets(data.tets, mesh_name(geometry));
  }
  SurfaceFile file{data.modes ? data.modes->basis.surface : data.surface, {}, {}};
  file.face_of_triangle.resize(file.mesh.triangles.size());
  std::iota(file.face_of_triangle.begin(), file.face_of_triangle.end(), 0);
  return to_solid(std::move(file), mesh_name(geometry));
}

SurfaceFile io::read_surface_of(const Geometry& geometry) {
  if (!geometry.data) {
    return read_surface(geometry.mesh);
  }
  const MeshData& data = checked_data(geometry);
  if (data.tets.tets.empty()) {
    return {data.modes ? data.modes->basis.surface : data.surface, {}, {}};
  }
  SolidFile solid = repair_tets(data.tets, mesh_name(geometry));
  return {std::move(solid.surface), std::move(solid.warnings), {}};
}

ModesFile io::read_modes_of(const Geometry& geometry) {
  if (!geometry.data) {
    return read_modes_file(geometry.mesh);
  }
  const std::optional<ModesFile>& modes = checked_data(geometry).modes;
  if (!modes) {
    fail(mesh_name(geometry), "it holds no modes");
  }
  return *modes;
}

}  // namespace undula
