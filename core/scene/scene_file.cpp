// From the text of a scene file to a checked Scene.

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <set>

#include <fmt/format.h>

#include "core/scene/draft.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/scene/saved_modes.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

constexpr std::int64_t format_version = 1;
constexpr double default_torus_radius = 0.1;  // m

/// Far above any real scene; stops a device or a huge file that was named by mistake.
constexpr std::size_t max_file_bytes = std::size_t{256} << 20;

/// An orientation whose length is further from 1 was not just rounded.
constexpr double unit_length_tolerance = 0.01;

const Node* find_item(const Node& table, std::string_view key) {
  const auto found = std::ranges::find(table.items, key, &Node::key);
  return found == table.items.end() ? nullptr : &*found;
}

void check_version(const Node& root) {
  const Node* node = find_item(root, "version");
  const std::int64_t version = node != nullptr ? read_integer(*node, "version") : format_version;
  if (node != nullptr && version != format_version) {
    refuse(node->place, fmt::format("the scene has format version {}, but this Undula reads "
                                    "version {}{}",
                                    version, format_version,
                                    version > format_version ? "; a newer one is needed" : ""));
  }
}

Table find_table(const Node& node) {
  std::vector<std::string_view> known{"vary", "version"};
  for (const Table table : all_tables) {
    if (table_name(table) == node.key) {
      return table;
    }
    known.push_back(table_name(table));
  }
  if (std::ranges::count(keys_of(Table::simulation), node.key, &Key::name) > 0) {
    refuse(node.place, fmt::format("'{}' belongs under [simulation]", node.key));
  }
  refuse(node.place, fmt::format("unknown key '{}'; {}", node.key, suggest(node.key, known)));
}

template <class Item>
Object append(std::vector<Item>& items, Table table, const Node& node) {
  items.emplace_back();
  items.back().name = fmt::format("{}{}", table_name(table), items.size() - 1);
  items.back().source = node.place;
  return {table, items.size() - 1};
}

Object add_object(Scene& scene, Table table, const Node& node) {
  switch (table) {
    case Table::container:
      return append(scene.containers, table, node);
    case Table::obstacle:
      return append(scene.obstacles, table, node);
    case Table::body:
      return append(scene.bodies, table, node);
    case Table::force:
      return append(scene.forces, table, node);
    case Table::articulation:
      return append(scene.articulations, table, node);
    case Table::drive:
      return append(scene.drives, table, node);
    case Table::fluid:
      scene.fluid.emplace().source = node.place;
      break;
    case Table::simulation:
    case Table::output:
      break;
  }
  return {table, 0};
}

void read_object(Draft& draft, Table table, const Node& node) {
  const Object object = add_object(draft.scene, table, node);
  // The name comes first, so that messages about the other keys can use it.
  if (const Node* name = find_item(node, "name")) {
    draft.assign(object, find_key(table, "name", name->place), *name);
  }
  for (const Node& item : node.items) {
    if (!assign_to_lattice(draft, object, item.key, item)) {
      draft.assign(object, find_key(table, item.key, item.place), item);
    }
  }
}

void read_table(Draft& draft, const Node& node) {
  const Table table = find_table(node);
  const auto is_table = [](const Node& item) { return item.kind == Node::Kind::table; };
  if (!is_repeated(table)) {
    if (!is_table(node)) {
      refuse(node.place, fmt::format("write [{}], in single brackets", node.key));
    }
    read_object(draft, table, node);
    return;
  }
  if (node.kind != Node::Kind::array || !std::ranges::all_of(node.items, is_table)) {
    refuse(node.place, fmt::format("write [[{}]], in double brackets", node.key));
  }
  for (const Node& item : node.items) {
    read_object(draft, table, item);
  }
}

/// A default name gives way to the same one written out elsewhere.
void separate_default_names(Draft& draft) {
  std::set<std::string, std::less<>> given;
  for (const Object object : objects_of(draft.scene)) {
    if (draft.has(object, "name")) {
      given.emplace(name_of(draft.scene, object));
    }
  }
  for (const Object object : objects_of(draft.scene)) {
    if (is_repeated(object.table) && !draft.has(object, "name")) {
      const Slot slot = find_key(object.table, "name", "").slot(draft.scene, object.index);
      for (std::string& name = *std::get<std::string*>(slot); given.contains(name);) {
        name += '_';
      }
    }
  }
}

void require_key(const Draft& draft, Object object, std::string_view key, std::string_view why) {
  if (!draft.has(object, key)) {
    refuse(source_of(draft.scene, object),
           fmt::format("{}.{} is missing: {}", name_of(draft.scene, object), key, why));
  }
}

void complete_object(Draft& draft, Object object) {
  if (Geometry* geometry = geometry_of(draft.scene, object)) {
    complete_geometry(draft, object, *geometry);
  }
  if (object.table == Table::force) {
    require_key(draft, object, "body", "it names the body to push");
    require_key(draft, object, "force", "it is a vector in newtons");
  }
  if (object.table == Table::fluid) {
    require_key(draft, object, "size", "it holds the tank's three edge lengths");
    require_key(draft, object, "cell", "it is the edge length of one cell of the grid");
  }
  if (object.table == Table::drive) {
    complete_drive(draft, object);
  }
}

