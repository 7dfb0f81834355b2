#pragma once

#include "core/fluid/gauge.hpp"

// How much of a cell's low faces the shapes cover, and which shape owns each.
namespace undula::tank {

/// The share of the unit square, centred on 0, where value + slope_x x + slope_y y is negative.
UNDULA_HOST_DEVICE double share_below_zero(double value, double slope_x, double slope_y) {
  const double steep = max(magnitude(slope_x), magnitude(slope_y));
  const double gentle = min(magnitude(slope_x), magnitude(slope_y));
  const double depth = (steep + gentle) / 2 - value;  // Of the lowest corner.
  if (depth <= 0) {
    return 0;
  }
  if (depth >= steep + gentle) {
    return 1;
  }
  if (depth < gentle) {
    return square(depth) / (2 * steep * gentle);
  }
  if (depth <= steep) {
    return (depth - gentle / 2) / steep;
  }
  return 1 - square(steep + gentle - depth) / (2 * steep * gentle);
}

/// The solid share of a face in steps, from the signed distances, in cells, of its centre and of
/// its corners 00, 10, 01 and 11. Simpson's weights give the face's mean distance, so a curved
/// surface neither grows nor shrinks.
UNDULA_HOST_DEVICE int solid_steps(double centre, double d00, double d10, double d01, double d11) {
  constexpr int steps = fluid_settings::fraction_steps;
  constexpr double least = fluid_settings::least_slope;
  const double mean = (8 * centre + (d00 + d11) + (d10 + d01)) / 12;
  const double slope_x = magnitude((d10 + d11) - (d00 + d01)) / 2;
  const double slope_y = magnitude((d01 + d11) - (d00 + d10)) / 2;
  // A side that lies in the face covers it, and uncovers it gradually as it moves away.
  const double added = max(0.0, least - max(slope_x, slope_y));
  const double share =
      share_below_zero(mean - added / 2, max(slope_x, slope_y) + added, min(slope_x, slope_y));
  const int solid = static_cast<int>(::rint(share * steps));
  if (solid < fluid_settings::least_fraction) {
    return 0;
  }
  return steps - solid < fluid_settings::least_fraction ? steps : solid;
}

/// The nearest shape to a point so far. Ties go to the first.
struct NearestShape {
  double distance = largest<float>;  ///< In cells.
  int shape = 0;
};

struct CellCover {
  NearestShape centre;
  NearestShape faces[3];
  /// Voxels: the centres of the three cells behind the faces. Cut cells: the corners, by their
  /// bits.
  NearestShape others[7];
  int solid[3];
};

UNDULA_HOST_DEVICE void consider(NearestShape& nearest, double distance, int shape) {
  if (distance < nearest.distance) {
    nearest = {distance, shape};
  }
}

/// The point of a mesh that is nearest to a face or a centre.
struct FaceFoot {
  int shape = -1;
  MeshPoint point{};
};

/// Takes one shape into account. `feet` may be null.
template <class Gauge>
UNDULA_TEAM_INLINE void cover_with(const FluidModel& model, const Cell& cell, int index,
                                   Gauge gauge, CellCover& cover, FaceFoot* feet) {
  const double centre = gauge.at_centre(point_in(model, cell, 0.5, 0.5, 0.5));
  if (centre >= fluid_settings::band_width + 1) {
    return;
  }
  consider(cover.centre, centre, index);
  if (feet != nullptr && cover.centre.shape == index) {
    feet[centre_anchor] = {index, gauge.foot()};
  }
  for (int axis = 0; axis < 3; ++axis) {
    consider(cover.faces[axis], gauge(face_centre(model, cell, axis)), index);
    if (feet != nullptr && cover.faces[axis].shape == index) {
      feet[axis] = {index, gauge.foot()};
    }
  }
  if (model.voxels != 0) {
    for (int axis = 0; axis < 3; ++axis) {
      Cell behind = cell;
      --behind.at[axis];
      consider(cover.others[axis], gauge(point_in(model, behind, 0.5, 0.5, 0.5)), index);
    }
  } else if (magnitude(centre) < fluid_settings::cell_radius) {
    for (int corner = 0; corner < 7; ++corner) {
      consider(cover.others[corner],
               gauge(point_in(model, cell, corner & 1, (corner >> 1) & 1, corner >> 2)), index);
    }
  }
}

template <class Gang>
UNDULA_THREAD_CALL void cover_with_mesh(const FluidModel& model, const Cell& cell, int index,
                                        const PlacedShape& shape, CellCover& cover,
                                        FaceFoot* feet) {
  cover_with(model, cell, index, MeshGauge<Gang>(shape, model.cell), cover, feet);
}

template <class Gang>
UNDULA_TEAM_INLINE CellCover cover_of(const FluidModel& model, const PlacedShape* shapes,
                                      const Cell& cell, FaceFoot* feet) {
  const double per_cell = 1 / model.cell;
  CellCover cover{};
  const NearestShape* others = cover.others;
  for (int index = 0; index < model.shape_count; ++index) {
    const PlacedShape& shape = shapes[index];
    if (shape.figure >= 0 && shape.skin != nullptr) {
      cover_with_mesh<Gang>(model, cell, index, shape, cover, feet);
    } else if (shape.figure >= 0) {
      cover_with(model, cell, index, PrimitiveGauge{shape, per_cell}, cover, nullptr);
    }
  }
  constexpr int all = fluid_settings::fraction_steps;
  for (int axis = 0; axis < 3; ++axis) {
    if (model.voxels != 0) {
      const NearestShape& deeper =
          others[axis].distance < cover.centre.distance ? others[axis] : cover.centre;
      cover.solid[axis] = deeper.distance < 0 ? all : 0;
      cover.faces[axis].shape = deeper.distance < 0 ? deeper.shape : cover.faces[axis].shape;
    } else if (magnitude(cover.centre.distance) < fluid_settings::cell_radius) {
      const int a = 1 << ((axis + 1) % 3);
      const int b = 1 << ((axis + 2) % 3);
      cover.solid[axis] =
          solid_steps(cover.faces[axis].distance, others[0].distance, others[a].distance,
                      others[b].distance, others[a | b].distance);
    } else {
      cover.solid[axis] = cover.centre.distance < 0 ? all : 0;
    }
  }
  return cover;
}

}  // namespace undula::tank
