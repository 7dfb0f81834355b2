#pragma once

#include <cstdint>

#include "core/figure/shapes.hpp"
#include "core/fluid/couple_face.hpp"
#include "core/fluid/grid.hpp"
#include "core/fluid/settings.hpp"
#include "core/sampling/space.hpp"
#include "core/tank/gang.hpp"

// The fluid's data: what all worlds share, what each world keeps, and what a gang works in.
namespace undula::tank {

inline constexpr int max_levels = 31;
inline constexpr int sides = 6;

/// A sort by shape cuts its items into this many runs, each of which one thread walks.
inline constexpr int sort_runs = 256;

/// The most numbers that a total by shape carries: a wrench and a triangle of a Drag.
inline constexpr int total_width = 27;

/// A total for each mode is added up in this many pieces.
inline constexpr int mode_pieces = 32;

struct FluidModel {
  Grid grid;
  int level_count;      ///< 0 without a fluid.
  double cell;          ///< m
  Vec3<double> corner;  ///< Of the tank, where all coordinates are least.
  std::int32_t slip[3];
  std::int32_t voxels;
  std::int32_t sampled;
  SamplingRule rule;
  double tolerance;
  int max_iterations;

  int shape_count;
  int pieces;  ///< Into which each shape's faces are cut, so that several warps can add them up.
  int max_band;
  SamplingCapacity capacity;

  int elastic_shapes;  ///< Up to the last that has modes; 0 if none has.
  int elastic_faces;   ///< Room for the couple faces of those.
  int mode_stride;     ///< The most modes of any, in whole blocks.
};

/// A world's numbers.
struct FluidState {
  double density;
  double viscosity;
  Vec3<double> lid_velocity;
  double last_substep;    ///< s; 0 before the first.
  double speed;           ///< m/s: the most, in any cell, of the flow summed over the axes.
  double kinetic_energy;  ///< J, as of the end of the last call to step.

  // Totals since the start.
  std::int64_t faces;
  std::int64_t samples;
  std::int64_t iterations;
};

/// One grid of the multigrid hierarchy.
template <class Real>
struct Level {
  Grid grid;
  Real* weights[3];        ///< The open share of each low face, on the finest level.
  Real* inverse_diagonal;  ///< Zero where a cell is dry.
  Real* right_side;
  Real* solution;
  Real* spare;
};

/// A cell in or near a figure. Its arrays run over the axes of its low faces.
struct BandCell {
  std::int32_t index;
  Cell cell;
  float distance[3];  ///< Of the face's centre from the nearest shape, in cells.
  std::int16_t owner[3];
  std::uint8_t reached;  ///< Whether the open fluid is known to reach it.
  std::uint8_t reachable;
  std::int32_t faces[sides];  ///< Its couple faces, or -1.
  double swallowed[3];        ///< The velocity, relative to the shape, of fluid that it now covers.
};

/// A face in the band, as it exchanges momentum with a shape.
struct WallNode {
  std::int32_t band;
  std::int32_t axis;
  double pull;  ///< The share of a change in the shape's velocity that it follows in one substep.
};

/// A band cell has an anchor for each of its low faces, and then one for its centre.
inline constexpr int anchors_per_cell = 4;
inline constexpr int centre_anchor = 3;

/// What a place in the band has to do with the modes of the shape that owns it.
struct Anchor {
  MeshPoint point;  ///< The nearest of that shape.
  std::int32_t shape;
  double velocity;      ///< Along the face's axis, at the start of the substep.
  double acceleration;  ///< See NodeLoad, also for the next.
  double drag;
};

/// Where each shape's items start in a list that is sorted by shape, and where each piece's do.
struct ShapeRanges {
  std::int32_t* shapes;  ///< [shape + 1]
  std::int32_t* pieces;  ///< [shape * pieces + 1]
};

/// A gang's working memory. It starts as zeros, and the grids stay zero outside their span.
template <class Real>
struct FluidSpace {
  Level<Real> levels[max_levels];
  Real* direction;

