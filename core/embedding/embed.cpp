#include "core/embedding/embed.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/embedding/anchors.hpp"
#include "core/embedding/attachment.hpp"
#include "core/embedding/choose_grid.hpp"
#include "core/embedding/inner_walls.hpp"
#include "core/embedding/thickness.hpp"
#include "core/geometry/caps.hpp"
#include "core/geometry/mesh_checks.hpp"

namespace undula::embedding {
namespace {

/// In steps. Below the first, a wall's frequencies are out by more than about 5%; below the second,
/// its samples no longer hang together.
constexpr double accurate_thickness = 3;
constexpr double coherent_thickness = 1.5;

/// Shares of the area that must be that thin for a warning and for a refusal.
constexpr double noticeable_share = 0.1;
constexpr double ruinous_share = 0.5;

/// Of the volume. Less is only the stray samples along sharp edges.
constexpr double noticeable_dropped_share = 1e-3;

/// The limit of the eigen-solve.
constexpr int most_parts = 100;

void check_surface(const SurfaceMesh& surface) {
  if (surface.triangles.empty()) {
    throw InputError("the surface has no triangles");
  }
  for (std::size_t vertex = 0; vertex < surface.vertices.size(); ++vertex) {
    for (const double coordinate : surface.vertices[vertex]) {
      if (!(std::abs(coordinate) <= largest_coordinate)) {
        throw InputError(fmt::format("surface: vertex {} has the coordinate {}; the limit is {}",
                                     vertex, coordinate, largest_coordinate));
      }
    }
  }
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    for (const std::int32_t vertex : surface.triangles[triangle]) {
      if (vertex < 0 || vertex >= std::ssize(surface.vertices)) {
        throw InputError(fmt::format("surface: triangle {} names vertex {}, but there are {}",
                                     triangle, vertex, surface.vertices.size()));
      }
    }
  }
}

std::vector<Triangle> find_caps(const SurfaceMesh& surface) {
  const SurfaceMesh closed = capped(surface);
  std::vector<Triangle> caps;
  for (const auto& corners : std::span(closed.triangles).subspan(surface.triangles.size())) {
    caps.push_back(triangle_of(closed, corners));
  }
  return caps;
}

void check_thickness(const SurfaceMesh& surface, const SampledSolid& solid,
                     std::vector<std::string>& warnings) {
  const Thicknesses thicknesses(surface, solid);
  const long resolution = std::lround(longest_side(surface) / solid.grid.cell_size());
  const auto describe = [&](double steps) {
    return fmt::format("the solid is thinner than {:.3g} behind {:.0f}% of its surface",
                       steps * solid.grid.step(), 100 * thicknesses.share_below(steps));
  };
  if (thicknesses.share_below(coherent_thickness) > ruinous_share) {
    throw InputError(fmt::format(
        "{}, which is too thin for modes at a resolution of {}; raise the resolution, give a "
        "volume mesh, or ask for 0 modes, which makes it rigid",
        describe(coherent_thickness), resolution));
  }
  if (thicknesses.share_below(accurate_thickness) > noticeable_share) {
    warnings.push_back(fmt::format(
        "{}; the modes that bend those parts are inaccurate or missing at a resolution of {}, so "
        "raise it until the frequencies settle, or give a volume mesh",
        describe(accurate_thickness), resolution));
  } else if (const std::optional<Vector3> place = find_slender_place(surface, solid)) {
    warnings.push_back(
        fmt::format("the part at [{:.4g}, {:.4g}, {:.4g}] is too slender for a resolution of {}: "
                    "it follows the "
                    "rest, but its own modes are inaccurate or missing",
                    (*place)[0], (*place)[1], (*place)[2], resolution));
  }
}

void check_parts(const Pieces& pieces) {
  if (pieces.parts.count > most_parts) {
    throw InputError(fmt::format(
        "the solid falls into {} separate parts, and the limit for modal analysis is {}; if thin "
        "links join them, raise the resolution",
        pieces.parts.count, most_parts));
  }
}

void describe_parts(const Pieces& pieces, bool fixed, std::vector<std::string>& warnings) {
  if (pieces.parts.count > 1 && !fixed) {
    warnings.push_back(fmt::format(
        "the solid's {} disconnected parts move as one body: they vibrate, but cannot drift apart",
        pieces.parts.count));
  }
  if (pieces.dropped_share > noticeable_dropped_share) {
    warnings.push_back(fmt::format(
        "tiny disconnected parts, {:.2g}% of the volume, add to the mass but only follow the "
        "vibration of the material nearest to them",
        100 * pieces.dropped_share));
  }
}

int tet_size(const ModalOptions& options) {
  return options.order == 1 ? 4 : 10;
}

/// The vertices in the region do not move at all, though the springs give a little.
void fix_vertices(const Region& region, fem::Discretisation& body) {
  const int width = body.vertices.width;
  for (std::int64_t vertex = 0; vertex < std::ssize(body.surface.vertices); ++vertex) {
    if (region.contains(body.surface.vertices[vertex])) {
      std::fill_n(body.vertices.weights.begin() + vertex * width, width, 0);
    }
  }
}

}  // namespace

fem::Discretisation embed(const SurfaceMesh& surface, const ModalOptions& options,
                          std::string_view fix) {
  check_surface(surface);
  std::optional<Region> region;
  if (!fix.empty()) {
    region.emplace(fix, surface.vertices);
  }
  const SurfaceMesh outer = without_inner_walls(surface);
  const std::vector<Triangle> caps = find_caps(outer);
  SampledSolid solid = sample_on_fitting_grid(outer, caps, options.resolution);
  fem::Discretisation body;
  body.surface = surface;
  body.mass = solid.moments.mass_properties(solid.grid);
  if (!caps.empty()) {
    body.warnings.push_back(fmt::format(
        "holes count as closed, so the body is a solid of volume {:.4g} and not a shell",
        body.mass.volume));
  }
  if (options.count == 0 && !region) {
    return body;
  }

  if (options.count > 0) {
    check_thickness(outer, solid, body.warnings);
  }
  if (region) {
    fix_samples(*region, solid);
  }
  const Pieces pieces = find_pieces(solid.occupancy);
  check_parts(pieces);
  const int nodes_per_tet = tet_size(options);
  body.mesh = make_mesh(solid.grid, pieces, nodes_per_tet);
  body.parts = pieces.parts;
  body.filling.weights = cut_weights(solid.occupancy, pieces);
  body.vertices = attach_vertices(surface, solid, pieces, body.mesh);
  if (region) {
    body.filling.anchors = find_anchors(*region, surface, solid, pieces, nodes_per_tet);
    fix_vertices(*region, body);
  }
  describe_parts(pieces, region.has_value(), body.warnings);
  return body;
}

std::int64_t count_unknowns(const SurfaceMesh& surface, const ModalOptions& options) {
  check_surface(surface);
  const SurfaceMesh outer = without_inner_walls(surface);
  SampledSolid solid = sample_on_fitting_grid(outer, find_caps(outer), options.resolution);
  return 3 *
         std::ssize(make_mesh(solid.grid, find_pieces(solid.occupancy), tet_size(options)).nodes);
}

}  // namespace undula::embedding

namespace undula {

ModalBasis compute_embedded_modes(const SurfaceMesh& surface, const ModalOptions& options,
                                  const ModalExtras& extras) {
  fem::check_options(options);
  if (extras.on_progress && options.count > 0) {
    extras.on_progress({"embedding", 0, options.count});
  }
  return fem::analyse(embedding::embed(surface, options, extras.fix), options, extras);
}

}  // namespace undula
