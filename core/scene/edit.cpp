// Applies KEY=VALUE to a scene that no longer knows which keys its file gave.

#include <undula/scene_assets.hpp>

#include "core/scene/draft.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/scene/saved_modes.hpp"

namespace undula {
namespace {

/// Takes each key of a body or a fixture that is not at its default as given.
void recall_keys(Draft& draft) {
  Scene defaults;
  defaults.bodies.resize(1);
  defaults.containers.resize(1);
  defaults.obstacles.resize(1);
  for (const Object object : objects_of(draft.scene)) {
    if (geometry_of(draft.scene, object) == nullptr) {
      continue;
    }
    for (const Key& key : keys_of(object.table)) {
      const auto differs = [&]<class Value>(Value* value) {
        return *value != *std::get<Value*>(key.slot(defaults, 0));
      };
      if (applies(key, draft.scene, object) &&
          std::visit(differs, key.slot(draft.scene, object.index))) {
        draft.places[{object, key.name}] = source_of(draft.scene, object);
      }
    }
  }
}

/// Leaves a key as given only where an override set it.
void forget(Draft& draft, std::string_view key) {
  std::erase_if(draft.places, [&](const auto& entry) {
    return entry.first.second == key && !entry.second.starts_with("--set ");
  });
}

/// The cells of the grid that the axes of `[vary]` make.
double grid_cells(Scene& scene) {
  double cells = 1;
  for (const Variation& variation : scene.variations) {
    if (variation.kind == Variation::Kind::axis) {
      const auto length = variation.numbers.size() / find_varied_target(scene, variation).count;
      cells *= static_cast<double>(length);
    }
  }
  return cells;
}

}  // namespace

void check_unfinished_scene(Scene& scene, const Places& places) {
  if (!scene.bodies.empty() || has_figures_or_fluid(scene)) {
    check_scene(scene, places);
    return;
  }
  Scene whole = scene;
  Body& stand_in = whole.bodies.emplace_back();
  stand_in.name = "a body yet to come";
  stand_in.geometry.shape = Shape::sphere;
  stand_in.geometry.radius = 1;
  check_scene(whole, places);
}

void apply_overrides(Scene& scene, const std::vector<std::string>& overrides,
                     const SceneAssets& assets) {
  Draft draft{scene, {}, {}, {}, assets};
  recall_keys(draft);
  const double cells_before = grid_cells(draft.scene);
  for (const std::string& change : overrides) {
    refuse_lattice_override(change);
    apply_override(draft, change);
  }
  for (const Object object : objects_of(draft.scene)) {
    if (Geometry* geometry = geometry_of(draft.scene, object)) {
      complete_geometry(draft, object, *geometry);
    }
  }
  // Loading has dealt with the old meshes and orientations.
  forget(draft, "mesh");
  forget(draft, "orientation");
  adopt_saved_modes(draft);
  check_unfinished_scene(draft.scene, draft.places);
  settle_orientations(draft);
  std::int64_t& worlds = draft.scene.simulation.worlds;
  if (!draft.has({Table::simulation, 0}, "worlds") && static_cast<double>(worlds) == cells_before) {
    worlds = static_cast<std::int64_t>(grid_cells(draft.scene));
  }
  scene = std::move(draft.scene);
}

}  // namespace undula
