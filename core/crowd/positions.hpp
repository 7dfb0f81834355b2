#pragma once

#include "core/crowd/fixtures.hpp"
#include "core/crowd/inspect.hpp"
#include "core/crowd/sweeps.hpp"

// contact/positions.hpp for the coupled bodies of a world together.
namespace undula {

/// Gives a body the motion that it would have without contacts.
template <class Team, class Real>
UNDULA_TEAM void begin_body(const Team& team, const Crowd<Real>& crowd, int index, double time,
                            double h) {
  ActiveBody<Real> body = coupled_body(crowd, index);
  Load<Real> applied = applied_load(team, body, time, h);
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(body.modal_motion + k, free_change(team, body, k));
  }
  copy_modes(team, body.coordinates, body.end_coordinates, body.stride);
  Member<Real>& member = crowd.space.members[index];
  clear_modes(team, member.modal_load, body.stride);
  team.for_each(1, [&](int) {
    crowd.space.travellers[index].applied = applied;
    member.start = member.end;
    member.start.modes = body.coordinates;
    member.velocity = body.state.velocity;
    member.spin = body.inverse_inertia * body.state.momentum;
    member.mobility = position_mobility(body, crowd.h);
    member.motion = {
        crowd.h * member.velocity + member.mobility.linear * applied.force,
        midpoint_turn(body.inverse_inertia, body.state.momentum, applied.torque, crowd.h).angle,
        body.modal_motion};
    member.load = {};
    crowd.space.stamps[index].touched = crowd.sweep;
  });
}

/// Finds a body's end pose under its present contact load.
template <class Team, class Real>
UNDULA_TEAM void move_body(const Team& team, const Crowd<Real>& crowd, int index) {
  ActiveBody<Real> body = coupled_body(crowd, index);
  Member<Real>& member = crowd.space.members[index];
  Traveller<Real>& traveller = crowd.space.travellers[index];
  Real* correction = body.free_change;
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(correction + k, team.load(body.coordinates + k) + team.load(body.modal_motion + k) -
                                   team.load(body.end_coordinates + k));
  }
  const Real bend = body.shape.gain * amplitude_of(team, body.shape, body.modal_motion);
  const Real bend_change = body.shape.gain * amplitude_of(team, body.shape, correction);
  Outcome<Real> outcome =
      integrate(team, body, crowd.h, member.start.offset, traveller.applied, member.load);
  team.for_each(1, [&](int) {
    const Real radius = extent(body.shape, outcome.pose.scale, outcome.pose.amplitude);
    traveller.outcome = outcome;
    member.bend = bend;
    member.correction = bend_change + rigid_travel(member.end, outcome.pose, radius);
    member.end = outcome.pose;
    member.motion.linear = outcome.shift;
    member.motion.angular = outcome.turn.angle;
  });
}

/// Alternates solving and inspecting until no feature ends behind a surface.
template <class Crew, class Real>
UNDULA_TEAM Verdict solve_crowd_positions(Crew& crew, Crowd<Real>& crowd, int substep, double h) {
  const CrowdSpace<Real>& space = crowd.space;
  Round round{0, ++crowd.sweep};
  crew.for_each_lane(crowd.batch.model.fixture_count,
                     [&](int fixture) { advance_fixture(crowd, fixture, (substep + 1) * h); });
  for_each_coupled(crew, crowd, [&](int body) {
    begin_body(crew.team, crowd, body, crowd.time + substep * h, h);
  });
  crew.sync();
  for_each_coupled(crew, crowd, [&](int body) { renew_contacts(crew.team, crowd, body); });
  crew.sync();

  for (;; round = {round.number + 1, crowd.sweep}) {
    ++crowd.sweep;
    for_each_by_colour(crew, crowd, [&](int manifold) {
      if (space.links[manifold].stale != 0) {
        refresh_manifold(crew.team, crowd, manifold, Real(round.number == 0 ? 0 : 0.5));
      }
    });
    sweep_crowd(crew, crowd, settings::crowd_sweeps, Real(1));
    for_each_coupled(crew, crowd, [&](int body) {
      if (space.stamps[body].touched >= round.first_sweep) {
        move_body(crew.team, crowd, body);
      }
    });
    crew.sync();

    Verdict verdict = Verdict::settled;
    for_each_coupled(crew, crowd, [&](int body) {
      for (int i = 0; i < space.travellers[body].pair_count; ++i) {
        verdict = max(verdict, inspect_pair(crew, crowd, round, body, pairs_of(crowd, body)[i]));
      }
    });
    verdict = highest(crew, verdict);
    if (verdict == Verdict::new_manifold) {
      colour_new_manifolds(crew, crowd);
    } else if (verdict != Verdict::unsettled) {
      return verdict;
    }
    ++crowd.sweep;
  }
}

}  // namespace undula
