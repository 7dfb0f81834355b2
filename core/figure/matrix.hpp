#pragma once

#include "core/figure/figures.hpp"

// Joint-space matrices. They couple only the freedoms of one chain, and so do their factors and
// the inverses of those (Featherstone 2005), which makes a solve two parallel products.
namespace undula::tank::figure {

/// A freedom's own entry in the mass matrix.
UNDULA_HOST_DEVICE double own_inertia(const Figures& figures, int dof) {
  const DofModel& model = figures.model.dofs[dof];
  const JointModel& joint = figures.model.joints[model.joint];
  const Twist& axis = figures.space.axes[dof];
  return power(momentum(figures.space.composites[model.link], axis), axis) +
         joint_scale(figures, joint) * joint.armature + least_pivot * whole_inertia(figures, dof);
}

/// What makes a joint's spring and damper implicit. The spring follows the midpoint rule, which
/// keeps its energy. So does a weak damper; a strong one tends to backward Euler, and cannot ring.
UNDULA_HOST_DEVICE double implicit_inertia(const Figures& figures, int dof, double inertia,
                                           double h) {
  const JointModel& joint = figures.model.joints[figures.model.dofs[dof].joint];
  const double scale = joint_scale(figures, joint);
  const double damper = h * scale * joint.damping;
  return square(h) / 4 * scale * joint.stiffness +
         (damper > 0 ? damper * (inertia + damper) / (2 * inertia + damper) : 0.0);
}

/// The mass matrix, with springs, dampers and the fluid's drag over a substep.
template <class Gang>
UNDULA_TEAM_CALL void assemble(Gang& gang, const Figures& figures, double h, const Drag* drags) {
  const FigureModel& model = figures.model;
  const Space& space = figures.space;
  gang.for_each(model.count.dofs, [&](int dof) {
    const DofModel& own = model.dofs[dof];
    const JointModel& joint = model.joints[own.joint];
    Wrench resistance = momentum(space.composites[own.link], space.axes[dof]);
    const Range shapes = shapes_below(model, own.link);
    for (int shape = shapes.first; drags != nullptr && shape < shapes.end; ++shape) {
      const Vector arm = arm_of(figures, shape);
      resistance = resistance + h * acting_at(drags[shape] * seen_at(space.axes[dof], arm), arm);
    }
    double* row = space.mass + own.row;
    for (int i = 0; i <= own.depth; ++i) {
      row[i] = power(resistance, space.axes[model.chains[own.row + i]]);
    }
    row[own.depth] += joint_scale(figures, joint) * joint.armature;
    row[own.depth] += implicit_inertia(figures, dof, row[own.depth], h);
  });
}

/// Turns the matrix in `pivoted` into the lower triangle R for which R R^T is its inverse.
template <class Gang>
UNDULA_TEAM_CALL void invert(Gang& gang, const Figures& figures, double* inverse) {
  const FigureModel& model = figures.model;
  double* matrix = figures.space.pivoted;
  double* pivots = figures.space.reduced;
  gang.for_each(model.count.dofs,
                [&](int dof) { pivots[dof] = least_pivot * whole_inertia(figures, dof); });
  for (int dof = model.count.dofs - 1; dof > 0; --dof) {
    const DofModel& own = model.dofs[dof];
    const double* row = matrix + own.row;
    gang.for_each(own.depth, [&](int depth) {
      const double factor = row[depth] / max(row[own.depth], pivots[dof]);
      double* above = matrix + model.dofs[model.chains[own.row + depth]].row;
      for (int i = 0; i <= depth; ++i) {
        above[i] -= factor * row[i];
      }
    });
  }
  // A row of the Cholesky factor is the pivoted row over the root of its pivot.
  gang.for_each(model.count.dofs, [&](int dof) {
    const DofModel& own = model.dofs[dof];
    pivots[dof] = 1 / root(max(matrix[own.row + own.depth], pivots[dof]));
  });
  gang.for_each(model.count.dofs, [&](int dof) {
    const DofModel& own = model.dofs[dof];
    double* row = inverse + own.row;
    for (int i = 0; i <= own.depth; ++i) {
      row[i] = i == own.depth ? 1 : 0;
    }
    for (int depth = own.depth; depth >= 0; --depth) {
      const int other = model.chains[own.row + depth];
      const double* above = matrix + model.dofs[other].row;
      row[depth] *= pivots[other];
      const double factor = row[depth] * pivots[other];
      for (int i = 0; i < depth; ++i) {
        row[i] -= factor * above[i];
      }
    }
  });
}

/// Sets `result` to `start`, which may be null for zero, plus R times `reduced`.
template <class Gang>
UNDULA_TEAM_CALL void expand(Gang& gang, const Figures& figures, const double* inverse,
                             const double* start, double* result) {
  const FigureModel& model = figures.model;
  gang.for_each(freedoms_of(model.count), [&](int dof) {
    double total = 0;
    if (const int mode = dof - model.count.dofs; mode >= 0) {
      total = figures.space.mode_mobilities[mode] * figures.space.reduced[dof];
    } else {
      const DofModel& own = model.dofs[dof];
      for (int i = own.row; i <= own.row + own.depth; ++i) {
        total += inverse[i] * figures.space.reduced[model.chains[i]];
      }
    }
    result[dof] = start != nullptr ? start[dof] + total : total;
  });
}

/// Sets `reduced` to `factor` times R^T times some impulses.
template <class Gang>
UNDULA_TEAM_CALL void reduce(Gang& gang, const Figures& figures, const double* inverse,
                             double factor, const double* impulses) {
  const DofModel* dofs = figures.model.dofs;
  gang.for_each(freedoms_of(figures.model.count), [&](int dof) {
    double total = 0;
    if (const int mode = dof - figures.model.count.dofs; mode >= 0) {
      total = figures.space.mode_mobilities[mode] * impulses[dof];
    } else {
      for (int below = dof; below < dofs[dof].end; ++below) {
        total += inverse[dofs[below].row + dofs[dof].depth] * impulses[below];
      }
    }
    figures.space.reduced[dof] = factor * total;
  });
}

/// Sets `result` to `start` plus `factor` times the change of velocity that the impulses make.
template <class Gang>
UNDULA_TEAM void solve(Gang& gang, const Figures& figures, const double* inverse, double factor,
                       const double* impulses, const double* start, double* result) {
  reduce(gang, figures, inverse, factor, impulses);
  expand(gang, figures, inverse, start, result);
}

}  // namespace undula::tank::figure
