// Reads run.json back, and compares two of them.

#include "core/run/saved_run.hpp"

#include <cerrno>
#include <fstream>

#include <fmt/format.h>
#include <undula/error.hpp>
#include <undula/version.hpp>

#include "core/run/inputs.hpp"
#include "core/run/scene_json.hpp"
#include "core/scene/names.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

/// Calls `read` with the folder's run.json, and turns its failures into InputError.
template <class Read>
auto with_run_json(const fs::path& folder, Read read) {
  const fs::path path = folder / "run.json";
  if (std::error_code ignored; !is_regular_file(path, ignored)) {
    refuse(folder.string(), "this is no folder of results: it has no run.json");
  }
  std::ifstream file(path);
  if (!file) {
    refuse(path.string(), "cannot read it: " + std::generic_category().message(errno));
  }
  try {
    Json json = Json::parse(file);
    if (const int format = json.at("format"); format > results_format) {
      refuse(path.string(), fmt::format("the results have format {}, but this Undula reads format "
                                        "{}; a newer one is needed",
                                        format, results_format));
    }
    if (std::int64_t world = 0; !json.contains("first_world")) {
      std::ifstream summary(folder / "summary.csv");
      summary.ignore(std::numeric_limits<std::streamsize>::max(), '\n') >> world;
      json["first_world"] = world;
    }
    return read(json);
  } catch (const Json::exception& error) {
    refuse(path.string(), fmt::format("the file is damaged: {}", error.what()));
  } catch (const std::out_of_range&) {
    refuse(path.string(), "the file is damaged: it refers to a body that it does not list");
  }
}

void read_totals(const Json& json, RunResult& result) {
  // JSON has null for a number that is not finite.
  const auto real = [&](const char* key) {
    return json.contains(key) && json[key].is_number() ? json[key].get<double>() : 0;
  };
  result.failed_worlds = json.at("failed_worlds");
  result.stiff_worlds = json.at("stiff_worlds");
  result.resumed_worlds = json.at("resumed_worlds");
  result.max_penetration = real("max_penetration");
  result.max_strain = real("max_strain");
  result.mean_first_energy = real("mean_first_energy");
  result.mean_last_energy = real("mean_last_energy");
  result.couple_faces = real("couple_faces");
  result.sampled_faces = real("sampled_faces");
  result.pressure_iterations = real("pressure_iterations");
  result.substeps = real("substeps");
  const Json& seconds = json.at("seconds");
  result.seconds = {seconds.at("setup"), seconds.at("step"), seconds.at("write")};
}

SavedRun read_run(const Json& json, const fs::path& folder, const Scene& scene) {
  SavedRun saved;
  saved.version = json.at("version");
  RunResult& result = saved.result;
  result.scene = scene;
  result.folder = folder;
  result.complete = json.at("complete");
  result.device.backend = json.at("backend");
  result.device.name = json.at("device");
  result.device.emulated = json.at("emulated");
  result.device_reason = json.at("device_reason");
  result.precision = json.at("precision") == "double" ? Precision::float64 : Precision::float32;
  result.steps = json.at("steps");
  result.frames = json.at("frames");
  result.bytes_per_world = json.at("bytes_per_world");
  result.files = json.at("files").get<std::vector<std::string>>();
  result.warnings = json.at("warnings").get<std::vector<std::string>>();
  result.first_world = json.at("first_world");
  result.finished_worlds =
      json.value("finished_worlds", result.complete ? scene.simulation.worlds : 0);
  result.ranks = json.value("ranks", 1);
  result.inputs = json.value("inputs", InputChecksums());
  for (const Articulation& articulation : scene.articulations) {
    const Json& figure = json.at("figures").at(articulation.name);
    result.figures.push_back({articulation.name,
                              figure.at("joints").get<std::vector<std::string>>(),
                              figure.at("links").get<std::vector<std::string>>()});
  }
  read_totals(json, result);
  saved.batch.backend = result.device.backend == "cuda" ? BackendKind::cuda : BackendKind::cpu;
  saved.batch.precision = result.precision;
  saved.batch.worlds = scene.simulation.worlds;
  saved.batch.first_world = result.first_world;
  return saved;
}

