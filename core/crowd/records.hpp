#pragma once

#include <cstdint>

#include "core/contact/feature.hpp"
#include "core/math/quat.hpp"

// What a batch stores for a *crowd*: a world with several bodies, a mesh or a moving fixture.
namespace undula {

/// A steady motion, from a pose at time `start`.
struct FixtureMotion {
  Vec3<double> position;
  Quat<double> orientation;
  Vec3<double> velocity;
  Vec3<double> angular_velocity;
  double start;
};

/// A fixture that the host moves, in one world. It stands still between calls of step().
struct DrivenFixture {
  FixtureMotion motion;
  Vec3<double> target_position;
  Quat<double> target_orientation;
};

/// A position, then an orientation.
inline constexpr int pose_values = 7;

/// A container or obstacle. All fixed planes, boxes and spheres that are walls form the first one.
struct FixtureView {
  std::int32_t shape;   ///< Negative if it is a set of walls.
  std::int32_t walls;   ///< Among the model's sets of walls.
  std::int32_t index;   ///< Among the scene's containers and obstacles.
  std::int32_t driven;  ///< Among the driven fixtures, or negative.
  double scale;
  double radius;  ///< Infinite for a plane.
  /// Walls are built with the scene's orientation, so their motion's counts on from this one.
  Quat<double> built_orientation;
  FixtureMotion motion;  ///< Of a driven fixture, only the start.
};

/// Two members that may touch. It is listed with the first, which is a body.
template <class Real>
struct Pair {
  std::int32_t other;     ///< A body, or a fixture counted after the bodies.
  std::int32_t manifold;  ///< Negative while they have no contact.
  Real freedom;           ///< How far they may still move relative to each other without a search.
  Real reach;             ///< How deep the next search looks; 0 before the first.
  Real depth;             ///< Of their overlap.
  Vec3<Real> direction;   ///< Of their last divide, in the axes of the second; or zero.
  /// Whether neither is loose and they touched at time 0, as a beam does the wall that it is set
  /// in. Their surfaces may cross, so only features that come from outside count.
  std::int32_t joined;
};

template <class Real>
struct StoredFeature {
  Feature feature;
  Vec3<Real> force;  ///< In world axes.
};

template <class Real>
struct StoredManifold {
  std::int32_t count;
  std::int32_t colour;
  StoredFeature<Real> contacts[settings::max_pair_contacts];
};

template <class To, class From>
Pair<To> convert(const Pair<From>& a) {
  return {a.other,
          a.manifold,
          static_cast<To>(a.freedom),
          static_cast<To>(a.reach),
          static_cast<To>(a.depth),
          convert<To>(a.direction),
          a.joined};
}

template <class To, class From>
StoredManifold<To> convert(const StoredManifold<From>& a) {
  StoredManifold<To> result{a.count, a.colour, {}};
  for (int i = 0; i < a.count; ++i) {
    result.contacts[i] = {a.contacts[i].feature, convert<To>(a.contacts[i].force)};
  }
  return result;
}

}  // namespace undula
