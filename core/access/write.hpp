#pragma once

#include "core/access/placement.hpp"
#include "core/access/read.hpp"

// Writing the fields of elastic worlds. In a first pass each thread changes its own part of a world
// and marks the body; in a second, one thread for each world acts on the marks.
namespace undula {

template <class Real>
UNDULA_HOST_DEVICE void set_control(BodyParameters<Real>& parameters, Control bit, bool on) {
  parameters.control = on ? parameters.control | bit : parameters.control & ~bit;
}

/// Whether a vector stays finite in the batch's precision.
template <class Real>
UNDULA_HOST_DEVICE bool fits(const Vec3<double>& a) {
  return magnitude(a.x) + magnitude(a.y) + magnitude(a.z) <= largest<Real>;
}

/// A fixed body's frame has no velocity to set.
template <class Real>
UNDULA_HOST_DEVICE void write_vector(const BatchView<Real>& batch, Field field, std::int64_t world,
                                     int body, const Vec3<double>& value) {
  const std::int64_t index = body_index(batch, world, body);
  BodyState<Real>& state = batch.states[index];
  HostLoad<Real>& load = batch.host_loads[index];
  if (!fits<Real>(value)) {
    batch.parameters[index].control |= was_spoilt;
  } else if (field == Field::position) {
    state.position = value - sway_of(batch, world, body, 0);
    displace(batch, world, body);
  } else if (field == Field::force || field == Field::torque) {
    (field == Field::force ? load.force : load.torque) = convert<Real>(value);
    set_control(batch.parameters[index], field == Field::force ? host_force : host_torque,
                length_squared(value) > 0);
  } else if (shape_of(batch, body).fixed) {
    return;
  } else if (field == Field::velocity) {
    state.velocity = convert<Real>(value);
  } else {
    set_spin(batch, world, body, value * rotation_matrix(convert<double>(state.orientation)));
  }
}

/// The body keeps its position and its angular velocity in the world.
template <class Real>
UNDULA_HOST_DEVICE void write_orientation(const BatchView<Real>& batch, std::int64_t world,
                                          int body, Quat<double> value) {
  const std::int64_t index = body_index(batch, world, body);
  if (!make_unit(value)) {
    batch.parameters[index].control |= was_spoilt;
    return;
  }
  const Vec3<double> position = body_vector(batch, Field::position, world, body);
  const Vec3<double> spin = body_vector(batch, Field::angular_velocity, world, body);
  batch.states[index].orientation = convert<Real>(value);
  set_spin(batch, world, body, spin * rotation_matrix(value));
  write_vector(batch, Field::position, world, body, position);
}

template <class Real>
UNDULA_HOST_DEVICE void write_modes(const BatchView<Real>& batch, const Access& access,
                                    std::int64_t world, const Numbers& given) {
  BodyParameters<Real>& parameters = batch.parameters[body_index(batch, world, access.body)];
  if (!all_finite(given, 0, access.values_per_world)) {
    parameters.control |= was_spoilt;
    return;
  }
  Real* modes = modal_values(batch, access, world);
  bool changed = false;
  for (int k = 0; k < access.values_per_world; ++k) {
    if (!holds(given, k, root(parameters.mass) * modes[k])) {
      modes[k] = static_cast<Real>(get(given, k) / root(parameters.mass));
      changed = true;
    }
  }
  if (changed) {
    remeasure(batch, world, access.body);
  }
  if (changed && access.field == Field::modal) {
    displace(batch, world, access.body);
  }
}

/// Part k sums over the vertices for mode k, and the last part for the rigid motion.
template <class Real>
UNDULA_HOST_DEVICE void write_vertex_forces(const BatchView<Real>& batch, std::int64_t world,
                                            int body, int part, const Numbers& given) {
  const ShapeView<Real>& shape = shape_of(batch, body);
  const bool rigid = part == shape.stride;
  Vec3<double> total{};
  Mat3<double> moment{};
  double size = 0;
  for (int vertex = 0; vertex < shape.vertex_count; ++vertex) {
    const Vec3<double> force = get_vector(given, std::int64_t{3} * vertex);
    if (length_squared(force) == 0) {
      continue;
    }
    const int point = shape.vertex_points[vertex];
    const Real* column = point_shape(shape, point) + (rigid ? 0 : part);
    const Vec3<double> arm =
        rigid ? convert<double>(rest_point(shape, point))
              : Vec3<double>{column[0], column[shape.stride], column[2 * shape.stride]};
    moment.x += force.x * arm;
    moment.y += force.y * arm;
    moment.z += force.z * arm;
    total += force;
    size += length(force);
  }
  if (rigid) {
    const std::int64_t index = body_index(batch, world, body);
    batch.host_loads[index].vertex_force = convert<Real>(total);
    batch.host_loads[index].vertex_moment = convert<Real>(moment);
    set_control(batch.parameters[index], host_vertex_forces, size > 0);
    set_control(batch.parameters[index], was_spoilt, !(size <= largest<Real>));
    return;
  }
  Real* out = modal_loads_of(batch, world, body) + part;
  for (const Vec3<double>& row : {moment.x, moment.y, moment.z}) {
    for (const double value : {row.x, row.y, row.z}) {
      *out = static_cast<Real>(value);
      out += shape.stride;
    }
  }
}

template <class Real>
UNDULA_HOST_DEVICE void write_fixtures(const BatchView<Real>& batch, Field field,
                                       std::int64_t world, const Numbers& given) {
  for (int i = 0; i < batch.model.fixture_count; ++i) {
    const FixtureView& fixture = batch.model.fixtures[i];
    if (fixture.driven < 0) {
      continue;
    }
    const std::int64_t first = std::int64_t{pose_values} * fixture.driven;
    const FixturePose shown = shown_pose(batch, field, world, fixture);
    const bool moved = !holds(given, first, shown.position);
    const bool turned = !holds(given, first + 3, shown.orientation);
    Quat<double> orientation = get_quaternion(given, first + 3);
    if (!all_finite(given, first, pose_values) || !make_unit(orientation)) {
      batch.status[world] = WorldStatus::non_finite;
      return;
    }
    DrivenFixture& driven = driven_of(batch, world, fixture);
    const bool at_once = field == Field::fixture_poses;
    if (moved) {
      (at_once ? driven.motion.position : driven.target_position) = get_vector(given, first);
    }
    if (turned) {
      (at_once ? driven.motion.orientation : driven.target_orientation) =
          orientation * conjugate(fixture.built_orientation);
    }
    if (at_once && (moved || turned)) {
      driven = {driven.motion, driven.motion.position, driven.motion.orientation};
      forget_pairs(batch, world,
                   [&](int, int other) { return other == batch.model.body_count + i; });
    }
  }
}

/// How many calls of write_item() cover one world.
template <class Real>
UNDULA_HOST_DEVICE int write_items(const BatchView<Real>& batch, const Access& access, int stride) {
  switch (access.field) {
    case Field::modal:
    case Field::modal_velocity:
    case Field::fixture_poses:
    case Field::fixture_targets:
      return 1;
    case Field::vertex_forces:
      return stride + 1;
    default:
      return batch.model.body_count;
  }
}

template <class Real>
UNDULA_HOST_DEVICE void write_item(const BatchView<Real>& batch, const Access& access,
                                   std::int64_t index, int part) {
  const std::int64_t world = access.first_world + index;
  const Numbers given = from_element(access.values, index * access.values_per_world);
  const std::int64_t place = part;
  switch (access.field) {
    case Field::modal:
    case Field::modal_velocity:
      return write_modes(batch, access, world, given);
    case Field::fixture_poses:
    case Field::fixture_targets:
      return write_fixtures(batch, access.field, world, given);
    case Field::vertex_forces:
      return write_vertex_forces(batch, world, access.body, part, given);
    case Field::enabled:
      if (const bool off = get(given, place) == 0; off != is_off(batch, world, part)) {
        set_control(batch.parameters[body_index(batch, world, part)], switched_off, off);
        displace(batch, world, part);
      }
      return;
    case Field::orientation:
      if (!holds(given, 4 * place,
                 convert<double>(batch.states[body_index(batch, world, part)].orientation))) {
        write_orientation(batch, world, part, get_quaternion(given, 4 * place));
      }
      return;
    default:
      if (!holds(given, 3 * place, body_vector(batch, access.field, world, part))) {
        write_vector(batch, access.field, world, part, get_vector(given, 3 * place));
      }
  }
}

}  // namespace undula
