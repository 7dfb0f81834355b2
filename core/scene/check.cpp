// The rules that a scene obeys, whether it was read from a file or built in code.

#include <algorithm>
#include <concepts>
#include <set>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/geometry/region.hpp"
#include "core/scene/draft.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/scene/names.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// Leaves room for "joint_velocities_" and ".npy" in a file name of 255 bytes.
constexpr std::size_t max_name_bytes = 200;

/// Steps are counted in 64 bits and times computed from them in double precision.
constexpr double max_steps = 1e15;

/// A dot ends the name in a key. Whatever writes a name into a file escapes the rest.
bool is_safe_in_name(unsigned char c) {
  return c >= ' ' && c != 0x7f && c != '.';
}

bool is_safe_name(std::string_view name) {
  return !name.empty() && name.size() <= max_name_bytes && name.front() != ' ' &&
         name.back() != ' ' && std::ranges::all_of(name, is_safe_in_name);
}

bool is_reserved(std::string_view name) {
  return name == "simulation" || name == "output" || name == "vary" || name == "fluid";
}

struct Checker : ObjectChecker {
  bool varied(std::string_view key) const {
    const std::string own = fmt::format("{}.{}", name_of(scene, object), key);
    const std::string shared = fmt::format("{}.{}", group_of(scene, object), key);
    return std::ranges::any_of(scene.variations, [&](const Variation& variation) {
      return variation.key.starts_with(own) || variation.key.starts_with(shared);
    });
  }

  void check_range(const Key& key) const {
    const auto check = [&](double number) {
      const bool left_out = key.automatic && number < 0 && !places.contains({object, key.name});
      if (!key.range.contains(number) && !left_out) {
        fail(key.name, fmt::format("must be {}, not {}", key.range.words, number));
      }
    };
    const Slot slot = key.slot(scene, object.index);
    std::ranges::for_each(reals_in(slot), check);
    std::visit(
        [&]<class Value>(Value* value) {
          if constexpr (std::integral<Value>) {
            check(static_cast<double>(*value));
          }
        },
        slot);
    if (const auto* orientation = std::get_if<Quaternion*>(&slot)) {
      if (**orientation == Quaternion{} && !varied(key.name)) {
        fail(key.name, "must not be zero; no rotation is [1, 0, 0, 0]");
      }
    }
  }

  void check_simulation() const {
    if (scene.simulation.duration / scene.simulation.dt > max_steps) {
      fail("dt", fmt::format("is too small: {} s would take more than 1e15 steps",
                             scene.simulation.duration));
    }
  }

  void check_geometry() const {
    const Geometry& geometry = *geometry_of(scene, object);
    if (geometry.shape == Shape::plane && object.table != Table::obstacle) {
      fail("shape",
           R"(cannot be "plane", which encloses nothing; only an [[obstacle]] can be one)");
    }
    if (geometry.shape == Shape::plane && geometry.normal == Vector3{}) {
      fail("normal", "must not be zero; it points to the side that bodies are on");
    }
    if (geometry.shape == Shape::mesh && geometry.mesh.empty() && !geometry.data) {
      fail("mesh", "is missing: " + needs_geometry(object.table));
    }
    if (geometry.shape == Shape::torus && geometry.tube_radius >= geometry.radius) {
      fail("tube_radius", fmt::format("must be below the radius, {}, not {}", geometry.radius,
                                      geometry.tube_radius));
    }
  }

  void check_fix() const {
    const Body& body = scene.bodies[object.index];
    if (body.fix.empty()) {
      return;
    }
    try {
      const geometry::Region region(body.fix);
    } catch (const InputError& error) {
      refuse(place_of(scene, places, object, "fix"), fmt::format("{}.{}", body.name, error.what()));
    }
    for (const auto& [key, value] : {std::pair{"velocity", body.properties.velocity},
                                     {"angular_velocity", body.properties.angular_velocity}}) {
      if (value != Vector3{} || varied(key)) {
        fail(key, fmt::format("must be zero in every world, because fix '{}' holds the body in "
                              "place; push it with a [[force]] or an [[obstacle]]",
                              body.fix));
      }
    }
  }

