#pragma once

#include "core/contact/solver.hpp"

// The sweeps of solver.hpp for a body with few contacts. They go through the matrix J C J^T, so
// that an update touches no mode and its numbers stay in registers.
namespace undula {

/// What a sweep needs.
template <class Real>
struct BareContact {
  Response<Real> response;
  Vec3<Real> force;
  Real friction;
};

/// A row of J, a column of C J^T or a motion, with all its entries across the lanes.
template <class Team>
struct Spread {
  typename Team::Pack modal;
  typename Team::Six rigid;
};

template <class Team>
UNDULA_TEAM_INLINE auto products(const Team& team, const Spread<Team>& a, const Spread<Team>& b) {
  return team.products(a.modal, b.modal) + team.products(a.rigid, b.rigid);
}

/// A contact's three rows.
template <class Team>
struct SpreadRows {
  using Real = typename Team::Real;

  Spread<Team> x;
  Spread<Team> y;
  Spread<Team> z;

  UNDULA_TEAM_INLINE Vec3<Real> times(const Team& team, const Spread<Team>& motion) const {
    return team.sum(products(team, x, motion), products(team, y, motion),
                    products(team, z, motion));
  }

  UNDULA_TEAM_INLINE Spread<Team> added_to(const Spread<Team>& sum, const Vec3<Real>& force) const {
    return {sum.modal + force.x * x.modal + force.y * y.modal + force.z * z.modal,
            sum.rigid + force.x * x.rigid + force.y * y.rigid + force.z * z.rigid};
  }
};

/// A point's motion, or wanted force, after a force is added whose effects are rows of `effects`.
template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> after(const Vec3<Real>& motion, const Mat3<Real>& effects,
                                    const Vec3<Real>& force) {
  return motion + force.x * effects.x + force.y * effects.y + force.z * effects.z;
}

/// Contacts, and how they move each other.
template <int count, class Real>
struct ContactSystem {
  BareContact<Real> contacts[count];
  Vec3<Real> motions[count];  ///< With the slack.
  /// [i][j] has a row for each direction of a unit force at i: how that moves j.
  Mat3<Real> effects[count][count];
};

/// Each update waits for the one before. To shorten that chain, the sweeps follow the force that
/// each contact wants, in place of its motion.
template <int count, class Real>
UNDULA_HOST_DEVICE void sweep_system(ContactSystem<count, Real>& system,
                                     const SweepLimits<Real>& limits) {
  Vec3<Real> wanted[count];
  Mat3<Real> pulls[count][count];  // As `effects`, on what is wanted.
  UNDULA_UNROLLED
  for (int j = 0; j < count; ++j) {
    const Response<Real>& response = system.contacts[j].response;
    wanted[j] = undoing(system.contacts[j].force, response, system.motions[j]);
    UNDULA_UNROLLED
    for (int i = 0; i < count; ++i) {
      const Mat3<Real>& effects = system.effects[i][j];
      constexpr Real none = -Real(0);  // The zero that a compiler may drop from a sum.
      const Real own = i == j ? 1 : none;
      pulls[i][j] = {undoing({own, none, none}, response, effects.x),
                     undoing({none, own, none}, response, effects.y),
                     undoing({none, none, own}, response, effects.z)};
    }
  }
  UNDULA_ROLLED
  for (int sweep = 0; sweep < limits.sweeps; ++sweep) {
    SweepProgress<Real> progress{};
    UNDULA_UNROLLED
    for (int i = 0; i < count; ++i) {
      BareContact<Real>& contact = system.contacts[i];
      Vec3<Real> force = within_cone(wanted[i], contact.friction);
      Vec3<Real> step = force - contact.force;
      contact.force = force;
      UNDULA_UNROLLED
      for (int j = 0; j < count; ++j) {
        wanted[j] = after(wanted[j], pulls[i][j], step);
      }
      note_step(progress, contact.response, force, step);
    }
    if (is_settled(progress, limits)) {
      break;
    }
  }
}

template <int count, class Team, class Real>
UNDULA_TEAM void solve_few(const Team& team, Contact<Real>* contacts,
                           const Mobility<Real>& mobility, const SweepLimits<Real>& limits,
                           bool included, Motion<Real>& motion) {
  using Pack = typename Team::Pack;
  const bool elastic = mobility.stride > 0;
  Pack weights = elastic ? mobility.modal * team.load(mobility.modal_weights) : Pack{};
  Spread<Team> total{elastic ? team.load(motion.modal) : Pack{},
                     team.spread(motion.linear, motion.angular)};
  auto turn_x = team.spread({}, mobility.angular.x);
  auto turn_y = team.spread({}, mobility.angular.y);
  auto turn_z = team.spread({}, mobility.angular.z);
  auto sliding = mobility.linear * team.spread({1, 1, 1}, {});

  ContactSystem<count, Real> system;
  SpreadRows<Team> yields[count];
  UNDULA_UNROLLED
  for (int i = 0; i < count; ++i) {
    const Contact<Real>& contact = contacts[i];
    const ContactRows<Real>& given = contact.rows;
    SpreadRows<Team> rows;
    const auto fill = [&](const Vec3<Real>& linear, const Vec3<Real>& angular,
                          const Vec3<Real>& local, Spread<Team>& row,
                          Spread<Team>& yield) UNDULA_INLINED {
      row.modal = elastic ? project(team, given.shape, lane_count, 0, local) : Pack{};
      row.rigid = team.spread(linear, angular);
      yield.modal = weights * row.modal;
      yield.rigid =
          sliding * row.rigid + angular.x * turn_x + angular.y * turn_y + angular.z * turn_z;
    };
    fill(given.linear.x, given.angular.x, given.local.x, rows.x, yields[i].x);
    fill(given.linear.y, given.angular.y, given.local.y, rows.y, yields[i].y);
    fill(given.linear.z, given.angular.z, given.local.z, rows.z, yields[i].z);
    Vec3<Real> diagonal =
        team.sum(products(team, rows.x, yields[i].x), products(team, rows.y, yields[i].y),
                 products(team, rows.z, yields[i].z));
    Vec3<Real> mixed =
        team.sum(products(team, rows.y, yields[i].z), products(team, rows.x, yields[i].z),
                 products(team, rows.x, yields[i].y));
    system.effects[i][i] = symmetric(diagonal, mixed);
    const Real extra = mobility.diagonal - mobility.linear;
    Vec3<Real> force{contact.force.x, contact.force.y, contact.force.z};
    system.contacts[i] = {
        make_response(symmetric(diagonal + Vec3<Real>{extra, extra, extra}, mixed),
                      contact.friction),
        force, contact.friction};
    Vec3<Real> moved = with_slack(contact, rows.times(team, total));
    if (!included) {
      moved = after(moved, system.effects[i][i], force);
    }
    UNDULA_UNROLLED
    for (int j = 0; j < i; ++j) {
      Mat3<Real> effects{rows.times(team, yields[j].x), rows.times(team, yields[j].y),
                         rows.times(team, yields[j].z)};
      system.effects[j][i] = effects;
      system.effects[i][j] = transposed(effects);
      if (!included) {
        moved = after(moved, effects, system.contacts[j].force);
        system.motions[j] = after(system.motions[j], transposed(effects), force);
      }
    }
    system.motions[i] = moved;
  }

  sweep_system(system, limits);

  UNDULA_UNROLLED
  for (int i = 0; i < count; ++i) {
    Vec3<Real> force{system.contacts[i].force.x, system.contacts[i].force.y,
                     system.contacts[i].force.z};
    total = yields[i].added_to(total, included ? force - contacts[i].force : force);
    team.write(contacts[i].force, force);
  }
  motion.linear = team.half_of(total.rigid, 0);
  motion.angular = team.half_of(total.rigid, 1);
  if (elastic) {
    team.store(motion.modal, total.modal);
  }
}

/// Improves the forces, and brings `motion` up to date with them. It must have `included` their
/// present values or none of them. Contacts `first_new` to `last_new` - 1 have no response yet.
template <class Team, class Real>
UNDULA_TEAM void solve_contacts(const Team& team, Contact<Real>* contacts, int count, int first_new,
                                int last_new, const Mobility<Real>& mobility,
                                const SweepLimits<Real>& limits, bool included,
                                Motion<Real>& motion) {
  switch (mobility.stride <= lane_count ? count : 0) {
    case 1:
      return solve_few<1>(team, contacts, mobility, limits, included, motion);
    case 2:
      return solve_few<2>(team, contacts, mobility, limits, included, motion);
    case 3:
      if constexpr (Team::few_contacts >= 3) {
        return solve_few<3>(team, contacts, mobility, limits, included, motion);
      }
      break;
    default:
      break;
  }
  // The few that came before the last were solved without one.
  for (int i = count == Team::few_contacts + 1 && first_new < last_new ? 0 : first_new;
       i < last_new; ++i) {
    update_response(team, contacts[i], mobility);
  }
  for (int i = 0; i < count && !included; ++i) {
    apply_force(team, contacts[i].rows, mobility, contacts[i].force, motion);
  }
  sweep_contacts(team, contacts, count, mobility, limits, motion);
}

}  // namespace undula
