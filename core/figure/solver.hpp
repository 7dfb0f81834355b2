#pragma once

#include "core/dynamics/team.hpp"
#include "core/figure/holds.hpp"
#include "core/figure/islands.hpp"
#include "core/figure/motors.hpp"

// The velocities at the end of a substep. Constraints are solved by projected Gauss-Seidel in the
// *reduced* coordinates z, for which the change of velocity is R z and the mass is the identity.
namespace undula::tank::figure {

/// A row of J R, over the freedoms that move it.
struct ReducedRow {
  const int* freedoms;
  Vector* entries;
  int length;
};

UNDULA_HOST_DEVICE ReducedRow reduced_row(const Figures& figures, int index) {
  const FigureModel& model = figures.model;
  if (const int contact = index - model.count.constraints; contact >= 0) {
    const Columns columns = columns_of(figures, contact);
    return {columns.freedoms,
            figures.space.reduced_columns + std::int64_t{contact} * model.count.room.columns,
            columns.count};
  }
  const Chain chain = chain_to(model, model.constraints[index].last_dof);
  return {chain.dofs, figures.space.reduced_rows + std::int64_t{index} * model.count.max_chain,
          chain.length};
}

/// Completes an engaged row, whose column for its i-th freedom is `column_at(i, freedom)`: J R, its
/// mobilities and its velocities if nothing pushed.
template <class Column>
UNDULA_HOST_DEVICE void reduce_row(const Figures& figures, int index, double heaviest_mass,
                                   double friction, Column column_at) {
  const FigureModel& model = figures.model;
  const ReducedRow own = reduced_row(figures, index);
  Row& row = figures.space.rows[index];
  Vector* reduced = own.entries;
  row.before = {};
  row.unopposed = {};
  for (int at = 0; at < own.length; ++at) {
    const int dof = own.freedoms[at];
    const Vector column = column_at(at, dof);
    row.before += figures.state.velocities[dof] * column;
    row.unopposed += figures.space.unopposed[dof] * column;
    if (const int mode = dof - model.count.dofs; mode >= 0) {
      reduced[at] = figures.space.mode_mobilities[mode] * column;
      continue;
    }
    const double* mobility = figures.space.mobility + model.dofs[dof].row;
    const int depth = model.dofs[dof].depth;
    reduced[at] = {};
    for (int i = 0; i <= depth; ++i) {
      reduced[at - depth + i] += mobility[i] * column;
    }
  }
  Vector squares{};
  double mixed = 0;
  for (int i = 0; i < own.length; ++i) {
    squares += Vector{square(reduced[i].x), square(reduced[i].y), square(reduced[i].z)};
    mixed += reduced[i].y * reduced[i].z;
  }
  const double least = least_mobility / heaviest_mass;
  // One step length for both tangents keeps sliding friction opposite to the slip.
  const double along = max(squares.y, squares.z) + magnitude(mixed);
  row.normal_mobility = squares.x > least ? squares.x : 0;
  row.tangent_mobility = along > least ? along : 0;
  row.friction = row.tangent_mobility > 0 ? friction : 0;
}

UNDULA_HOST_DEVICE void reduce_row(const Figures& figures, int index) {
  const FigureModel& model = figures.model;
  if (const int number = index - model.count.constraints; number >= 0) {
    const Contact& contact = figures.space.contacts[number];
    const Vector* columns = columns_of(figures, number).velocities;
    return reduce_row(figures, index, heaviest(figures, contact), friction_of(figures, contact),
                      [columns](int at, int) { return columns[at]; });
  }
  const ConstraintModel& constraint = model.constraints[index];
  const double friction =
      is_contact(constraint)
          ? root(parameters_of(figures, constraint.link).friction *
                 figures.state.wall_friction[model.walls[constraint.wall].fixture])
          : 0;
  reduce_row(figures, index, heaviest(figures, constraint), friction,
             [&](int, int dof) UNDULA_INLINED {
               return jacobian(figures, constraint, figures.space.rows[index], dof);
             });
}

UNDULA_HOST_DEVICE Vector row_velocity(const Figures& figures, int index) {
  const ReducedRow own = reduced_row(figures, index);
  Vector velocity = figures.space.rows[index].unopposed;
  for (int i = 0; i < own.length; ++i) {
    velocity += figures.space.reduced[own.freedoms[i]] * own.entries[i];
  }
  return velocity;
}

UNDULA_HOST_DEVICE void push_row(const Figures& figures, int index, const Vector& impulse) {
  const ReducedRow own = reduced_row(figures, index);
  for (int i = 0; i < own.length; ++i) {
    figures.space.reduced[own.freedoms[i]] += dot(own.entries[i], impulse);
  }
}

/// Lists an island's rows and applies their earlier reactions, scaled down if that is closer to the
/// solution: the impulse of an impact must not be given twice. Returns the first row, or -1.
template <class Gang>
UNDULA_THREAD_CALL int warm_start(const Figures& figures, int island) {
  double* reduced = figures.space.reduced;
  for_each_freedom_of(figures, island, [&](int dof) { reduced[dof] = 0; });
  int first = -1;
  double gain = 0;
  for_each_row_of(figures, island, [&](int index) {
    Row& row = figures.space.rows[index];
    Vector& reaction = reaction_of(figures, index);
    if (row.engaged != 0 && row.normal_mobility == 0) {
      reaction = {};
    } else if (row.engaged != 0) {
      // A contact's normal turns, which gives its last impulse a part along the surfaces.
      reaction = row.friction > 0 ? reaction : Vector{reaction.x, 0, 0};
      row.next = first;
      first = index;
      push_row(figures, index, reaction);
      gain += dot(reaction, Vector{row.target + row.bounce, 0, 0} - row.unopposed);
    }
  });
  double cost = 0;
  for_each_freedom_of(figures, island, [&](int dof) { cost += square(reduced[dof]); });
  if (gain < cost) {
    const double share = gain > 0 ? gain / cost : 0;
    for_each_freedom_of(figures, island, [&](int dof) { reduced[dof] *= share; });
    for (int index = first; index >= 0; index = figures.space.rows[index].next) {
      reaction_of(figures, index) = share * reaction_of(figures, index);
    }
  }
  return first;
}

/// Relaxes each row once. Returns whether none changed noticeably.
UNDULA_HOST_DEVICE bool sweep(const Figures& figures, int first, double bounce_share,
                              double tolerance) {
  double change = 0;
  double strongest = 0;
  for (int index = first; index >= 0; index = figures.space.rows[index].next) {
    const Row& row = figures.space.rows[index];
    Vector& reaction = reaction_of(figures, index);
    const Vector before = reaction;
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
    reaction = after;
    change = max(change, row.normal_mobility * length_squared(after - before));
    strongest = max(strongest, row.normal_mobility * square(after.x));
  }
  return change <= square(tolerance) * strongest;
}

/// Whether rows that bounce have added energy, as Newton's law with friction can.
UNDULA_HOST_DEVICE bool bounce_gains(const Figures& figures, int first) {
  constexpr double rounding = 1e-9;
  double work = 0;
  double size = 0;
  for (int index = first; index >= 0; index = figures.space.rows[index].next) {
    size += reaction_of(figures, index).x * figures.space.rows[index].bounce;
  }
  for (int index = first; size > 0 && index >= 0; index = figures.space.rows[index].next) {
    work += dot(reaction_of(figures, index),
                figures.space.rows[index].before + row_velocity(figures, index));
  }
  return work > rounding * size;
}

/// From `unopposed` to `solved`. A thread owns a row, then an island.
template <class Gang>
UNDULA_TEAM_CALL void solve_rows(Gang& gang, const Figures& figures) {
  gang.for_each(row_count(figures), [&](int index) {
    if (figures.space.rows[index].engaged != 0) {
      reduce_row(figures, index);
    }
  });
  if (figures.contact_count > 0) {
    gang.once([&] { find_islands(figures); });
  }
  gang.for_each(figures.model.count.trees, [&](int island) {
    constexpr int attempts = 8;
    if (island_of(figures, island) != island) {
      return;
    }
    const int first = warm_start<Gang>(figures, island);
    const double tolerance =
        is_yielding(figures, island) ? yielding_sweep_tolerance : sweep_tolerance;
    for (int attempt = 0; attempt <= attempts; ++attempt) {
      const double bounce_share = 1 - square(static_cast<double>(attempt) / attempts);
      for (int pass = 0; pass < max_sweeps && !sweep(figures, first, bounce_share, tolerance);
           ++pass) {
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
  const int freedoms = freedoms_of(figures.model.count);
  for (int round = 0;; ++round) {
    if (!figures.factored) {
      gang.for_each(dofs, [&](int dof) { load_row(figures, dof); });
      invert(gang, figures, space.mobility);
    }
    if (!figures.factored || round == 0) {
      gang.for_each(freedoms, [&](int dof) {
        space.impulses[dof] = figures.substep * space.applied[dof] +
                              (dof < dofs ? motor_impulse(figures, dof) : 0) +
                              figures.state.pressures[dof];
      });
      solve(gang, figures, space.mobility, 1, space.impulses, figures.state.velocities,
            space.unopposed);
    }
    if (figures.engaged) {
      solve_rows(gang, figures);
    } else {
      gang.for_each(freedoms, [&](int dof) { space.solved[dof] = space.unopposed[dof]; });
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
  figures.hold_count = 0;
  if (figures.engaged) {
    gang.for_each(figures.model.count.dofs, [&](int dof) {
      load_row(figures, dof);
      hold_row(figures, dof);
    });
    invert(gang, figures, space.response);
    hold_contacts(gang, figures);
  } else {
    gang.for_each(figures.model.count.entries,
                  [&](int i) { space.response[i] = space.mobility[i]; });
  }
  solve_held(gang, figures, -1, figures.state.pressures, space.solved, space.unloaded);
  try_velocities(gang, figures, space.unloaded, figures.twists);
}

}  // namespace undula::tank::figure
