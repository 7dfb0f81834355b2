#include "core/fluid/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/math/arrays.hpp"

namespace undula::tank {
namespace {

/// The volume of all that lies within `margin` of a shape, or at least -`margin` inside it. A box's
/// edges are left square, which errs on the large side for a positive margin. A mesh has Steiner's
/// formula, which errs the same way where it is not convex.
double volume_within(const PlacedShape& shape, double margin) {
  if (shape.skin != nullptr) {
    const MeshModel& mesh = *shape.skin->mesh;
    const double scale = shape.skin->scale;
    const double layer = (mesh.sheet ? 2 : 1) * square(scale) * mesh.area * margin;
    const double rounding = (scale * mesh.curvature + 4 * pi / 3 * margin) * square(margin);
    return std::max(0.0, scale * square(scale) * mesh.volume + layer + (margin > 0 ? rounding : 0));
  }
  const auto grown = [&](double half) { return std::max(0.0, half + margin); };
  if (shape.kind == ShapeKind::box) {
    return 8 * grown(shape.half.x) * grown(shape.half.y) * grown(shape.half.z);
  }
  const double radius = grown(shape.half.x);
  return pi * square(radius) * (2 * shape.half.z + 4 * radius / 3);
}

/// Cells do not overlap, and each lies within cell_radius of its centre. So a region's volume,
/// grown by that, bounds the cell centres in it.
void size_lists(std::span<const PlacedShape> shapes, const Fluid& fluid, FluidModel& model) {
  const double radius = fluid_settings::cell_radius * fluid.cell;
  const double cell_volume = fluid.cell * square(fluid.cell);
  const double cells = cell_count(model.grid);
  const auto [x, y, z] = fluid.size;
  double band = 0;
  double cut = 0;
  double elastic_cut = 0;
  double array_cells = 0;
  for (int index = 0; index < std::ssize(shapes); ++index) {
    const PlacedShape& shape = shapes[index];
    const bool sheet = shape.skin != nullptr && shape.skin->mesh->sheet;
    const double padding = sheet ? fluid.cell * fluid_settings::least_thickness / 2 : 0;
    const double reach = fluid_settings::band_width * fluid.cell + radius + padding;
    const bool plane = shape.kind == ShapeKind::plane;
    band += plane || shape.hollow ? cells : volume_within(shape, reach) / cell_volume;
    cut +=
        (plane ? 4 * radius * (x * y + y * z + z * x)
               : volume_within(shape, 2 * radius + padding) - volume_within(shape, -2 * radius)) /
        cell_volume;
    array_cells += model.sampled != 0 ? most_array_cells(shape, fluid.cell, fluid.stride) : 0;
    if (shape.skin != nullptr && shape.skin->mesh->mode_count > 0) {
      model.elastic_shapes = index + 1;
      model.mode_stride = std::max(model.mode_stride, shape.skin->mesh->stride);
      elastic_cut = cut;
    }
  }
  // That shell is twice as thick as the layer of cut cells, whose cells have up to six faces each.
  const double faces = std::min(sides * cells, sides * cut / 2);
  constexpr double most_items = 1 << 28;
  if (std::max({faces, array_cells, 3 * std::min(band, cells)}) > most_items) {
    throw InputError(
        fmt::format("{}: the figures' surfaces are too large for cells of {:g} m; raise fluid.cell "
                    "or lower the "
                    "figures' scale",
                    fluid.source, fluid.cell));
  }
  model.max_band = static_cast<int>(std::ceil(std::min(band, cells)));
  model.elastic_faces = static_cast<int>(std::ceil(std::min(faces, sides * elastic_cut / 2)));
  model.capacity = {static_cast<int>(std::ceil(faces)), model.shape_count,
                    static_cast<int>(array_cells)};
  constexpr int capacity_per_piece = 2048;
  constexpr int most_pieces = 64;
  model.pieces = std::clamp(
      model.capacity.faces / capacity_per_piece / std::max(model.shape_count, 1), 1, most_pieces);
}

}  // namespace

FluidModel make_fluid_model(const Fluid& fluid, std::span<const PlacedShape> largest_shapes) {
  const auto cells = [&](int axis) { return std::llround(fluid.size[axis] / fluid.cell); };
  // Half the range, so that a thread's stride past the end cannot overflow either.
  if (storage_for(cells(0), cells(1), cells(2)) > std::numeric_limits<int>::max() / 2) {
    throw InputError(fmt::format("{}: a grid of {} x {} x {} cells is too large; raise fluid.cell",
                                 fluid.source, cells(0), cells(1), cells(2)));
  }
  if (std::ssize(largest_shapes) > std::numeric_limits<std::int16_t>::max()) {
    throw InputError(fmt::format("{}: a fluid can hold at most 32767 shapes, not {}", fluid.source,
                                 largest_shapes.size()));
  }
  FluidModel model{};
  model.grid =
      make_grid(static_cast<int>(cells(0)), static_cast<int>(cells(1)), static_cast<int>(cells(2)));
  // The coarsest grid has at most two cells each way, which the smoother solves well enough.
  model.level_count = 1;
  for (Grid grid = model.grid; std::ranges::max(grid.size) > 2; grid = coarsened(grid)) {
    ++model.level_count;
  }
  model.cell = fluid.cell;
  model.corner = to_vec3(fluid.position) - 0.5 * to_vec3(fluid.size);
  std::ranges::copy(fluid.slip, model.slip);
  model.voxels = fluid.boundary == FluidBoundary::voxel ? 1 : 0;
  model.sampled = fluid.coupling == FluidCoupling::sampled ? 1 : 0;
  model.rule = {fluid.cell, fluid.stride, fluid.edge_rule};
  model.tolerance = fluid.tolerance;
  model.max_iterations = fluid.max_iterations;
  model.shape_count = static_cast<int>(largest_shapes.size());
  size_lists(largest_shapes, fluid, model);
  return model;
}

}  // namespace undula::tank
