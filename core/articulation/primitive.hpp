#pragma once

#include <undula/articulation.hpp>

#include "core/articulation/mass.hpp"

namespace undula::articulated {

/// kg/m^3, where a file gives none.
inline constexpr double default_density = 1000;

/// A shape as a model's file gives it.
struct Primitive {
  enum class Kind { sphere, capsule, ellipsoid, cylinder, box };

  Kind kind = Kind::sphere;
  /// A radius; a radius and half the straight length, along z; or three half-extents.
  Vector3 size{};
  Pose pose;  ///< In its link's frame.

  /// How many of `size` the kind uses.
  int dimensions() const;
  bool has_extent() const;

  /// In the link's frame, at 1 kg/m^3; or as a thin shell of 1 kg/m^2.
  Mass solid() const;
  Mass shell() const;

  bool is_supported() const { return kind != Kind::ellipsoid && kind != Kind::cylinder; }

  /// The shape itself, or the nearest supported one of the same volume, so that buoyancy holds.
  LinkShape link_shape() const;
};

}  // namespace undula::articulated
