#include "core/run/scene_json.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/results.hpp>

#include "core/run/params_files.hpp"
#include "core/scene/keys.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

/// Where the results are, and where they were written.
struct Home {
  fs::path now;
  fs::path then;

  /// A mesh or model that is gone may have moved with the results, or been copied into them.
  fs::path find(const fs::path& path) const {
    std::error_code ignored;
    for (const fs::path& place :
         {path, now / path.lexically_relative(then), now / path.filename()}) {
      if (is_regular_file(place, ignored)) {
        return weakly_canonical(place, ignored);
      }
    }
    return path;
  }
};

struct JsonToSlot {
  const Json& json;
  const Home& home;

  template <class Value>
  void operator()(Value* slot) const {
    if constexpr (std::is_enum_v<Value>) {
      const std::span<const std::string_view> words = words_for(Value{});
      const auto found = std::ranges::find(words, json.get<std::string>());
      if (found == words.end()) {
        throw InputError(fmt::format("{} is no known choice", json.dump()));
      }
      *slot = static_cast<Value>(found - words.begin());
    } else {
      *slot = json.get<Value>();
    }
  }
  void operator()(std::optional<Vector3>* point) const { *point = json.get<Vector3>(); }
  void operator()(fs::path* path) const { *path = home.find(json.get<std::string>()); }
};

void read_keys(Scene& scene, Object object, const Json& keys, const Home& home) {
  for (const auto& [name, value] : keys.items()) {
    if (name != "like") {
      std::visit(JsonToSlot{value, home},
                 find_key(object.table, name, "").slot(scene, object.index));
    }
  }
}

void read_objects(Scene& scene, const Json& json, const Home& home) {
  const auto count = [&](const char* table) {
    return json.contains(table) ? json[table].size() : 0;
  };
  scene.containers.resize(count("container"));
  scene.obstacles.resize(count("obstacle"));
  scene.bodies.resize(count("body"));
  scene.forces.resize(count("force"));
  scene.articulations.resize(count("articulation"));
  scene.drives.resize(count("drive"));
  if (count("fluid") > 0) {
    scene.fluid.emplace();
  }
  std::size_t original = 0;
  for (const Object object : objects_of(scene)) {
    const Json& table = json.at(std::string(table_name(object.table)));
    const Json& keys = is_repeated(object.table) ? table.at(object.index) : table;
    if (object.table == Table::body && keys.contains("like")) {
      if (const auto like = keys["like"].get<std::string>(); scene.bodies[original].name != like) {
        original = std::ranges::find(scene.bodies, like, &Body::name) - scene.bodies.begin();
      }
      scene.bodies[object.index] = scene.bodies.at(original);
    }
    read_keys(scene, object, keys, home);
  }
}

void read_groups(Scene& scene, const Json& copies) {
  for (const Json& group : copies) {
    std::size_t body = group.at("first");
    for (const Json& offset : group.at("offsets")) {
      scene.bodies.at(body).group = group.at("name");
      scene.bodies.at(body++).offset = offset.get<Vector3>();
    }
  }
}

/// For a folder without `copies`. A group matters only if `[vary]` names it, and its copies are
/// NAME_0, NAME_1 and so on, about the middle of their lattice.
void infer_group(Scene& scene, const std::string& name) {
  std::vector<Body>& bodies = scene.bodies;
  const auto is_named = [&](Object object) { return name_of(scene, object) == name; };
  const auto first = std::ranges::find(bodies, name + "_0", &Body::name);
  if (first == bodies.end() || std::ranges::any_of(objects_of(scene), is_named)) {
    return;
  }
  auto last = first;
  while (last != bodies.end() && last->name == fmt::format("{}_{}", name, last - first)) {
    (last++)->group = name;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto place = [&](const Body& body) { return body.properties.position[axis]; };
    const auto [low, high] = std::ranges::minmax_element(first, last, {}, place);
    const double middle = (place(*low) + place(*high)) / 2;
    std::for_each(first, last, [&](Body& body) { body.offset[axis] = place(body) - middle; });
  }
}

Variation read_variation(const std::string& key, const Json& rule, const fs::path& folder) {
  Variation variation{key, Variation::Kind::column, {}, ""};
  if (rule.contains("column")) {
    const Json& column = rule["column"];
    variation.rows = std::make_shared<const std::vector<double>>(read_params_file(
        folder / array_file_name("params", key), column.at("numbers"), column.at("checksum")));
    return variation;
  }
  constexpr std::array kinds{"uniform", "log_uniform", "normal", "values"};
  const auto* kind = std::ranges::find_if(kinds, [&](auto word) { return rule.contains(word); });
  if (kind == kinds.end()) {
    throw InputError(fmt::format("{} has no known rule", key));
  }
  variation.kind = static_cast<Variation::Kind>(kind - kinds.begin());
  for (const Json& value : rule[*kind]) {
    for (const Json& number : value) {  // A number is a list of itself.
      variation.numbers.push_back(number);
    }
  }
  return variation;
}

}  // namespace

Scene scene_from_json(const Json& run, const fs::path& folder) {
  Scene scene;
  read_objects(scene, run.at("scene"), {folder, run.value("folder", "")});
  if (run.contains("copies")) {
    read_groups(scene, run["copies"]);
  }
  for (const auto& [key, rule] : run.at("scene").at("vary").items()) {
    scene.variations.push_back(read_variation(key, rule, folder));
    if (!run.contains("copies")) {
      infer_group(scene, key.substr(0, key.find('.')));
    }
  }
  check_scene(scene);
  return scene;
}

}  // namespace undula
