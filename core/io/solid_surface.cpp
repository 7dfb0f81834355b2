#include "core/io/solid_surface.hpp"

#include <cmath>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/geometry/mesh_checks.hpp"
#include "core/geometry/surface_cleaning.hpp"
#include "core/geometry/surface_orientation.hpp"

namespace undula::io {
namespace {

void check_size(const SurfaceFile& file, const std::string& name) {
  for (std::size_t triangle = 0; triangle < file.mesh.triangles.size(); ++triangle) {
    for (const std::int32_t vertex : file.mesh.triangles[triangle]) {
      for (const double value : file.mesh.vertices[vertex]) {
        if (std::abs(value) > geometry::largest_coordinate) {
          throw InputError(fmt::format(
              "{}: face {}, counted from 0, has the coordinate {}, which is not a plausible size",
              name, file.face_of_triangle[triangle], value));
        }
      }
    }
  }
}

}  // namespace

SolidFile to_solid(SurfaceFile file, const std::string& name) {
  check_size(file, name);
  SolidFile solid{{}, std::move(file.mesh), std::move(file.warnings)};
  const geometry::Cleaning cleaning = geometry::clean_surface(solid.surface);
  if (solid.surface.triangles.empty()) {
    throw InputError(fmt::format("{}: no triangle has any area", name));
  }
  const geometry::Orientation orientation = geometry::orient_surface(solid.surface);

  const auto report = [&](std::int64_t count, std::string_view before, std::string_view one,
                          std::string_view many, std::string_view after = "") {
    if (count > 0) {
      solid.warnings.push_back(
          fmt::format("{}: {} {} {}{}", name, before, count, count == 1 ? one : many, after));
    }
  };
  report(cleaning.equal_vertices, "merged", "duplicate vertex", "duplicate vertices");
  report(cleaning.close_vertices, "merged", "vertex", "vertices",
         " with a duplicate that differed by round-off");
  report(cleaning.unused_vertices, "removed", "unused vertex", "unused vertices");
  report(cleaning.degenerate_faces, "removed", "degenerate face", "degenerate faces");
  report(cleaning.duplicate_faces, "removed", "duplicate face", "duplicate faces");
  report(orientation.flipped_faces, "reoriented", "flipped face", "flipped faces",
         orientation.flipped_faces == std::ssize(solid.surface.triangles)
             ? ": the surface was inside out"
             : "");
  report(orientation.open_edges, "the surface is open at", "edge", "edges",
         ", so its volume is approximate");
  report(orientation.twisted_edges, "the faces wind both ways at", "edge", "edges",
         ", so the volume is approximate");
  report(orientation.non_manifold_edges, "kept", "non-manifold edge", "non-manifold edges",
         ", where more than two faces meet");
  if (orientation.parts > 1) {
    report(orientation.parts, "kept", "", "disconnected parts",
           " as one body; any that overlap are fused");
  }
  report(orientation.cavities, "kept", "closed cavity", "closed cavities");
  report(orientation.buried_parts, "found", "part that faces", "parts that face",
         " outwards inside another; that is not a cavity, whose faces point into it");
  return solid;
}

}  // namespace undula::io
