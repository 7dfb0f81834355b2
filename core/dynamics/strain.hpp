#pragma once

#include "core/dynamics/active_body.hpp"

// Peak strain. Evaluating it costs as much as dozens of steps in free flight, so it is done only
// when the elastic energy peaks, and only if that energy could give a new record.
namespace undula {

/// The largest principal strain at the probes for coordinates `modes`, or `floor` if that is
/// larger. Lanes run across probes. Divide by the body's scale.
template <class Team, class Real>
UNDULA_TEAM_CALL Real probe_strain(const Team team, const Real* probe, int probe_count,
                                   int mode_count, const Real* modes, Real floor) {
  const auto next_component = [&] {
    typename Team::Pack total{};
    for (int mode = 0; mode < mode_count; ++mode, probe += lane_count) {
      total = total + modes[mode] * team.load(probe);
    }
    return total;
  };
  const auto principal = [&](Real xx, Real yy, Real zz, Real yz, Real xz, Real xy) {
    // No eigenvalue is farther from their mean than sqrt(2/3) of the deviator's Frobenius norm.
    const Real mean = Real(1.0 / 3) * (xx + yy + zz);
    const Real deviator = square(xx - mean) + square(yy - mean) + square(zz - mean) +
                          2 * (yz * yz + xz * xz + xy * xy);
    const Real room = floor - magnitude(mean);
    if (Real(2.0 / 3) * deviator <= room * magnitude(room)) {
      return floor;
    }
    const Mat3<Real> strain{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
    floor = max(floor, static_cast<Real>(spectral_radius(convert<double>(strain))));
    return floor;
  };
  team.sync();
  for (int first = 0; first < probe_count; first += lane_count) {
    const auto xx = next_component();
    const auto yy = next_component();
    const auto zz = next_component();
    const auto yz = next_component();
    const auto xz = next_component();
    const auto xy = next_component();
    floor = team.max_over(principal, xx, yy, zz, yz, xz, xy);
  }
  team.sync();
  return floor;
}

/// Counts `factor * modes`, whose amplitude is `amplitude`, towards the body's peak strain.
template <class Team, class Real>
UNDULA_TEAM void record_strain(const Team& team, ActiveBody<Real>& body, const Real* modes,
                               Real factor, Real amplitude) {
  constexpr Real same_load = 1e-3;  // A body at rest would otherwise be probed again and again.
  BodyState<Real>& state = body.state;
  const Real scale = body.parameters.scale;
  if (body.shape.strain_gain * amplitude <= state.max_strain * scale ||
      magnitude(amplitude - state.probed_amplitude) <= same_load * amplitude) {
    return;
  }
  state.probed_amplitude = amplitude;
  const Real peak = probe_strain(team.lanes(), body.shape.probes, body.shape.probe_count,
                                 body.shape.mode_count, modes, state.max_strain * scale / factor);
  state.max_strain = max(state.max_strain, peak * factor / scale);
}

/// Contacts do not drive a stiff body's modes, so its strain is estimated: the static dent under
/// `modal_load`, which this overwrites, scaled in an impact until it holds the impact's energy.
template <class Team, class Real>
UNDULA_TEAM void record_dent(const Team& team, ActiveBody<Real>& body, Real* modal_load,
                             Real impact_energy) {
  const Real stiffness = body.parameters.mass * square(body.parameters.frequency);
  UNDULA_ROLLED
  for (int k = 0; k < body.stride; k += lane_count) {
    team.store(modal_load + k, team.load(modal_load + k) /
                                   (stiffness * team.load(body.shape.stiffness_ratios + k)));
  }
  const Real still = amplitude_of(team, body.shape, modal_load);
  if (still > 0) {
    const Real amplitude = impact_energy > 0 ? root(2 * impact_energy / stiffness) : still;
    record_strain(team, body, modal_load, amplitude / still, amplitude);
  }
}

}  // namespace undula
