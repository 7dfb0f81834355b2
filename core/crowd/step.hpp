#pragma once

#include "core/crowd/broad_phase.hpp"
#include "core/crowd/positions.hpp"
#include "core/crowd/velocities.hpp"
#include "core/dynamics/step.hpp"

// The steps of a crowd. docs/methods.md describes the scheme.
namespace undula {

template <class Real>
struct Pace {
  Real motion;  ///< The farthest that any surface can move in a whole step; infinite on overflow.
  Real least_radius;
};

template <class Crew, class Real>
UNDULA_TEAM Pace<Real> measure_pace(Crew& crew, const Crowd<Real>& crowd) {
  Real motion = 0;
  Real curvature = 0;
  crew.for_each_lane(crowd.body_count, [&](int index) {
    ActiveBody<Real> body = stored_body(crowd, index);
    body.interval = body.model.dt;
    const Real own = predict_motion(body, crowd.time).total;
    const Real fixtures = static_cast<Real>(body.interval) *
                          fixture_speed(crowd, body.state.position, radius_of(body));
    if (!is_off(crowd.batch, crowd.world, index)) {
      motion = max(motion, is_finite(own) ? max(own, fixtures) : largest<Real>);
    }
    curvature = max(curvature, 1 / radius_of(body));
  });
  return {crew.most(motion), 1 / crew.most(curvature)};
}

/// Lists the pairs, and returns how many substeps the coupled bodies need, not yet rounded up: 0 if
/// there are none, and `largest` if their pairs do not fit.
template <class Crew, class Real>
UNDULA_TEAM Real plan_span(Crew& crew, const Crowd<Real>& crowd, Real motion) {
  crew.for_each_lane(crowd.batch.model.fixture_count,
                     [&](int fixture) { enrol_fixture(crowd, fixture); });
  crew.for_each_lane(1, [&](int) { *crowd.space.counters = {}; });
  // Any body may be struck, and a light one then leaves at up to twice the fastest speed.
  build_body_tree(crew, crowd, Real(settings::pair_margin) * motion);
  Real needed = 0;
  crew.for_each_lane(crowd.body_count, [&](int body) {
    if (!find_pairs<Crew>(crowd, body)) {
      needed = largest<Real>;
    } else if (crowd.space.travellers[body].coupled != 0) {
      needed = max(needed, max(Real(1), needed_substeps(stored_body(crowd, body), motion)));
    }
  });
  return crew.most(needed);
}

/// On failure the coupled bodies keep the state that they had before.
template <class Crew, class Real>
UNDULA_TEAM WorldStatus advance_coupled(Crew& crew, Crowd<Real>& crowd, int substeps) {
  const double h = crowd.batch.model.dt / crowd.spans / substeps;
  crowd.h = static_cast<Real>(h);
  crowd.sweep = 1;
  for_each_coupled(crew, crowd, [&](int body) { enrol_body(crew.team, crowd, body, substeps); });
  crew.sync();
  bool fits = true;
  for_each_coupled(crew, crowd, [&](int body) { fits = recall_pairs(crew, crowd, body) && fits; });
  if (crew.most(fits ? 0 : 1) != 0) {
    return WorldStatus::crowded;
  }
  colour_new_manifolds(crew, crowd);

  for (int substep = 0; substep < substeps; ++substep) {
    const Verdict verdict = solve_crowd_positions(crew, crowd, substep, h);
    if (verdict != Verdict::settled) {
      return verdict == Verdict::crowded ? WorldStatus::crowded : WorldStatus::tangled;
    }
    solve_crowd_velocities(crew, crowd);
  }
  WorldStatus status = WorldStatus::ok;
  for_each_coupled(crew, crowd,
                   [&](int body) { status = max(status, release_body(crew.team, crowd, body)); });
  return highest(crew, status);
}

template <class Team, class Real>
UNDULA_TEAM_CALL WorldStatus advance_alone(Team& team, const Crowd<Real>& crowd, int index,
                                           const Scratch<Real>& scratch) {
  ActiveBody<Real> body = load_body(team, crowd.batch, crowd.world, index, crowd.spans, scratch);
  int steps = 1;
  const WorldStatus status = step_body(team, body, crowd.time, steps);
  body.state.pair_count = 0;
  store_body(team, crowd.batch, crowd.world, body);
  return status;
}

/// A fast crowd's step is cut into spans, so that the margins of its pairs stay below a body's
/// size.
template <class Crew, class Real>
UNDULA_TEAM WorldStatus step_crowd(Crew& crew, Crowd<Real>& crowd, std::int64_t step,
                                   const Scratch<Real>& scratch) {
  const ModelView<Real>& model = crowd.batch.model;
  WorldStatus status = WorldStatus::ok;
  crowd.spans = 1;
  for (int span = 0; span < crowd.spans && status == WorldStatus::ok; ++span) {
    crowd.time = (static_cast<double>(step) + static_cast<double>(span) / crowd.spans) * model.dt;
    const Pace<Real> pace = measure_pace(crew, crowd);
    const Real spans = pace.motion / (Real(settings::max_span_travel) * pace.least_radius);
    if (!(spans <= settings::max_substeps)) {
      return pace.motion < largest<Real> ? WorldStatus::too_fast : WorldStatus::non_finite;
    }
    if (span == 0 && model.substeps == 0) {
      crowd.spans = rounded_up(spans);
    }
    const Real needed = plan_span(crew, crowd, pace.motion / crowd.spans);
    if (needed == largest<Real>) {
      return WorldStatus::crowded;
    }
    if (model.substeps == 0 && needed * crowd.spans > settings::max_substeps) {
      return WorldStatus::too_fast;
    }
    if (needed > 0) {
      status = advance_coupled(crew, crowd, rounded_up(needed));
    }
    if (status == WorldStatus::ok) {
      crew.for_each(crowd.body_count, [&](int body) {
        if (crowd.space.travellers[body].coupled == 0 && !is_off(crowd.batch, crowd.world, body)) {
          status = max(status, advance_alone(crew.team, crowd, body, scratch));
        }
      });
      status = highest(crew, status);
    }
  }
  return status;
}

/// Advances a crowd by `count` steps, or until it fails.
template <class Crew, class Real>
UNDULA_TEAM void step_crowded_world(Crew& crew, const BatchView<Real>& batch,
                                    const CrowdSpace<Real>& space, std::int64_t world,
                                    std::int64_t count, const Scratch<Real>& scratch) {
  Crowd<Real> crowd{batch, space, world, batch.model.body_count, 1, 0, 0, 0};
  const std::int64_t first = batch.clock[world];
  WorldStatus status = batch.status[world];
  const int driven_count = status == WorldStatus::ok ? batch.model.driven_count : 0;
  DrivenFixture* driven = batch.driven + world * driven_count;
  if (driven_count > 0) {
    crew.for_each_lane(driven_count, [&](int fixture) {
      depart(driven[fixture], static_cast<double>(first) * batch.model.dt,
             static_cast<double>(count) * batch.model.dt);
    });
    crew.sync();
  }
  std::int64_t step = first;
  while (step < first + count && status == WorldStatus::ok) {
    status = step_crowd(crew, crowd, step, scratch);
    step += status == WorldStatus::ok ? 1 : 0;
  }
  crew.sync();
  crew.for_each_lane(driven_count, [&](int fixture) { arrive(driven[fixture]); });
  crew.for_each_lane(1, [&](int) {
    batch.status[world] = status;
    batch.clock[world] = step;
  });
}

}  // namespace undula
