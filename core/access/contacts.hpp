#pragma once

#include "core/access/placement.hpp"
#include "core/crowd/fixtures.hpp"
#include "core/host/access.hpp"

// The list of a world's contacts, from what the solver keeps between steps.
namespace undula {

struct MemberPose {
  Vec3<double> position;
  Mat3<double> rotation;
};

/// Of a body, or of a fixture counted after the bodies.
template <class Real>
UNDULA_HOST_DEVICE MemberPose member_pose(const BatchView<Real>& batch, std::int64_t world,
                                          int member) {
  const ModelView<Real>& model = batch.model;
  if (member < model.body_count) {
    const BodyState<Real>& state = batch.states[body_index(batch, world, member)];
    return {state.position, rotation_matrix(convert<double>(state.orientation))};
  }
  const FixtureMotion& motion = motion_of(batch, world, model.fixtures[member - model.body_count]);
  const double time = static_cast<double>(batch.clock[world]) * model.dt;
  return {position_at(motion, time), rotation_at(motion, time)};
}

template <class Real>
UNDULA_HOST_DEVICE Vec3<double> member_point(const BatchView<Real>& batch, std::int64_t world,
                                             int member, int point) {
  const ModelView<Real>& model = batch.model;
  const MemberPose pose = member_pose(batch, world, member);
  if (member < model.body_count) {
    return pose.position + pose.rotation * point_of(batch, world, member, point);
  }
  const FixtureView& fixture = model.fixtures[member - model.body_count];
  return pose.position + pose.rotation * (fixture.scale * convert<double>(rest_point(
                                                              model.shapes[fixture.shape], point)));
}

/// Lists a feature between a body and another member, if it bears a load.
template <class Real>
UNDULA_HOST_DEVICE void list_feature(const BatchView<Real>& batch, std::int64_t world, int body,
                                     int other, const StoredFeature<Real>& contact,
                                     ContactList& list) {
  if (length_squared(contact.force) == 0) {
    return;
  }
  const ModelView<Real>& model = batch.model;
  const int bodies = model.body_count;
  const Feature& feature = contact.feature;
  const int split = points_on_first(feature);
  FeaturePoints<double> points{};
  for (int i = 0; i < points_in(feature); ++i) {
    points.at[i] = member_point(batch, world, i < split ? body : other, feature.points[i]);
  }
  const Vec3<double> force = convert<double>(contact.force);
  if (feature.kind == FeatureKind::vertex_wall) {
    const Wall& wall =
        model.wall_sets[model.fixtures[other - bodies].walls].walls[feature.points[1]];
    return list.add(body, bodies + wall.container, points.at[0],
                    member_pose(batch, world, other).rotation * wall.normal, force);
  }
  const Touch<double> found = touch(feature.kind, points);
  Vec3<double> point{};
  for (int i = 0; i < split; ++i) {
    point += found.weights[i] * points.at[i];
  }
  list.add(body, other < bodies ? other : bodies + model.fixtures[other - bodies].index, point,
           found.normal, force);
}

/// One thread lists the world with this index in the access.
template <class Real>
UNDULA_HOST_DEVICE void list_contacts(const BatchView<Real>& batch, const Access& access,
                                      std::int64_t index) {
  const ModelView<Real>& model = batch.model;
  const std::int64_t world = access.first_world + index;
  const int bodies = batch.status[world] == WorldStatus::ok ? model.body_count : 0;
  ContactList list(access, index);
  for (int body = 0; body < bodies; ++body) {
    const std::int64_t own = body_index(batch, world, body);
    const BodyState<Real>& state = batch.states[own];
    // A body with pairs has its contacts with the fixed walls among them too.
    for (int i = 0; i < state.contact_count && state.pair_count == 0; ++i) {
      const StoredContact<Real>& lone = batch.contacts[own * settings::max_contacts + i];
      list_feature(batch, world, body, bodies,
                   {{FeatureKind::vertex_wall, {lone.point, lone.wall, 0, 0}},
                    lone.force * model.walls.frames[lone.wall]},
                   list);
    }
    for (int i = 0; i < state.pair_count; ++i) {
      const Pair<Real>& pair = batch.pairs[own * model.max_pairs + i];
      if (pair.manifold < 0) {
        continue;
      }
      const StoredManifold<Real>& manifold =
          batch.manifolds[world * model.max_manifolds + pair.manifold];
      for (int k = 0; k < manifold.count; ++k) {
        list_feature(batch, world, body, pair.other, manifold.contacts[k], list);
      }
    }
  }
  list.finish();
}

}  // namespace undula
