#pragma once

#include "core/figure/constraints.hpp"
#include "core/figure/motors.hpp"

// The velocities at the end of a substep. Constraints are solved by projected Gauss-Seidel in the
// *reduced* coordinates z, for which the change of velocity is R z and the mass is the identity.
namespace undula::tank::figure {

UNDULA_HOST_DEVICE Vector* reduced_row(const Figures& figures, int constraint) {
  return figures.space.reduced_rows + std::int64_t{constraint} * figures.model.count.max_chain;
}

/// Completes an engaged row: J R, its mobilities and its velocities if no constraint pushed.
UNDULA_HOST_DEVICE void reduce_row(const Figures& figures, int index) {
  const FigureModel& model = figures.model;
  const ConstraintModel& constraint = model.constraints[index];
  const Chain chain = chain_to(model, constraint.last_dof);
  Row& row = figures.space.rows[index];
  Vector* reduced = reduced_row(figures, index);
  row.unopposed = {};
  for (int depth = 0; depth < chain.length; ++depth) {
    const int dof = chain.dofs[depth];
    const Vector column = jacobian(figures, constraint, row, dof);
    const double* mobility = figures.space.mobility + model.dofs[dof].row;
    row.unopposed += figures.space.unopposed[dof] * column;
    reduced[depth] = {};
    for (int i = 0; i <= depth; ++i) {
      reduced[i] += mobility[i] * column;
    }
  }
  Vector squares{};
  double mixed = 0;
  for (int i = 0; i < chain.length; ++i) {
    squares += Vector{square(reduced[i].x), square(reduced[i].y), square(reduced[i].z)};
    mixed += reduced[i].y * reduced[i].z;
  }
  const double least = least_mobility / heaviest(figures, constraint);
  // One step length for both tangents keeps sliding friction opposite to the slip.
  const double along = max(squares.y, squares.z) + magnitude(mixed);
  row.normal_mobility = squares.x > least ? squares.x : 0;
  row.tangent_mobility = along > least ? along : 0;
  if (is_contact(constraint) && row.tangent_mobility > 0) {
    row.friction = root(parameters_of(figures, constraint.link).friction *
                        figures.state.wall_friction[model.walls[constraint.wall].fixture]);
  }
}

UNDULA_HOST_DEVICE Vector row_velocity(const Figures& figures, int index) {
  const Chain chain = chain_to(figures.model, figures.model.constraints[index].last_dof);
  const Vector* reduced = reduced_row(figures, index);
  Vector velocity = figures.space.rows[index].unopposed;
  for (int i = 0; i < chain.length; ++i) {
    velocity += figures.space.reduced[chain.dofs[i]] * reduced[i];
  }
  return velocity;
}

UNDULA_HOST_DEVICE void push_row(const Figures& figures, int index, const Vector& impulse) {
  const Chain chain = chain_to(figures.model, figures.model.constraints[index].last_dof);
  const Vector* reduced = reduced_row(figures, index);
  for (int i = 0; i < chain.length; ++i) {
    figures.space.reduced[chain.dofs[i]] += dot(reduced[i], impulse);
  }
}

/// Lists a tree's rows and applies their earlier reactions, scaled down if that is closer to the
/// solution: the impulse of an impact must not be given twice. Returns the first row, or -1.
UNDULA_HOST_DEVICE int warm_start(const Figures& figures, const TreeModel& tree) {
  double* reduced = figures.space.reduced;
  Vector* reactions = figures.state.reactions;
  for (int dof = tree.dofs.first; dof < tree.dofs.end; ++dof) {
    reduced[dof] = 0;
  }
  int first = -1;
  double gain = 0;
  for (int index = tree.constraints.end - 1; index >= tree.constraints.first; --index) {
    Row& row = figures.space.rows[index];
    if (row.engaged != 0 && row.normal_mobility == 0) {
      reactions[index] = {};
    } else if (row.engaged != 0) {
      row.next = first;
      first = index;
      push_row(figures, index, reactions[index]);
      gain += dot(reactions[index], Vector{row.target + row.bounce, 0, 0} - row.unopposed);
    }
  }
  double cost = 0;
  for (int dof = tree.dofs.first; dof < tree.dofs.end; ++dof) {
    cost += square(reduced[dof]);
  }
  if (gain < cost) {
    const double share = gain > 0 ? gain / cost : 0;
    for (int dof = tree.dofs.first; dof < tree.dofs.end; ++dof) {
      reduced[dof] *= share;
    }
    for (int index = first; index >= 0; index = figures.space.rows[index].next) {
      reactions[index] = share * reactions[index];
    }
  }
  return first;
}

/// Relaxes each row once. Returns whether none changed noticeably.
UNDULA_HOST_DEVICE bool sweep(const Figures& figures, int first, double bounce_share) {
  double change = 0;
  double strongest = 0;
  for (int index = first; index >= 0; index = figures.space.rows[index].next) {
    const Row& row = figures.space.rows[index];
    const Vector before = figures.state.reactions[index];
    const double shortfall =
        row.target + bounce_share * row.bounce - row_velocity(figures, index).x;
    Vector after{max(0.0, before.x + shortfall / row.normal_mobility), 0, 0};
    if (after.x == 0 && before.x == 0) {
      continue;
    }
    push_row(figures, index, {after.x - before.x, 0, 0});
    if (row.friction > 0) {
      const Vector tried = before - (1 / row.tangent_mobility) * row_velocity(figures, index);
      const double size = root(square(tried.y) + square(tried.z));
      const double share = size > row.friction * after.x ? row.friction * after.x / size : 1;
      after = {after.x, share * tried.y, share * tried.z};
      push_row(figures, index, {0, after.y - before.y, after.z - before.z});
    }
    figures.state.reactions[index] = after;
    change = max(change, row.normal_mobility * length_squared(after - before));
    strongest = max(strongest, row.normal_mobility * square(after.x));
  }
  return change <= square(sweep_tolerance) * strongest;
}

/// Whether rows that bounce have added energy, as Newton's law with friction can. Only a body
/// without joints bounces, so its rows are all contacts.
UNDULA_HOST_DEVICE bool bounce_gains(const Figures& figures, int first) {
  constexpr double rounding = 1e-9;
  double work = 0;
  double size = 0;
  for (int index = first; index >= 0; index = figures.space.rows[index].next) {
    size += figures.state.reactions[index].x * figures.space.rows[index].bounce;
  }
  for (int index = first; size > 0 && index >= 0; index = figures.space.rows[index].next) {
    const ConstraintModel& contact = figures.model.constraints[index];
    const Twist before =
        seen_at(figures.space.motions[contact.link], figures.space.rows[index].arm);
    work +=
        dot(figures.state.reactions[index],
            figures.model.walls[contact.wall].axes * before.linear + row_velocity(figures, index));
  }
  return work > rounding * size;
}

/// From `unopposed` to `solved`. A thread owns a row, then a tree.
template <class Gang>
UNDULA_TEAM_CALL void solve_rows(Gang& gang, const Figures& figures) {
  gang.for_each(figures.model.count.constraints, [&](int index) {
    if (figures.space.rows[index].engaged != 0) {
      reduce_row(figures, index);
    }
  });
  gang.for_each(figures.model.count.trees, [&](int tree) {
    constexpr int attempts = 8;
    const int first = warm_start(figures, figures.model.trees[tree]);
    for (int attempt = 0; attempt <= attempts; ++attempt) {
      const double bounce_share = 1 - square(static_cast<double>(attempt) / attempts);
      for (int pass = 0; pass < max_sweeps && !sweep(figures, first, bounce_share); ++pass) {
      }
      if (!bounce_gains(figures, first)) {
        break;
      }
    }
  });
  expand(gang, figures, figures.space.mobility, figures.space.unopposed, figures.space.solved);
}

/// Finds `solved`, its `trial_motions` and the reactions, under the state's `pressures`. Without a
/// fluid it also engages the rows that need it.
template <class Gang>
UNDULA_TEAM_CALL void resolve(Gang& gang, Figures& figures) {
  const Space& space = figures.space;
  const int dofs = figures.model.count.dofs;
  for (int round = 0;; ++round) {
    if (!figures.factored) {
      gang.for_each(dofs, [&](int dof) { load_row(figures, dof); });
      invert(gang, figures, space.mobility);
    }
    if (!figures.factored || round == 0) {
      gang.for_each(dofs, [&](int dof) {
        space.impulses[dof] = figures.substep * space.applied[dof] + motor_impulse(figures, dof) +
                              figures.state.pressures[dof];
      });
      solve(gang, figures, space.mobility, 1, space.impulses, figures.state.velocities,
            space.unopposed);
    }
    if (figures.engaged) {
      solve_rows(gang, figures);
    } else {
      gang.for_each(dofs, [&](int dof) { space.solved[dof] = space.unopposed[dof]; });
    }
    try_velocities(gang, figures, space.solved);
    figures.factored = round == max_rounds || !revise_caps(gang, figures, round < releasing_rounds);
    const bool more = figures.drags == nullptr && round < max_rounds && engage(gang, figures);
    figures.engaged = figures.engaged || more;
    if (figures.factored && !more) {
      return;
    }
  }
}

/// Makes the response linear about the solved velocities, and leaves in the shapes' twists what it
/// gives without the pressure.
template <class Gang>
UNDULA_TEAM_CALL void linearise(Gang& gang, Figures& figures) {
  const Space& space = figures.space;
  if (figures.engaged) {
    gang.for_each(figures.model.count.dofs, [&](int dof) {
      load_row(figures, dof);
      hold_row(figures, dof);
    });
    invert(gang, figures, space.response);
  } else {
    gang.for_each(figures.model.count.entries,
                  [&](int i) { space.response[i] = space.mobility[i]; });
  }
  solve(gang, figures, space.response, -1, figures.state.pressures, space.solved, space.unloaded);
  try_velocities(gang, figures, space.unloaded, figures.twists);
}

}  // namespace undula::tank::figure
