#pragma once

#include "core/figure/matrix.hpp"
#include "core/figure/rows.hpp"

// The pressure must see the contacts that push. They join trees and modes, so their stiff terms do
// not fit the sparse matrix. Each takes one vector u out of the response instead, which becomes
// R (I - sum u u^T) R^T (Sherman and Morrison).
namespace undula::tank::figure {

UNDULA_HOST_DEVICE double* hold_of(const Figures& figures, int hold) {
  return figures.space.holds + std::int64_t{hold} * freedoms_of(figures.model.count);
}

/// Takes the holds out of `reduced`.
template <class Gang>
UNDULA_TEAM_CALL void project(Gang& gang, const Figures& figures) {
  const Space& space = figures.space;
  const int freedoms = freedoms_of(figures.model.count);
  gang.for_each(figures.hold_count, [&](int hold) {
    const double* own = hold_of(figures, hold);
    double total = 0;
    for (int i = 0; i < freedoms; ++i) {
      total += own[i] * space.reduced[i];
    }
    space.hold_shares[hold] = total;
  });
  gang.for_each(freedoms, [&](int i) {
    double total = 0;
    for (int hold = 0; hold < figures.hold_count; ++hold) {
      total += space.hold_shares[hold] * hold_of(figures, hold)[i];
    }
    space.reduced[i] -= total;
  });
}

/// As solve(), with the response.
template <class Gang>
UNDULA_TEAM_CALL void solve_held(Gang& gang, const Figures& figures, double factor,
                                 const double* impulses, const double* start, double* result) {
  reduce(gang, figures, figures.space.response, factor, impulses);
  if (figures.hold_count > 0) {
    project(gang, figures);
  }
  expand(gang, figures, figures.space.response, start, result);
}

/// Holds a contact's velocity along one of its axes, unless the earlier holds do so already.
template <class Gang>
UNDULA_TEAM_CALL void add_hold(Gang& gang, Figures& figures, int contact, int axis) {
  constexpr double already_held = 10;  // Times the mobility that a hold leaves.
  const Space& space = figures.space;
  const int freedoms = freedoms_of(figures.model.count);
  const Columns columns = columns_of(figures, contact);
  const double yield = 1 / (stiff_ratio * heaviest(figures, space.contacts[contact]));
  double* hold = hold_of(figures, figures.hold_count);
  gang.for_each(freedoms, [&](int i) { space.impulses[i] = 0; });
  gang.for_each(columns.count, [&](int i) {
    space.impulses[columns.freedoms[i]] = entry(columns.velocities[i], axis);
  });
  reduce(gang, figures, space.response, 1, space.impulses);
  gang.for_each(freedoms, [&](int i) { hold[i] = space.reduced[i]; });
  project(gang, figures);
  const double mobility = gang.sum(freedoms, [&](int i) { return hold[i] * space.reduced[i]; });
  if (!(mobility > already_held * yield)) {
    return;
  }
  gang.for_each(freedoms, [&](int i) { hold[i] = space.reduced[i] / root(mobility + yield); });
  if (figures.hold_count < figures.model.count.room.holds) {
    ++figures.hold_count;
  } else {
    figures.crowded = true;
  }
}

/// Holds each pushing contact along its normal, and along the surfaces unless it slides.
template <class Gang>
UNDULA_TEAM_CALL void hold_contacts(Gang& gang, Figures& figures) {
  for (int contact = 0; contact < figures.contact_count; ++contact) {
    const Vector reaction = figures.space.contacts[contact].reaction;
    const Row& row = figures.space.rows[figures.model.count.constraints + contact];
    const int axes = reaction.x > 0 ? (slides(row, reaction) ? 1 : 3) : 0;
    for (int axis = 0; axis < axes; ++axis) {
      add_hold(gang, figures, contact, axis);
    }
  }
}

}  // namespace undula::tank::figure
