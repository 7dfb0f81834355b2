#pragma once

#include "core/fluid/cut_cell.hpp"

// From the shapes' poses to the band of cells around them, and to the weights of all faces.
namespace undula::tank {

/// Half the edges of the box, along the world's axes, that holds a shape.
UNDULA_HOST_DEVICE Vec3<double> half_extent(const PlacedShape& shape) {
  const auto along = [&](const Vec3<double>& row) {
    if (shape.kind != ShapeKind::box) {
      return shape.half.x + magnitude(row.z) * shape.half.z;
    }
    return dot(Vec3<double>{magnitude(row.x), magnitude(row.y), magnitude(row.z)}, shape.half);
  };
  return {along(shape.rotation.x), along(shape.rotation.y), along(shape.rotation.z)};
}

/// The same box by its corners, for any shape, with a sheet's thickness on the grid.
UNDULA_HOST_DEVICE Bounds bounds_of(const PlacedShape& shape, double cell) {
  PlacedShape box = shape;
  if (shape.kind == ShapeKind::plane || shape.hollow) {
    box.kind = ShapeKind::sphere;
    box.half = {largest<float>, largest<float>, 0};
  } else if (shape.skin != nullptr) {
    const Bounds own = shape.skin->boxes[1];
    const double padding = shape.skin->mesh->sheet ? cell * fluid_settings::least_thickness / 2 : 0;
    box.kind = ShapeKind::box;
    box.centre += (shape.skin->scale / 2) * (shape.rotation * (own.low + own.high));
    box.half = (shape.skin->scale / 2) * (own.high - own.low) + padding * Vec3<double>{1, 1, 1};
  }
  return {box.centre - half_extent(box), box.centre + half_extent(box)};
}

/// Leaves 0 in `band_of` for each cell of the band, and -1 elsewhere.
template <class Gang, class Real>
UNDULA_TEAM_CALL void mark_band(Gang& gang, const FluidWorld<Real>& fluid,
                                const PlacedShape* shapes) {
  const FluidModel& model = *fluid.model;
  std::int32_t* band_of = fluid.space->band_of;
  gang.for_each_cell(model.grid.storage, [=](int c) { band_of[c] = -1; });
  const double reach = fluid_settings::band_width * model.cell;
  for (int index = 0; index < model.shape_count; ++index) {
    const PlacedShape shape = shapes[index];
    if (shape.figure < 0) {
      continue;
    }
    const Bounds bounds = bounds_of(shape, model.cell);
    Cell low{};
    Cell count{};
    for (int axis = 0; axis < 3; ++axis) {
      // The number of cell centres below a coordinate. NaN gives 0.
      const auto centres_below = [&](double coordinate) {
        return static_cast<int>(
            min<double>(model.grid.size[axis], max(0.0, coordinate / model.cell + 0.5)));
      };
      low.at[axis] = centres_below(component(bounds.low - model.corner, axis) - reach);
      count.at[axis] =
          max(0, centres_below(component(bounds.high - model.corner, axis) + reach) - low.at[axis]);
    }
    gang.for_each_point(count.at[0], count.at[1], count.at[2], [&](int i, int j, int k) {
      const Cell cell{{low.at[0] + i, low.at[1] + j, low.at[2] + k}};
      const Vec3<double> point = point_in(model, cell, 0.5, 0.5, 0.5);
      if (shape.skin != nullptr
              ? MeshGauge<Gang>(shape, model.cell).is_within(point, fluid_settings::band_width)
              : signed_distance(shape, point) < reach) {
        band_of[index_of(model.grid, cell.at[0], cell.at[1], cell.at[2])] = 0;
      }
    });
  }
}

/// Lists the marked cells in the order of the grid, unless there are too many. Returns their
/// number.
template <class Gang, class Real>
UNDULA_TEAM_CALL int list_band(Gang& gang, const FluidWorld<Real>& fluid) {
  const Grid grid = fluid.model->grid;
  std::int32_t* band_of = fluid.space->band_of;
  std::int32_t* starts = fluid.space->row_starts;
  BandCell* band = fluid.space->band;
  const int rows = grid.size[1] * grid.size[2];
  gang.for_each(rows + 1, [=](int row) {
    const std::int32_t* marks = band_of + index_of(grid, 0, row % grid.size[1], row / grid.size[1]);
    int count = 0;
    for (int i = 0; i < grid.size[0]; ++i) {
      count += marks[i] + 1;
    }
    starts[row] = count;
  });
  const int total = exclusive_scan(gang, starts, rows + 1);
  if (total > fluid.model->max_band) {
    return total;
  }
  gang.for_each(rows, [=](int row) {
    const int j = row % grid.size[1];
    const int k = row / grid.size[1];
    for (int i = 0, place = starts[row]; place < starts[row + 1]; ++i) {
      const int c = index_of(grid, i, j, k);
      if (band_of[c] == 0) {
        band[place].index = c;
        band[place].cell = {{i, j, k}};
        band_of[c] = place++;
      }
    }
  });
  return total;
}

UNDULA_HOST_DEVICE double vibration_along(const PlacedShape& shape, const MeshPoint& point,
                                          int axis) {
  return component(shape.rotation * vibration_at(shape.skin, point), axis);
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void cover_band(Gang& gang, const FluidWorld<Real>& fluid,
                                 const Substep& substep) {
  const FluidSpace<Real>& space = *fluid.space;
  for (std::uint8_t* solid : space.solid) {
    for_span(gang, fluid.model->grid, [=](int c) { solid[c] = 0; });
  }
  gang.for_each(substep.band_count, [&](int b) {
    BandCell& entry = space.band[b];
    FaceFoot feet[anchors_per_cell];
    const CellCover cover = cover_of<Gang>(*fluid.model, substep.shapes, entry.cell, feet);
    for (int i = 0; i < anchors_per_cell && fluid.model->elastic_shapes > 0; ++i) {
      const int owner = i == centre_anchor ? cover.centre.shape : cover.faces[i].shape;
      const MeshPoint point = feet[i].shape == owner ? feet[i].point : MeshPoint{};
      anchor_of(space, b, i) = {
          point, owner, i == centre_anchor ? 0 : vibration_along(substep.shapes[owner], point, i),
          0, 0};
    }
    for (int axis = 0; axis < 3; ++axis) {
      entry.distance[axis] = static_cast<float>(cover.faces[axis].distance);
      entry.owner[axis] = static_cast<std::int16_t>(cover.faces[axis].shape);
      const bool wall = entry.cell.at[axis] == 0;
      space.solid[axis][entry.index] = static_cast<std::uint8_t>(wall ? 0 : cover.solid[axis]);
    }
    entry.reached = cover.centre.distance > fluid_settings::cell_radius ? 1 : 0;
  });
}

/// Side s of a cell is its low face on axis s / 2 if s is even, and its high face if s is odd.
UNDULA_HOST_DEVICE int face_on(const Grid& grid, const BandCell& entry, int side) {
  return entry.index + (side % 2) * grid.stride[side / 2];
}

UNDULA_HOST_DEVICE int beyond(const Grid& grid, int index, int side) {
  return index + (side % 2 == 0 ? -1 : 1) * grid.stride[side / 2];
}

template <class Real>
UNDULA_HOST_DEVICE bool is_open(const FluidWorld<Real>& fluid, const BandCell& entry, int side) {
  const Grid& grid = fluid.model->grid;
  const int axis = side / 2;
  const bool wall = entry.cell.at[axis] == (side % 2 == 0 ? 0 : grid.size[axis] - 1);
  return !wall &&
         fluid.space->solid[axis][face_on(grid, entry, side)] < fluid_settings::fraction_steps;
}

/// Fluid that is cut off from every whole cell becomes solid. It would otherwise lock the joints
/// around it, and leave the preconditioner singular.
template <class Gang, class Real>
UNDULA_TEAM_CALL void close_pockets(Gang& gang, const FluidWorld<Real>& fluid,
                                    const Substep& substep) {
  const FluidSpace<Real>& space = *fluid.space;
  const Grid& grid = fluid.model->grid;
  const auto reached = [&](int index) {
    const int b = space.band_of[index];
    return b < 0 || space.band[b].reached != 0;
  };
  const auto spread = [&](int b) {
    BandCell& entry = space.band[b];
    bool found = false;
    for (int side = 0; side < sides && entry.reached == 0 && !found; ++side) {
      found = is_open(fluid, entry, side) && reached(beyond(grid, entry.index, side));
    }
    entry.reachable = found ? 1 : 0;
    return found ? 1.0 : 0.0;
  };
  while (gang.most(substep.band_count, spread) > 0) {
    gang.for_each(substep.band_count,
                  [&](int b) { space.band[b].reached |= space.band[b].reachable; });
  }
  gang.for_each(substep.band_count, [&](int b) {
    const BandCell& entry = space.band[b];
    for (int axis = 0; axis < 3 && entry.reached == 0; ++axis) {
      if (entry.cell.at[axis] > 0) {
        space.solid[axis][entry.index] = fluid_settings::fraction_steps;
      }
    }
  });
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void weigh_faces(Gang& gang, const FluidWorld<Real>& fluid,
                                  const Substep& substep) {
  const FluidSpace<Real>& space = *fluid.space;
  const Grid grid = fluid.model->grid;
  Real* wx = space.levels[0].weights[0];
  Real* wy = space.levels[0].weights[1];
  Real* wz = space.levels[0].weights[2];
  for_cells(gang, grid, [=](int i, int j, int k) {
    const int c = index_of(grid, i, j, k);
    wx[c] = i > 0 ? 1 : 0;
    wy[c] = j > 0 ? 1 : 0;
    wz[c] = k > 0 ? 1 : 0;
  });
  gang.for_each(substep.band_count, [&](int b) {
    const int c = space.band[b].index;
    for (int axis = 0; axis < 3; ++axis) {
      space.levels[0].weights[axis][c] -=
          static_cast<Real>(space.solid[axis][c]) / fluid_settings::fraction_steps;
    }
  });
}

}  // namespace undula::tank