void note_length(Draft& draft, Object object, const Quaternion& q) {
  const double length = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
  if (draft.has(object, "orientation") && length > 0 &&
      std::abs(length - 1) > unit_length_tolerance) {
    draft.scene.warnings.push_back(fmt::format(
        "{}: {}.orientation has length {:.3g} and is scaled to 1; it is a quaternion, w x y z",
        draft.places.at({object, "orientation"}), name_of(draft.scene, object), length));
  }
}

}  // namespace

void complete_geometry(Draft& draft, Object object, Geometry& geometry) {
  if (geometry.shape == Shape::plane && object.table != Table::obstacle) {
    return;  // check_scene refuses it.
  }
  if (geometry.shape == Shape::mesh && !geometry.data) {
    require_key(draft, object, "mesh", needs_geometry(object.table));
  }
  const std::string_view shape = shape_names[static_cast<int>(geometry.shape)];
  for (const Key& key : keys_of(object.table)) {
    const bool used = applies(key, draft.scene, object);
    if (!used && draft.has(object, key.name) && key.name != "shape") {
      refuse(draft.places.at({object, key.name}),
             fmt::format("{}.{} does not apply to a {}", name_of(draft.scene, object), key.name,
                         shape));
    }
    const bool dimension = key.name == "size" || key.name == "radius" || key.name == "length";
    if (used && dimension && geometry.shape != Shape::torus) {
      require_key(draft, object, key.name, fmt::format("a {} needs it", shape));
    }
  }
  if (geometry.shape == Shape::torus && !draft.has(object, "radius")) {
    geometry.radius = default_torus_radius;
  }
  if (geometry.shape == Shape::torus && !draft.has(object, "tube_radius")) {
    geometry.tube_radius = geometry.radius / 3;
  }
}

void settle_orientations(Draft& draft) {
  for (const Object object : objects_of(draft.scene)) {
    Fixture* fixture = fixture_of(draft.scene, object);
    if (fixture != nullptr && draft.has(object, "orientation")) {
      note_length(draft, object, fixture->orientation);
      normalise(fixture->orientation);
    }
  }
  for (std::size_t i = 0; i < draft.scene.articulations.size(); ++i) {
    note_length(draft, {Table::articulation, i},
                draft.scene.articulations[i].properties.orientation);
  }
  // A body's is scaled in each world, after its components have been drawn.
  for (std::size_t i = 0; i < draft.scene.bodies.size(); ++i) {
    const Body& body = draft.scene.bodies[i];
    const Object object{Table::body, i};
    // One warning serves all copies.
    if (body.group.empty() || starts_group(draft.scene, object) ||
        body.properties.orientation != draft.scene.bodies[i - 1].properties.orientation) {
      note_length(draft, object, body.properties.orientation);
    }
  }
}

Scene parse_scene(std::string_view text, const std::filesystem::path& path,
                  const std::vector<std::string>& overrides, const SceneAssets& assets) {
  const Node root = parse_document(text, path.string());
  check_version(root);
  Draft draft{{}, path, {}, {}, assets};
  for (const Node& node : root.items) {
    if (node.key != "version" && node.key != "vary") {
      read_table(draft, node);
    }
  }
  if (draft.scene.bodies.empty() && !has_figures_or_fluid(draft.scene)) {
    refuse(path.string(), "the scene has no [[body]], [[articulation]] or [fluid]");
  }
  separate_default_names(draft);
  check_names(draft.scene, draft.places);
  std::vector<std::string> changes;
  for (const std::string& change : overrides) {
    if (!apply_lattice_override(draft, change)) {
      changes.push_back(change);
    }
  }
  expand_copies(draft);
  name_drives_after_joints(draft);
  check_names(draft.scene, draft.places);
  if (const Node* vary = find_item(root, "vary")) {
    if (vary->kind != Node::Kind::table) {
      refuse(vary->place, "write [vary], in single brackets");
    }
    read_variations(draft, *vary, "");
  }
  for (const std::string& change : changes) {
    apply_override(draft, change);
  }
  for (const Object object : objects_of(draft.scene)) {
    complete_object(draft, object);
  }
  adopt_saved_modes(draft);
  check_scene(draft.scene, draft.places);
  settle_orientations(draft);
  if (!draft.has({Table::simulation, 0}, "worlds")) {
    draft.scene.simulation.worlds = WorldSampler(draft.scene).grid_size();
  }
  return std::move(draft.scene);
}

Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                 const SceneAssets& assets) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file && text.size() <= max_file_bytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (!file.eof()) {
    const std::string cause = file ? "it is too large" : std::generic_category().message(errno);
    refuse(path.string(), "cannot read the scene file: " + cause);
  }
  return parse_scene(text, path, overrides, assets);
}

Scene parse_scene(std::string_view text, const std::filesystem::path& path,
                  const std::vector<std::string>& overrides) {
  return parse_scene(text, path, overrides, {});
}

Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  return load_scene(path, overrides, {});
}

}  // namespace undula
