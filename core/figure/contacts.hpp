#pragma once

#include "core/figure/ghosts.hpp"
#include "core/figure/probes.hpp"

// The contacts of a substep, other than those of a sphere, capsule or box against a wall. Each has
// a column for every freedom that moves either side: its chain of joints, then its modes.
namespace undula::tank::figure {

/// Notes in each candidate what its feature gave in the last substep.
UNDULA_HOST_DEVICE void recall(const Figures& figures, int first, int second, int count) {
  Candidate* candidates = figures.space.candidates;
  for (int index = figures.figure_count; index < *figures.state.touch_count; ++index) {
    const Touch& touch = figures.state.touches[index];
    if (touch.first != first || touch.second != second || touch.impulse == Vector{}) {
      continue;
    }
    for (int i = 0; i < count; ++i) {
      if (candidates[i].feature == touch.feature) {
        candidates[i].impulse = touch.impulse;
      }
    }
  }
}

/// The candidate that is best by `score`. Ties go to the lowest feature, so their order is of no
/// account.
template <class Score>
UNDULA_HOST_DEVICE int best_of(const Candidate* candidates, int count, Score score) {
  int best = 0;
  double most = score(candidates[0]);
  for (int i = 1; i < count; ++i) {
    const double own = score(candidates[i]);
    if (own > most || (own == most && candidates[i].feature < candidates[best].feature)) {
      best = i;
      most = own;
    }
  }
  return best;
}

/// Appends contacts for as many of a pair's candidates as it may have: those that bore the most,
/// and then in turn the deepest and one that is both deep and far from those already taken.
template <class Gang>
UNDULA_THREAD_CALL void choose_contacts(const Figures& figures, int first, int second, int count) {
  Candidate* candidates = figures.space.candidates;
  int& total = figures.space.tallies->contacts;
  recall(figures, first, second, count);
  const auto load_of = [](const Candidate& own) { return dot(own.impulse, own.normal); };
  for (int taken = 0; taken < max_pair_contacts && count > 0; ++taken, ++total) {
    int best = best_of(candidates, count, load_of);
    if (taken >= max_kept_contacts || !(load_of(candidates[best]) > 0)) {
      const double reward = taken % 2 == 0 ? 0 : spreading_slope;
      best = best_of(candidates, count,
                     [&](const Candidate& own) { return reward * own.spacing - own.foreseen; });
    }
    const Candidate chosen = candidates[best];
    candidates[best] = candidates[--count];
    for (int i = 0; i < count; ++i) {
      const double spacing = length(candidates[i].point - chosen.point);
      candidates[i].spacing = taken == 0 ? spacing : min(spacing, candidates[i].spacing);
    }
    if (total < figures.model.count.room.contacts) {
      const Mat3<double> axes = frame_around(chosen.normal);
      figures.space.contacts[total] = {{first, second},
                                       chosen.feature,
                                       0,
                                       {chosen.places[0], chosen.places[1]},
                                       chosen.point,
                                       axes,
                                       chosen.gap,
                                       pair_size(figures, first, second),
                                       load_of(chosen) > 0 ? axes * chosen.impulse : Vector{}};
    }
  }
}

/// Finds the contacts that may act within an interval, between measured shapes. Returns their
/// number, or -1 if there is no room for them.
template <class Gang>
UNDULA_TEAM_CALL int search_contacts(Gang& gang, const Figures& figures, double interval,
                                     bool deformed) {
  const Counts& count = figures.model.count;
  const Space& space = figures.space;
  const int longest = find_neighbours(gang, figures, interval);
  if (longest > 0 && !deformed) {
    deform(gang, figures);
  }
  if (longest == 0 || longest > count.room.neighbours) {
    return longest == 0 ? 0 : -1;
  }
  gang.once([&] { space.tallies->contacts = 0; });
  for (int shape = 0; shape < count.shapes; ++shape) {
    for_each_listed_pair(figures, shape, [&](int first, int second) {
      if (const int found = find_candidates(gang, figures, first, second, interval); found > 0) {
        gang.once([&] { choose_contacts<Gang>(figures, first, second, found); });
      }
    });
  }
  const int total = gang.read(space.tallies->contacts);
  return total <= count.room.contacts - count.figures ? total : -1;
}

/// The same, for figures that are only placed.
template <class Gang>
UNDULA_TEAM int find_contacts(Gang& gang, const Figures& figures, double interval, bool deformed) {
  measure_shapes(gang, figures);
  find_ghosts(gang, figures);
  return search_contacts(gang, figures, interval, deformed);
}

/// A contact's freedoms, and its velocities for a unit of each.
struct Columns {
  int* freedoms;
  Vector* velocities;
  int count;
};

UNDULA_HOST_DEVICE Columns columns_of(const Figures& figures, int contact) {
  const std::int64_t first = std::int64_t{contact} * figures.model.count.room.columns;
  return {figures.space.contact_freedoms + first, figures.space.contact_columns + first,
          figures.space.contacts[contact].columns};
}

UNDULA_HOST_DEVICE void fill_columns(const Figures& figures, int index) {
  const FigureModel& model = figures.model;
  Contact& contact = figures.space.contacts[index];
  Columns columns = columns_of(figures, index);
  const auto add = [&](int side, int freedom, const Vector& velocity) {
    columns.freedoms[columns.count] = freedom;
    columns.velocities[columns.count++] = (side == 0 ? 1.0 : -1.0) * (contact.axes * velocity);
  };
  for (int side = 0; side < 2; ++side) {
    const SolidModel& shape = model.shapes[contact.shapes[side]];
    const Chain chain = chain_to(model, last_dof_of(model, shape));
    for (int i = 0; i < chain.length; ++i) {
      const Vector arm = contact.point - origin_of(figures, shape.link);
      add(side, chain.dofs[i], seen_at(figures.space.axes[chain.dofs[i]], arm).linear);
    }
    const PlacedShape& placed = figures.shapes[contact.shapes[side]];
    const int modes = yields(figures, shape) ? placed.skin->mesh->mode_count : 0;
    for (int mode = 0; mode < modes; ++mode) {
      add(side, placed.skin->first_freedom + mode,
          placed.rotation * mode_shape(*placed.skin, contact.places[side], mode));
    }
  }
  contact.columns = columns.count;
}

UNDULA_HOST_DEVICE double contact_opening(const Figures& figures, int contact,
                                          const double* velocities) {
  const Columns columns = columns_of(figures, contact);
  double total = 0;
  for (int i = 0; i < columns.count; ++i) {
    total += columns.velocities[i].x * velocities[columns.freedoms[i]];
  }
  return total;
}

UNDULA_HOST_DEVICE double friction_of(const Figures& figures, const Contact& contact) {
  const auto own = [&](int side) {
    const SolidModel& shape = figures.model.shapes[contact.shapes[side]];
    return shape.link < 0 ? figures.state.wall_friction[shape.fixture]
                          : parameters_of(figures, shape.link).friction;
  };
  return root(own(0) * own(1));
}

/// That of the `[[body]]` among the two, or the geometric mean if both are. Modes that yield give
/// their own rebound.
UNDULA_HOST_DEVICE double restitution_of(const Figures& figures, const Contact& contact) {
  const FigureModel& model = figures.model;
  double product = 1;
  int bodies = 0;
  for (const int index : contact.shapes) {
    const SolidModel& shape = model.shapes[index];
    if (shape.link >= 0 && model.links[shape.link].figure < model.count.bodies) {
      product *= yields(figures, shape) ? 0 : parameters_of(figures, shape.link).restitution;
      ++bodies;
    }
  }
  return bodies == 2 ? root(product) : bodies * product;
}

UNDULA_HOST_DEVICE double heaviest(const Figures& figures, const Contact& contact) {
  const int other = figures.model.shapes[contact.shapes[1]].link;
  return max(wet_mass(figures, figures.model.shapes[contact.shapes[0]].link),
             other < 0 ? 0 : wet_mass(figures, other));
}

/// Makes the state's touches the first `count` of the substep's: its groups, then its contacts.
template <class Gang>
UNDULA_TEAM_CALL void keep_touches(Gang& gang, const Figures& figures, int count) {
  const int before = gang.read(*figures.state.touch_count);
  gang.for_each(max(before, count), [&](int index) {
    Touch touch{};
    if (index < min(count, figures.figure_count)) {
      touch.feature = figures.space.groups[index];
    } else if (index < count) {
      const Contact& own = figures.space.contacts[index - figures.figure_count];
      touch = {own.shapes[0], own.shapes[1], own.feature,
               own.point,     own.axes.x,    own.reaction * own.axes};
    }
    figures.state.touches[index] = touch;
    if (index == 0) {
      *figures.state.touch_count = count;
    }
  });
}

}  // namespace undula::tank::figure
