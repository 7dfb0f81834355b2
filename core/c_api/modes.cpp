#include "core/c_api/modes.hpp"

#include <algorithm>

#include "core/c_api/handles.hpp"
#include "core/io/mesh_data.hpp"

namespace undula::c_api {
namespace {

undula_modes make_modes(const Geometry& geometry, const undula_modes_options& given) {
  if (io::holds_modes(geometry)) {
    return {io::read_modes_of(geometry), {}};
  }
  const ModalOptions options{.poisson = given.poisson,
                             .count = given.count,
                             .order = given.order,
                             .threads = given.threads,
                             .use_cache = given.use_cache != 0,
                             .resolution = given.resolution,
                             .backend = to_backend(given.backend),
                             .device = given.device};
  const ModalExtras extras{.fix = given.fix == nullptr ? "" : given.fix};
  const SolidFile solid = io::read_solid_of(geometry);
  undula_modes made{};
  made.file.basis = solid.mesh.tets.empty() ? compute_embedded_modes(solid.surface, options, extras)
                                            : compute_modes_with(solid.mesh, options, extras);
  for (const auto& warnings : {solid.warnings, made.file.basis.warnings}) {
    for (const std::string& warning : warnings) {
      made.warnings += warning + '\n';
    }
  }
  return made;
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;

undula_status undula_modes_compute(const undula_mesh* mesh, const undula_modes_options* options,
                                   undula_modes** modes) {
  return create(__func__, modes, [&] {
    undula::Geometry geometry;
    geometry.data = require(mesh, "the mesh").data;
    return make_modes(geometry, read_options(options, undula_modes_defaults()));
  });
}

undula_status undula_modes_load(const char* path, const undula_modes_options* options,
                                undula_modes** modes) {
  return create(__func__, modes, [&] {
    undula::Geometry geometry;
    geometry.mesh = require_text(path, "the path");
    return make_modes(geometry, read_options(options, undula_modes_defaults()));
  });
}

void undula_modes_destroy(undula_modes* modes) {
  delete modes;
}

undula_status undula_modes_get_info(const undula_modes* modes, undula_modes_info* info) {
  return guard(__func__, [&] {
    const undula::ModesFile& file = require(modes, "the modes").file;
    undula_modes_info known{};
    known.volume = file.basis.volume;
    std::ranges::copy(file.basis.centre_of_mass, known.centre_of_mass);
    known.young = file.young;
    known.density = file.density;
    known.scale = file.scale;
    known.warnings = modes->warnings.c_str();
    known.count = file.basis.mode_count();
    known.fixed = file.basis.fixed ? 1 : 0;
    write_info(known, info);
  });
}
