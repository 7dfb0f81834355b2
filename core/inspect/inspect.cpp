#include <undula/inspect.hpp>

#include <utility>

#include "core/embedding/embed.hpp"
#include "core/fem/resources.hpp"
#include "core/geometry/enclosure.hpp"
#include "core/geometry/region.hpp"
#include "core/geometry/tet_topology.hpp"
#include "core/io/read_mesh.hpp"
#include "core/io/replace_file.hpp"
#include "core/io/solid_surface.hpp"

namespace undula {

bool is_tet_mesh_file(const std::filesystem::path& path) {
  return io::is_volume_file(path);
}

SolidFile repair_surface(SurfaceFile file, const std::string& name) {
  return io::to_solid(std::move(file), name);
}

std::int64_t open_edge_count(const SurfaceMesh& surface) {
  return geometry::measure_enclosure(surface).open_edges;
}

int part_count(const TetMesh& mesh) {
  return geometry::find_parts(mesh).count;
}

std::int64_t embedded_unknown_count(const SurfaceMesh& surface, const ModalOptions& options) {
  return embedding::count_unknowns(surface, options);
}

bool is_same_fix(const std::string& first, const std::string& second) {
  return geometry::same_region(first, second);
}

void check_modal_backend(const ModalOptions& options) {
  fem::check_backend(options);
}

void prepare_output_file(const std::filesystem::path& path) {
  io::prepare_to_write(path);
}

}  // namespace undula
