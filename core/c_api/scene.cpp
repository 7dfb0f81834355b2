// Meshes and scenes.

#include <algorithm>

#include <fmt/core.h>

#include "core/c_api/handles.hpp"
#include "core/scene/draft.hpp"
#include "core/scene/suggest.hpp"

namespace undula::c_api {
namespace {

undula_mesh make_mesh(MeshData data) {
  check_mesh_data(data, "the mesh");
  return {std::make_shared<const MeshData>(std::move(data))};
}

SceneAssets to_assets(const undula_scene_options& options) {
  SceneAssets assets;
  for (const undula_asset& asset : to_span(options.assets, options.asset_count, "`assets`")) {
    const std::string name(require_text(asset.name, "an asset's name"));
    const std::string what = fmt::format("the asset '{}'", name);
    if ((asset.mesh == nullptr) == (asset.model == nullptr)) {
      refuse(what, "must have either a mesh or a model");
    }
    if (!(asset.mesh != nullptr ? assets.meshes.emplace(name, asset.mesh->data).second
                                : assets.models.emplace(name, asset.model).second)) {
      refuse(what, "is given twice");
    }
  }
  return assets;
}

undula_scene make_scene(const undula_scene_options& options) {
  // Not in braces: GCC 12 destroys a nested aggregate twice if a later initialiser throws.
  undula_scene made;
  made.assets = to_assets(options);
  std::vector<std::string> overrides;
  for (const char* text : to_span(options.overrides, options.override_count, "`overrides`")) {
    overrides.emplace_back(require_text(text, "an override"));
  }
  if (options.text != nullptr) {
    made.scene = parse_scene(options.text, options.path != nullptr ? options.path : "scene.toml",
                             overrides, made.assets);
  } else if (options.path != nullptr) {
    made.scene = load_scene(options.path, overrides, made.assets);
  } else {
    apply_overrides(made.scene, overrides);
  }
  return made;
}

template <class Options>
Geometry to_geometry(const Options& options, const std::string& name) {
  if ((options.mesh == nullptr) == (options.shape == nullptr)) {
    refuse(name, "must have either a mesh or a shape");
  }
  Geometry geometry;
  geometry.resolution = options.resolution;
  if (options.mesh != nullptr) {
    geometry.data = options.mesh->data;
    return geometry;
  }
  const std::vector<std::string_view> shapes(shape_names.begin() + 1, shape_names.end());
  const auto found = std::ranges::find(shapes, options.shape);
  if (found == shapes.end()) {
    refuse(name, fmt::format("has the unknown shape '{}'; {}", options.shape,
                             suggest(options.shape, shapes)));
  }
  geometry.shape = static_cast<Shape>(found - shapes.begin() + 1);
  const Vector3 dimensions = std::to_array(options.dimensions);
  if (geometry.shape == Shape::box || geometry.shape == Shape::plane) {
    (geometry.shape == Shape::box ? geometry.size : geometry.normal) = dimensions;
  } else {
    geometry.radius = dimensions[0];
    geometry.length = geometry.shape == Shape::capsule ? dimensions[1] : 0;
    geometry.tube_radius = geometry.shape == Shape::torus ? dimensions[1] : 0;
  }
  return geometry;
}

/// The name given, which must be free; or else a free one as a scene file would choose it.
std::string choose_name(const Scene& scene, const char* given, Table table, std::size_t index) {
  const std::vector<Object> objects = objects_of(scene);
  const auto is_taken = [&](std::string_view name) {
    return std::ranges::any_of(objects, [&](Object object) {
      return name_of(scene, object) == name || group_of(scene, object) == name;
    });
  };
  if (given != nullptr) {
    if (*given == '\0' || is_taken(given)) {
      refuse(fmt::format("the name '{}'", given), "is empty or taken; each object needs its own");
    }
    return given;
  }
  std::string name = fmt::format("{}{}", table_name(table), index);
  while (is_taken(name)) {
    name += '_';
  }
  return name;
}

/// Checks the item without the scene's other bodies, which would take quadratic time.
template <class Item>
Item& add_checked(Scene& scene, std::vector<Item> Scene::* list, Item item) {
  Scene alone;
  alone.fluid = scene.fluid;
  alone.articulations = scene.articulations;
  (alone.*list).push_back(item);
  check_unfinished_scene(alone, {});
  return (scene.*list).emplace_back(std::move(item));
}

void add_body(Scene& scene, const undula_body_options* given) {
  const auto options = read_options(&require(given, "`options`"), undula_body_defaults());
  Body body;
  body.name = choose_name(scene, options.name, Table::body, scene.bodies.size());
  body.geometry = to_geometry(options, body.name);
  body.poisson = options.poisson;
  body.modes = options.modes;
  body.properties = {.scale = options.scale,
                     .young = options.young,
                     .density = options.density,
                     .damping_mass = options.damping_mass,
                     .damping_stiffness = options.damping_stiffness,
                     .friction = options.friction,
                     .restitution = options.restitution,
                     .position = std::to_array(options.position),
                     .orientation = std::to_array(options.orientation),
                     .velocity = std::to_array(options.velocity),
                     .angular_velocity = std::to_array(options.angular_velocity)};
  add_checked(scene, &Scene::bodies, std::move(body));
}

void add_fixture(Scene& scene, Table table, const undula_fixture_options* given) {
  const auto options = read_options(&require(given, "`options`"), undula_fixture_defaults());
  const auto list = table == Table::container ? &Scene::containers : &Scene::obstacles;
  Fixture fixture;
  fixture.name = choose_name(scene, options.name, table, (scene.*list).size());
  fixture.geometry = to_geometry(options, fixture.name);
  fixture.scale = options.scale;
  fixture.position = std::to_array(options.position);
  fixture.orientation = std::to_array(options.orientation);
  fixture.velocity = std::to_array(options.velocity);
  fixture.angular_velocity = std::to_array(options.angular_velocity);
  fixture.friction = options.friction;
  fixture.driven = options.driven != 0;
  normalise(add_checked(scene, list, std::move(fixture)).orientation);
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;
using undula::MeshData;
using undula::Table;

undula_status undula_mesh_from_triangles(undula_array vertices, undula_array triangles,
                                         undula_mesh** mesh) {
  return create(__func__, mesh, [&] {
    MeshData data;
    data.surface.vertices = to_points(vertices, "`vertices`");
    const std::vector<std::int32_t> corners = to_indices(triangles, 3, "`triangles`");
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      data.surface.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
    }
    return make_mesh(std::move(data));
  });
}

undula_status undula_mesh_from_tets(undula_array nodes, undula_array tets, int32_t nodes_per_tet,
                                    undula_mesh** mesh) {
  return create(__func__, mesh, [&] {
    MeshData data;
    data.tets.nodes = to_points(nodes, "`nodes`");
    data.tets.tets = to_indices(tets, 1, "`tets`");
    data.tets.nodes_per_tet = nodes_per_tet;
    return make_mesh(std::move(data));
  });
}

void undula_mesh_destroy(undula_mesh* mesh) {
  delete mesh;
}

undula_status undula_scene_create(const undula_scene_options* options, undula_scene** scene) {
  return create(__func__, scene,
                [&] { return make_scene(read_options(options, undula_scene_defaults())); });
}

undula_status undula_scene_load(const char* path, undula_scene** scene) {
  return create(__func__, scene, [&] {
    return undula_scene{undula::load_scene(require_text(path, "the path")), {}};
  });
}

void undula_scene_destroy(undula_scene* scene) {
  delete scene;
}

undula_status undula_scene_set(undula_scene* scene, const char* assignment) {
  return guard(__func__, [&] {
    undula_scene& own = require(scene, "the scene");
    apply_overrides(own.scene, {std::string(require_text(assignment, "the assignment"))},
                    own.assets);
  });
}

undula_status undula_scene_add_body(undula_scene* scene, const undula_body_options* options) {
  return guard(__func__, [&] { add_body(require(scene, "the scene").scene, options); });
}

undula_status undula_scene_add_container(undula_scene* scene,
                                         const undula_fixture_options* options) {
  return guard(__func__,
               [&] { add_fixture(require(scene, "the scene").scene, Table::container, options); });
}

undula_status undula_scene_add_obstacle(undula_scene* scene,
                                        const undula_fixture_options* options) {
  return guard(__func__,
               [&] { add_fixture(require(scene, "the scene").scene, Table::obstacle, options); });
}
