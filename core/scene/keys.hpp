#pragma once

#include <array>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <undula/scene.hpp>

#include "core/scene/world_sampler.hpp"

namespace undula {

enum class Table {
  simulation,
  container,
  obstacle,
  body,
  force,
  fluid,
  articulation,
  drive,
  output
};

inline constexpr std::array all_tables{Table::simulation,   Table::container, Table::obstacle,
                                       Table::body,         Table::force,     Table::fluid,
                                       Table::articulation, Table::drive,     Table::output};

/// One table of a scene, such as its second `[[body]]`.
struct Object {
  Table table = Table::simulation;
  std::size_t index = 0;

  auto operator<=>(const Object&) const = default;
};

/// The numbers that a key accepts. NaN and infinities are never among them.
struct Range {
  double low = -std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::max();
  bool open = false;  ///< Whether the two ends are excluded.
  std::string_view words = "finite";

  bool contains(double x) const { return open ? low < x && x < high : low <= x && x <= high; }
};

/// Where a scene keeps a key's value.
using Slot = std::variant<double*, int*, std::int64_t*, std::uint64_t*, Vector3*, Quaternion*,
                          std::optional<Vector3>*, std::string*, std::filesystem::path*, Shape*,
                          std::vector<std::string>*, bool*, std::array<bool, 3>*, FluidBoundary*,
                          FluidCoupling*, Root*, DriveKind*>;

/// One key of the scene format. Reading, overrides, `[vary]`, range checks and the scene in
/// run.json all work from the list of these.
struct Key {
  std::string_view name;
  Slot (*slot)(Scene&, std::size_t index) = nullptr;
  Range range{};
  /// Where a world keeps the key's numbers; null if it cannot vary.
  Slot (*world_slot)(WorldValues&, std::size_t index) = nullptr;
  std::string_view why_shared{};  ///< Why it cannot vary.
  unsigned shapes = ~0U;          ///< A bit for each Shape that it applies to.
  /// Whether a negative number stands for "left out, so it is chosen". No file may give one.
  bool automatic = false;
};

std::span<const Key> keys_of(Table table);

/// Throws InputError, with a suggestion, for a key that the table does not have.
const Key& find_key(Table table, std::string_view name, std::string_view place);

std::string_view table_name(Table table);

/// Whether a scene has a list of this table, each with a name.
bool is_repeated(Table table);

std::vector<Object> objects_of(const Scene& scene);

/// What stands before the dot in the object's keys.
std::string_view name_of(const Scene& scene, Object object);

/// The name of the body that the object is a copy of; otherwise empty.
std::string_view group_of(const Scene& scene, Object object);

/// Whether the object is the first of a body's copies.
bool starts_group(const Scene& scene, Object object);

/// Where the object was defined; empty if that is not known.
std::string_view source_of(const Scene& scene, Object object);

/// Null for anything but a container or an obstacle.
Fixture* fixture_of(Scene& scene, Object object);

/// What Key::world_slot takes for the object: a world lists obstacles after containers.
std::size_t world_index(const Scene& scene, Object object);

/// Null for an object without a shape.
Geometry* geometry_of(Scene& scene, Object object);

/// False for a key that the object's shape does not use, such as a sphere's `size`.
bool applies(const Key& key, Scene& scene, Object object);

/// The real numbers in a slot; none for integers, text and an absent point.
std::span<double> reals_in(const Slot& slot);

/// A letter for each component of a vector or quaternion; empty for anything else.
std::string_view components_of(const Slot& slot);

/// In the order of Shape.
inline constexpr std::array<std::string_view, 6> shape_names{"mesh",    "sphere", "box",
                                                             "capsule", "torus",  "plane"};

/// How a file spells each value of an enum, in its order.
std::span<const std::string_view> words_for(Shape);
std::span<const std::string_view> words_for(FluidBoundary);
std::span<const std::string_view> words_for(FluidCoupling);
std::span<const std::string_view> words_for(Root);
std::span<const std::string_view> words_for(DriveKind);

/// What `output.fields` may list.
inline constexpr std::array<std::string_view, 14> output_field_names{
    "position",      "orientation", "velocity",       "angular_velocity", "energy",
    "contact_force", "modal",       "vertices",       "joints",           "joint_velocities",
    "links",         "fluid_force", "fluid_velocity", "pressure"};

}  // namespace undula
