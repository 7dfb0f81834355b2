#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <undula/run.hpp>

namespace undula {

/// What a result folder says of the run that wrote it.
struct SavedRun {
  RunResult result;  ///< Its scene is the one that ran, with the rows of any table of parameters.

  /// The run's backend, precision, first world and number of worlds. World i of the results is
  /// replayed by adding i to `first_world`, and setting `worlds` to 1.
  BatchOptions batch;

  std::string version;  ///< Of the Undula that wrote it.

  /// A sentence for each mesh or model that is gone or has changed, so that a replay would differ.
  std::vector<std::string> changed_inputs;
};

/// Reads a folder, complete or not. Throws InputError if it holds no results, or if they are
/// damaged or of a newer format.
SavedRun read_results(const std::filesystem::path& folder);

/// The file of one body or key, such as "modal_ball.npy" for "modal" and "ball". Whatever could
/// harm a file's name is written as % and two hexadecimal digits.
std::string array_file_name(std::string_view kind, std::string_view name);

}  // namespace undula
