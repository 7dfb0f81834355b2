#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <undula/scene_assets.hpp>

#include "core/scene/copies.hpp"
#include "core/scene/document.hpp"
#include "core/scene/target.hpp"

namespace undula {

/// Where each key that was given got its value.
using Places = std::map<std::pair<Object, std::string_view>, std::string>;

/// A scene while it is being read.
struct Draft {
  Scene scene;
  std::filesystem::path file;
  Places places;
  std::map<std::size_t, Lattice> lattices;  ///< By body, until the copies are made.
  const SceneAssets& assets;

  bool has(Object object, std::string_view key) const { return places.contains({object, key}); }

  /// Stores a value, after checking its type. Ranges are checked once all values are in.
  void assign(Object object, const Key& key, const Node& value);
};

/// `label` names the value in messages. These throw InputError for any other type.
double read_number(const Node& value, std::string_view label);
std::int64_t read_integer(const Node& value, std::string_view label);
std::vector<double> read_numbers(const Node& value, std::size_t count, std::string_view label);

/// Adds the entries under `value`, whose keys start with `prefix`, to the scene's variations.
void read_variations(Draft& draft, const Node& value, const std::string& prefix);

/// Applies KEY=VALUE and returns true if it lays out copies, which must precede making them.
bool apply_lattice_override(Draft& draft, const std::string& text);

/// Throws InputError for such a KEY=VALUE, when the copies have been made.
void refuse_lattice_override(const std::string& text);

/// Applies any other KEY=VALUE.
void apply_override(Draft& draft, const std::string& text);

/// Checks that the keys given are those of the object's shape, and fills in the ones left out.
void complete_geometry(Draft& draft, Object object, Geometry& geometry);

/// Warns of given orientations that are not of unit length, and scales those of fixtures.
void settle_orientations(Draft& draft);

/// Why an object of this table cannot do without `mesh`.
std::string needs_geometry(Table table);

/// Where the key was given, or else where its object was.
std::string_view place_of(const Scene& scene, const Places& places, Object object,
                          std::string_view key);

/// Checks one object, with messages that point at the line of the key.
struct ObjectChecker {
  Scene& scene;
  const Places& places;
  Object object;

  [[noreturn]] void fail(std::string_view key, std::string_view cause) const;
};

/// Whether an object can take this name by default: it needs no escaping, and is no table's.
bool is_usable_name(std::string_view name);

/// check_scene, with messages that point at the line of the key.
void check_scene(Scene& scene, const Places& places);

/// The same for a scene that is being built, which may have no body yet.
void check_unfinished_scene(Scene& scene, const Places& places);

/// The part of that which must hold before a dotted key can be looked up.
void check_names(const Scene& scene, const Places& places);

/// The part that concerns `[vary]`.
void check_variations(Scene& scene);

}  // namespace undula