/// All that decides a run's results, as the text of each value under its key.
std::map<std::string, std::string> settings_of(const Json& run) {
  std::map<std::string, std::string> settings{{"the precision", run.at("precision")},
                                              {"the first world", run.at("first_world").dump()}};
  std::map<std::string, std::string> first_users;  // Of each mesh: only they have its checksum.
  const auto add = [&](const std::string& name, const Json& keys) {
    if (keys.contains("mesh")) {
      const std::string& first = first_users.try_emplace(keys["mesh"].dump(), name).first->second;
      settings[name + ".mesh"] = first == name ? "its own" : fmt::format("that of '{}'", first);
    }
    for (const auto& [key, value] : keys.items()) {
      // Files may move, and the first release knew no `driven`.
      if (key != "mesh" && key != "model" && key != "name" && (key != "driven" || value == true)) {
        settings[fmt::format("{}.{}", name, key)] = value.dump();
      }
    }
  };
  for (const auto& [table, contents] : run.at("scene").items()) {
    std::vector<std::string> order;
    if (table == "vary") {
      for (const auto& [key, rule] : contents.items()) {
        order.push_back(key);
        settings["the rule of " + key] = rule.contains("column")
                                             ? fmt::format("a column of {} rows with checksum {}",
                                                           rule["column"].at("numbers").dump(),
                                                           rule["column"].at("checksum").dump())
                                             : rule.dump();
      }
    } else if (contents.is_array()) {
      for (const Json& object : contents) {
        const std::string name = object.at("name");
        order.push_back(name.empty() ? fmt::format("{}{}", table, order.size()) : name);
        add(order.back(), object);
      }
    } else if (contents.is_object()) {
      add(table, contents);
    }
    if (!order.empty()) {
      settings[fmt::format("[{}]", table)] = fmt::format("{}", fmt::join(order, ", "));
    }
  }
  return settings;
}

std::vector<std::string> differences_between(const Json& run, const Json& reference) {
  constexpr std::size_t longest_value = 80;
  std::map<std::string, std::pair<std::string, std::string>> both;
  for (auto& [key, value] : settings_of(run)) {
    both[key] = {std::move(value), "absent"};
  }
  for (auto& [key, value] : settings_of(reference)) {
    both.try_emplace(key, "absent", "").first->second.second = std::move(value);
  }
  std::vector<std::string> found;
  for (const auto& [key, values] : both) {
    if (values.first != values.second) {
      const bool brief = std::max(values.first.size(), values.second.size()) <= longest_value;
      found.push_back(brief ? fmt::format("{} is {}, not {}", key, values.first, values.second)
                            : key + " differs");
    }
  }
  if (reference.contains("inputs")) {
    std::ranges::move(changed_inputs(reference["inputs"].get<InputChecksums>(),
                                     run.at("inputs").get<InputChecksums>()),
                      std::back_inserter(found));
  }
  if (found.empty() && reference.contains("copies") && run.at("copies") != reference["copies"]) {
    found.emplace_back("the copies of a body are laid out otherwise");
  }
  return found;
}

}  // namespace

std::string array_file_name(std::string_view kind, std::string_view name) {
  return fmt::format("{}_{}.npy", kind, escaped_for_file(name));
}

SavedRun read_results(const fs::path& folder) {
  return with_run_json(folder, [&](const Json& json) {
    Scene scene;
    try {
      scene = scene_from_json(json, folder);
    } catch (const InputError& error) {
      refuse((folder / "run.json").string(), error.what());
    }
    SavedRun saved = read_run(json, folder, scene);
    if (json.contains("inputs")) {
      saved.changed_inputs = changed_inputs(saved.result.inputs, input_checksums(scene));
    }
    return saved;
  });
}

std::vector<std::string> listed_files(const fs::path& run_json) {
  if (std::error_code ignored; !is_regular_file(run_json, ignored)) {
    return {};
  }
  try {
    std::ifstream file(run_json);
    return Json::parse(file).at("files").get<std::vector<std::string>>();
  } catch (const Json::exception&) {
    return {};
  }
}

std::vector<std::string> differences(std::string_view run, std::string_view reference) {
  return differences_between(Json::parse(run), Json::parse(reference));
}

std::string in_brief(const std::vector<std::string>& differences) {
  const std::size_t shown = std::min<std::size_t>(differences.size(), 4);
  return fmt::format(
      "{}{}", fmt::join(std::span(differences).first(shown), "; "),
      shown < differences.size() ? fmt::format("; and {} more", differences.size() - shown) : "");
}

std::optional<SavedRun> run_to_resume(const fs::path& folder, const RunResult& planned,
                                      BackendKind backend) {
  if (std::error_code ignored; !exists(folder / "run.json", ignored)) {
    return std::nullopt;
  }
  return with_run_json(folder, [&](const Json& json) {
    std::vector<std::string> found = differences_between(Json::parse(to_json(planned)), json);
    if (const std::string name = backend == BackendKind::cpu ? "cpu" : "cuda";
        backend != BackendKind::automatic && json.at("backend") != name) {
      found.push_back(
          fmt::format("the backend is {}, not {}", name, json["backend"].get<std::string>()));
    }
    if (!found.empty()) {
      refuse(folder.string(),
             fmt::format("cannot resume, because this run differs from the one in the folder: {}. "
                         "Repeat that run's command, choose another folder, or use --overwrite",
                         in_brief(found)));
    }
    SavedRun saved = read_run(json, folder, planned.scene);
    if (!saved.result.complete && (!json.contains("inputs") || saved.version != version())) {
      refuse(folder.string(),
             fmt::format("cannot resume a run of Undula {}{}; start it again with --overwrite",
                         saved.version,
                         json.contains("inputs") ? ", whose results may differ from this version's"
                                                 : ", which kept no journal"));
    }
    return saved;
  });
}

}  // namespace undula
