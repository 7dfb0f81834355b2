#pragma once

#include <string>
#include <string_view>

#include "core/scene/keys.hpp"

namespace undula {

/// The numbers or the text that a dotted key, such as "ball.velocity.x", stands for.
struct Target {
  Object object;
  const Key* key = nullptr;
  std::size_t first = 0;  ///< Component.
  std::size_t count = 1;  ///< Above 1 for a whole vector.
  bool group = false;  ///< Whether it names all copies of a body, of which `object` is the first.
  std::size_t objects = 1;

  Object object_at(std::size_t number) const { return {object.table, object.index + number}; }

  /// A group's position is that of its centre, so that its copies stay apart.
  bool moves_group() const { return group && key->name == "position"; }

  bool overlaps(const Target& other) const {
    return key == other.key && object.index < other.object.index + other.objects &&
           other.object.index < object.index + objects && first < other.first + other.count &&
           other.first < first + count;
  }
};

/// Throws InputError, with a suggestion, if the scene has no such object, key or component.
Target find_target(Scene& scene, std::string_view dotted, std::string_view place);

/// The same for a key of `[vary]`; refuses, with the reason, one that all worlds share.
Target find_varied_target(Scene& scene, const Variation& variation);

}  // namespace undula
