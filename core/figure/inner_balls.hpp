#pragma once

#include "core/figure/probes.hpp"

// Surfaces that coincide touch everywhere and sink nowhere, so their contacts miss the overlap.
// The checks of a start therefore also probe with balls that lie deep inside a mesh.
namespace undula::tank::figure {

struct Intrusion {
  double depth = 0;
  Vector point{};
};

/// The deepest that a ball inside `own`, under one of its corners, reaches into `other`.
template <class Gang>
UNDULA_THREAD_CALL Intrusion deepest_ball(const Figures& figures, const PlacedShape& own,
                                          const PlacedShape& other) {
  constexpr int most_balls = 64;
  Intrusion deepest;
  const double thickness = thickness_of(own);
  const int corners = thickness < largest<float> ? corner_count(own) : 0;
  for (int corner = 0; corner < corners; corner += (corners + most_balls - 1) / most_balls) {
    const Vector centre = corner_probe(figures, own, corner, thickness / 2).centre;
    const double distance = foot_on<Gang>(other, centre, thickness).distance;
    const double radius = distance < thickness ? -foot_on<Gang>(own, centre, 0).distance : 0;
    if (radius > 0 && radius - distance > deepest.depth) {
      deepest = {radius - distance, centre};
    }
  }
  return deepest;
}

/// Of two near shapes, if one is a mesh. A clamped body may stand in anything.
template <class Gang>
UNDULA_THREAD_CALL Intrusion intrusion_of(const Figures& figures, int first, int second) {
  const FigureModel& model = figures.model;
  const SolidModel& a = model.shapes[first];
  const SolidModel& b = model.shapes[second];
  const auto clamped = [&](const SolidModel& shape) {
    return shape.elastic >= 0 && last_dof_of(model, shape) < 0;
  };
  if ((a.mesh < 0 && b.mesh < 0) || !is_bounded(b) || clamped(a) || clamped(b)) {
    return {};
  }
  const Intrusion own = deepest_ball<Gang>(figures, figures.shapes[first], figures.shapes[second]);
  const Intrusion other =
      deepest_ball<Gang>(figures, figures.shapes[second], figures.shapes[first]);
  return own.depth >= other.depth ? own : other;
}

}  // namespace undula::tank::figure