  // Only with figures.
  std::uint8_t* solid[3];    ///< In fluid_settings::fraction_steps; 0 on the tank's walls.
  std::int32_t* band_of;     ///< [cell] Its place in `band`, or -1.
  std::int32_t* row_starts;  ///< [row] Band cells in earlier rows.
  BandCell* band;            ///< In the order of the grid.
  std::int32_t* run_counts;  ///< [shape][sort_runs]
  double* piece_totals;      ///< [shape * pieces][total_width]
  WallNode* nodes;
  ShapeRanges node_ranges;
  CoupleFace* faces;
  ShapeRanges face_ranges;
  double* face_values;   ///< An impulse or a velocity along each face's normal.
  double* figure_means;  ///< [figure] Of those, by area.
  Wrench* wrenches;      ///< [shape]
  Drag* drags;           ///< [shape]
  Twist* old_twists;     ///< [shape]
  Twist* changes;        ///< [shape]

  // Only with elastic bodies.
  Anchor* anchors;     ///< [band][anchors_per_cell]
  float* mode_rows;    ///< [row][mode_stride]; see mode_faces.hpp.
  double* mode_parts;  ///< [shape][mode_pieces][mode_stride][2]

  // Only with sampled coupling.
  SamplingSpace sampling;
  ShapeRanges sample_ranges;
  Vec3<double>* face_vectors;
  Vec3<double>* sample_vectors;
};

/// Calls `visit(array, entries)` for each array of a gang, and gives the levels their grids.
template <class Real, class Visitor>
void for_each_buffer(FluidSpace<Real>& space, const FluidModel& model, Visitor&& visit) {
  if (model.level_count == 0) {
    return;
  }
  Grid grid = model.grid;
  for (int index = 0; index < model.level_count; ++index, grid = coarsened(grid)) {
    Level<Real>& level = space.levels[index];
    level.grid = grid;
    for (Real** array :
         {&level.weights[0], &level.weights[1], &level.weights[2], &level.inverse_diagonal,
          &level.right_side, &level.solution, &level.spare}) {
      visit(*array, std::int64_t{grid.storage});
    }
  }
  const std::int64_t cells = model.grid.storage;
  visit(space.direction, cells);
  const std::int64_t shapes = model.shape_count;
  if (shapes == 0) {
    return;
  }
  const std::int64_t faces = model.capacity.faces;
  const auto visit_ranges = [&](ShapeRanges& ranges) {
    visit(ranges.shapes, shapes + 1);
    visit(ranges.pieces, shapes * model.pieces + 1);
  };
  for (std::uint8_t*& solid : space.solid) {
    visit(solid, cells);
  }
  visit(space.band_of, cells);
  visit(space.row_starts, std::int64_t{model.grid.size[1]} * model.grid.size[2] + 1);
  visit(space.band, std::int64_t{model.max_band});
  visit(space.run_counts, shapes * sort_runs);
  visit(space.piece_totals, shapes * model.pieces * total_width);
  visit(space.nodes, std::int64_t{3} * model.max_band);
  visit_ranges(space.node_ranges);
  visit(space.faces, faces);
  visit_ranges(space.face_ranges);
  visit(space.face_values, faces);
  visit(space.figure_means, shapes);
  visit(space.wrenches, shapes);
  visit(space.drags, shapes);
  visit(space.old_twists, shapes);
  visit(space.changes, shapes);
  if (model.elastic_shapes > 0) {
    const std::int64_t stride = model.mode_stride;
    visit(space.anchors, std::int64_t{anchors_per_cell} * model.max_band);
    visit(space.mode_rows, (model.sampled != 0 ? 3 : 1) * stride * model.elastic_faces);
    visit(space.mode_parts, 2 * stride * model.elastic_shapes * mode_pieces);
  }
  if (model.sampled != 0) {
    for_each_array(space.sampling, model.capacity, visit);
    visit(space.sample_ranges.pieces, shapes * model.pieces + 1);
    space.sample_ranges.shapes = space.sampling.sample_starts;
    visit(space.face_vectors, faces);
    visit(space.sample_vectors, faces);
  }
}

/// The fluid of all worlds.
template <class Real>
struct FluidArrays {
  FluidState* states;
  Real* fields;         ///< [world][field_count][grid.storage]
  std::uint8_t* solid;  ///< [world][3][grid.storage], with figures.
};

inline constexpr int field_count = 7;

/// Calls `visit(array, entries per world)` for each. All but `states` start as zeros.
template <class Real, class Visitor>
void for_each_record(FluidArrays<Real>& arrays, const FluidModel& model, Visitor&& visit) {
  const std::int64_t cells = model.level_count > 0 ? model.grid.storage : 0;
  visit(arrays.states, std::int64_t{model.level_count > 0 ? 1 : 0});
  visit(arrays.fields, field_count * cells);
  visit(arrays.solid, model.shape_count > 0 ? 3 * cells : 0);
}

/// One world's fluid, in the hands of one gang.
template <class Real>
struct FluidWorld {
  const FluidModel* model;
  const FluidSpace<Real>* space;
  FluidState* state;
  Real* velocity[3];  ///< Of the fluid in an open face, and of the figure in a solid one.
  Real* advection[3];
  Real* pressure;          ///< Over density x cell size.
  std::uint8_t* solid[3];  ///< As of the last substep; null without figures.
};

template <class Real>
UNDULA_HOST_DEVICE FluidWorld<Real> bind_fluid(const FluidModel& model,
                                               const FluidArrays<Real>& arrays, std::int64_t world,
                                               const FluidSpace<Real>* space) {
  if (model.level_count == 0) {
    return {};
  }
  const std::int64_t cells = model.grid.storage;
  Real* fields = arrays.fields + world * field_count * cells;
  FluidWorld<Real> fluid{&model, space, arrays.states + world, {}, {}, fields + 6 * cells, {}};
  for (int axis = 0; axis < 3; ++axis) {
    fluid.velocity[axis] = fields + axis * cells;
    fluid.advection[axis] = fields + (3 + axis) * cells;
    fluid.solid[axis] = model.shape_count > 0 ? arrays.solid + (3 * world + axis) * cells : nullptr;
  }
  return fluid;
}

/// What one substep has found. Every thread of the gang holds the same copy.
struct Substep {
  const PlacedShape* shapes;
  int figure_count;  ///< With one for the obstacles.
  double h = 0;
  double slip = 0;  ///< See slip_share().
  double wet_cells = 0;
  int band_count = 0;
  int face_count = 0;
  int sample_count = 0;
  int node_count = 0;
  int iterations = 0;
};

/// The momentum step borrows three of the pressure solve's vectors.
template <class Real>
UNDULA_HOST_DEVICE Real* tendency_of(const FluidSpace<Real>& space, int axis) {
  const Level<Real>& finest = space.levels[0];
  return axis == 0 ? finest.solution : (axis == 1 ? finest.spare : space.direction);
}

template <class Real>
UNDULA_HOST_DEVICE Anchor& anchor_of(const FluidSpace<Real>& space, int band, int axis) {
  return space.anchors[std::int64_t{anchors_per_cell} * band + axis];
}

template <class Real>
UNDULA_HOST_DEVICE double kinematic_viscosity(const FluidWorld<Real>& fluid) {
  return fluid.state->viscosity / fluid.state->density;
}

/// The point `x`, `y` and `z` cells from the low corner of a cell.
UNDULA_HOST_DEVICE Vec3<double> point_in(const FluidModel& model, const Cell& cell, double x,
                                         double y, double z) {
  return model.corner + model.cell * Vec3<double>{cell.at[0] + x, cell.at[1] + y, cell.at[2] + z};
}

/// Of a cell's low face.
UNDULA_HOST_DEVICE Vec3<double> face_centre(const FluidModel& model, const Cell& cell, int axis) {
  return point_in(model, cell, axis == 0 ? 0 : 0.5, axis == 1 ? 0 : 0.5, axis == 2 ? 0 : 0.5);
}

}  // namespace undula::tank
