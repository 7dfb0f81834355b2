#pragma once

#include "core/dynamics/propagator.hpp"
#include "core/dynamics/strain.hpp"

// The modal update of one body, with lanes across its modes.
namespace undula {

/// The coefficients of Propagator for each mode.
template <class Real>
struct PropagatorArrays {
  Real* step_response;
  Real* impulse_response;
  Real* velocity_decay;
};

template <class Real>
UNDULA_HOST_DEVICE PropagatorArrays<Real> whole_step(const ActiveBody<Real>& body) {
  return {body.propagators, body.propagators + body.stride, body.propagators + 2 * body.stride};
}

template <class Real>
UNDULA_HOST_DEVICE PropagatorArrays<Real> one_substep(const ActiveBody<Real>& body) {
  Real* first = body.propagators + 3 * body.stride;
  return {first, first + body.stride, first + 2 * body.stride};
}

/// 1 for the modes that contacts may change the velocity of, and 0 for the rest. A mode that turns
/// by more than pi in a substep is aliased: its velocity at the end says nothing of its motion.
template <class Real>
UNDULA_HOST_DEVICE Real* resolved_modes(const ActiveBody<Real>& body) {
  return body.propagators + 6 * body.stride;
}

/// Fills S, B and D for an interval `h`, and `resolved`.
template <class Team, class Real>
UNDULA_TEAM_CALL void compute_propagators(const Team team, const Real* stiffness_ratios, int stride,
                                          const BodyParameters<Real> parameters, double h,
                                          const PropagatorArrays<Real> arrays, Real* resolved) {
  team.for_each(stride, [&](int mode) {
    // Rounded as in `acceleration`, so that an undamped mode keeps its energy.
    const double stiffness = square(parameters.frequency) * stiffness_ratios[mode];
    const Propagator propagator = make_propagator(
        stiffness, parameters.damping_mass + parameters.damping_stiffness * stiffness, h);
    arrays.step_response[mode] = static_cast<Real>(propagator.step_response);
    arrays.impulse_response[mode] = static_cast<Real>(propagator.impulse_response);
    arrays.velocity_decay[mode] = static_cast<Real>(propagator.velocity_decay);
    resolved[mode] = parameters.rigid_contact == 0 && stiffness * h * h < pi * pi;
  });
}

/// Makes the cached propagators valid for the body's interval and for one of `substeps` of it.
template <class Team, class Real>
UNDULA_TEAM void prepare_propagators(const Team& team, ActiveBody<Real>& body, int substeps) {
  if (body.cached_division.spans != body.spans) {
    compute_propagators(team.lanes(), body.shape.stiffness_ratios, body.stride, body.parameters,
                        body.interval, whole_step(body), resolved_modes(body));
    body.cached_division = {body.spans, 0};
  }
  if (body.cached_division.substeps != substeps) {
    compute_propagators(team.lanes(), body.shape.stiffness_ratios, body.stride, body.parameters,
                        body.interval / substeps, one_substep(body), resolved_modes(body));
    body.cached_division.substeps = substeps;
  }
}

/// -w^2 q for modes k to k + 31.
template <class Team, class Real>
UNDULA_TEAM_INLINE typename Team::Pack acceleration(const Team& team, const ActiveBody<Real>& body,
                                                    int k) {
  return -square(body.parameters.frequency) * team.load(body.shape.stiffness_ratios + k) *
         team.load(body.coordinates + k);
}

/// dq for modes k to k + 31, under the acceleration f - w^2 q.
template <class Team, class Real>
UNDULA_TEAM_INLINE typename Team::Pack coordinate_change(const Team& team,
                                                         const ActiveBody<Real>& body,
                                                         const PropagatorArrays<Real>& arrays,
                                                         int k, const typename Team::Pack& drive) {
  return team.load(arrays.step_response + k) * drive +
         team.load(arrays.impulse_response + k) * team.load(body.velocities + k);
}

template <class Team, class Real>
UNDULA_TEAM_INLINE void advance_velocities(const Team& team, ActiveBody<Real>& body,
                                           const PropagatorArrays<Real>& arrays, int k,
                                           const typename Team::Pack& drive) {
  team.store(body.velocities + k,
             team.load(arrays.impulse_response + k) * drive +
                 team.load(arrays.velocity_decay + k) * team.load(body.velocities + k));
}

/// Makes `end_coordinates`, whose amplitude is given, the body's coordinates.
template <class Team, class Real>
UNDULA_TEAM void accept_coordinates(const Team& team, ActiveBody<Real>& body, Real amplitude) {
  BodyState<Real>& state = body.state;
  const bool swelling = amplitude > state.amplitude;
  // Whether a ringing body swells is hard to predict, so the test that rarely passes comes first.
  if (body.shape.strain_gain * state.amplitude > state.max_strain * body.parameters.scale &&
      state.peaks_left > 0 && state.swelling != 0 && !swelling) {
    --state.peaks_left;
    record_strain(team, body, body.coordinates, Real(1), state.amplitude);
  }
  state.swelling = swelling;
  state.amplitude = amplitude;
  copy_modes(team, body.end_coordinates, body.coordinates, body.stride);
}

template <class Team, class Real>
UNDULA_TEAM void update_envelope(const Team& team, ActiveBody<Real>& body) {
  if (body.stride == 0) {
    return;
  }
  typename Team::Pack total{};
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    const auto velocity = team.load(body.velocities + k);
    total = total + velocity * velocity;
  }
  body.state.envelope =
      root(square(body.state.amplitude) + team.sum(total) / square(body.parameters.frequency));
}

/// Whole steps of free vibration, from the coordinates to `end_coordinates`.
template <class Team, class Real>
UNDULA_TEAM_INLINE void vibrate(const Team& team, ActiveBody<Real>& body, int steps) {
  const PropagatorArrays<Real> arrays = whole_step(body);
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    const auto stiffness =
        -square(body.parameters.frequency) * team.load(body.shape.stiffness_ratios + k);
    const auto step_response = team.load(arrays.step_response + k);
    const auto impulse_response = team.load(arrays.impulse_response + k);
    const auto velocity_decay = team.load(arrays.velocity_decay + k);
    auto coordinate = team.load(body.coordinates + k);
    auto velocity = team.load(body.velocities + k);
    UNDULA_ROLLED
    for (int step = 0; step < steps; ++step) {
      const auto drive = stiffness * coordinate;
      coordinate = (coordinate + impulse_response * velocity) + step_response * drive;
      velocity = impulse_response * drive + velocity_decay * velocity;
    }
    team.store(body.end_coordinates + k, coordinate);
    team.store(body.velocities + k, velocity);
  }
}

/// Steps of free vibration. Unless a peak among them could set a record of strain, only the last
/// two amplitudes are needed.
template <class Team, class Real>
UNDULA_TEAM void ring(const Team& team, ActiveBody<Real>& body, int steps) {
  BodyState<Real>& state = body.state;
  prepare_propagators(team, body, max(body.cached_division.substeps, 1));
  const Real most_strain = Real(1.01) * body.shape.strain_gain * state.envelope;
  while (steps > 0) {
    const bool watched =
        state.peaks_left > 0 && most_strain > state.max_strain * body.parameters.scale;
    const int taken = watched ? 1 : max(1, steps - 1);
    vibrate(team, body, taken);
    accept_coordinates(team, body, amplitude_of(team, body.shape, body.end_coordinates));
    steps -= taken;
  }
  update_envelope(team, body);
  // Were it to underflow, the step at which the ringing ends would depend on how steps are grouped.
  state.envelope = max(state.envelope, smallest<Real>);
}

}  // namespace undula
