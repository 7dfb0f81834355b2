#pragma once

#include <cstdint>

namespace undula {

enum class Precision { float32, float64 };

/// What can be read from a batch or written to it; docs/cpp-api.md says which. Shapes are per
/// world, with B bodies; all are in the world frame.
enum class Field {
  position,          ///< [B, 3] centre of mass
  orientation,       ///< [B, 4] w, x, y, z
  velocity,          ///< [B, 3]
  angular_velocity,  ///< [B, 3]
  energy,            ///< [3] kinetic (rigid and modal), elastic, gravitational (zero at the origin)
  contact_impulse,   ///< [B, 3] N s since the start; its rate of change is the contact force
  modal,             ///< [modes] mass-normalised modal coordinates of one body
  vertices,          ///< [V, 3] deformed surface of one body

  // Of one figure. A free root has no joint; a ball joint has a quaternion, and three velocities.
  joints,            ///< [joint positions] rad or m
  joint_velocities,  ///< [joint velocities]
  link_poses,        ///< [links, 7] the origin, then the orientation
  fluid_impulse,     ///< [links, 3] N s since the start, buoyancy included

  // Of the fluid, at the centres of its cells.
  fluid_velocity,  ///< [X, Y, Z, 3]
  pressure,        ///< [X, Y, Z] Pa, less the hydrostatic part, about a mean of zero

  modal_velocity,  ///< [modes] of one body
  normals,         ///< [V, 3] of unit length, at one body's vertices
  time,            ///< [] s since the world's start or last reset
  status,          ///< [] a WorldStatus, as int32
  episode,         ///< [] int32: how often the world has been redrawn

  // What a host applies. Each holds until it is written again or its world is reset.
  force,            ///< [B, 3] N, at the centre of mass
  torque,           ///< [B, 3] N m
  vertex_forces,    ///< [V, 3] N, on one body; it cannot be read
  enabled,          ///< [B] uint8; a body that is off keeps its state, and touches nothing
  joint_targets,    ///< [driven joints] of one figure, added to its drives' signals
  joint_forces,     ///< [joint velocities] N m or N, on one figure
  fixture_poses,    ///< [driven fixtures, 7] position, then orientation; writing places them there
  fixture_targets,  ///< The same, but they move there steadily during the next call of step()
};

/// A world that fails is frozen; the others go on unchanged.
enum class WorldStatus : std::int32_t {
  ok,
  non_finite,
  too_fast,
  escaped,
  crowded,
  tangled,
  unconverged,
  invalid,
};

/// Above this strain, linear modes no longer describe a body well.
inline constexpr double linear_strain_limit = 0.25;

struct WorldReport {
  WorldStatus status = WorldStatus::ok;
  bool stiff = false;          ///< Whether `restitution` stands in for some body's modes.
  double max_penetration = 0;  ///< m, of any surface into another.
  double max_strain = 0;       ///< Largest principal strain, in magnitude.

  // With a fluid: means over the substeps so far.
  double couple_faces = 0;
  double sampled_faces = 0;
  double pressure_iterations = 0;
  double substeps = 0;  ///< Per step.
};

}  // namespace undula
