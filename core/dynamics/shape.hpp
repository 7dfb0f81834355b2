#pragma once

#include "core/contact/surface.hpp"
#include "core/dynamics/team.hpp"

namespace undula {

/// Bounds 32 neighbouring contact points at rest.
template <class Real>
struct Cluster {
  Vec3<Real> centre;
  Real radius;
  Real gain;  ///< The largest of its points' gains.
};

/// Clusters, one for each lane. Spare lanes repeat the last.
template <class Real>
struct ClusterTile {
  Real x[lane_count];
  Real y[lane_count];
  Real z[lane_count];
  Real radius[lane_count];
  Real gain[lane_count];
};

/// The points of one cluster, one for each lane.
template <class Real>
struct PointTile {
  Real x[lane_count];
  Real y[lane_count];
  Real z[lane_count];
  Real gain[lane_count];
};

/// What all worlds share of one body, at scale 1 and about its centre of mass.
///
/// Mode shapes Psi have a mean square of 1, so modal coordinates q are in metres and each mode's
/// mass is the body's. The *amplitude* sqrt(sum (w_k / w_1)^2 q_k^2) measures elastic energy. By
/// the Cauchy-Schwarz inequality it bounds every displacement, |Psi q| <= gain * amplitude, and the
/// bound is tight for the dent that a contact makes. Far points are therefore never deformed.
template <class Real>
struct ShapeView {
  int mode_count;
  int stride;        ///< mode_count, padded.
  int vertex_count;  ///< Of the surface.
  int point_count;   ///< Contact points: the surface's vertices and a few rigid ones at the core.
  int cluster_count;
  int probe_count;  ///< Padded.
  bool fixed;       ///< Whether a region is clamped. The body's frame then never moves.

  Real radius;
  Real substep_travel;  ///< How far the body may move in a substep near a wall.
  Real gain;
  Real strain_gain;  ///< Strain <= strain_gain * amplitude / scale.

  Mat3<Real> inertia;          ///< For a unit mass.
  Mat3<Real> inverse_inertia;  ///< Zero if it is fixed.

  const Real* stiffness_ratios;       ///< [stride] (w_k / w_1)^2
  const ClusterTile<Real>* clusters;  ///< [cluster_count / 32]
  const PointTile<Real>* tiles;       ///< [cluster_count]
  const Real* point_modes;            ///< [point][3][stride]
  const Real* centre_modes;           ///< [3][stride] of the centre of mass, if it is fixed.
  const Real* probes;                 ///< [probe / 32][xx, yy, zz, yz, xz, xy][mode][32]
  const int* vertex_points;           ///< [vertex_count] each surface vertex's point.
  SurfaceView surface;                ///< Only in a model with crowds.
};

template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> rest_point(const ShapeView<Real>& shape, int point) {
  const PointTile<Real>& tile = shape.tiles[point / lane_count];
  const int lane = point % lane_count;
  return {tile.x[lane], tile.y[lane], tile.z[lane]};
}

template <class Real>
UNDULA_HOST_DEVICE const Real* point_shape(const ShapeView<Real>& shape, int point) {
  return shape.point_modes + static_cast<long long>(point) * 3 * shape.stride;
}

/// A point in body axes, at a scale and with modal coordinates `modes`.
template <class Team, class Real>
UNDULA_TEAM_INLINE Vec3<Real> deformed_point(const Team& team, const ShapeView<Real>& shape,
                                             int point, Real scale, const Real* modes) {
  return scale * rest_point(shape, point) +
         displacement(team, point_shape(shape, point), modes, shape.stride);
}

template <class Team, class Real>
UNDULA_TEAM_INLINE Real amplitude_of(const Team& team, const ShapeView<Real>& shape,
                                     const Real* modes) {
  const auto energy = [&](int k) {
    const auto mode = team.load(modes + k);
    return team.products(team.load(shape.stiffness_ratios + k) * mode, mode);
  };
  return root(sum_over_modes(team, shape.stride, energy));
}

}  // namespace undula
