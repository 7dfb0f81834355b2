#pragma once

#include "core/figure/budget.hpp"
#include "core/figure/matrix.hpp"

// Moves a tree back onto its budget. The root's freedoms restore the momentum and the centre of
// mass. The energy comes from the motion that carries no momentum and, where there is too little
// of that, from turning a free tree against its angular momentum.
namespace undula::tank::figure {

/// Velocities of the root's freedoms alone.
struct BaseMotion {
  double velocities[max_base_dofs];
  Twist twist;
  double energy;
};

/// The mass matrix of those freedoms, as L D L^T.
struct BaseMass {
  double at[max_base_dofs][max_base_dofs];
};

UNDULA_HOST_DEVICE BaseMass base_mass(const Figures& figures, const TreeModel& tree) {
  const Twist* axes = figures.space.axes + tree.dofs.first;
  BaseMass mass{};
  for (int i = 0; i < tree.base_dofs; ++i) {
    const Wrench resistance = momentum(figures.space.composites[tree.root], axes[i]);
    for (int j = 0; j <= i; ++j) {
      double value =
          j == i ? own_inertia(figures, tree.dofs.first + i) : power(resistance, axes[j]);
      for (int k = 0; k < j; ++k) {
        value -= mass.at[i][k] * mass.at[j][k] * mass.at[k][k];
      }
      mass.at[i][j] = j == i ? value : value / mass.at[j][j];
    }
  }
  return mass;
}

/// The motion of the root's freedoms that would give them their share of a momentum.
UNDULA_HOST_DEVICE BaseMotion base_motion(const Figures& figures, const TreeModel& tree,
                                          const BaseMass& mass, const Wrench& total) {
  const FigureModel& model = figures.model;
  BaseMotion motion{};
  double* values = motion.velocities;
  for (int i = 0; i < tree.base_dofs; ++i) {
    const int dof = tree.dofs.first + i;
    const JointModel& joint = model.joints[model.dofs[dof].joint];
    values[i] = power(total, figures.space.axes[dof]) +
                joint_scale(figures, joint) * joint.armature * figures.state.velocities[dof];
    for (int k = 0; k < i; ++k) {
      values[i] -= mass.at[i][k] * values[k];
    }
    motion.energy += square(values[i]) / (2 * mass.at[i][i]);
  }
  for (int i = tree.base_dofs - 1; i >= 0; --i) {
    values[i] /= mass.at[i][i];
    for (int k = i + 1; k < tree.base_dofs; ++k) {
      values[i] -= mass.at[k][i] * values[k];
    }
    motion.twist = motion.twist + values[i] * figures.space.axes[tree.dofs.first + i];
  }
  return motion;
}

/// The small turn that sheds `excess` energy at a given angular momentum.
UNDULA_HOST_DEVICE Vector shedding_turn(const Vector& spin, const Vector& angular_momentum,
                                        double excess, double dt) {
  // A spin about a principal axis has no such turn, and must not amplify rounding.
  constexpr double least_tilt = 1e-3;
  const Vector gradient = cross(spin, angular_momentum);
  const double steepness =
      length_squared(gradient) + square(least_tilt * dot(spin, angular_momentum));
  if (!(steepness > 0)) {
    return {};
  }
  const Vector turn = (-excess / steepness) * gradient;
  const double most = max_correction * min(dt * length(spin), max_turn);
  return length(turn) > most ? (most / length(turn)) * turn : turn;
}

UNDULA_HOST_DEVICE void settle(const Figures& figures, int index) {
  const FigureModel& model = figures.model;
  const TreeModel& tree = model.trees[index];
  const Budget& budget = figures.space.budgets[index];
  const Twist* axes = figures.space.axes + tree.dofs.first;
  const JointModel* joints = model.joints + model.links[tree.root].joints.first;
  double* velocities = figures.state.velocities + tree.dofs.first;
  const Movement movement = movement_of(figures, tree);
  const Potential potential = potential_of(figures, tree);
  const Vector arm = centre_arm(figures, tree);

  const Vector offset = budget.centre - origin_of(figures, tree.root) - arm;
  Vector shift{};
  for (int i = 0; i < tree.base_dofs && joints[i].kind == Freedom::slide; ++i) {
    const double travel = dot(axes[i].linear, offset - shift);
    figures.state.positions[joints[i].position] += travel;
    shift += travel * axes[i].linear;
  }

  const BaseMass mass = base_mass(figures, tree);
  const BaseMotion present = base_motion(figures, tree, mass, movement.momentum);
  BaseMotion wanted = base_motion(figures, tree, mass, acting_at(budget.momentum, arm));
  const double inner = movement.energy - present.energy;
  const Vector gravity = figures.state.conditions->gravity;
  const double known = wanted.energy + inner + potential.elastic + potential.gravitational -
                       potential.net_mass * dot(gravity, shift) - budget.energy;
  // The rounding of a large potential must not disturb a slow motion.
  const double extent =
      length(origin_of(figures, tree.root)) + parameters_of(figures, tree.root).scale * tree.reach;
  const double noise = energy_rounding * (movement.energy + potential.elastic +
                                          wet_mass(figures, tree.root) * length(gravity) * extent);
  const double excess = magnitude(known) > noise ? known : 0;
  const double share =
      inner > 0 ? 1 - max(-max_correction, min(max_correction, excess / inner)) : 1;
  double surplus = excess - (1 - share) * inner;

  Vector turn{};
  if (tree.free) {
    turn = shedding_turn(wanted.twist.angular, budget.momentum.torque, surplus, model.count.dt);
    surplus += dot(turn, cross(wanted.twist.angular, budget.momentum.torque));
    const Rotation back = reversed(rotation_by(turn));
    const Wrench seen{rotated(back, budget.momentum.force), rotated(back, budget.momentum.torque)};
    wanted = base_motion(figures, tree, mass, acting_at(seen, arm));
  }
  // A swing has no motion to make up a loss with where it turns, so the loss waits for some. With
  // contacts or a fluid it is written off: repaying it later would stir what has come to rest.
  const bool undisturbed = !figures.engaged && figures.drags == nullptr;
  figures.state.surpluses[index] = undisturbed ? surplus : max(0.0, surplus);
  const double factor = root(share);
  for (int i = 0; i < tree.dofs.end - tree.dofs.first; ++i) {
    velocities[i] = i < tree.base_dofs
                        ? wanted.velocities[i] + factor * (velocities[i] - present.velocities[i])
                        : factor * velocities[i];
  }
  if (!tree.free) {
    return;
  }
  const Rotation rotation = rotation_by(turn);
  const Mat3<double> slides{axes[0].linear, axes[1].linear, axes[2].linear};
  const Vector travel = slides * (arm - rotated(rotation, arm));
  const Vector velocity =
      slides * rotated(rotation, Vector{velocities[0], velocities[1], velocities[2]} * slides);
  for (int i = 0; i < 3; ++i) {
    figures.state.positions[joints[i].position] += entry(travel, i);
    velocities[i] = entry(velocity, i);
  }
  turn_ball(figures, joints[3],
            Mat3<double>{axes[3].angular, axes[4].angular, axes[5].angular} * turn);
}

}  // namespace undula::tank::figure
