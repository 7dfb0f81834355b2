#pragma once

#include "core/crowd/sweeps.hpp"
#include "core/dynamics/substep.hpp"

// contact/velocities.hpp for the coupled bodies of a world together.
namespace undula {

/// Rows of CrowdSpace::sums, which hold each body's manifolds' part in the world's energy balance.
enum class Balance { work, slope, curvature };

template <class Real>
UNDULA_HOST_DEVICE Real* sums_of(const Crowd<Real>& crowd, Balance balance) {
  return crowd.space.sums + static_cast<int>(balance) * padded(crowd.body_count);
}

template <class Team, class Real>
UNDULA_TEAM Real total_of(const Team& team, const Crowd<Real>& crowd, Balance balance) {
  typename Team::Pack total{};
  for (int first = 0; first < crowd.body_count; first += lane_count) {
    total = total + team.load(sums_of(crowd, balance) + first);
  }
  return team.sum(total);
}

/// Notes how fast the contacts of a body's rigid pairs came in, and the work that they did. Returns
/// whether any of them bounces. Where either side has modes, those carry the bounce.
template <class Team, class Real>
UNDULA_TEAM bool measure_pair_impacts(const Team& team, const Crowd<Real>& crowd, int body) {
  Real work = 0;
  bool bounces = false;
  for_each_manifold(crowd, body, [&](int manifold) {
    const Link& link = crowd.space.links[manifold];
    PairContact<Real>* contacts = contacts_of(crowd, manifold);
    const Party<Real> a = party_of(crowd.space.members[link.first]);
    const Party<Real> b = party_of(crowd.space.members[link.second]);
    if (!a.member.rigid || !b.member.rigid) {
      return;
    }
    // Of A relative to B. One of two rigid members is loose, or they would not be a pair.
    const int loose = a.member.loose ? body : link.second;
    const Real mass = crowd.batch.parameters[body_index(crowd.batch, crowd.world, loose)].mass;
    const Vec3<Real> acceleration =
        ((a.member.loose ? 1 : -1) / mass) * crowd.space.travellers[loose].applied.force;
    const Real slop = tolerances_of(a.member, b.member, crowd.h).slop;
    team.for_each(link.count, [&](int i) {
      PairContact<Real>& contact = contacts[i];
      const Vec3<Real>& normal = contact.first.linear.x;
      const Real approach = -dot(normal, a.member.velocity - b.member.velocity) -
                            dot(contact.first.angular.x, a.member.spin) -
                            dot(contact.second.angular.x, b.member.spin);
      // Two loose bodies fall alike, so only the gap to something that is held adds speed.
      const Real fall = a.member.loose && b.member.loose ? 0 : contact.start_gap;
      contact.rebound =
          contact.end_gap <= slop ? impact_speed(approach, normal, fall, acceleration, crowd.h) : 0;
    });
    for (int i = 0; i < link.count; ++i) {
      bounces = bounces || contacts[i].rebound > 0;
      work += dot(contacts[i].force, relative_motion(team, contacts[i], a, b));
    }
  });
  team.write(sums_of(crowd, Balance::work)[body], work);
  return bounces;
}

/// Moves a body to its end pose, and makes its velocities the solver's unknowns.
template <class Team, class Real>
UNDULA_TEAM void accept_body(const Team& team, const Crowd<Real>& crowd, int index) {
  ActiveBody<Real> body = coupled_body(crowd, index);
  Member<Real>& member = crowd.space.members[index];
  Traveller<Real>& traveller = crowd.space.travellers[index];
  Outcome<Real> outcome = traveller.outcome;
  for (int i = 0; i < traveller.pair_count; ++i) {
    outcome.penetration = max(outcome.penetration, pairs_of(crowd, index)[i].depth);
  }
  accept_outcome(team, body, crowd.h, traveller.applied, outcome, member.modal_load);
  settle(body, crowd.h, length(member.load.force), body.parameters.friction);
  const Motion<Real> motion = velocity_motion(team, body);
  team.for_each(1, [&](int) {
    traveller.state = body.state;
    traveller.contact_impulse += crowd.h * member.load.force;
    member.mobility = velocity_mobility(body, crowd.h);
    member.mobility.stride = body.stride;  // A stiff body still needs its modal load, for strain.
    member.motion = motion;
    crowd.space.stamps[index].disturbed = crowd.sweep;
  });
}

template <class Team, class Real>
UNDULA_TEAM void prepare_velocities(const Team& team, const Crowd<Real>& crowd, int manifold,
                                    bool balanced) {
  const Link& link = crowd.space.links[manifold];
  PairContact<Real>* contacts = contacts_of(crowd, manifold);
  const Party<Real> a = party_of(crowd.space.members[link.first]);
  const Party<Real> b = party_of(crowd.space.members[link.second]);
  const Real slop = tolerances_of(a.member, b.member, crowd.h).slop;
  const Real restitution =
      b.member.is_body ? root(a.member.restitution * b.member.restitution) : a.member.restitution;
  team.for_each(link.count, [&](int i) {
    PairContact<Real>& contact = contacts[i];
    linearise(contact, a.member, b.member, Real(1));
    contact.slack = max(Real(0), contact.end_gap - slop) / crowd.h - restitution * contact.rebound;
    contact.held_force = contact.force;
  });
  for (int i = 0; i < link.count; ++i) {
    update_response(team, contacts[i], a.member, b.member);
    if (balanced) {
      team.write(contacts[i].held_velocity, relative_motion(team, contacts[i], a, b));
    }
  }
}

/// The terms of affordable_share for a body's manifolds, from relative velocities, so that a moving
/// fixture may add energy.
template <class Team, class Real>
UNDULA_TEAM void measure_gain(const Team& team, const Crowd<Real>& crowd, int body) {
  Real slope = 0;
  Real curvature = 0;
  for_each_manifold(crowd, body, [&](int manifold) {
    const Link& link = crowd.space.links[manifold];
    const Party<Real> a = party_of(crowd.space.members[link.first]);
    const Party<Real> b = party_of(crowd.space.members[link.second]);
    for (int i = 0; i < link.count; ++i) {
      const PairContact<Real>& contact = contacts_of(crowd, manifold)[i];
      const Vec3<Real> impulse = crowd.h * (contact.force - contact.held_force);
      slope += dot(impulse, contact.held_velocity);
      curvature += dot(impulse, relative_motion(team, contact, a, b) - contact.held_velocity);
    }
  });
  team.write(sums_of(crowd, Balance::slope)[body], slope);
  team.write(sums_of(crowd, Balance::curvature)[body], curvature);
}

template <class Team, class Real>
UNDULA_TEAM void finish_body(const Team& team, const Crowd<Real>& crowd, int index, Real share) {
  ActiveBody<Real> body = coupled_body(crowd, index);
  const Member<Real>& member = crowd.space.members[index];
  Traveller<Real>& traveller = crowd.space.travellers[index];
  const Real mass = body.parameters.mass;
  const Correction<Real> correction = correction_to(team, body, member.motion);
  apply_correction(team, body, correction, share);
  if (member.rigid && body.stride > 0) {
    // Only a net force well above the applied load is an impact.
    const Real jolt = length(member.load.force);
    const Real speed = jolt * crowd.h / (mass * (1 + body.parameters.restitution));
    const bool impact = member.loose && jolt > 4 * length(traveller.applied.force);
    record_dent(team, body, member.modal_load, impact ? mass * speed * speed / 2 : 0);
  }
  team.for_each(1, [&](int) {
    traveller.state = body.state;
    traveller.contact_impulse +=
        member.loose
            ? (share * mass) * correction.kick
            : (share * crowd.h) * (member.load.force - traveller.outcome.contact_load.force);
  });
}

template <class Crew, class Real>
UNDULA_TEAM void solve_crowd_velocities(Crew& crew, Crowd<Real>& crowd) {
  auto& team = crew.team;
  bool bounces = false;
  crew.for_each(crowd.body_count,
                [&](int body) { bounces = measure_pair_impacts(team, crowd, body) || bounces; });
  // Only restitution can give back more energy than the contacts took.
  const bool balanced = crew.most(bounces ? 1 : 0) != 0;

  const int first_sweep = ++crowd.sweep;
  crew.for_each_lane(crowd.batch.model.fixture_count, [&](int fixture) {
    Member<Real>& member = crowd.space.members[crowd.body_count + fixture];
    member.motion = {member.velocity, member.spin, nullptr};
  });
  for_each_coupled(crew, crowd, [&](int body) { accept_body(team, crowd, body); });
  crew.sync();
  for_each_coupled(crew, crowd, [&](int body) {
    for_each_manifold(crowd, body,
                      [&](int manifold) { prepare_velocities(team, crowd, manifold, balanced); });
  });
  crew.sync();
  sweep_crowd(crew, crowd, balanced ? settings::rigid_sweeps : settings::crowd_velocity_sweeps,
              1 / crowd.h);

  Real share = 1;
  if (balanced) {
    crew.for_each(crowd.body_count, [&](int body) { measure_gain(team, crowd, body); });
    crew.sync();
    share = affordable_share(total_of(team, crowd, Balance::slope),
                             total_of(team, crowd, Balance::curvature),
                             max(Real(0), -total_of(team, crowd, Balance::work)));
  }
  for_each_coupled(crew, crowd, [&](int body) {
    // An elastic body that no impulse has reached is finished already.
    if (crowd.space.stamps[body].touched >= first_sweep || crowd.space.members[body].rigid) {
      finish_body(team, crowd, body, share);
    }
  });
  crew.sync();
}

}  // namespace undula
