#pragma once

#include <cstdint>

#include "core/dynamics/settings.hpp"
#include "core/math/mat3.hpp"

// The places where two surfaces, A and B, can touch.
namespace undula {

/// Each value but the first is also the number of points that lie on A.
enum class FeatureKind : std::int32_t { vertex_wall, vertex_face, edge_edge, face_vertex };

/// Points of A, then points of B, in an order that makes the normal point from B to A. Against a
/// wall, A's point and then the wall.
struct Feature {
  FeatureKind kind;
  std::int32_t points[4];
};

UNDULA_HOST_DEVICE int points_on_first(const Feature& feature) {
  return max(1, static_cast<int>(feature.kind));
}

UNDULA_HOST_DEVICE int points_in(const Feature& feature) {
  return feature.kind == FeatureKind::vertex_wall ? 1 : 4;
}

/// Negative, zero or positive, in a total order.
UNDULA_HOST_DEVICE int compare(const Feature& a, const Feature& b) {
  int order = static_cast<int>(a.kind) - static_cast<int>(b.kind);
  for (int i = 0; i < 4; ++i) {
    order = order != 0 ? order : a.points[i] - b.points[i];
  }
  return order;
}

template <class Real>
struct FeaturePoints {
  Vec3<Real> at[4];
};

template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> between(const Vec3<Real>& start, const Vec3<Real>& end, Real time) {
  return start + time * (end - start);
}

/// The closest points of a feature's two parts, with its face or edges extended as far as needed.
template <class Real>
struct Touch {
  Vec3<Real> normal;
  Real gap;
  Real weights[4];  ///< Of the feature's points; each side's sum to 1.
  Real outside;     ///< How far beyond the face or edges those points lie; negative within.
};

/// Far outside a small triangle, its modes would extrapolate wildly.
template <class Real>
UNDULA_HOST_DEVICE Real limited_weight(Real weight) {
  return max(Real(-1), min(Real(2), weight));
}

/// The weights are 1 and those of the corners. The normal is the face's.
template <class Real>
UNDULA_HOST_DEVICE Touch<Real> touch_face(const Vec3<Real>& vertex, const Vec3<Real>& a,
                                          const Vec3<Real>& b, const Vec3<Real>& c) {
  const Vec3<Real> area = cross(b - a, c - a);
  const Real size = length(area);
  if (!(size > 0)) {
    return {{0, 0, 1}, 0, {1, 1, 0, 0}, largest<Real>};
  }
  Vec3<Real> normal = (1 / size) * area;
  const Real facing_a = dot(normal, cross(c - b, vertex - b));
  const Real facing_b = dot(normal, cross(a - c, vertex - c));
  const Real facing_c = dot(normal, cross(b - a, vertex - a));
  const Real second = limited_weight(facing_b / size);
  const Real third = limited_weight(facing_c / size);
  return {normal,
          dot(normal, vertex - a),
          {1, 1 - second - third, second, third},
          -min(facing_a / length(c - b), min(facing_b / length(a - c), facing_c / length(b - a)))};
}

template <class Real>
UNDULA_HOST_DEVICE Touch<Real> touch_edges(const FeaturePoints<Real>& points) {
  const Vec3<Real> first = points.at[1] - points.at[0];
  const Vec3<Real> second = points.at[3] - points.at[2];
  const Vec3<Real> apart = points.at[2] - points.at[0];
  const Vec3<Real> area = cross(first, second);
  const Real size = length(area);
  if (!(size > 0)) {
    return {{0, 0, 1}, 0, {1, 0, 1, 0}, largest<Real>};
  }
  Vec3<Real> normal = (1 / size) * area;
  const Real s = dot(cross(apart, second), normal) / size;
  const Real t = dot(cross(apart, first), normal) / size;
  const Real first_length = length(first);
  const Real second_length = length(second);
  const bool parallel = size < Real(settings::min_edge_sine / 2) * first_length * second_length;
  return {normal,
          -dot(normal, apart),
          {1 - limited_weight(s), limited_weight(s), 1 - limited_weight(t), limited_weight(t)},
          parallel ? largest<Real>
                   : max(max(-s, s - 1) * first_length, max(-t, t - 1) * second_length)};
}

/// For any kind but `vertex_wall`.
template <class Real>
UNDULA_HOST_DEVICE Touch<Real> touch(FeatureKind kind, const FeaturePoints<Real>& points) {
  if (kind == FeatureKind::edge_edge) {
    return touch_edges(points);
  }
  const bool reversed = kind == FeatureKind::face_vertex;
  const Vec3<Real>* p = points.at;
  Touch<Real> face = touch_face(reversed ? p[3] : p[0], reversed ? p[0] : p[1],
                                reversed ? p[1] : p[2], reversed ? p[2] : p[3]);
  if (!reversed) {
    return face;
  }
  return {Real(-1) * face.normal,
          face.gap,
          {face.weights[1], face.weights[2], face.weights[3], 1},
          face.outside};
}

/// The lengths that judge the contacts of one pair in one substep.
template <class Real>
struct PairTolerances {
  Real slop;       ///< Depth that no contact opposes.
  Real drift;      ///< Relative motion that passes without a search, and the overhang of a face.
  Real held;       ///< Depth that is held but not pushed out, since that would add energy.
  Real push;       ///< The most that a deeper point is pushed out.
  Real reach;      ///< Depth that a pair's first search covers, in case it starts overlapped.
  Real lookout;    ///< Distance at which a search still measures how far apart the surfaces are.
  Real max_reach;  ///< A pair that needs more is tangled.
};

/// How far a contact that starts with `gap` may close in the substep. Negative if it must open.
template <class Real>
UNDULA_HOST_DEVICE Real allowed_closing(const PairTolerances<Real>& tolerances, Real gap) {
  return max(gap, min(Real(0), max(gap + tolerances.held, -tolerances.push)));
}

/// Whether a feature needs a contact.
template <class Real>
UNDULA_HOST_DEVICE bool sinks(const PairTolerances<Real>& tolerances, Real start_gap,
                              Real end_gap) {
  const Real noise = min(tolerances.slop / 10, tolerances.push / 2);
  return end_gap < -tolerances.slop &&
         start_gap - end_gap > allowed_closing(tolerances, start_gap) + noise;
}

}  // namespace undula
