#pragma once

#include <cstdint>

namespace undula {

enum class Precision { float32, float64 };

/// What can be read from a batch. Shapes are per world, with B bodies; all are in the world frame.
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
