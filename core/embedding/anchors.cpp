#include "core/embedding/anchors.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "core/embedding/attachment.hpp"

namespace undula::embedding {
namespace {

/// The springs give way as a layer of material does that is a cell divided by this. Much stiffer
/// ones would lock the tets that a curved border cuts.
constexpr double layers_per_cell = 100;

/// A plane passes between about three pairs of neighbouring samples in each square step.
constexpr double anchor_area = 1.0 / 3;

/// In steps, between the places at which a face is looked at.
constexpr double face_spacing = 0.5;

/// Where the line from a free place to a fixed one enters the region.
Vector3 find_border(const Region& region, const Grid& grid, Vector3 free, Vector3 fixed) {
  constexpr int halvings = 12;
  for (int halving = 0; halving < halvings; ++halving) {
    const Vector3 middle = scaled(sum(free, fixed), 0.5);
    (region.contains(grid.to_surface(middle)) ? fixed : free) = middle;
  }
  return fixed;
}

/// Calls `visit` on the triangle's corners and on points at most `spacing` apart all over it.
template <class Visit>
void cover(const Triangle& triangle, double spacing, Visit visit) {
  const auto parts_of = [&](double length) { return 1 + static_cast<int>(length / spacing); };
  const int rows = parts_of(std::max(norm(difference(triangle[1], triangle[0])),
                                     norm(difference(triangle[2], triangle[0]))));
  for (int row = 0; row <= rows; ++row) {
    const double along = 1.0 * row / rows;
    const int columns = parts_of(along * norm(difference(triangle[2], triangle[1])));
    for (int column = 0; column <= columns; ++column) {
      const double across = 1.0 * column / columns;
      visit(point_on(triangle, along * (1 - across), along * across));
    }
  }
}

}  // namespace

void fix_samples(const Region& region, SampledSolid& solid) {
  bool any_free = false;
  for (auto& [index, cell] : solid.occupancy.cells) {
    for (int slot = 0; slot < cell_samples; ++slot) {
      if (cell.samples[slot] != empty_sample &&
          region.contains(solid.grid.to_surface(sample_at(index, slot).centroid()))) {
        cell.samples[slot] = fixed_sample;
      }
      any_free = any_free || cell.samples[slot] == free_sample;
    }
  }
  if (!any_free) {
    region.refuse("selects the whole body, which leaves nothing to vibrate");
  }
}

std::vector<fem::Anchor> find_anchors(const Region& region, const SurfaceMesh& surface,
                                      const SampledSolid& solid, const Pieces& pieces,
                                      int nodes_per_tet) {
  const Occupancy& occupancy = solid.occupancy;
  std::vector<fem::Anchor> anchors;
  const auto add = [&](const Simplex& sample, const Vector3& place) {
    const std::int32_t piece = piece_of(occupancy, sample);
    anchors.push_back({piece, node_weights(pieces.all[piece], nodes_per_tet, place, place),
                       layers_per_cell * anchor_area / (cell_steps * cell_steps)});
  };
  bool any_fixed = false;
  for (const auto& [index, cell] : occupancy.cells) {
    any_fixed = any_fixed || std::ranges::count(cell.samples, fixed_sample) > 0;
  }
  occupancy.for_each_face(
      [&](const Simplex& sample, const Simplex& neighbour, const Cell&, const Cell& other) {
        if (other.samples[slot_of(neighbour)] == fixed_sample) {
          add(sample, find_border(region, solid.grid, sample.centroid(), neighbour.centroid()));
        }
      });

  // One for each sample, however finely the surface is divided.
  std::map<Simplex, Vector3> on_faces;
  for (const auto& corners : surface.triangles) {
    cover(triangle_of(surface, corners), face_spacing * solid.grid.step(), [&](const Vector3& at) {
      if (!region.contains(at)) {
        return;
      }
      const Vector3 place = solid.grid.to_steps(at);
      const auto sample = occupancy.nearest(place, 1, Occupancy::Wanted::any_material);
      if (sample && occupancy.at(*sample) != fixed_sample) {
        on_faces.try_emplace(*sample, place);
      }
    });
  }
  for (const auto& [sample, place] : on_faces) {
    add(sample, place);
  }
  if (anchors.empty()) {
    region.refuse(any_fixed ? "selects only whole parts, and holds nothing that could vibrate"
                            : "selects nothing");
  }
  return anchors;
}

}  // namespace undula::embedding
