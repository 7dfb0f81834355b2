#pragma once

#include "core/figure/forces.hpp"

// The account of each tree's momentum and energy. Substeps book what outside forces, drives,
// dampers and contacts add; at the end of a step the state is moved back onto the account, so
// that the integrator's own error never builds up.
namespace undula::tank::figure {

struct Movement {
  Wrench momentum;  ///< About the tree's origin.
  double energy;
};

UNDULA_HOST_DEVICE Movement movement_of(const Figures& figures, const TreeModel& tree,
                                        const double* velocities, const Twist* motions) {
  const FigureModel& model = figures.model;
  Movement total{};
  for (int link = tree.root; link < model.links[tree.root].end; ++link) {
    const Wrench own = momentum(figures.space.inertias[link], motions[link]);
    total = {total.momentum + own, total.energy + power(own, motions[link]) / 2};
  }
  for (int dof = tree.dofs.first; dof < tree.dofs.end; ++dof) {
    const JointModel& joint = model.joints[model.dofs[dof].joint];
    total.energy += joint_scale(figures, joint) * joint.armature * square(velocities[dof]) / 2;
  }
  return total;
}

UNDULA_HOST_DEVICE Movement movement_of(const Figures& figures, const TreeModel& tree) {
  return movement_of(figures, tree, figures.state.velocities, figures.space.motions);
}

struct Potential {
  double elastic;
  double gravitational;  ///< Net of buoyancy, and zero at the world's origin.
  double net_mass;
};

UNDULA_HOST_DEVICE Potential potential_of(const Figures& figures, const TreeModel& tree) {
  const FigureModel& model = figures.model;
  const Inertia& whole = figures.space.composites[tree.root];
  Potential total{0, 0, whole.mass};
  Vector moment = whole.moment;
  for (int link = tree.root; link < model.links[tree.root].end; ++link) {
    const Inertia fluid = displaced_by(figures, link);
    total.net_mass -= fluid.mass;
    moment = moment - fluid.moment;
    for (int j = model.links[link].joints.first; j < model.links[link].joints.end; ++j) {
      if (const JointModel& joint = model.joints[j]; joint.stiffness != 0) {
        total.elastic += joint_scale(figures, joint) * joint.stiffness *
                         length_squared(stretch_of(figures, joint)) / 2;
      }
    }
  }
  total.gravitational = -dot(figures.state.conditions->gravity,
                             moment + total.net_mass * origin_of(figures, tree.root));
  return total;
}

/// From the tree's origin to its centre of mass.
UNDULA_HOST_DEVICE Vector centre_arm(const Figures& figures, const TreeModel& tree) {
  const Inertia& whole = figures.space.composites[tree.root];
  return (whole.mass > 0 ? 1 / whole.mass : 0.0) * whole.moment;
}

UNDULA_HOST_DEVICE Budget open_budget(const Figures& figures, int index) {
  const TreeModel& tree = figures.model.trees[index];
  const Movement movement = movement_of(figures, tree);
  const Potential potential = potential_of(figures, tree);
  const Vector arm = centre_arm(figures, tree);
  return {acting_at(movement.momentum, -1.0 * arm), origin_of(figures, tree.root) + arm,
          movement.energy + potential.elastic + potential.gravitational -
              figures.state.surpluses[index]};
}

/// Books the change from the state's velocities to `next`, whose motions are the trial ones.
UNDULA_HOST_DEVICE void book(const Figures& figures, int index, const double* next) {
  const FigureModel& model = figures.model;
  const TreeModel& tree = model.trees[index];
  const double h = figures.substep;
  const Movement before = movement_of(figures, tree);
  const Movement after = movement_of(figures, tree, next, figures.space.trial_motions);
  Wrench impulse = after.momentum - before.momentum;
  for (int link = tree.root; link < model.links[tree.root].end; ++link) {
    impulse = impulse + h * figures.space.biases[link];
  }
  double work = after.energy - before.energy;
  for (int dof = tree.dofs.first; dof < tree.dofs.end; ++dof) {
    const JointModel& joint = model.joints[model.dofs[dof].joint];
    const double velocity = figures.state.velocities[dof];
    const double spring = joint_scale(figures, joint) * joint.stiffness;
    const double force = figures.space.passive[dof] - spring * h * (next[dof] - velocity) / 4;
    work -= h * force * (velocity + next[dof]) / 2;
  }
  Budget& budget = figures.space.budgets[index];
  budget.momentum = budget.momentum + acting_at(impulse, -1.0 * centre_arm(figures, tree));
  budget.energy += work;
}

/// Moves every joint and mode on at its velocity.
template <class Gang>
UNDULA_TEAM_CALL void coast(Gang& gang, Figures& figures, double interval) {
  const FigureModel& model = figures.model;
  const int first_mode = model.count.joints + model.count.trees;
  gang.for_each(first_mode + model.count.modes, [&](int index) {
    if (const int mode = index - first_mode; mode >= 0) {
      if (is_on(figures, link_of_freedom(model, model.count.dofs + mode))) {
        mode_positions(figures)[mode] += interval * mode_velocities(figures)[mode];
      }
      return;
    }
    if (const int tree = index - model.count.joints; tree >= 0) {
      const double mass = figures.space.composites[model.trees[tree].root].mass;
      Budget& budget = figures.space.budgets[tree];
      budget.centre += (mass > 0 ? interval / mass : 0.0) * budget.momentum.force;
      return;
    }
    const JointModel& joint = model.joints[index];
    if (!is_on(figures, joint)) {
      return;
    }
    const Vector travel = interval * part_of(figures.state.velocities, joint);
    if (joint.kind == Freedom::ball) {
      turn_ball(figures, joint, travel);
    } else {
      figures.state.positions[joint.position] += travel.x;
    }
  });
  figures.pose_time += interval;
  place(gang, figures);
}

}  // namespace undula::tank::figure
