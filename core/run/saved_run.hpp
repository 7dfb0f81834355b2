#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <undula/results.hpp>

namespace undula {

/// The `files` of a run.json; none if it is missing or damaged.
std::vector<std::string> listed_files(const std::filesystem::path& run_json);

/// What makes two runs give different results, from the texts of their run.json, in words such as
/// "ball.young is 2e6, not 1e6". The backend is not compared.
std::vector<std::string> differences(std::string_view run, std::string_view reference);

/// The run in the folder that `planned` is to go on with, or nothing if there is none. Throws
/// InputError if it had other input, or cannot be resumed.
std::optional<SavedRun> run_to_resume(const std::filesystem::path& folder, const RunResult& planned,
                                      BackendKind backend);

/// The first few, as part of a sentence.
std::string in_brief(const std::vector<std::string>& differences);

}  // namespace undula
