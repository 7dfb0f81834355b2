#pragma once

#include <span>
#include <vector>

#include <undula/articulation.hpp>

namespace undula {

/// The accelerations of a model's freedoms under gravity, its springs and dampers, and `forces`,
/// which has one number for each freedom or none. There is no fluid, contact or limit.
///
/// The layouts are those of MuJoCo's qpos, qvel and qacc, in the order of the model's joints. A
/// hinge or slide has one number. A ball joint has a quaternion, and an angular velocity in its
/// link's axes. A free joint has its link's position, and velocity in the world's axes, before
/// those. Throws InputError.
std::vector<double> joint_accelerations(const ArticulatedModel& model,
                                        std::span<const double> positions,
                                        std::span<const double> velocities,
                                        std::span<const double> forces = {},
                                        const Vector3& gravity = {0, 0, -9.81});

}  // namespace undula