  void check_force() const {
    const Force& force = scene.forces[object.index];
    std::vector<std::string_view> names;
    names.reserve(scene.bodies.size());
    for (const Body& body : scene.bodies) {
      if (!body.group.empty() && body.group == force.body) {
        fail("body", fmt::format("is '{}', which has copies; a force acts on one, such as '{}'",
                                 force.body, body.name));
      }
      names.push_back(body.name);
    }
    for (const Articulation& articulation : scene.articulations) {
      names.push_back(articulation.name);
    }
    if (std::ranges::find(names, force.body) == names.end()) {
      fail("body",
           fmt::format("is '{}', which names no body; {}", force.body, suggest(force.body, names)));
    }
    if (force.pulse.stop < force.pulse.start && !varied("start") && !varied("stop")) {
      fail("stop", fmt::format("must not be before the start, {}, but is {}", force.pulse.start,
                               force.pulse.stop));
    }
  }

  void check_output() const {
    for (const std::string& field : scene.output.fields) {
      if (std::ranges::find(output_field_names, field) == output_field_names.end()) {
        fail("fields",
             fmt::format("lists the unknown field '{}'; {}", field,
                         suggest(field, {output_field_names.begin(), output_field_names.end()})));
      }
    }
  }

  void check() const {
    for (const Key& key : keys_of(object.table)) {
      if (applies(key, scene, object)) {
        check_range(key);
      }
    }
    switch (object.table) {
      case Table::simulation:
        return check_simulation();
      case Table::container:
      case Table::obstacle:
        return check_geometry();
      case Table::body:
        check_geometry();
        return check_fix();
      case Table::force:
        return check_force();
      case Table::output:
        return check_output();
      case Table::fluid:
      case Table::articulation:
      case Table::drive:
        return;  // check_figure_tables
    }
  }
};

}  // namespace

std::string_view place_of(const Scene& scene, const Places& places, Object object,
                          std::string_view key) {
  const auto found = places.find({object, key});
  return found != places.end() ? found->second : source_of(scene, object);
}

void ObjectChecker::fail(std::string_view key, std::string_view cause) const {
  refuse(place_of(scene, places, object, key),
         fmt::format("{}.{} {}", name_of(scene, object), key, cause));
}

bool is_usable_name(std::string_view name) {
  return is_safe_name(name) && std::ranges::all_of(name, is_plain_letter) && !is_reserved(name);
}

std::string needs_geometry(Table table) {
  return fmt::format("{} {} needs a mesh file or a shape", table == Table::obstacle ? "an" : "a",
                     table_name(table));
}

void check_names(const Scene& scene, const Places& places) {
  std::set<std::string_view> taken;
  const auto take = [&](Object object, std::string_view name) {
    const std::string_view place = place_of(scene, places, object, "name");
    if (!is_safe_name(name)) {
      refuse(place,
             fmt::format("the name '{}' cannot be used in keys; use 1 to {} bytes of printable "
                         "text, without a dot and without a space at either end",
                         name, max_name_bytes));
    }
    if (is_reserved(name)) {
      refuse(place, fmt::format("the name '{}' is reserved for a table", name));
    }
    if (!taken.insert(name).second) {
      refuse(place, fmt::format("duplicate name '{}'; each object needs its own", name));
    }
  };
  for (const Object object : objects_of(scene)) {
    if (starts_group(scene, object)) {
      take(object, group_of(scene, object));
    }
    // Only the names of bodies and articulations are needed for the results.
    const std::string_view name = name_of(scene, object);
    const bool needed = object.table == Table::body || object.table == Table::articulation;
    if (is_repeated(object.table) && (!name.empty() || needed)) {
      take(object, name);
    }
  }
}

void check_scene(Scene& scene, const Places& places) {
  if (scene.bodies.empty() && !has_figures_or_fluid(scene)) {
    refuse("", "the scene has no body");
  }
  check_names(scene, places);
  for (const Object object : objects_of(scene)) {
    Checker{{scene, places, object}}.check();
  }
  check_variations(scene);
  check_figure_tables(scene, places);
}

void check_scene(const Scene& scene) {
  Scene copy = scene;  // Slots give write access.
  check_scene(copy, {});
}

}  // namespace undula
