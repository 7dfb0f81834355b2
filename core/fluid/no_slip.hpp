#pragma once

#include "core/fluid/band.hpp"
#include "core/fluid/by_shape.hpp"
#include "core/fluid/mode_faces.hpp"
#include "core/fluid/momentum.hpp"

// Everything but pressure that passes between the fluid and the figures. A solid face holds its
// shape's velocity, which the stencils see one cell away; a pull on the faces beside it moves that
// wall to its true distance. The fluid's momentum is that of its faces times their open shares, and
// whatever it gains or loses here, the shapes lose or gain. Where the boundary layer is thinner
// than a cell, only viscosity sees the wall's velocity, and advection sees the flow slide past.
namespace undula::tank {

UNDULA_HOST_DEVICE double shape_velocity(const FluidModel& model, const PlacedShape* shapes,
                                         const Twist* twists, const BandCell& entry, int axis) {
  const int owner = entry.owner[axis];
  return component(velocity_at(shapes[owner], twists[owner], face_centre(model, entry.cell, axis)),
                   axis);
}

/// With the modes' part, at the start of the substep.
template <class Real>
UNDULA_HOST_DEVICE double wall_velocity(const FluidWorld<Real>& fluid, const Substep& substep,
                                        const Twist* twists, int band, int axis) {
  const double rigid =
      shape_velocity(*fluid.model, substep.shapes, twists, fluid.space->band[band], axis);
  return fluid.model->elastic_shapes > 0 ? rigid + anchor_of(*fluid.space, band, axis).velocity
                                         : rigid;
}

/// How far advection treats the walls as slippery: 0 while the grid resolves their boundary layers,
/// and towards 1 as those grow thinner than a cell.
template <class Real>
UNDULA_HOST_DEVICE double slip_share(const FluidWorld<Real>& fluid) {
  const double resolved =
      fluid_settings::resolved_reynolds * kinematic_viscosity(fluid) / fluid.model->cell;
  return fluid.state->speed > resolved ? 1 - resolved / fluid.state->speed : 0;
}

/// The mean velocity, less `wall`, of the faces around one, among those that were and are open.
template <class Real>
UNDULA_HOST_DEVICE double slip_around(const FluidWorld<Real>& fluid, int index, int axis,
                                      double wall) {
  double total = 0;
  double weights = 0;
  for (int side = 0; side < sides; ++side) {
    const int other = beyond(fluid.model->grid, index, side);
    const double weight = fluid.space->levels[0].weights[axis][other];
    if (weight > 0 && fluid.solid[axis][other] < fluid_settings::fraction_steps) {
      total += weight * (fluid.velocity[axis][other] - wall);
      weights += weight;
    }
  }
  return weights > 0 ? total / weights : 0;
}

/// Gives solid faces their shape's velocity, and those that have just opened a velocity too.
template <class Gang, class Real>
UNDULA_TEAM_CALL void move_solid_faces(Gang& gang, const FluidWorld<Real>& fluid,
                                       const Substep& substep, const Twist* twists) {
  constexpr int all = fluid_settings::fraction_steps;
  const FluidSpace<Real>& space = *fluid.space;
  const bool started = fluid.state->last_substep > 0;
  gang.for_each(fluid.model->shape_count,
                [&](int shape) { space.old_twists[shape] = twists[shape]; });
  gang.for_each(substep.band_count, [&](int b) {
    BandCell& entry = space.band[b];
    for (int axis = 0; axis < 3; ++axis) {
      const int now = space.solid[axis][entry.index];
      const int before = started ? fluid.solid[axis][entry.index] : now;
      entry.swallowed[axis] = 0;
      if (now + before == 0) {
        continue;
      }
      const double wall = wall_velocity(fluid, substep, twists, b, axis);
      Real& velocity = fluid.velocity[axis][entry.index];
      if (before == all && now < all) {
        velocity =
            static_cast<Real>(wall + substep.slip * slip_around(fluid, entry.index, axis, wall));
      }
      entry.swallowed[axis] = now != before ? (velocity - wall) * (now - before) / all : 0;
      if (now == all) {
        velocity = static_cast<Real>(wall);
      }
    }
  });
}

/// How one face meets the shapes around it. All are rates, in 1/s.
struct Surroundings {
  double exchange;      ///< Times the face's relative velocity: what flows into solid faces.
  Vec3<double> moment;  ///< The same, weighted by each solid face's offset in cells.
  double braking;       ///< How fast advection from those faces slows it.
  double following;     ///< How fast those faces draw it to their own velocity.
  double pull;          ///< The same for the part that moves the wall to its true distance.
};

template <class Real>
UNDULA_HOST_DEVICE Surroundings surroundings_of(const FluidWorld<Real>& fluid,
                                                const BandCell& entry, int axis, double slip) {
  const FluidSpace<Real>& space = *fluid.space;
  const Grid& grid = fluid.model->grid;
  const double per_cell = 1 / fluid.model->cell;
  const double viscosity = kinematic_viscosity(fluid) * per_cell;
  const double own = entry.distance[axis];
  double stiffness = 0;
  Surroundings found{};
  for (int side = 0; side < sides; ++side) {
    const int along = side / 2;
    const double sign = side % 2 == 0 ? -1 : 1;
    const int other = beyond(grid, entry.index, side);
    const int low = min(other, entry.index);
    const Real* carrying = fluid.velocity[along] + low + grid.stride[along];
    const double outflow = sign * per_cell * (carrying[0] + carrying[-grid.stride[axis]]) / 2;
    found.exchange -=
        (1 - slip) * outflow;  // The advective form's source, where the divergence is not zero.
    if (space.solid[axis][other] == fluid_settings::fraction_steps) {
      const FaceLink<Real> link =
          face_link(fluid.velocity[axis], fluid.velocity[along], low, grid.stride[along],
                    grid.stride[axis], static_cast<Real>(viscosity));
      const double diffusion =
          per_cell * (link.difference != 0 ? link.diffusion / link.difference : viscosity);
      const double viscous = viscosity * per_cell;
      const double exchange = (1 - slip) * (outflow / 2 + diffusion) + slip * viscous;
      found.exchange += exchange;
      found.moment += sign * exchange * unit_vector(along);
      found.braking += diffusion - viscous - outflow / 2;
      found.following += (1 - slip) * max(diffusion, magnitude(outflow) / 2) + slip * viscous;
    }
    const int band = space.band_of[other];
    if (own > 0 && band >= 0 && space.band[band].distance[axis] < 0) {
      const double distance = own / (own - space.band[band].distance[axis]);
      stiffness += 1 / max(distance, fluid_settings::least_wall_distance) - 1;
    }
  }
  const double outside = min(1.0, max(0.0, own / fluid_settings::wall_blend));
  stiffness = outside * stiffness + (1 - outside) * (1 / fluid_settings::least_wall_distance - 1);
  found.pull = stiffness * viscosity * per_cell;
  return found;
}

/// What a face gives its shape, per mass of a whole cell.
struct NodeLoad {
  double acceleration;
  Vec3<double> moment;  ///< As in Surroundings.
  double drag;          ///< 1/s: how the acceleration falls as the shape speeds up.
};

/// Adds the wall's pull to one face's tendency. The pull is implicit, and sees the last pressure
/// gradient, so that a steady flow does not depend on the substep. A wall that grips takes the
/// momentum of the fluid that it covers, and the solid share of the face's own tendency. One that
/// slips feels viscosity alone: what it covers and what flows past it cancel.
template <class Real>
UNDULA_HOST_DEVICE NodeLoad pull_face(const FluidWorld<Real>& fluid, const Substep& substep,
                                      WallNode& node) {
  const FluidSpace<Real>& space = *fluid.space;
  const BandCell& entry = space.band[node.band];
  const int axis = node.axis;
  const int c = entry.index;
  const double h = substep.h;
  const double slip = substep.slip;
  const double grip = 1 - slip;
  const int covered =
      entry.swallowed[axis] != 0 ? max(0, space.solid[axis][c] - fluid.solid[axis][c]) : 0;
  NodeLoad load{
      grip * entry.swallowed[axis] / h, {}, grip * covered / (fluid_settings::fraction_steps * h)};
  const double open = space.levels[0].weights[axis][c];
  node.pull = 0;
  if (open == 0) {
    return load;
  }
  const Surroundings around = surroundings_of(fluid, entry, axis, slip);
  const double wall = wall_velocity(fluid, substep, space.old_twists, node.band, axis);
  const double relative = fluid.velocity[axis][c] - wall;
  Real& tendency = tendency_of(space, axis)[c];
  // A slippery wall carries the slip of the faces around. Slivers also mix with those, since the
  // pressure can give them velocities that next to no fluid has.
  const double mixing = fluid_settings::sliver_mixing * (1 - open) *
                        (magnitude(relative) + magnitude(wall)) / fluid.model->cell;
  const double smoothing =
      min(fluid_settings::most_smoothing / h, max(0.0, around.braking) + mixing);
  const double excess = slip_around(fluid, c, axis, wall) - relative;
  const double sliding = tendency + slip * (around.braking * relative + smoothing * excess);
  const double gradient = fluid.pressure[c] - fluid.pressure[c - fluid.model->grid.stride[axis]];
  const double damping = 1 / (1 + h * around.pull);
  const double pull = around.pull * damping * (relative + h * (sliding - gradient));
  load.acceleration +=
      around.exchange * relative + (grip * open + slip) * pull + grip * (1 - open) * tendency;
  load.moment = relative * around.moment;
  tendency = static_cast<Real>(sliding - pull);
  node.pull = min(1.0, h * (around.pull + around.following) * damping);
  load.drag += (grip * open + slip) * node.pull / h;
  return load;
}

/// Leaves each shape's load in `wrenches` and `drags`. The drag makes the exchange implicit in the
/// shape's velocity: the fluid that clings to a light body can outweigh it many times.
/// Returns the number of wall nodes.
template <class Gang, class Real>
UNDULA_TEAM_CALL int exchange_momentum(Gang& gang, const FluidWorld<Real>& fluid,
                                       const Substep& substep) {
  const FluidModel& model = *fluid.model;
  const FluidSpace<Real>& space = *fluid.space;
  const int node_count = sort_by_shape(
      gang, fluid, substep.band_count, 3 * model.max_band, space.node_ranges,
      [&](int b, auto emit) {
        const BandCell& entry = space.band[b];
        for (int axis = 0; axis < 3; ++axis) {
          if (space.levels[0].weights[axis][entry.index] > 0 || entry.swallowed[axis] != 0) {
            emit(entry.owner[axis], axis);
          }
        }
      },
      [&](int b, int axis, int slot) { space.nodes[slot] = {b, axis, 0}; });

  add_up_pieces(gang, fluid, space.node_ranges, [&](int index) {
    WallNode& node = space.nodes[index];
    const NodeLoad load = pull_face(fluid, substep, node);
    if (model.elastic_shapes > 0) {
      Anchor& anchor = anchor_of(space, node.band, node.axis);
      anchor.acceleration = load.acceleration;
      anchor.drag = load.drag;
    }
    const BandCell& entry = space.band[node.band];
    const Vec3<double> along = unit_vector(node.axis);
    const Vec3<double> about = cross(
        face_centre(model, entry.cell, node.axis) - substep.shapes[entry.owner[node.axis]].centre,
        along);
    const Vec3<double> torque = load.acceleration * about + model.cell * cross(load.moment, along);
    const double row[6] = {along.x, along.y, along.z, about.x, about.y, about.z};
    std::array<double, total_width> term{load.acceleration * along.x,
                                         load.acceleration * along.y,
                                         load.acceleration * along.z,
                                         torque.x,
                                         torque.y,
                                         torque.z};
    for (int i = 0, k = 6; i < 6; ++i) {
      for (int j = 0; j <= i; ++j) {
        term[k++] = load.drag * row[i] * row[j];
      }
    }
    return term;
  });

  const double mass = fluid.state->density * model.cell * square(model.cell);
  gang.for_each(model.shape_count, [&](int shape) {
    const Wrench total = total_wrench(fluid, shape);
    space.wrenches[shape] = {mass * total.force, mass * total.torque};
    for (int i = 0, k = 6; i < 6; ++i) {
      for (int j = 0; j <= i; ++j) {
        space.drags[shape].at[i][j] = space.drags[shape].at[j][i] =
            mass * total_of(fluid, shape, k++);
      }
    }
  });
  if (model.elastic_shapes > 0) {
    rub_modes(gang, fluid, substep);
  }
  return node_count;
}

/// Gives the fluid the momentum that the drag took from the shapes, and keeps what the next substep
/// needs: the solid shares, and a pressure for the cells that are about to open.
template <class Gang, class Real>
UNDULA_TEAM_CALL void follow_shapes(Gang& gang, const FluidWorld<Real>& fluid,
                                    const Substep& substep, const Twist* twists) {
  const FluidModel& model = *fluid.model;
  const FluidSpace<Real>& space = *fluid.space;
  gang.for_each(substep.node_count, [&](int index) {
    const WallNode& node = space.nodes[index];
    const BandCell& entry = space.band[node.band];
    if (node.pull > 0) {
      double change = shape_velocity(model, substep.shapes, twists, entry, node.axis) -
                      wall_velocity(fluid, substep, space.old_twists, node.band, node.axis);
      if (model.elastic_shapes > 0) {
        change += vibration_along(substep.shapes[entry.owner[node.axis]],
                                  anchor_of(space, node.band, node.axis).point, node.axis);
      }
      fluid.velocity[node.axis][entry.index] += static_cast<Real>(node.pull * change);
    }
  });
  for (int axis = 0; axis < 3; ++axis) {
    for_span(gang, model.grid,
             [from = space.solid[axis], to = fluid.solid[axis]](int c) { to[c] = from[c]; });
  }
  const Real* wet = space.levels[0].inverse_diagonal;
  gang.for_each(substep.band_count, [&](int b) {
    const int c = space.band[b].index;
    Real total = 0;
    int count = 0;
    for (int side = 0; side < sides && wet[c] == 0; ++side) {
      if (const int other = beyond(model.grid, c, side); wet[other] > 0) {
        total += fluid.pressure[other];
        ++count;
      }
    }
    if (count > 0) {
      fluid.pressure[c] = total / static_cast<Real>(count);
    }
  });
}

}  // namespace undula::tank
