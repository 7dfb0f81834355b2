#include <numeric>

#include <fmt/core.h>

#include <undula/error.hpp>
#include <undula/modes_file.hpp>
#include <undula/surface.hpp>

#include "core/io/contents.hpp"
#include "core/io/read_mesh.hpp"
#include "core/io/solid_surface.hpp"
#include "core/io/surface_formats.hpp"

namespace undula {
namespace {

SurfaceFile read_surface_format(const std::filesystem::path& path) {
  const std::string extension = io::lower_case_extension(path);
  const std::string contents = io::read_contents(path);
  io::Scanner file(path.string(), contents);
  if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF")) {
    throw InputError(
        fmt::format("{}:1: the file is saved as UTF-16; save it as UTF-8", file.name()));
  }
  if (extension == ".stl") {
    return io::is_binary_stl(contents) ? io::read_binary_stl(file, contents.size())
                                       : io::read_text_stl(file);
  }
  if (extension == ".ply") {
    return io::read_ply(file);
  }
  return extension == ".off" ? io::read_off(file) : io::read_obj(file);
}

/// Makes each triangle a face.
SurfaceFile with_own_faces(SurfaceFile file) {
  file.face_of_triangle.resize(file.mesh.triangles.size());
  std::iota(file.face_of_triangle.begin(), file.face_of_triangle.end(), 0);
  return file;
}

}  // namespace

bool is_surface_file(const std::filesystem::path& path) {
  const std::string extension = io::lower_case_extension(path);
  return extension == ".obj" || extension == ".stl" || extension == ".ply" || extension == ".off";
}

SurfaceFile read_surface(const std::filesystem::path& path) {
  if (is_modes_file(path)) {
    return with_own_faces({read_modes_file(path).basis.surface, {}, {}});
  }
  if (is_surface_file(path)) {
    return read_surface_format(path);
  }
  auto [solid, surface] = io::read_volume_file(path);
  if (solid.mesh.tets.empty()) {
    return std::move(surface);
  }
  return with_own_faces({boundary_surface(solid.mesh), std::move(solid.warnings), {}});
}

SolidFile read_solid(const std::filesystem::path& path) {
  if (is_surface_file(path)) {
    return io::to_solid(read_surface_format(path), path.string());
  }
  auto [file, faces] = io::read_volume_file(path);
  if (file.mesh.tets.empty()) {
    return io::to_solid(std::move(faces), path.string());
  }
  SurfaceMesh surface = boundary_surface(file.mesh);
  return {std::move(file.mesh), std::move(surface), std::move(file.warnings)};
}

}  // namespace undula
