#pragma once

#include "core/crowd/crew.hpp"

// Projected Gauss-Seidel over a crowd's manifolds, colour by colour. A manifold is skipped while
// neither of its bodies is disturbed, so a quiet part of a large world costs almost nothing.
namespace undula {

/// Calls `function(manifold)` for all, so that no two that share a body run at the same time. A
/// barrier follows each colour.
template <class Crew, class Real, class Function>
UNDULA_TEAM void for_each_by_colour(Crew& crew, const Crowd<Real>& crowd, Function&& function) {
  const CrowdSpace<Real>& space = crowd.space;
  for (std::uint32_t left = space.counters->colours; left != 0; left &= left - 1) {
    const int colour = lowest_bit(left);
    // The serial colour has no list, whose order would depend on timing: its team reads all pairs.
    const bool serial = colour == serial_colour;
    const int max_pairs = crowd.batch.model.max_pairs;
    const int count = serial ? crowd.body_count * max_pairs : space.counters->colour_sizes[colour];
    crew.for_each(serial ? 1 : count, [&](int item) {
      for (int i = item; i < (serial ? count : item + 1); ++i) {
        int manifold = -1;
        if (!serial) {
          manifold = space.coloured[std::int64_t{colour} * crowd.body_count + i];
        } else if (i % max_pairs < space.travellers[i / max_pairs].pair_count) {
          manifold = space.pairs[i].manifold;
        }
        if (manifold >= 0 && (!serial || space.links[manifold].colour == colour)) {
          function(manifold);
        }
      }
    });
    crew.sync();
  }
}

template <class Team, class Real>
UNDULA_TEAM void leave(const Team& team, const Crowd<Real>& crowd, const Link& link,
                       const Party<Real>& a, const Party<Real>& b, bool disturbed) {
  team.for_each(b.member.is_body ? 2 : 1, [&](int side) {
    const int index = side == 0 ? link.first : link.second;
    Member<Real>& member = crowd.space.members[index];
    member.motion = side == 0 ? a.motion : b.motion;
    member.load = side == 0 ? a.load : b.load;
    Stamps& stamps = crowd.space.stamps[index];
    stamps = {crowd.sweep, disturbed ? crowd.sweep : stamps.disturbed};
  });
}

/// Takes a stale manifold's forces out of its members' motions, rebuilds its rows at a share `time`
/// of the substep, and puts the forces back.
template <class Team, class Real>
UNDULA_TEAM_CALL void refresh_manifold(const Team& team, const Crowd<Real>& crowd, int manifold,
                                       Real time) {
  Link& link = crowd.space.links[manifold];
  PairContact<Real>* contacts = contacts_of(crowd, manifold);
  Party<Real> a = party_of(crowd.space.members[link.first]);
  Party<Real> b = party_of(crowd.space.members[link.second]);
  for (int pass = 0; pass < 2; ++pass) {
    for (int i = 0; i < (pass == 0 ? link.applied : link.count); ++i) {
      PairContact<Real>& contact = contacts[i];
      if (pass == 1) {
        update_response(team, contact, a.member, b.member);
      }
      if (contact.force.x > 0) {
        Vec3<Real> force = Real(pass == 0 ? -1 : 1) * contact.force;
        push(team, contact.first, force, a);
        push(team, contact.second, force, b);
      }
    }
    team.for_each(pass == 0 ? link.count : 0,
                  [&](int i) { linearise(contacts[i], a.member, b.member, time); });
  }
  team.for_each(1, [&](int) {
    link.applied = link.count;
    link.stale = 0;
  });
  leave(team, crowd, link, a, b, true);
}

/// One sweep over a manifold. Returns whether it disturbed its bodies. `unit` is 1 when motions are
/// displacements, and 1 / h when they are velocities.
template <class Team, class Real>
UNDULA_TEAM_CALL bool sweep_manifold(const Team& team, const Crowd<Real>& crowd, int manifold,
                                     Real unit) {
  const Link& link = crowd.space.links[manifold];
  PairContact<Real>* contacts = contacts_of(crowd, manifold);
  Party<Real> a = party_of(crowd.space.members[link.first]);
  Party<Real> b = party_of(crowd.space.members[link.second]);
  SweepProgress<Real> progress{};
  for (int i = 0; i < link.count; ++i) {
    PairContact<Real>& contact = contacts[i];
    Vec3<Real> force =
        next_force(contact, with_slack(contact, relative_motion(team, contact, a, b)));
    if (force.x == 0 && contact.force.x == 0) {
      continue;
    }
    const Vec3<Real> step = force - contact.force;
    team.write(contact.force, force);
    push(team, contact.first, step, a);
    push(team, contact.second, step, b);
    note_step(progress, contact.response, force, step);
  }
  if (progress.change == 0) {
    return false;
  }
  const Real slop = unit * tolerances_of(a.member, b.member, crowd.h).slop;
  const bool rigid = a.member.rigid && b.member.rigid;
  const Real share = rigid ? settings::rigid_crowd_tolerance : settings::force_tolerance;
  const bool disturbed = progress.change > min(slop / 4, max(share * progress.load,
                                                             Real(settings::idle_share) * slop));
  leave(team, crowd, link, a, b, disturbed);
  return disturbed;
}

/// Sweeps until nothing is disturbed, starting from what the sweep before disturbed.
template <class Crew, class Real>
UNDULA_TEAM void sweep_crowd(Crew& crew, Crowd<Real>& crowd, int limit, Real unit) {
  const CrowdSpace<Real>& space = crowd.space;
  for (int sweep = 0; sweep < limit; ++sweep) {
    ++crowd.sweep;
    bool disturbed = false;
    for_each_by_colour(crew, crowd, [&](int manifold) {
      const Link& link = space.links[manifold];
      if (max(space.stamps[link.first].disturbed, space.stamps[link.second].disturbed) >=
          crowd.sweep - 1) {
        disturbed = sweep_manifold(crew.team, crowd, manifold, unit) || disturbed;
      }
    });
    if (crew.most(disturbed ? 1 : 0) == 0) {
      return;
    }
  }
}

}  // namespace undula
