#pragma once

#include "core/access/placement.hpp"
#include "core/access/read.hpp"

// From a world's values to its parameters and to its state at time 0.
namespace undula {

template <class Real>
UNDULA_HOST_DEVICE BodyParameters<double> body_parameters(const BatchView<Real>& batch, int body,
                                                          const BodyProperties& given) {
  const ShapeMeasures& shape = batch.model.measures[batch.model.bodies[body].shape];
  const double frequency =
      root(shape.lowest_eigenvalue * given.young / given.density) / given.scale;
  const double phase = frequency * batch.model.dt;
  // Enough substeps by hand resolve even a stiff body.
  const bool stiff = phase > settings::stiff_phase &&
                     phase > 2 * settings::max_substep_phase * batch.model.substeps;
  return {.mass = given.density * shape.volume * given.scale * square(given.scale),
          .scale = given.scale,
          .frequency = frequency,
          .damping_mass = given.damping_mass,
          .damping_stiffness = given.damping_stiffness,
          .friction = given.friction,
          .restitution = given.restitution,
          .rigid_contact = stiff || shape_of(batch, body).mode_count == 0,
          .control = 0};
}

UNDULA_HOST_DEVICE const BodyProperties& given_to(const ValueTable& table, std::int64_t world,
                                                  int body) {
  return part_at<BodyProperties>(row_of(table, world), table.layout.bodies, body);
}

template <class Real>
UNDULA_HOST_DEVICE void start_body(const BatchView<Real>& batch, const ValueTable& table,
                                   std::int64_t world, int body) {
  const BodyProperties& given = given_to(table, world, body);
  const std::int64_t index = body_index(batch, world, body);
  const BodyParameters<double> parameters = body_parameters(batch, body, given);
  BodyState<double> state{};
  state.position = vector_at(given.position);
  state.orientation = quaternion_at(given.orientation);
  const bool oriented = make_unit(state.orientation);
  state.velocity = vector_at(given.velocity);
  state.momentum = parameters.mass * square(given.scale) *
                   (batch.model.measures[batch.model.bodies[body].shape].inertia *
                    (vector_at(given.angular_velocity) * rotation_matrix(state.orientation)));
  batch.parameters[index] = convert<Real>(parameters);
  batch.states[index] = convert<Real>(state);
  batch.host_loads[index] = {};
  batch.cached_divisions[index] = {};
  Real* modes = modes_of(batch, world, body);
  for (int k = 0; k < state_vectors * shape_of(batch, body).stride; ++k) {
    modes[k] = 0;
  }
  // The host has refused deeper overlaps in episode 0, and rounding must not refuse any more.
  constexpr double deepest = settings::max_initial_overlap + settings::slop;
  displace(batch, world, body, deepest);
  bool placed = oriented;
  for (int i = 0; i < batch.model.fixture_count; ++i) {
    if (const FixtureView& fixture = batch.model.fixtures[i]; fixture.walls > 0) {
      placed = placed && wall_overlap(batch, world, body, batch.model.wall_sets[fixture.walls],
                                      fixture.motion.position) <=
                             deepest * given.scale * shape_of(batch, body).radius;
    }
  }
  batch.states[index].max_penetration = batch.states[index].overlap;
  batch.parameters[index].control |= placed ? 0 : was_misplaced;
}

template <class Real>
UNDULA_HOST_DEVICE bool same_material(const BodyParameters<Real>& a,
                                      const BodyParameters<Real>& b) {
  return a.mass == b.mass && a.scale == b.scale && a.frequency == b.frequency &&
         a.damping_mass == b.damping_mass && a.damping_stiffness == b.damping_stiffness;
}

/// The body keeps its shape and all its velocities.
template <class Real>
UNDULA_HOST_DEVICE void retune_body(const BatchView<Real>& batch, const ValueTable& table,
                                    std::int64_t world, int body) {
  const std::int64_t index = body_index(batch, world, body);
  const BodyParameters<Real> before = batch.parameters[index];
  BodyParameters<Real> after =
      convert<Real>(body_parameters(batch, body, given_to(table, world, body)));
  after.control = before.control;
  if (!is_finite(after.mass + after.frequency)) {
    batch.parameters[index].control |= was_misplaced;
    return;
  }
  const Vec3<double> spin = spin_of(batch, world, body);
  batch.parameters[index] = after;
  if (!same_material(before, after)) {
    batch.cached_divisions[index] = {};
    set_spin(batch, world, body, spin);
    remeasure(batch, world, body);
  }
  if (after.scale != before.scale) {
    displace(batch, world, body);
  }
}

/// What belongs to no body.
template <class Real>
UNDULA_HOST_DEVICE void retune_world(const BatchView<Real>& batch, const ValueTable& table,
                                     std::int64_t world) {
  const ModelView<Real>& model = batch.model;
  const double* row = row_of(table, world);
  batch.gravity[world] = convert<Real>(vector_at(part_at<Vector3>(row, 0)));
  for (int i = 0; i < model.friction_count; ++i) {
    batch.container_friction[world * model.friction_count + i] =
        static_cast<Real>(row[table.layout.frictions + i]);
  }
  for (int i = 0; i < model.force_count; ++i) {
    const auto& pulse = part_at<Pulse>(row, table.layout.pulses, i);
    batch.forces[world * model.force_count + i] = {vector_at(pulse.force), pulse.start, pulse.stop};
  }
  if (!is_valid(table, world)) {
    batch.status[world] = WorldStatus::invalid;
  }
}

template <class Real>
UNDULA_HOST_DEVICE void start_world(const BatchView<Real>& batch, const ValueTable& table,
                                    std::int64_t world) {
  batch.status[world] = WorldStatus::ok;
  batch.clock[world] = 0;
  for (int i = 0; i < batch.model.fixture_count; ++i) {
    if (const FixtureView& fixture = batch.model.fixtures[i]; fixture.driven >= 0) {
      driven_of(batch, world, fixture) = {fixture.motion, fixture.motion.position,
                                          fixture.motion.orientation};
    }
  }
  retune_world(batch, table, world);
}

}  // namespace undula
