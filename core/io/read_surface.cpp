#include <numeric>

#include <undula/surface.hpp>

#include "core/io/contents.hpp"
#include "core/io/obj.hpp"

namespace undula {

bool is_surface_file(const std::filesystem::path& path) {
  return io::lower_case_extension(path) == ".obj";
}

SurfaceFile read_surface(const std::filesystem::path& path) {
  if (is_surface_file(path)) {
    const std::string contents = io::read_contents(path);
    io::Scanner file(path.string(), contents);
    return io::read_obj(file);
  }
  MeshFile solid = read_mesh(path);
  SurfaceFile result{boundary_surface(solid.mesh), std::move(solid.warnings), {}};
  result.face_of_triangle.resize(result.mesh.triangles.size());
  std::iota(result.face_of_triangle.begin(), result.face_of_triangle.end(), 0);
  return result;
}

SolidFile read_solid(const std::filesystem::path& path) {
  if (is_surface_file(path)) {
    SurfaceFile file = read_surface(path);
    return {{}, std::move(file.mesh), std::move(file.warnings)};
  }
  MeshFile file = read_mesh(path);
  SurfaceMesh surface = boundary_surface(file.mesh);
  return {std::move(file.mesh), std::move(surface), std::move(file.warnings)};
}

}  // namespace undula
