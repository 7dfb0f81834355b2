#pragma once

#include "core/dynamics/team.hpp"

namespace undula {

/// Advances q'' + c q' + w^2 q = f exactly over an interval, with f held constant. With u = q':
///
///     dq = S (f - w^2 q) + B u,    u_next = B (f - w^2 q) + D u
///
/// It is stable for any stiffness, because the coefficients come from the closed-form solution.
struct Propagator {
  double step_response;     ///< S, never negative.
  double impulse_response;  ///< B = S'.
  double velocity_decay;    ///< D = B'.
};

/// The Taylor series in h. The closed forms cancel badly where w h and c h are both small.
UNDULA_HOST_DEVICE Propagator short_propagator(double stiffness, double damping, double h) {
  constexpr int terms = 24;  // The last is below 1e-18 for w h and c h up to 1.
  double before = 0;
  double term = 1;
  Propagator sum{0.5, 1, 1};
  UNDULA_UNROLLED  // That leaves no division.
      for (int n = 2; n <= terms; ++n) {
    const double next =
        damping * h * (-1.0 / n) * term - stiffness * h * h * (1.0 / (n * (n - 1))) * before;
    before = term;
    term = next;
    sum.step_response += term * (1.0 / (n + 1));
    sum.impulse_response += term;
    sum.velocity_decay += term * n;
  }
  return {sum.step_response * h * h, sum.impulse_response * h, sum.velocity_decay};
}

/// `stiffness` is w^2, which must be positive, and `damping` is c.
UNDULA_HOST_DEVICE Propagator make_propagator(double stiffness, double damping, double h) {
  if (stiffness * h * h < 1 && damping * h < 1) {
    return short_propagator(stiffness, damping, h);
  }
  const double rate = damping / 2;
  const double excess = rate * rate - stiffness;
  if (excess < 0) {
    const double frequency = root(-excess);
    const double decay = ::exp(-rate * h);
    const double sine = decay * ::sin(frequency * h) / frequency;
    const double cosine = decay * ::cos(frequency * h);
    return {max(0.0, (1 - cosine - rate * sine) / stiffness), sine, cosine - rate * sine};
  }
  // Two real decay rates, written so that they may coincide or lie far apart.
  const double spread = 2 * root(excess);
  const double fast = rate + spread / 2;
  const double slow = stiffness / fast;
  const double impulse = ::exp(-slow * h) * (spread > 0 ? -::expm1(-spread * h) / spread : h);
  return {(-::expm1(-slow * h) / slow - impulse) / fast, impulse,
          ::exp(-fast * h) - slow * impulse};
}

}  // namespace undula
