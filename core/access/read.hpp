#pragma once

#include "core/batch/views.hpp"
#include "core/host/access.hpp"

// The fields of elastic worlds, other than the vertices. Reading changes nothing.
namespace undula {

/// In body axes.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> spin_of(const BatchView<Real>& batch, std::int64_t world,
                                        int body) {
  const std::int64_t index = body_index(batch, world, body);
  const BodyParameters<Real>& parameters = batch.parameters[index];
  return (1 / (parameters.mass * square<double>(parameters.scale))) *
         convert<double>(shape_of(batch, body).inverse_inertia * batch.states[index].momentum);
}

/// What a body's modes add to the position (`level` 0) or the velocity (1) of its centre of mass.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> sway_of(const BatchView<Real>& batch, std::int64_t world, int body,
                                        int level) {
  const ShapeView<Real>& shape = shape_of(batch, body);
  if (!shape.fixed) {
    return {};
  }
  const Real* modes = modes_of(batch, world, body) + level * shape.stride;
  Vec3<double> sway{};
  for (int k = 0; k < shape.mode_count; ++k) {
    const Real* column = shape.centre_modes + k;
    sway +=
        double{modes[k]} * Vec3<double>{column[0], column[shape.stride], column[2 * shape.stride]};
  }
  return rotation_matrix(
             convert<double>(batch.states[body_index(batch, world, body)].orientation)) *
         sway;
}

/// Kinetic, elastic and gravitational.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> energy_of(const BatchView<Real>& batch, std::int64_t world) {
  Vec3<double> energy{};
  for (int body = 0; body < batch.model.body_count; ++body) {
    if (is_off(batch, world, body)) {
      continue;
    }
    const std::int64_t index = body_index(batch, world, body);
    const BodyState<Real>& state = batch.states[index];
    const ShapeView<Real>& shape = shape_of(batch, body);
    const Real* modes = modes_of(batch, world, body);
    double speed_squared = length_squared(convert<double>(state.velocity));
    double amplitude_squared = 0;
    const int vibrating = state.envelope == 0 ? 0 : shape.mode_count;
    for (int k = 0; k < vibrating; ++k) {
      amplitude_squared += shape.stiffness_ratios[k] * square<double>(modes[k]);
      speed_squared += square<double>(modes[shape.stride + k]);
    }
    const double mass = batch.parameters[index].mass;
    const double turning = dot(spin_of(batch, world, body), convert<double>(state.momentum));
    energy += Vec3<double>{
        (mass * speed_squared + turning) / 2,
        mass * square<double>(batch.parameters[index].frequency) * amplitude_squared / 2,
        -mass * dot(convert<double>(batch.gravity[world]),
                    state.position + sway_of(batch, world, body, 0))};
  }
  return energy;
}

/// One of the fields that hold a vector for each body.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> body_vector(const BatchView<Real>& batch, Field field,
                                            std::int64_t world, int body) {
  const std::int64_t index = body_index(batch, world, body);
  const BodyState<Real>& state = batch.states[index];
  switch (field) {
    case Field::position:
      return state.position + sway_of(batch, world, body, 0);
    case Field::velocity:
      return convert<double>(state.velocity) + sway_of(batch, world, body, 1);
    case Field::angular_velocity:
      return rotation_matrix(convert<double>(state.orientation)) * spin_of(batch, world, body);
    case Field::force:
      return convert<double>(batch.host_loads[index].force);
    case Field::torque:
      return convert<double>(batch.host_loads[index].torque);
    default:
      return state.contact_impulse;
  }
}

/// Where the coordinates or the velocities of the access's body are.
template <class Real>
UNDULA_HOST_DEVICE Real* modal_values(const BatchView<Real>& batch, const Access& access,
                                      std::int64_t world) {
  return modes_of(batch, world, access.body) +
         (access.field == Field::modal ? 0 : shape_of(batch, access.body).stride);
}

struct FixturePose {
  Vec3<double> position;
  Quat<double> orientation;
};

/// The pose or the target of a driven fixture, as the host sees it.
template <class Real>
UNDULA_HOST_DEVICE FixturePose shown_pose(const BatchView<Real>& batch, Field field,
                                          std::int64_t world, const FixtureView& fixture) {
  const DrivenFixture& driven = driven_of(batch, world, fixture);
  const bool target = field == Field::fixture_targets;
  return {
      target ? driven.target_position : driven.motion.position,
      (target ? driven.target_orientation : driven.motion.orientation) * fixture.built_orientation};
}

/// How many calls of read_item() fill one world.
template <class Real>
UNDULA_HOST_DEVICE int read_items(const BatchView<Real>& batch, const Access& access) {
  switch (access.field) {
    case Field::energy:
    case Field::time:
    case Field::status:
      return 1;
    case Field::modal:
    case Field::modal_velocity:
      return static_cast<int>(access.values_per_world);
    case Field::fixture_poses:
    case Field::fixture_targets:
      return batch.model.fixture_count;
    default:
      return batch.model.body_count;
  }
}

/// One `part` of the world with this `index` in the access: a body, a mode or a fixture.
template <class Real>
UNDULA_HOST_DEVICE void read_item(const BatchView<Real>& batch, const Access& access,
                                  std::int64_t index, int part) {
  const std::int64_t world = access.first_world + index;
  const Numbers out = from_element(access.values, index * access.values_per_world);
  const std::int64_t place = part;
  switch (access.field) {
    case Field::energy:
      return put(out, 0, energy_of(batch, world));
    case Field::time:
      return put(out, 0, static_cast<double>(batch.clock[world]) * batch.model.dt);
    case Field::status:
      return put(out, 0, static_cast<int>(batch.status[world]));
    case Field::enabled:
      return put(out, place, is_off(batch, world, part) ? 0 : 1);
    case Field::orientation:
      return put(out, 4 * place, batch.states[body_index(batch, world, part)].orientation);
    case Field::modal:
    case Field::modal_velocity:
      return put(out, place,
                 root(batch.parameters[body_index(batch, world, access.body)].mass) *
                     modal_values(batch, access, world)[part]);
    case Field::fixture_poses:
    case Field::fixture_targets:
      if (const FixtureView& fixture = batch.model.fixtures[part]; fixture.driven >= 0) {
        const FixturePose pose = shown_pose(batch, access.field, world, fixture);
        put(out, std::int64_t{pose_values} * fixture.driven, pose.position);
        put(out, std::int64_t{pose_values} * fixture.driven + 3, pose.orientation);
      }
      return;
    default:
      return put(out, 3 * place, body_vector(batch, access.field, world, part));
  }
}

}  // namespace undula
