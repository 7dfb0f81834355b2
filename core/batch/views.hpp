#pragma once

#include <cstdint>

#include <undula/state.hpp>

#include "core/contact/walls.hpp"
#include "core/crowd/records.hpp"
#include "core/dynamics/settings.hpp"
#include "core/dynamics/state.hpp"

// A batch as kernels see it: sizes and pointers into one backend's memory.
namespace undula {

struct BodyLayout {
  int shape;
  int first_mode;  ///< The padded modes of the bodies before it.
};

struct ForceTarget {
  int body;
  int point;  ///< Negative for the centre of mass.
};

/// What a body's start needs of its shape, in double precision.
struct ShapeMeasures {
  double volume;
  double lowest_eigenvalue;
  Mat3<double> inertia;
};

/// What all worlds share.
template <class Real>
struct ModelView {
  double dt;
  int substeps;  ///< 0 chooses them.
  int body_count;
  int force_count;
  int total_modes;  ///< Padded, over all bodies.
  int max_stride;
  int friction_count;  ///< The scene's containers and obstacles.
  int fixture_count;
  int driven_count;
  int max_pairs;      ///< For each body; 0 unless the worlds are crowds.
  int max_manifolds;  ///< For each world.
  const BodyLayout* bodies;
  const ShapeView<Real>* shapes;
  const ShapeMeasures* measures;  ///< [shape]
  const ForceTarget* force_targets;
  const FixtureView* fixtures;
  const WallsView<Real>* wall_sets;
  WallsView<Real> walls;  ///< The first set, which is fixed.
};

/// Arrays of a body's padded modes: coordinates and velocities.
inline constexpr int state_vectors = 2;

/// S, B and D for a whole step; the same for a substep; which modes that substep resolves.
inline constexpr int propagator_vectors = 7;

/// For each axis j of the world, the sum of f_j Psi over a body's vertices, as [3][stride].
inline constexpr int load_vectors = 9;

template <class Real>
struct BatchView {
  ModelView<Real> model;
  WorldStatus* status;               ///< [W]
  std::int64_t* clock;               ///< [W] steps taken
  Vec3<Real>* gravity;               ///< [W]
  Real* container_friction;          ///< [W][friction_count]
  TimedForce* forces;                ///< [W][force]
  BodyParameters<Real>* parameters;  ///< [W][B]
  BodyState<Real>* states;           ///< [W][B]
  Real* modes;                       ///< [W][B][state_vectors][stride]
  StoredContact<Real>* contacts;     ///< [W][B][max_contacts]
  Pair<Real>* pairs;                 ///< [W][B][max_pairs]
  StoredManifold<Real>* manifolds;   ///< [W][max_manifolds]
  HostLoad<Real>* host_loads;        ///< [W][B]
  DrivenFixture* driven;             ///< [W][driven_count]

  /// Where [W][B][load_vectors][stride] is. That is large, so it is null until vertex forces are
  /// first written; by this detour, a graph that was captured earlier finds it too.
  Real** modal_loads;

  // A cache, which the rest determines.
  Real* propagators;           ///< [W][B][propagator_vectors][stride]
  Division* cached_divisions;  ///< [W][B] what they are for; 0 if they are not computed yet.
};

template <class Real>
UNDULA_HOST_DEVICE const ShapeView<Real>& shape_of(const BatchView<Real>& batch, int body) {
  return batch.model.shapes[batch.model.bodies[body].shape];
}

template <class Real>
UNDULA_HOST_DEVICE std::int64_t body_index(const BatchView<Real>& batch, std::int64_t world,
                                           int body) {
  return world * batch.model.body_count + body;
}

template <class Real>
UNDULA_HOST_DEVICE std::int64_t mode_index(const BatchView<Real>& batch, std::int64_t world,
                                           int body) {
  return world * batch.model.total_modes + batch.model.bodies[body].first_mode;
}

/// A body's modal coordinates, which its modal velocities follow.
template <class Real>
UNDULA_HOST_DEVICE Real* modes_of(const BatchView<Real>& batch, std::int64_t world, int body) {
  return batch.modes + state_vectors * mode_index(batch, world, body);
}

template <class Real>
UNDULA_HOST_DEVICE Real* modal_loads_of(const BatchView<Real>& batch, std::int64_t world,
                                        int body) {
  return *batch.modal_loads + load_vectors * mode_index(batch, world, body);
}

template <class Real>
UNDULA_HOST_DEVICE bool is_off(const BatchView<Real>& batch, std::int64_t world, int body) {
  return (batch.parameters[body_index(batch, world, body)].control & switched_off) != 0;
}

template <class Real>
UNDULA_HOST_DEVICE DrivenFixture& driven_of(const BatchView<Real>& batch, std::int64_t world,
                                            const FixtureView& fixture) {
  return batch.driven[world * batch.model.driven_count + fixture.driven];
}

template <class Real>
UNDULA_HOST_DEVICE const FixtureMotion& motion_of(const BatchView<Real>& batch, std::int64_t world,
                                                  const FixtureView& fixture) {
  return fixture.driven < 0 ? fixture.motion : driven_of(batch, world, fixture).motion;
}

}  // namespace undula
