#pragma once

#include "core/batch/views.hpp"
#include "core/contact/solver.hpp"

namespace undula {

/// A team's working memory: shared memory on the GPU.
template <class Real>
struct Scratch {
  static constexpr int vector_count = state_vectors + 4;

  Real* vectors;            ///< [vector_count][max_stride]
  Contact<Real>* contacts;  ///< [max_contacts]
};

/// One body while a team advances it. It is read from the batch once and written back once.
template <class Real>
struct ActiveBody {
  const ModelView<Real>& model;
  const ShapeView<Real>& shape;
  int index;
  int stride;
  int spans;        ///< Into which its world cuts this step.
  double interval;  ///< The length of one.

  Vec3<Real> gravity;
  const Real* container_friction;
  const TimedForce* forces;
  const HostLoad<Real>* host_load;
  const Real* modal_loads;  ///< Null without vertex forces.
  BodyParameters<Real> parameters;
  Real inverse_mass;
  Mat3<Real> inverse_inertia;

  BodyState<Real> state;
  Real* coordinates;
  Real* velocities;
  StoredContact<Real>* stored_contacts;
  Real* propagators;
  Division cached_division;

  Real* modal_force;      ///< Per unit mass.
  Real* free_change;      ///< Of the coordinates in a substep, without contacts.
  Real* modal_motion;     ///< The solver's unknown.
  Real* end_coordinates;  ///< At the end of the interval.
  Contact<Real>* contacts;
};

/// Reads all but the modes.
template <class Real>
UNDULA_HOST_DEVICE ActiveBody<Real> bind_body(const BatchView<Real>& batch, std::int64_t world,
                                              int body, int spans, const Scratch<Real>& scratch) {
  const ModelView<Real>& model = batch.model;
  const ShapeView<Real>& shape = shape_of(batch, body);
  const std::int64_t index = body_index(batch, world, body);
  const BodyParameters<Real> parameters = batch.parameters[index];
  const int stride = shape.stride;
  return {
      .model = model,
      .shape = shape,
      .index = body,
      .stride = stride,
      .spans = spans,
      .interval = model.dt / spans,
      .gravity = batch.gravity[world],
      .container_friction = batch.container_friction + world * model.friction_count,
      .forces = batch.forces + world * model.force_count,
      .host_load = batch.host_loads + index,
      .modal_loads = (parameters.control & host_vertex_forces) != 0
                         ? modal_loads_of(batch, world, body)
                         : nullptr,
      .parameters = parameters,
      .inverse_mass = 1 / parameters.mass,
      .inverse_inertia = (1 / (parameters.mass * square(parameters.scale))) * shape.inverse_inertia,
      .state = batch.states[index],
      .coordinates = scratch.vectors,
      .velocities = scratch.vectors + stride,
      .stored_contacts = batch.contacts + index * settings::max_contacts,
      .propagators = batch.propagators + propagator_vectors * mode_index(batch, world, body),
      .cached_division = batch.cached_divisions[index],
      .modal_force = scratch.vectors + 2 * stride,
      .free_change = scratch.vectors + 3 * stride,
      .modal_motion = scratch.vectors + 4 * stride,
      .end_coordinates = scratch.vectors + 5 * stride,
      .contacts = scratch.contacts};
}

template <class Team, class Real>
UNDULA_TEAM_INLINE ActiveBody<Real> load_body(const Team& team, const BatchView<Real>& batch,
                                              std::int64_t world, int body, int spans,
                                              const Scratch<Real>& scratch) {
  copy_modes(team, modes_of(batch, world, body), scratch.vectors,
             state_vectors * shape_of(batch, body).stride);
  return bind_body(batch, world, body, spans, scratch);
}

template <class Team, class Real>
UNDULA_TEAM void store_body(const Team& team, const BatchView<Real>& batch, std::int64_t world,
                            const ActiveBody<Real>& body) {
  const std::int64_t index = body_index(batch, world, body.index);
  copy_modes(team, body.coordinates, modes_of(batch, world, body.index),
             state_vectors * body.stride);
  team.write(batch.states[index], body.state);
  team.write(batch.cached_divisions[index], body.cached_division);
}

/// Whether no contact can move any part of a body.
template <class Real>
UNDULA_HOST_DEVICE bool is_immovable(const ShapeView<Real>& shape,
                                     const BodyParameters<Real>& parameters) {
  return shape.fixed && parameters.rigid_contact != 0;
}

template <class Real>
UNDULA_HOST_DEVICE Real radius_of(const ActiveBody<Real>& body) {
  return body.parameters.scale * body.shape.radius;
}

}  // namespace undula
