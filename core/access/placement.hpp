#pragma once

#include "core/batch/views.hpp"

// What must follow when a host changes a body between steps. One thread works on one body.
namespace undula {

/// A point in body axes.
template <class Real>
UNDULA_HOST_DEVICE Vec3<double> point_of(const BatchView<Real>& batch, std::int64_t world, int body,
                                         int point) {
  const ShapeView<Real>& shape = shape_of(batch, body);
  const std::int64_t index = body_index(batch, world, body);
  Vec3<double> place =
      double{batch.parameters[index].scale} * convert<double>(rest_point(shape, point));
  const Real* modes = modes_of(batch, world, body);
  const Real* column = point_shape(shape, point);
  for (int k = 0; k < shape.mode_count && batch.states[index].amplitude > 0; ++k, ++column) {
    place +=
        double{modes[k]} * Vec3<double>{column[0], column[shape.stride], column[2 * shape.stride]};
  }
  return place;
}

/// How far a body reaches across a set of walls that has been moved to `origin`.
template <class Real>
UNDULA_HOST_DEVICE double wall_overlap(const BatchView<Real>& batch, std::int64_t world, int body,
                                       const WallsView<Real>& walls,
                                       const Vec3<double>& origin = {}) {
  const ShapeView<Real>& shape = shape_of(batch, body);
  const std::int64_t index = body_index(batch, world, body);
  const BodyState<Real>& state = batch.states[index];
  const double radius = extent(shape, batch.parameters[index].scale, state.amplitude);
  const Vec3<double> position = state.position - origin;
  if (shape.fixed || radius < clearance(walls, position)) {
    return 0;
  }
  const Mat3<double> rotation = rotation_matrix(convert<double>(state.orientation));
  double depth = 0;
  for (int wall = 0; wall < walls.wall_count && depth <= radius; ++wall) {
    const double distance = distance_to(walls.walls[wall], position);
    const Vec3<double> normal = walls.walls[wall].normal * rotation;
    for (int vertex = 0; vertex < shape.vertex_count && distance < radius; ++vertex) {
      const Vec3<double> point = point_of(batch, world, body, shape.vertex_points[vertex]);
      depth = max(depth, -distance - dot(normal, point));
    }
  }
  return depth;
}

/// A body that has jumped loses its contacts, and is eased out of the walls, unless it is more than
/// `deepest` of its radius in them.
template <class Real>
UNDULA_HOST_DEVICE void displace(const BatchView<Real>& batch, std::int64_t world, int body,
                                 double deepest = 1) {
  const std::int64_t index = body_index(batch, world, body);
  BodyParameters<Real>& parameters = batch.parameters[index];
  BodyState<Real>& state = batch.states[index];
  const double depth =
      is_off(batch, world, body) ? 0 : wall_overlap(batch, world, body, batch.model.walls);
  state.contact_count = 0;
  state.overlap = static_cast<Real>(depth);
  parameters.control |= was_displaced;
  if (depth > deepest * parameters.scale * shape_of(batch, body).radius) {
    parameters.control |= was_misplaced;
  }
}

/// Measures a body's vibration anew, after its modes or its frequency changed.
template <class Real>
UNDULA_HOST_DEVICE void remeasure(const BatchView<Real>& batch, std::int64_t world, int body) {
  const ShapeView<Real>& shape = shape_of(batch, body);
  if (shape.mode_count == 0) {
    return;
  }
  const Real* modes = modes_of(batch, world, body);
  double elastic = 0;
  double kinetic = 0;
  for (int k = 0; k < shape.mode_count; ++k) {
    elastic += shape.stiffness_ratios[k] * square<double>(modes[k]);
    kinetic += square<double>(modes[shape.stride + k]);
  }
  const std::int64_t index = body_index(batch, world, body);
  BodyState<Real>& state = batch.states[index];
  state.amplitude = static_cast<Real>(root(elastic));
  state.envelope = static_cast<Real>(
      root(elastic + kinetic / square<double>(batch.parameters[index].frequency)));
  state.swelling = elastic > 0;
  state.peaks_left = settings::probed_peaks;
}

/// Gives a body an angular velocity, in its own axes.
template <class Real>
UNDULA_HOST_DEVICE void set_spin(const BatchView<Real>& batch, std::int64_t world, int body,
                                 const Vec3<double>& spin) {
  const std::int64_t index = body_index(batch, world, body);
  const BodyParameters<Real>& parameters = batch.parameters[index];
  batch.states[index].momentum =
      convert<Real>(parameters.mass * square<double>(parameters.scale) *
                    (batch.model.measures[batch.model.bodies[body].shape].inertia * spin));
}

/// Makes a world forget what it knew of the pairs for which `stale(body, other member)` holds.
template <class Real, class Predicate>
UNDULA_HOST_DEVICE void forget_pairs(const BatchView<Real>& batch, std::int64_t world,
                                     Predicate&& stale) {
  for (int body = 0; body < batch.model.body_count; ++body) {
    const std::int64_t index = body_index(batch, world, body);
    for (int i = 0; i < batch.states[index].pair_count; ++i) {
      Pair<Real>& pair = batch.pairs[index * batch.model.max_pairs + i];
      if (stale(body, pair.other)) {
        pair = {pair.other, -1, -1, 0, 0, {}, pair.joined};
      }
    }
  }
}

/// One thread acts on the marks that the bodies of its world were given, and clears them.
template <class Real>
UNDULA_HOST_DEVICE void gather_marks(const BatchView<Real>& batch, std::int64_t world) {
  const int bodies = batch.model.body_count;
  BodyParameters<Real>* parameters = batch.parameters + world * bodies;
  forget_pairs(batch, world, [&](int body, int other) {
    const std::int32_t others = other < bodies ? parameters[other].control : 0;
    return ((parameters[body].control | others) & was_displaced) != 0;
  });
  std::int32_t marks = 0;
  for (int body = 0; body < bodies; ++body) {
    marks |= parameters[body].control;
    parameters[body].control &= ~(was_displaced | was_spoilt | was_misplaced);
  }
  if (batch.status[world] == WorldStatus::ok && (marks & (was_spoilt | was_misplaced)) != 0) {
    batch.status[world] =
        (marks & was_spoilt) != 0 ? WorldStatus::non_finite : WorldStatus::invalid;
  }
}

}  // namespace undula
