#include "core/run/shared_modes.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/mesh_data.hpp>

#include "core/batch/compile.hpp"
#include "core/run/wire.hpp"

namespace undula {
namespace {

bool needs_solve(const Body& body) {
  const Geometry& geometry = body.geometry;
  return body.modes > 0 &&
         (geometry.shape != Shape::mesh ||
          !(geometry.data ? geometry.data->modes.has_value() : is_modes_file(geometry.mesh)));
}

template <class Wire, class Basis>
void transfer_basis(Wire& wire, Basis& basis) {
  wire(basis.volume, basis.centre_of_mass, basis.inertia, basis.unknowns, basis.eigenvalues,
       basis.surface.vertices, basis.surface.triangles, basis.surface_modes, basis.strain_probes,
       basis.fixed, basis.mode_integrals);
}

ModalBasis solve(const Body& body, int threads, const ModalCallback& on_progress,
                 std::vector<std::string>& warnings) {
  const SolidFile solid = for_body(body, [&] { return solid_mesh(body.geometry); });
  warnings.insert(warnings.end(), solid.warnings.begin(), solid.warnings.end());
  ModalBasis basis = solve_modes(body, solid, body.modes, threads, on_progress);
  for (const std::string& warning : basis.warnings) {
    warnings.push_back(fmt::format("{}: {}", describe(body), warning));
  }
  return basis;
}

}  // namespace

/// For each body, the index of the first with the same modes, or -1; after the first, its modes.
std::string solve_modes_to_share(const Scene& scene, int threads, const ModalCallback& on_progress,
                                 std::vector<std::string>& warnings) {
  Packer packer;
  std::vector<const Body*> solved;
  for (const Body& body : scene.bodies) {
    const auto found =
        std::ranges::find_if(solved, [&](const Body* other) { return same_shape(*other, body); });
    if (found != solved.end()) {
      packer(std::int64_t{*found - scene.bodies.data()});
    } else if (!needs_solve(body)) {
      packer(std::int64_t{-1});
    } else {
      const ModalBasis basis = solve(body, threads, on_progress, warnings);
      transfer_basis(packer(std::int64_t{&body - scene.bodies.data()}), basis);
      solved.push_back(&body);
    }
  }
  return packer.bytes;
}

Scene with_shared_modes(Scene scene, std::string_view packed) {
  Unpacker unpacker{packed};
  for (std::int64_t index = 0; index < std::ssize(scene.bodies); ++index) {
    Body& body = scene.bodies[index];
    const auto source = unpacker.next<std::int64_t>();
    if (source == index) {
      ModesFile modes{.basis = {}, .poisson = body.poisson, .order = body.order, .fix = body.fix};
      transfer_basis(unpacker, modes.basis);
      Geometry geometry;
      geometry.mesh = body.name;
      geometry.data = std::make_shared<const MeshData>(MeshData{.modes = std::move(modes)});
      body.geometry = std::move(geometry);
    } else if (source >= 0) {
      body.geometry = scene.bodies.at(source).geometry;
    }
  }
  return scene;
}

}  // namespace undula
