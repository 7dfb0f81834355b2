#pragma once

#include "core/fluid/by_shape.hpp"

// Between the cells' pressures and the couple faces. The solve sees the bodies only through a type
// with two functions, each on one number per face, along its normal:
//
//   predict(gang, velocities)    the faces' velocities at the end of the substep, without pressure
//   respond(gang, values)        takes impulses, and leaves the changes of velocity that they cause
//
// Links overlap, so a figure's volume changes as its joints move, and a uniform pressure would turn
// them. Each figure therefore feels only the pressure about its own mean, and symmetrically gives
// the fluid no net inflow. A closed tank then keeps its constant null space.
namespace undula::tank {

/// Leaves in `figure_means` the mean of `value(face)` over each figure's area.
template <class Gang, class Real, class Value>
UNDULA_TEAM void find_figure_means(Gang& gang, const FluidWorld<Real>& fluid,
                                   const Substep& substep, Value value) {
  const FluidSpace<Real>& space = *fluid.space;
  const CoupleFace* faces = space.faces;
  add_up_pieces(gang, fluid, space.face_ranges, [=](int f) {
    return std::array<double, 2>{faces[f].area * value(f), faces[f].area};
  });
  gang.for_each(substep.figure_count, [&](int figure) {
    double total = 0;
    double area = 0;
    for (int shape = 0; shape < fluid.model->shape_count; ++shape) {
      if (substep.shapes[shape].figure == figure) {
        total += total_of(fluid, shape, 0);
        area += total_of(fluid, shape, 1);
      }
    }
    space.figure_means[figure] = area > 0 ? total / area : 0;
  });
}

/// Leaves in `face_values` the impulses that a pressure gives the bodies over the substep.
template <class Gang, class Real>
UNDULA_TEAM_CALL void find_face_impulses(Gang& gang, const FluidWorld<Real>& fluid,
                                         const Substep& substep, const Real* pressure) {
  const CoupleFace* faces = fluid.space->faces;
  find_figure_means(gang, fluid, substep,
                    [=](int f) { return static_cast<double>(pressure[faces[f].cell]); });
  const double scale = -substep.h * fluid.state->density * fluid.model->cell;
  const PlacedShape* shapes = substep.shapes;
  const double* means = fluid.space->figure_means;
  double* impulses = fluid.space->face_values;
  gang.for_each(substep.face_count, [=](int f) {
    const CoupleFace& face = faces[f];
    impulses[f] = scale * face.area * (pressure[face.cell] - means[shapes[face.shape].figure]);
  });
}

/// Adds to each cell of `out` `factor` times what flows into it when the faces have the velocities
/// in `face_values`, per area of a whole face. Returns the product of those additions with `x`.
template <class Gang, class Real>
UNDULA_TEAM_CALL double add_inflow(Gang& gang, const FluidWorld<Real>& fluid,
                                   const Substep& substep, double factor, const Real* x,
                                   Real* out) {
  const double* velocities = fluid.space->face_values;
  find_figure_means(gang, fluid, substep, [=](int f) { return velocities[f]; });
  const double scale = factor / square(fluid.model->cell);
  const CoupleFace* faces = fluid.space->faces;
  const BandCell* band = fluid.space->band;
  const PlacedShape* shapes = substep.shapes;
  const double* means = fluid.space->figure_means;
  return gang.sum(substep.band_count, [=](int b) {
    double inflow = 0;
    for (const int f : band[b].faces) {
      if (f >= 0) {
        inflow += faces[f].area * (velocities[f] - means[shapes[faces[f].shape].figure]);
      }
    }
    const int c = band[b].index;
    out[c] += static_cast<Real>(scale * inflow);
    return scale * inflow * x[c];
  });
}

}  // namespace undula::tank
