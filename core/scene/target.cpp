#include "core/scene/target.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// Fills in the objects that the name stands for.
Target find_objects(const Scene& scene, std::string_view name, std::string_view place) {
  std::vector<std::string_view> known;
  std::vector<std::string_view> copies;
  for (const Object object : objects_of(scene)) {
    if (name_of(scene, object) == name) {
      return {.object = object};
    }
    const std::string_view group = group_of(scene, object);
    if (!group.empty() && group == name) {
      const auto count = std::ranges::count(scene.bodies, name, &Body::group);
      return {.object = object, .group = true, .objects = static_cast<std::size_t>(count)};
    }
    if (starts_group(scene, object)) {
      known.push_back(group);
    }
    (group.empty() ? known : copies).push_back(name_of(scene, object));
  }
  known.insert(known.end(), copies.begin(), copies.end());
  if (name == table_name(Table::fluid)) {
    refuse(place, "the scene has no [fluid]");
  }
  refuse(place, fmt::format("the scene has nothing named '{}'; {}", name, suggest(name, known)));
}

}  // namespace

Target find_target(Scene& scene, std::string_view dotted, std::string_view place) {
  const std::size_t first_dot = dotted.find('.');
  if (first_dot == dotted.npos) {
    refuse(place, fmt::format("'{}' is not a full key; write a table or a name, a dot and the "
                              "field, such as simulation.dt",
                              dotted));
  }
  const std::size_t second_dot = dotted.find('.', first_dot + 1);
  const std::string_view whole = dotted.substr(0, second_dot);

  Target target = find_objects(scene, dotted.substr(0, first_dot), place);
  target.key = &find_key(target.object.table, whole.substr(first_dot + 1), place);
  const std::string_view letters = components_of(target.key->slot(scene, target.object.index));
  if (second_dot == dotted.npos) {
    target.count = std::max<std::size_t>(letters.size(), 1);
    return target;
  }
  if (letters.empty()) {
    refuse(place, fmt::format("unknown key '{}'; {} has no components", dotted, whole));
  }
  const std::string_view component = dotted.substr(second_dot + 1);
  target.first = component.size() == 1 ? letters.find(component) : letters.npos;
  if (target.first == letters.npos) {
    refuse(place, fmt::format("unknown key '{}'; the components of {} are {}", dotted, whole,
                              fmt::join(letters, ", ")));
  }
  return target;
}

Target find_varied_target(Scene& scene, const Variation& variation) {
  const Target target = find_target(scene, variation.key, variation.source);
  if (target.key->world_slot == nullptr) {
    refuse(variation.source, fmt::format("{} cannot vary from world to world: {}", variation.key,
                                         target.key->why_shared));
  }
  return target;
}

}  // namespace undula
