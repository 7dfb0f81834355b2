// Writes run.json.

#include <map>

#include <undula/results.hpp>
#include <undula/version.hpp>

#include "core/run/array_requests.hpp"
#include "core/run/checksum.hpp"
#include "core/run/scene_json.hpp"
#include "core/scene/target.hpp"

namespace undula {
namespace {

std::string absolute_text(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path resolved = weakly_canonical(absolute(path, error), error);
  return (error ? path : resolved).string();
}

/// Spares thousands of copies of a body the same look at the disk.
using ResolvedPaths = std::map<std::filesystem::path, std::string>;

struct SlotToJson {
  ResolvedPaths& paths;

  template <class Value>
  Json operator()(Value* value) const {
    if constexpr (std::is_enum_v<Value>) {
      return words_for(*value)[static_cast<int>(*value)];
    } else {
      return *value;
    }
  }
  Json operator()(std::optional<Vector3>* point) const { return *point ? Json(**point) : Json(); }
  Json operator()(std::filesystem::path* path) const {
    const auto [entry, added] = paths.try_emplace(*path);
    if (added) {
      entry->second = absolute_text(*path);
    }
    return entry->second;
  }
};

Json variation_json(Scene& scene, const Variation& variation) {
  if (variation.kind == Variation::Kind::column) {
    Json rule;
    rule["column"]["file"] = array_file_name("params", variation.key);
    rule["column"]["numbers"] = variation.rows->size();
    rule["column"]["checksum"] = Checksum().add(*variation.rows).value();
    return rule;
  }
  constexpr std::array kinds{"uniform", "log_uniform", "normal", "values"};
  const std::size_t width = find_varied_target(scene, variation).count;
  Json numbers = Json::array();
  for (auto first = variation.numbers.begin(); first != variation.numbers.end(); first += width) {
    numbers.push_back(width == 1 ? Json(*first) : Json(std::vector(first, first + width)));
  }
  return {{kinds[static_cast<int>(variation.kind)], numbers}};
}

/// What sets a copy apart from the first of its group.
Json differences(const Json& copy, const Json& first) {
  if (copy.value("shape", "") != first.value("shape", "")) {
    return copy;  // It has other keys.
  }
  Json keys = {{"name", copy["name"]}, {"like", first["name"]}};
  for (const auto& [key, value] : copy.items()) {
    if (value != first[key]) {
      keys[key] = value;
    }
  }
  return keys;
}

/// Laid out like the scene file, with every default filled in.
Json scene_json(Scene scene) {
  Json json = Json::object();
  for (const Table table : all_tables) {
    json[std::string(table_name(table))] = is_repeated(table) ? Json::array() : Json();
  }
  Json first_copy;
  ResolvedPaths paths;
  for (const Object object : objects_of(scene)) {
    Json keys = Json::object();
    for (const Key& key : keys_of(object.table)) {
      if (applies(key, scene, object)) {
        if (Json value = std::visit(SlotToJson{paths}, key.slot(scene, object.index));
            !value.is_null() && !(key.automatic && value < 0)) {
          keys[std::string(key.name)] = std::move(value);
        }
      }
    }
    if (starts_group(scene, object)) {
      first_copy = keys;
    } else if (!group_of(scene, object).empty()) {
      keys = differences(keys, first_copy);
    }
    Json& table = json[std::string(table_name(object.table))];
    (is_repeated(object.table) ? table.emplace_back() : table) = std::move(keys);
  }
  json["vary"] = Json::object();
  for (const Variation& variation : scene.variations) {
    json["vary"][variation.key] = variation_json(scene, variation);
  }
  return json;
}

/// Which bodies are copies of one, which no key of the scene says.
Json copies_json(const Scene& scene) {
  Json groups = Json::array();
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    const Body& body = scene.bodies[index];
    if (starts_group(scene, {Table::body, index})) {
      groups.push_back({{"name", body.group}, {"first", index}});
    }
    if (!body.group.empty()) {
      groups.back()["offsets"].push_back(body.offset);
    }
  }
  return groups;
}

/// Under each name or key, its files by their kind.
Json named_files_json(const RunResult& result) {
  std::map<std::string, std::map<std::string, std::string>> files;
  const std::vector<std::string> names = result.body_names();
  for (const ArrayRequest& request : requests_of(result.scene)) {
    if (!request.kind.empty()) {
      files[names[request.body]][std::string(request.kind)] = request.file;
    }
    if (!request.triangles_file.empty()) {
      files[names[request.body]]["triangles"] = request.triangles_file;
    }
  }
  for (const Variation& variation : result.scene.variations) {
    for (const char* kind : {"draws", "params"}) {
      const std::string file = array_file_name(kind, variation.key);
      if (std::ranges::find(result.files, file) != result.files.end()) {
        files[variation.key][kind] = file;
      }
    }
  }
  return files;
}

}  // namespace

std::string to_json(const RunResult& result) {
  Json json;
  json["format"] = results_format;
  json["version"] = version();
  json["complete"] = result.complete;
  json["backend"] = result.device.backend;
  json["device"] = result.device.name;
  json["device_reason"] = result.device_reason;
  json["emulated"] = result.device.emulated;
  json["precision"] = result.precision == Precision::float32 ? "single" : "double";
  json["worlds"] = result.scene.simulation.worlds;
  json["bodies"] = result.body_names();
  for (const RunResult::Figure& figure : result.figures) {
    json["figures"][figure.name] = {{"joints", figure.joints}, {"links", figure.links}};
  }
  json["steps"] = result.steps;
  json["frames"] = result.frames;
  json["failed_worlds"] = result.failed_worlds;
  json["first_world"] = result.first_world;
  json["finished_worlds"] = result.finished_worlds;
  json["resumed_worlds"] = result.resumed_worlds;
  json["ranks"] = result.ranks;
  json["stiff_worlds"] = result.stiff_worlds;
  json["max_penetration"] = result.max_penetration;
  json["max_strain"] = result.max_strain;
  json["mean_first_energy"] = result.mean_first_energy;
  json["mean_last_energy"] = result.mean_last_energy;
  if (result.scene.fluid) {
    json["couple_faces"] = result.couple_faces;
    json["sampled_faces"] = result.sampled_faces;
    json["pressure_iterations"] = result.pressure_iterations;
    json["substeps"] = result.substeps;
  }
  json["seconds"]["setup"] = result.seconds.setup;
  json["seconds"]["step"] = result.seconds.step;
  json["seconds"]["write"] = result.seconds.write;
  const std::optional<double> rate = result.body_steps_per_second();
  json["body_steps_per_second"] = rate ? Json(*rate) : Json();
  json["bytes_per_world"] = result.bytes_per_world;
  json["folder"] = absolute_text(result.folder);
  json["files"] = result.files;
  json["named_files"] = named_files_json(result);
  json["warnings"] = result.warnings;
  json["scene"] = scene_json(result.scene);
  json["copies"] = copies_json(result.scene);
  json["inputs"] = result.inputs;
  // A path need not be UTF-8, but JSON must.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace undula
