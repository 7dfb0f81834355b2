// Applies KEY=VALUE to a scene that has been read but not yet checked.

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "core/scene/draft.hpp"
#include "core/scene/names.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

std::string_view trim(std::string_view text, std::string_view padding = " \t") {
  const std::size_t first = text.find_first_not_of(padding);
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(padding) - first + 1);
}

/// TOML, or what people type and shells leave of it: .5, a bare word, [position,energy].
Node read_loosely(std::string_view text, const std::string& place) {
  if (std::optional<Node> node = parse_value(text, place)) {
    return *node;
  }
  Node node;
  node.place = place;
  if (text.starts_with('[') && text.ends_with(']') && text.find('[', 1) == text.npos) {
    node.kind = Node::Kind::array;
    for (std::string_view rest = text.substr(1); !rest.empty();) {
      const std::size_t end = rest.find_first_of(",]");
      node.items.push_back(read_loosely(trim(rest.substr(0, end)), place));
      rest.remove_prefix(end + 1);
    }
    return node;
  }
  node.text = text;
  const char* begin = node.text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), node.number);
  const bool is_number = error == std::errc() && end == begin + text.size();
  node.kind = is_number ? Node::Kind::real : Node::Kind::text;
  return node;
}

struct Override {
  std::string place;
  std::string_view key;
  Node value;
};

Override read_override(std::string_view text) {
  const std::string place = fmt::format("--set {}", text);
  const std::size_t equals = end_of_key(text);
  if (equals == text.npos) {
    refuse(place, "expected KEY=VALUE, such as simulation.dt=0.001");
  }
  return {place, trim(text.substr(0, equals), " \t\""),
          read_loosely(trim(text.substr(equals + 1)), place)};
}

/// Whether a change to `changed` replaces a rule for `varied`. One copy does not end its group's.
bool replaces(const Target& changed, const Target& varied) {
  return varied.overlaps(changed) && (changed.group || !varied.group);
}

/// Makes a value that was set hold in every world.
void stop_varying(Scene& scene, const Target& set, const Override& change) {
  std::vector<Variation> kept;
  bool group_varies = false;
  bool held = false;
  for (Variation& variation : scene.variations) {
    const Target varied = find_varied_target(scene, variation);
    if (varied.overlaps(set)) {
      scene.warnings.push_back(fmt::format("{} holds in every world, in place of \"{}\" in [vary]",
                                           change.place, variation.key));
      group_varies = group_varies || !replaces(set, varied);
    }
    if (replaces(set, varied)) {
      if (varied.count <= set.count) {
        continue;
      }
      // One component of whole vectors: the others go on varying.
      const bool offset = set.moves_group() && !varied.group;
      const double value =
          change.value.number + (offset ? scene.bodies[varied.object.index].offset[set.first] : 0);
      for (std::size_t i = set.first; i < variation.numbers.size(); i += varied.count) {
        variation.numbers[i] = value;
      }
      held = true;
    }
    kept.push_back(std::move(variation));
  }
  if (group_varies && !held) {
    // An axis of one value exempts this copy from its group's rule.
    const auto numbers =
        reals_in(set.key->slot(scene, set.object.index)).subspan(set.first, set.count);
    kept.push_back({std::string(change.key),
                    Variation::Kind::axis,
                    {numbers.begin(), numbers.end()},
                    change.place});
  }
  scene.variations = std::move(kept);
}

void replace_variation(Draft& draft, const std::string& key, const Node& rule) {
  std::vector<Variation>& variations = draft.scene.variations;
  const Target target = find_target(draft.scene, key, rule.place);
  std::erase_if(variations, [&](const Variation& other) {
    return replaces(target, find_varied_target(draft.scene, other));
  });
  read_variations(draft, rule, key);
}

/// After a change of shape, the dimensions that the file gave for the old one are no mistake.
void forget_old_shape(Draft& draft, Object object) {
  for (const Key& key : keys_of(object.table)) {
    const auto given = draft.places.find({object, key.name});
    if (given != draft.places.end() && !given->second.starts_with("--set ") &&
        !applies(key, draft.scene, object)) {
      draft.places.erase(given);
    }
  }
}

void set_whole(Draft& draft, Object object, const Key& key, const Node& value) {
  draft.assign(object, key, value);
  if (key.name == "mesh") {
    geometry_of(draft.scene, object)->shape = Shape::mesh;
  }
  if (const Slot slot = key.slot(draft.scene, object.index);
      std::holds_alternative<std::filesystem::path*>(slot)) {
    std::filesystem::path& file = *std::get<std::filesystem::path*>(slot);
    // A shell completes paths from the working folder, so look there second.
    std::error_code ignored;
    if (!exists(file, ignored) && std::filesystem::exists(value.text, ignored)) {
      file = value.text;
    }
  }
  if (key.name == "mesh" || key.name == "shape") {
    forget_old_shape(draft, object);
  }
}

void set_one(Draft& draft, const Target& target, Object object, const Override& change) {
  const Slot slot = target.key->slot(draft.scene, object.index);
  if (target.count < components_of(slot).size()) {
    if (reals_in(slot).empty()) {
      refuse(change.place,
             fmt::format("the scene gives no {}, so set all of it", target.key->name));
    }
    reals_in(slot)[target.first] = read_number(change.value, change.key);
    draft.places[{object, target.key->name}] = change.place;
  } else {
    set_whole(draft, object, *target.key, change.value);
  }
  if (target.moves_group()) {
    for (std::size_t axis = target.first; axis < target.first + target.count; ++axis) {
      reals_in(slot)[axis] += draft.scene.bodies[object.index].offset[axis];
    }
  }
}

}  // namespace

bool apply_lattice_override(Draft& draft, const std::string& text) {
  const Override change = read_override(text);
  const std::size_t dot = change.key.find('.');
  const std::vector<Body>& bodies = draft.scene.bodies;
  const auto body = std::ranges::find(bodies, change.key.substr(0, dot), &Body::name);
  return dot != text.npos && body != bodies.end() &&
         assign_to_lattice(draft, {Table::body, static_cast<std::size_t>(body - bodies.begin())},
                           change.key.substr(dot + 1), change.value);
}

void refuse_lattice_override(const std::string& text) {
  const Override change = read_override(text);
  std::string_view key = change.key.substr(change.key.find('.') + 1);
  key = key.substr(0, key.find('.'));
  if (std::ranges::count(lattice_keys, key) > 0 && !change.key.starts_with("vary.")) {
    refuse(change.place, fmt::format("'{}' lays out a body's copies while the scene is loaded, so "
                                     "give this override to the call that loads it",
                                     key));
  }
}

void apply_override(Draft& draft, const std::string& text) {
  const Override change = read_override(text);
  if (constexpr std::string_view vary = "vary."; change.key.starts_with(vary)) {
    replace_variation(draft, std::string(trim(change.key.substr(vary.size()), "\"")), change.value);
    return;
  }
  const Target target = find_target(draft.scene, change.key, change.place);
  if (target.key->name == "name") {
    refuse(change.place, "a name cannot be set, because other keys refer to it");
  }
  for (std::size_t number = 0; number < target.objects; ++number) {
    set_one(draft, target, target.object_at(number), change);
  }
  stop_varying(draft.scene, target, change);
}

}  // namespace undula
