#pragma once

#include "core/dynamics/strain.hpp"

// What callers read from a batch. Reading changes nothing.
namespace undula {

/// An array of float or of double.
struct OutputArray {
  void* data;
  Precision precision;
};

UNDULA_HOST_DEVICE void put(const OutputArray& out, std::int64_t index, double value) {
  if (out.precision == Precision::float32) {
    static_cast<float*>(out.data)[index] = static_cast<float>(value);
  } else {
    static_cast<double*>(out.data)[index] = value;
  }
}

template <class Real>
UNDULA_HOST_DEVICE void put(const OutputArray& out, std::int64_t index, const Vec3<Real>& value) {
  put(out, index, value.x);
  put(out, index + 1, value.y);
  put(out, index + 2, value.z);
}

/// A field of consecutive worlds.
struct Reading {
  Field field;
  int body;  ///< For `modal` and `vertices`.
  std::int64_t first_world;
  std::int64_t worlds;
  std::int64_t values_per_world;
  OutputArray out;
};

UNDULA_HOST_DEVICE std::int64_t bytes_of(const Reading& reading) {
  const std::int64_t size = reading.out.precision == Precision::float32 ? 4 : 8;
  return reading.worlds * reading.values_per_world * size;
}

/// The `count` worlds of a reading that follow its first `skipped`.
UNDULA_HOST_DEVICE Reading part_of(Reading reading, std::int64_t skipped, std::int64_t count) {
  reading.worlds = skipped;
  reading.out.data = static_cast<unsigned char*>(reading.out.data) + bytes_of(reading);
  reading.first_world += skipped;
  reading.worlds = count;
  return reading;
}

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
    const std::int64_t index = body_index(batch, world, body);
    const BodyState<Real>& state = batch.states[index];
    const ShapeView<Real>& shape = shape_of(batch, body);
    const Real* modes = modes_of(batch, world, body);
    double speed_squared = length_squared(convert<double>(state.velocity));
    double amplitude_squared = 0;
    for (int k = 0; k < shape.mode_count; ++k) {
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

/// How many calls of `observe` fill one world.
template <class Real>
UNDULA_HOST_DEVICE int items_per_world(const BatchView<Real>& batch, const Reading& reading) {
  if (reading.field == Field::energy) {
    return 1;
  }
  return reading.field == Field::modal ? static_cast<int>(reading.values_per_world)
                                       : batch.model.body_count;
}

/// Writes one item of any field but `vertices`: a body's vector, a world's energies or a mode.
template <class Real>
UNDULA_HOST_DEVICE void observe(const BatchView<Real>& batch, const Reading& reading,
                                std::int64_t item) {
  const int items = items_per_world(batch, reading);
  const std::int64_t world = reading.first_world + item / items;
  const int part = static_cast<int>(item % items);
  const std::int64_t index =
      body_index(batch, world, reading.field == Field::modal ? reading.body : part);
  const BodyState<Real>& state = batch.states[index];
  switch (reading.field) {
    case Field::position:
      return put(reading.out, 3 * item, state.position + sway_of(batch, world, part, 0));
    case Field::orientation:
      put(reading.out, 4 * item, state.orientation.w);
      return put(reading.out, 4 * item + 1, state.orientation.axis);
    case Field::velocity:
      return put(reading.out, 3 * item,
                 convert<double>(state.velocity) + sway_of(batch, world, part, 1));
    case Field::angular_velocity:
      return put(reading.out, 3 * item,
                 rotation_matrix(convert<double>(state.orientation)) * spin_of(batch, world, part));
    case Field::energy:
      return put(reading.out, 3 * item, energy_of(batch, world));
    case Field::contact_impulse:
      return put(reading.out, 3 * item, state.contact_impulse);
    case Field::modal:
      return put(reading.out, item,
                 root(batch.parameters[index].mass) * modes_of(batch, world, reading.body)[part]);
    default:
      return;
  }
}

/// A surface vertex in the world, from its place in body axes.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> world_vertex(const BodyState<Real>& state,
                                             const Mat3<Real>& rotation, const Vec3<Real>& local) {
  return state.position + convert<double>(rotation * local);
}

template <class Team, class Real>
UNDULA_TEAM WorldReport report_world(const Team& team, const BatchView<Real>& batch,
                                     std::int64_t world) {
  WorldReport report{batch.status[world], false, 0, 0};
  for (int body = 0; body < batch.model.body_count; ++body) {
    const std::int64_t index = body_index(batch, world, body);
    const BodyState<Real>& state = batch.states[index];
    const BodyParameters<Real>& parameters = batch.parameters[index];
    const ShapeView<Real>& shape = shape_of(batch, body);
    Real strain = state.max_strain;
    // A body that is still being compressed has not passed its peak yet.
    if (state.swelling != 0 && shape.strain_gain * state.amplitude > strain * parameters.scale) {
      strain = probe_strain(team, shape, modes_of(batch, world, body), strain * parameters.scale) /
               parameters.scale;
    }
    report.stiff = report.stiff || (parameters.rigid_contact != 0 && shape.mode_count > 0);
    report.max_penetration = max<double>(report.max_penetration, state.max_penetration);
    report.max_strain = max<double>(report.max_strain, strain);
  }
  return report;
}

/// What collision detection finds for a body as it stands.
struct Detection {
  Intrusion<double> deepest;
  std::int32_t near_triangles;  ///< How many the tree returned.
};

/// Runs both traversals alone, as if the body were shifted by `offset`.
template <class Team, class Real>
UNDULA_TEAM Detection detect_body(Team& team, const BatchView<Real>& batch, std::int64_t world,
                                  int body, const Vec3<Real>& offset) {
  const std::int64_t index = body_index(batch, world, body);
  const BodyState<Real>& state = batch.states[index];
  const ShapeView<Real>& shape = shape_of(batch, body);
  const Pose<Real> pose{offset, rotation_matrix(state.orientation), batch.parameters[index].scale,
                        state.amplitude, modes_of(batch, world, body)};
  const int triangles =
      team.gather_walls(batch.model.walls, state.position,
                        length(offset) + extent(shape, pose.scale, pose.amplitude));
  const Intrusion<Real> deepest = team.find_deepest(batch.model.walls, shape, pose,
                                                    static_cast<const Contact<Real>*>(nullptr), 0);
  return {{deepest.gap, deepest.point, deepest.wall}, triangles};
}

}  // namespace undula
