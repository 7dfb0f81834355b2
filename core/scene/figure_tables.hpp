#pragma once

#include "core/scene/draft.hpp"

// What `[fluid]`, `[[articulation]]` and `[[drive]]` need beyond their keys' types and ranges.

namespace undula {

/// Whether the scene's worlds are tanks of figures, in which every `[[body]]` is a single link.
inline bool has_figures_or_fluid(const Scene& scene) {
  return scene.fluid || !scene.articulations.empty();
}

/// Whether a body in such a scene is its triangles. A rigid sphere, capsule or box is exact.
inline bool is_meshed(const Body& body) {
  const Shape shape = body.geometry.shape;
  return body.modes > 0 || shape == Shape::mesh || shape == Shape::torus;
}

/// A drive without a name takes that of its one joint, unless anything else has or wants it.
void name_drives_after_joints(Draft& draft);

/// Fills in the only articulation, and warns of keys that the drive's kind does not use.
void complete_drive(Draft& draft, Object object);

/// Checks the three tables, and that the rest of the scene can be simulated with them.
void check_figure_tables(Scene& scene, const Places& places);

}  // namespace undula
