#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json.hpp>
#include <undula/scene.hpp>

namespace undula {

using Json = nlohmann::ordered_json;

/// Of the result folder as a whole. It goes up only if a reader of the old one would misread it.
inline constexpr int results_format = 1;

/// The `scene` and the `copies` of a run.json, and the files of parameters in its folder, as a
/// scene. Throws InputError, and Json::exception.
Scene scene_from_json(const Json& run, const std::filesystem::path& folder);

}  // namespace undula
