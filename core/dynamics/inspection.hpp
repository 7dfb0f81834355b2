#pragma once

#include "core/dynamics/strain.hpp"

// What teams find out about worlds between steps. It changes nothing.
namespace undula {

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
      strain = probe_strain(team, shape.probes, shape.probe_count, shape.mode_count,
                            modes_of(batch, world, body), strain * parameters.scale) /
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
  std::int32_t near_triangles;  ///< What gather_walls returned.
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
