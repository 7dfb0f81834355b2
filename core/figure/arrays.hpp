#pragma once

#include <cstdint>

#include "core/figure/model.hpp"

// The memory of figures: a world's state, and the working space of the gang that steps it.
namespace undula::tank::figure {

struct Conditions {
  Vector gravity;
  double fluid_density;
  double last_substep;  ///< s; 0 at the start.
  double max_penetration;
};

struct FigureParameters {
  Pose origin;
  double scale;
  double mass_factor;  ///< On the model's masses, for scale and density together.
  double friction;
  double restitution;
};

/// See DriveProperties.
struct DriveParameters {
  double offset;
  double amplitude;
  double angular_frequency;
  double phase;
  double phase_step;
  double ramp;
  double stiffness;
  double damping;
  double max_torque;
};

struct Push {
  Vector force;
  double start;
  double stop;
};

/// What a host applies to a figure.
struct Inputs {
  Vector force;
  Vector torque;
  std::int32_t off;
  std::int32_t pressed;  ///< Whether it has had forces on its vertices.
};

/// Forces of fixed directions at points of one link, which give its wrench in any pose.
struct SurfaceLoad {
  Vector force;
  Mat3<double> moments;  ///< Row k weighs each force by its point's coordinate k, at scale 1.
};

/// All that determines the future of a world's figures.
struct State {
  Conditions* conditions;
  FigureParameters* parameters;
  DriveParameters* drives;
  Push* pushes;
  double* wall_friction;
  double* positions;
  double* velocities;
  Vector* contact_impulses;  ///< For each figure, since the start.
  Vector* fluid_impulses;    ///< For each link, the same.
  double* surpluses;  ///< For each tree, energy beyond or short of its budget, yet to be settled.

  // A host's, until it changes them or resets the world.
  Inputs* inputs;
  SurfaceLoad* surface_loads;  ///< For each link.
  double* targets;             ///< For each motor, added to its signal.
  double* joint_forces;        ///< For each freedom.

  // From the last substep, as first guesses for the next.
  double* changes;    ///< Of the velocities.
  double* pressures;  ///< The pressure's impulse on each freedom.
  Vector* reactions;  ///< Each constraint's impulse: normal, then friction.
  int* saturations;   ///< For each motor, the sign of its torque if that is capped.
};

/// Calls `visit(array, entries per world)`.
template <class Visitor>
UNDULA_HOST_DEVICE void for_each_record(State& state, const Counts& count, Visitor&& visit) {
  visit(state.conditions, 1);
  visit(state.parameters, count.figures);
  visit(state.drives, count.drives);
  visit(state.pushes, count.pushes);
  visit(state.wall_friction, count.fixtures);
  visit(state.positions, count.positions);
  visit(state.velocities, count.dofs);
  visit(state.contact_impulses, count.figures);
  visit(state.fluid_impulses, count.links);
  visit(state.surpluses, count.trees);
  visit(state.inputs, count.figures);
  visit(state.surface_loads, count.links);
  visit(state.targets, count.motors);
  visit(state.joint_forces, count.dofs);
  visit(state.changes, count.dofs);
  visit(state.pressures, count.dofs);
  visit(state.reactions, count.constraints);
  visit(state.saturations, count.motors);
}

/// A motor in one substep. Unless it is capped, its impulse is
/// `impulse - weight * (direction . change of the joint's velocity)`.
struct Motor {
  Vector direction;
  double weight;
  double impulse;
  double cap;  ///< Of the impulse.
};

/// A constraint in one substep. Its velocities are along the normal, then the tangents.
struct Row {
  Vector arm;  ///< A contact's point, from the tree's origin; a limit's direction.
  double gap;
  double target;  ///< The least normal velocity that keeps the gap open.
  double bounce;  ///< What restitution adds to that.
  Vector unopposed;
  double normal_mobility;
  double tangent_mobility;
  double friction;
  int engaged;  ///< Whether the solver includes it.
  int next;     ///< The next that does, in the same tree, or -1.
};

/// What a tree would have, if integration made no error.
struct Budget {
  Wrench momentum;  ///< About the centre of mass.
  Vector centre;
  double energy;
};

/// Nothing in it outlasts a world's turn. Twists, wrenches and inertias of links and freedoms are
/// about their tree's origin, which is that of its root link.
struct Space {
  PlacedShape* shapes;
  Twist* twists;
  Pose* local_poses;
  Pose* poses;
  Twist* axes;  ///< What a unit of each freedom's velocity adds.
  Inertia* inertias;
  Inertia* composites;  ///< With the descendants'.
  Twist* motions;       ///< At the state's velocities.
  Twist* trial_motions;
  Wrench* biases;  ///< The rate of each link's momentum if no velocity changed.
  Wrench* weights;
  Wrench* loads;
  Vector* viscous_forces;
  Budget* budgets;
  Motor* motors;
  Row* rows;
  Vector* reduced_rows;  ///< [constraint][max_chain]

  // For each freedom.
  double* passive;  ///< Forces that conserve energy.
  double* applied;  ///< All forces but those of servos, constraints and pressure.
  double* impulses;
  double* reduced;
  double* unopposed;  ///< Velocities at the end of the substep, without constraints,
  double* solved;     ///< with them,
  double* unloaded;   ///< with the same ones held and no pressure,
  double* expected;   ///< and with the pressure again.

  // Joint-space matrices.
  double* mass;
  double* pivoted;
  double* mobility;  ///< R, where R R^T is the inverse of the mass with the servos,
  double* response;  ///< and the same with the constraints that hold.
};

/// Calls `visit(array, entries per gang)`.
template <class Visitor>
void for_each_buffer(Space& space, const Counts& count, Visitor&& visit) {
  visit(space.shapes, count.shapes);
  visit(space.twists, count.shapes);
  visit(space.local_poses, count.links);
  visit(space.poses, count.links);
  visit(space.axes, count.dofs);
  visit(space.inertias, count.links);
  visit(space.composites, count.links);
  visit(space.motions, count.links);
  visit(space.trial_motions, count.links);
  visit(space.biases, count.links);
  visit(space.weights, count.links);
  visit(space.loads, count.links);
  visit(space.viscous_forces, count.links);
  visit(space.budgets, count.trees);
  visit(space.motors, count.motors);
  visit(space.rows, count.constraints);
  visit(space.reduced_rows, std::int64_t{count.constraints} * count.max_chain);
  visit(space.passive, count.dofs);
  visit(space.applied, count.dofs);
  visit(space.impulses, count.dofs);
  visit(space.reduced, count.dofs);
  visit(space.unopposed, count.dofs);
  visit(space.solved, count.dofs);
  visit(space.unloaded, count.dofs);
  visit(space.expected, count.dofs);
  visit(space.mass, count.entries);
  visit(space.pivoted, count.entries);
  visit(space.mobility, count.entries);
  visit(space.response, count.entries);
}

}  // namespace undula::tank::figure
