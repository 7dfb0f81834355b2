#pragma once

#include "core/dynamics/propagator.hpp"
#include "core/modal/view.hpp"

// What changes an instance. Its `Lanes` share out the columns: a lane takes every
// `Lanes::count`-th from `first()` on. `all(condition)` is a vote and a barrier.
namespace undula::modal {

/// Rounded as in `advanced`, so that an undamped mode keeps its energy.
template <class Real>
UNDULA_HOST_DEVICE ModeStep<Real> step_for(const View<Real>& view, const double* parameters,
                                           int mode, double dt) {
  const auto stiffness = static_cast<Real>(stiffness_of(view, parameters, mode));
  const Propagator propagator = make_propagator(
      stiffness, parameters[damping_mass] + parameters[damping_stiffness] * stiffness, dt);
  return {stiffness, static_cast<Real>(propagator.step_response),
          static_cast<Real>(propagator.impulse_response),
          static_cast<Real>(propagator.velocity_decay)};
}

template <class Real>
UNDULA_HOST_DEVICE ModeState<Real> advanced(const ModeStep<Real>& step,
                                            const ModeState<Real>& state, Real force) {
  const Real drive = force - step.stiffness * state.coordinate;
  return {state.coordinate + (step.step_response * drive + step.impulse_response * state.velocity),
          step.impulse_response * drive + step.velocity_decay * state.velocity};
}

template <class Real>
UNDULA_HOST_DEVICE ModeState<Real> next_state(const View<Real>& view, std::int64_t index,
                                              Real force) {
  const ModeStep<Real> step = view.steps[index];
  return advanced(step, {view.coordinates[index], view.velocities[index]}, force);
}

/// Adds the listed forces to `loads`. Returns false if one names no vertex.
template <class Lanes, class Real>
UNDULA_TEAM bool add_listed_forces(const View<Real>& view, const StepRequest& request,
                                   std::int64_t instance, Real* loads) {
  for (std::int64_t i = request.listed * instance; i < request.listed * (instance + 1); ++i) {
    const std::int64_t vertex = request.listed_vertices[i];
    if (vertex == -1) {
      continue;
    }
    if (vertex < 0 || 3 * vertex >= view.rows) {
      return false;
    }
    const Vec3<Real> force = convert<Real>(request.listed_forces.vector_at(3 * i));
    const Real* x = view.projection + 3 * vertex * view.columns;
    const Real* y = x + view.columns;
    const Real* z = y + view.columns;
    for (int column = Lanes::first(); column < view.columns; column += Lanes::count) {
      loads[column] += dot(force, {x[column], y[column], z[column]});
    }
  }
  return true;
}

/// From a projection on the unit basis to the instance's modal force, net force or net torque.
template <class Real>
UNDULA_HOST_DEVICE Real whole_load(const View<Real>& view, const StepRequest& request,
                                   std::int64_t instance, int column, double shrinking,
                                   double projected) {
  if (column >= view.modes) {
    const bool torque = column >= view.modes + 3;
    return static_cast<Real>(projected * (torque ? parameters_of(view, instance)[scale] : 1));
  }
  double load = shrinking * projected;
  if (request.modal_forces.data != nullptr) {
    load += request.modal_forces[instance * view.modes + column];
  }
  if (request.gravity.data != nullptr && view.integrals != nullptr) {
    const double* integral = view.integrals + column;
    load += dot(request.gravity.vector_at(3 * instance),
                {integral[0], integral[view.modes], integral[2 * view.modes]}) /
            shrinking;
  }
  return static_cast<Real>(load);
}

/// Fills the loads and the coefficients, and returns what the step would make of the status.
/// `first` gets what it would make of each lane's first mode.
template <class Lanes, class Real>
UNDULA_TEAM WorldStatus try_step(const View<Real>& view, const StepRequest& request,
                                 std::int64_t instance, ModeState<Real>& first) {
  const double* parameters = parameters_of(view, instance);
  Real* loads = view.loads + instance * view.columns;
  ModeStep<Real>* steps = view.steps + instance * view.modes;
  const bool projected = request.vertex_forces.data != nullptr || request.listed > 0;
  if (projected && request.vertex_forces.data == nullptr) {
    for (int column = Lanes::first(); column < view.columns; column += Lanes::count) {
      loads[column] = 0;
    }
  }
  const bool stale = view.intervals[instance] != request.dt;
  if (stale) {
    for (int mode = Lanes::first(); mode < view.modes; mode += Lanes::count) {
      steps[mode] = step_for(view, parameters, mode, request.dt);
    }
  }
  const bool known = add_listed_forces<Lanes>(view, request, instance, loads);
  const bool weighed = request.gravity.data != nullptr;
  const double shrinking = projected || weighed ? 1 / root(mass_ratio(parameters)) : 1;
  bool finite = true;
  for (int column = Lanes::first(); column < view.columns; column += Lanes::count) {
    const Real load =
        projected || column < view.modes
            ? whole_load(view, request, instance, column, shrinking, projected ? loads[column] : 0)
            : 0;
    loads[column] = load;
    finite = finite && is_finite(load);
    if (column < view.modes) {
      const ModeState<Real> next = next_state(view, instance * view.modes + column, load);
      finite = finite && is_finite(next.coordinate) && is_finite(next.velocity);
      first = column < Lanes::count ? next : first;
    }
  }
  finite = Lanes::all(finite);
  if (stale && Lanes::first() == 0) {
    view.intervals[instance] = request.dt;
  }
  return !known ? WorldStatus::invalid : finite ? WorldStatus::ok : WorldStatus::non_finite;
}

/// If forces are given for all vertices, `view.loads` holds their projection already. An instance
/// that has failed keeps its state and has no loads.
template <class Lanes, class Real>
UNDULA_TEAM void advance_instance(const View<Real>& view, const StepRequest& request,
                                  std::int64_t instance) {
  WorldStatus status = view.status[instance];
  ModeState<Real> first{};
  if (status == WorldStatus::ok) {
    status = try_step<Lanes>(view, request, instance, first);
    if (status != WorldStatus::ok && Lanes::first() == 0) {
      view.status[instance] = status;
    }
  }
  Real* loads = view.loads + instance * view.columns;
  if (status != WorldStatus::ok) {
    for (int column = Lanes::first(); column < view.columns; column += Lanes::count) {
      loads[column] = 0;
    }
    return;
  }
  for (int mode = Lanes::first(); mode < view.modes; mode += Lanes::count) {
    const std::int64_t index = instance * view.modes + mode;
    const ModeState<Real> next = mode < Lanes::count ? first : next_state(view, index, loads[mode]);
    view.coordinates[index] = next.coordinate;
    view.velocities[index] = next.velocity;
  }
}

/// An instance that has failed takes parameters too, so that it can be mended and then reset.
template <class Real>
UNDULA_HOST_DEVICE void write_parameter(const View<Real>& view, int parameter, double value,
                                        std::int64_t instance) {
  if (is_in_range(parameter, value)) {
    view.parameters[parameter_count * instance + parameter] = value;
    view.intervals[instance] = 0;
  } else if (view.status[instance] == WorldStatus::ok) {
    view.status[instance] = WorldStatus::invalid;
  }
}

template <class Lanes, class Real>
UNDULA_TEAM void write_state(const View<Real>& view, const WriteRequest& request,
                             std::int64_t instance) {
  if (view.status[instance] != WorldStatus::ok) {
    return;
  }
  const std::int64_t first = instance * view.modes;
  bool finite = true;
  for (int mode = Lanes::first(); mode < view.modes; mode += Lanes::count) {
    finite = finite && magnitude(request.values[first + mode]) <= largest<Real>;
  }
  if (!Lanes::all(finite)) {
    if (Lanes::first() == 0) {
      view.status[instance] = WorldStatus::non_finite;
    }
    return;
  }
  Real* values = request.field == ModalField::coordinates ? view.coordinates : view.velocities;
  for (int mode = Lanes::first(); mode < view.modes; mode += Lanes::count) {
    values[first + mode] = static_cast<Real>(request.values[first + mode]);
  }
}

template <class Lanes, class Real>
UNDULA_TEAM void reset_instance(const View<Real>& view, std::int64_t instance) {
  for (int column = Lanes::first(); column < view.columns; column += Lanes::count) {
    view.loads[instance * view.columns + column] = 0;
    if (column < view.modes) {
      view.coordinates[instance * view.modes + column] = 0;
      view.velocities[instance * view.modes + column] = 0;
    }
  }
  if (Lanes::first() == 0) {
    view.status[instance] = WorldStatus::ok;
  }
}

template <class Lanes, class Real>
UNDULA_TEAM void write_instance(const View<Real>& view, const WriteRequest& request,
                                std::int64_t instance) {
  if (request.mask != nullptr && request.mask[instance] == 0) {
    return;
  }
  if (request.values.data == nullptr) {
    reset_instance<Lanes>(view, instance);
  } else if (!is_parameter(request.field)) {
    write_state<Lanes>(view, request, instance);
  } else if (Lanes::first() == 0) {
    write_parameter(view, parameter_of(request.field), request.values[instance], instance);
  }
}

}  // namespace undula::modal
