#pragma once

#include <cstdint>
#include <initializer_list>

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

struct Material {
  double frequency;  ///< rad/s, of the lowest mode.
  double damping_mass;
  double damping_stiffness;
  double max_strain;   ///< So far.
  std::int32_t stiff;  ///< Whether contacts treat the body as rigid.
};

/// A contact of the last substep. The normal and the impulse are those on the first shape.
/// The list starts with one for each figure that has only a `feature`: its group of ghosts. It is
/// empty while the figures are newly placed.
struct Touch {
  std::int32_t first;
  std::int32_t second;
  std::int32_t feature;
  Vector point;
  Vector normal;
  Vector impulse;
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
  Touch* touches;
  int* touch_count;

  Material* materials;          ///< For each elastic body.
  Mat3<double>* pressed_modes;  ///< The host's: row k weighs each force by the shape's component k.
};

/// Calls `visit(array, entries per world)`.
template <class Visitor>
UNDULA_HOST_DEVICE void for_each_record(State& state, const Counts& count, Visitor&& visit) {
  visit(state.conditions, 1);
  visit(state.parameters, count.figures);
  visit(state.drives, count.drives);
  visit(state.pushes, count.pushes);
  visit(state.wall_friction, count.fixtures);
  visit(state.positions, count.positions + count.modes);
  visit(state.velocities, freedoms_of(count));
  visit(state.contact_impulses, count.figures);
  visit(state.fluid_impulses, count.links);
  visit(state.surpluses, count.trees);
  visit(state.inputs, count.figures);
  visit(state.surface_loads, count.links);
  visit(state.targets, count.motors);
  visit(state.joint_forces, count.dofs);
  visit(state.changes, freedoms_of(count));
  visit(state.pressures, freedoms_of(count));
  visit(state.reactions, count.constraints);
  visit(state.saturations, count.motors);
  visit(state.touches, count.room.contacts);
  visit(state.touch_count, count.room.contacts > 0 ? 1 : 0);
  visit(state.materials, count.elastics);
  visit(state.pressed_modes, count.modes);
}

/// A motor in one substep. Unless it is capped, its impulse is
/// `impulse - weight * (direction . change of the joint's velocity)`.
struct Motor {
  Vector direction;
  double weight;
  double impulse;
  double cap;  ///< Of the impulse.
};

/// A constraint or a contact in one substep. Its velocities are along the normal, then the
/// tangents.
struct Row {
  Vector arm;  ///< A contact's point, from the tree's origin; a limit's direction.
  double gap;
  double target;  ///< The least normal velocity that keeps the gap open.
  double bounce;  ///< What restitution adds to that.
  Vector before;  ///< At the start of the substep.
  Vector unopposed;
  double normal_mobility;
  double tangent_mobility;
  double friction;
  int engaged;  ///< Whether the solver includes it.
  int next;     ///< The next that does, in the same island, or -1.
};

/// How far a shape reaches from its centre.
struct Extent {
  double size;       ///< At rest.
  double radius;     ///< A bound, with its deformation.
  double swirl;      ///< The speed of its surface against its centre.
  double surge = 0;  ///< The speed that its margins allow it to gain in the substep.

  // At the solved velocities.
  Vector solved_velocity{};
  double solved_swirl = 0;
  double gain = 0;  ///< Of speed, by any point of its surface.
};

/// A feature at which a pair of shapes may touch. The normal points towards the first.
struct Candidate {
  int feature;
  MeshPoint places[2];
  Vector point;
  Vector normal;
  double gap;
  double foreseen;  ///< The gap after a substep at the present velocities.
  double spacing;   ///< From the nearest that has been chosen.
  Vector impulse;   ///< In the last substep.
};

/// One that has been chosen.
struct Contact {
  int shapes[2];
  int feature;
  int columns;
  MeshPoint places[2];
  Vector point;
  Mat3<double> axes;  ///< The normal and two tangents.
  double gap;
  double size;
  Vector reaction;
};

struct Tallies {
  std::int32_t candidates;
  std::int32_t contacts;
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

  // Only with meshes, or with modes.
  Skin* skins;  ///< For each shape.
  Vector* vertices;
  Vector* vertex_velocities;
  Bounds* boxes;
  double* mode_mobilities;  ///< The diagonal that continues both R.
  double* mode_impulses;    ///< See Skin, also for the next two.
  double* mode_loads;
  double* mode_drags;
  double* strained;

  // Only if shapes can touch.
  Extent* extents;
  int* groups;  ///< For each figure, the first of those that it passes through, itself included.
  int* neighbours;  ///< [shape][room.neighbours]
  int* neighbour_counts;
  Tallies* tallies;
  Candidate* candidates;
  Contact* contacts;
  int* contact_freedoms;  ///< [contact][room.columns], as are the next two.
  Vector* contact_columns;
  Vector* reduced_columns;
  int* islands;   ///< For each tree, the first of those that engaged contacts join it to.
  double* holds;  ///< [hold][freedom]
  double* hold_shares;
};

/// Calls `visit(array, entries per gang)`.
template <class Visitor>
void for_each_buffer(Space& space, const Counts& count, Visitor&& visit) {
  visit(space.shapes, count.solids);
  visit(space.twists, count.solids);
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
  visit(space.rows, count.constraints + count.room.contacts);
  visit(space.reduced_rows, std::int64_t{count.constraints} * count.max_chain);
  visit(space.passive, count.dofs);
  visit(space.applied, freedoms_of(count));
  visit(space.impulses, freedoms_of(count));
  visit(space.reduced, freedoms_of(count));
  visit(space.unopposed, freedoms_of(count));
  visit(space.solved, freedoms_of(count));
  visit(space.unloaded, freedoms_of(count));
  visit(space.expected, freedoms_of(count));
  visit(space.mass, count.entries);
  visit(space.pivoted, count.entries);
  visit(space.mobility, count.entries);
  visit(space.response, count.entries);

  visit(space.skins, count.meshes > 0 ? count.solids : 0);
  visit(space.vertices, count.skin_vertices);
  visit(space.vertex_velocities, count.skin_vertices);
  visit(space.boxes, count.skin_boxes);
  for (double** array : {&space.mode_mobilities, &space.mode_impulses, &space.mode_loads,
                         &space.mode_drags, &space.strained}) {
    visit(*array, count.modes);
  }

  const ContactRoom& room = count.room;
  const std::int64_t any = room.contacts > 0 ? 1 : 0;
  const std::int64_t columns = std::int64_t{room.contacts} * room.columns;
  visit(space.extents, any * count.solids);
  visit(space.groups, any * count.figures);
  visit(space.neighbours, std::int64_t{count.shapes} * room.neighbours);
  visit(space.neighbour_counts, any * count.shapes);
  visit(space.tallies, any);
  visit(space.candidates, room.candidates);
  visit(space.contacts, room.contacts);
  visit(space.contact_freedoms, columns);
  visit(space.contact_columns, columns);
  visit(space.reduced_columns, columns);
  visit(space.islands, any * count.trees);
  visit(space.holds, room.holds > 0 ? std::int64_t{room.holds + 1} * freedoms_of(count) : 0);
  visit(space.hold_shares, room.holds);
}

}  // namespace undula::tank::figure
