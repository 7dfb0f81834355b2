#pragma once

#include "core/contact/narrow_phase.hpp"
#include "core/crowd/roster.hpp"

// Checks a pair against the members' present end poses, and grows its manifold by one contact.
// Taking only the deepest feature each time is what reduces contacts: once it is held, the next
// deepest lies at the far end of the overlap.
namespace undula {

/// In order of precedence.
enum class Verdict : std::int32_t { settled, unsettled, new_manifold, crowded, tangled };

/// The deepest vertex behind a set of walls.
template <class Team, class Real>
UNDULA_TEAM Finding<Real> search_walls(Team& team, const PairQuery<Real>& query,
                                       const Member<Real>& a, const Member<Real>& b, Real travel) {
  const WallsView<Real>& walls = *b.walls;
  Pose<Real> pose = query.a.end;
  pose.offset = {};
  team.gather_walls(walls, separation(a, a.end, b, b.end) * convert<double>(b.end.rotation),
                    extent(*a.shape, pose.scale, pose.amplitude) + travel);
  const Intrusion<Real> deepest =
      team.find_deepest(walls, *a.shape, pose, query.contacts, query.contact_count);
  Finding<Real> finding{
      {FeatureKind::vertex_wall, {deepest.point, deepest.wall, 0, 0}}, 0, -deepest.gap, 0, 0};
  if (deepest.gap < -query.tolerances.slop) {
    const Vec3<double> centre =
        separation(a, a.start, b, b.start) * convert<double>(b.start.rotation);
    const NearWall<Real> wall = near_wall(walls, deepest.wall, centre);
    const Vec3<Real> point =
        deformed_point(team, *a.shape, deepest.point, pose.scale, a.start.modes);
    const Real start_gap = wall.distance + dot(wall.normal, query.a.start.rotation * point);
    finding.gap = sinks(query.tolerances, start_gap, deepest.gap) ? deepest.gap : 0;
  }
  return finding;
}

/// Searches, and looks deeper and less strictly for as long as the audit finds a crossing that no
/// feature explains. Leaves `query.reach` above the limit if that never ends. Surfaces that
/// `may_cross` are searched once.
template <class Team, class Real>
UNDULA_TEAM Finding<Real> search_and_audit(const Team& team, PairQuery<Real>& query,
                                           Real held_depth, Real travel, bool may_cross,
                                           Vec3<Real>& direction) {
  Vec3<Real> support{};
  for (int i = 0; i < query.contact_count; ++i) {
    support += query.contacts[i].force.x * query.contacts[i].second.local.x;
  }
  if (length_squared(support) > 0) {
    direction = Real(-1) * normalised(support);
  } else if (length_squared(direction) == 0) {
    direction = length_squared(query.a.end.offset) > 0 ? normalised(query.a.end.offset)
                                                       : Vec3<Real>{0, 0, 1};
  }
  team.sync();
  if (const Real gap = divide_pair(team, query, travel, direction); gap >= 0) {
    return {{}, 0, 0, 0, gap};
  }
  for (;;) {
    query.lookout =
        query.contact_count > 0 ? query.reach : max(query.reach, query.tolerances.lookout);
    Finding<Real> finding = search_surfaces(team, query);
    // What the divide left out may be close all the same.
    finding.clearance = length_squared(query.a.divide.direction) > 0 ? 0 : finding.clearance;
    const bool explained = finding.gap < 0 || finding.crossing <= 2 * query.tolerances.held ||
                           finding.crossing <= 2 * max(held_depth, finding.depth);
    if (explained || may_cross) {
      return finding;
    }
    query.reach *= 2;
    query.overhang = query.reach / 2;
    query.cone_sine = min(Real(0.7), Real(1.5) * query.cone_sine);
    if (!(query.reach <= query.tolerances.max_reach)) {
      return finding;
    }
  }
}

/// Adds a contact in a free place, or in that of one that bears no load. Returns whether it did.
template <class Team, class Real>
UNDULA_TEAM bool add_feature(const Team& team, const Crowd<Real>& crowd, int manifold,
                             const Feature& feature, const PairTolerances<Real>& tolerances) {
  Link& link = crowd.space.links[manifold];
  PairContact<Real>* contacts = contacts_of(crowd, manifold);
  const int count = link.count;
  int place = count;
  if (count == settings::max_pair_contacts) {
    place = weakest_of(contacts, count);
    if (contacts[place].force.x > 0) {
      return false;
    }
  }
  const Member<Real>& a = crowd.space.members[link.first];
  const Member<Real>& b = crowd.space.members[link.second];
  PairContact<Real>& contact = contacts[place];
  place_contact(team, contact, feature, Vec3<Real>{}, a, b);
  locate_points(team, feature, a, b, true, contact.end);
  team.for_each(1, [&](int) {
    contact.slack = allowed_closing(tolerances, contact.start_gap);
    link.count = max(count, place + 1);
  });
  return true;
}

template <class Real>
struct Fit {
  Real error;  ///< Of the linearisation and of the sweeps together.
  Real depth;
};

/// Finds where a manifold's contacts end.
template <class Team, class Real>
UNDULA_TEAM Fit<Real> measure_fit(const Team& team, PairContact<Real>* contacts, int count,
                                  const Member<Real>& a, const Member<Real>& b, Real overhang) {
  for (int i = 0; i < count; ++i) {
    locate_points(team, contacts[i].feature, a, b, true, contacts[i].end);
  }
  team.for_each(count, [&](int i) { measure_end(contacts[i], a, b); });
  Fit<Real> fit{};
  for (int i = 0; i < count; ++i) {
    const PairContact<Real>& contact = contacts[i];
    const Real excess = contact.end_gap - contact.start_gap + contact.slack;
    if (contact.outside <= overhang) {
      fit.error = max(fit.error, contact.force.x > 0 ? magnitude(excess) : -excess);
      fit.depth = max(fit.depth, -contact.end_gap);
    }
  }
  return fit;
}

struct Round {
  int number;
  int first_sweep;  ///< Members touched since then have a new end pose.
};

template <class Crew, class Real>
UNDULA_TEAM Verdict inspect_pair(Crew& crew, const Crowd<Real>& crowd, const Round& round, int body,
                                 Pair<Real>& pair) {
  auto& team = crew.team;
  const Member<Real>& a = crowd.space.members[body];
  const Member<Real>& b = crowd.space.members[pair.other];
  const bool a_moved = crowd.space.stamps[body].touched >= round.first_sweep;
  const bool b_moved = crowd.space.stamps[pair.other].touched >= round.first_sweep;
  if (round.number > 0 && !a_moved && !b_moved) {
    return Verdict::settled;
  }
  const PairTolerances<Real> tolerances = tolerances_of(a, b, crowd.h);
  PairContact<Real>* contacts = contacts_of(crowd, max(pair.manifold, 0));
  const int count = pair.manifold >= 0 ? crowd.space.links[pair.manifold].count : 0;
  const Fit<Real> fit = measure_fit(team, contacts, count, a, b, 2 * tolerances.drift);

  Pose<Real> start = relative_pose(a, a.start, b, b.start);
  Pose<Real> end = relative_pose(a, a.end, b, b.end);
  const Real travel = relative_shift(a, b) +
                      turn_travel(start, end, extent(*a.shape, a.end.scale, a.end.amplitude));
  Pair<Real> next = pair;
  next.freedom -= round.number == 0 ? travel + a.bend + b.bend
                                    : (a_moved ? a.correction : 0) + (b_moved ? b.correction : 0);
  next.depth = fit.depth;
  Finding<Real> finding{};
  if (!(next.freedom >= 0)) {
    const Real reach = pair.reach > 0 ? pair.reach : tolerances.reach;
    PairQuery<Real> query;  // Member by member: braces would clear all of it first.
    query.a = {a.shape, start, end, false, no_divide<Real>()};
    query.b = {b.shape, in_own_axes(b.start), in_own_axes(b.end), !b.is_body, no_divide<Real>()};
    query.tolerances = tolerances;
    query.reach = query.lookout = reach;
    query.overhang = tolerances.drift;
    query.cone_sine = Real(settings::cone_sine);
    query.contacts = contacts;
    query.contact_count = count;
    const bool may_join =
        crowd.time == 0 && pair.reach == 0 && !a.loose && !b.loose && b.shape != nullptr;
    finding = b.shape == nullptr
                  ? search_walls(team, query, a, b, travel)
                  : search_and_audit(team, query, fit.depth, travel + a.bend + b.bend,
                                     may_join || pair.joined != 0, next.direction);
    if (query.reach > tolerances.max_reach) {
      return Verdict::tangled;
    }
    if (may_join && finding.clearance <= tolerances.held) {
      next.joined = 1;
      finding = {};
    }
    next.depth = max(fit.depth, finding.depth);
    next.freedom = finding.gap < 0 ? -1 : tolerances.drift + finding.clearance;
    // Once a pair is known, a feature that turns up far deeper than the rest came in from the side,
    // within the slop of another, and must not be pushed out the long way.
    const bool unanswered =
        round.number == settings::max_crowd_rounds || count == settings::max_pair_contacts;
    // Where neither frame can give way, it takes a great force to push anything out.
    const Real least_reach = (a.loose || b.loose ? 2 : 1) * tolerances.held;
    next.reach = finding.gap < 0 && !unanswered
                     ? reach
                     : min(max(2 * next.depth, least_reach), tolerances.max_reach);
    next.reach = next.joined != 0 ? tolerances.held : next.reach;
  }
  team.write(pair, next);

  if (round.number == settings::max_crowd_rounds) {
    return Verdict::settled;
  }
  const bool is_new = finding.gap < 0 && next.manifold < 0;
  if (is_new && !open_manifold(crew, crowd, body, pair, -1)) {
    return Verdict::crowded;
  }
  const bool added =
      finding.gap < 0 && add_feature(team, crowd, pair.manifold, finding.feature, tolerances);
  if (!added && !(fit.error > tolerances.slop)) {
    return Verdict::settled;
  }
  team.write(crowd.space.links[pair.manifold].stale, 1);
  return is_new ? Verdict::new_manifold : Verdict::unsettled;
}

/// Turns a body's contacts' end of the previous substep into the start of this one, and drops those
/// that have lifted off or slid past their face or edge.
template <class Team, class Real>
UNDULA_TEAM void renew_contacts(const Team& team, const Crowd<Real>& crowd, int body) {
  for (int i = 0; i < crowd.space.travellers[body].pair_count; ++i) {
    Pair<Real>& pair = pairs_of(crowd, body)[i];
    if (pair.manifold < 0) {
      continue;
    }
    Link& link = crowd.space.links[pair.manifold];
    PairContact<Real>* contacts = contacts_of(crowd, pair.manifold);
    const PairTolerances<Real> tolerances =
        tolerances_of(crowd.space.members[body], crowd.space.members[pair.other], crowd.h);
    team.for_each(1, [&](int) {
      for (int k = link.count - 1; k >= 0; --k) {
        const PairContact<Real>& contact = contacts[k];
        const bool slid = !(contact.outside <= 2 * tolerances.drift);
        if (slid || (length_squared(contact.force) == 0 && contact.end_gap > tolerances.slop)) {
          pair.freedom = slid ? -1 : min(pair.freedom, tolerances.drift);
          contacts[k] = contacts[--link.count];
        }
      }
      link.applied = 0;
      link.stale = 1;
    });
    team.for_each(link.count, [&](int k) {
      PairContact<Real>& contact = contacts[k];
      contact.start = contact.end;
      contact.start_gap = contact.end_gap;
      contact.slack = allowed_closing(tolerances, contact.start_gap);
    });
  }
}

}  // namespace undula
