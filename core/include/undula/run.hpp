#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <undula/batch.hpp>

namespace undula {

/// What a run does when its folder is in use.
enum class IfTaken {
  refuse,     ///< Throws InputError if the folder holds results.
  overwrite,  ///< Removes the old results, and nothing else, once all input has proved good.
  number,     ///< Makes a new folder: the name itself, or else NAME-2, NAME-3 and so on.
  /// Keeps the worlds that an earlier run finished there, and does the rest. Throws InputError if
  /// that run had other input. A folder without results is simply used.
  resume,
};

class Ranks;  // See ranks.hpp.

/// What a run found. run.json holds the same.
struct RunResult {
  Scene scene;  ///< As it ran: with the number of worlds and the step that were used.
  Device device;
  std::string device_reason;
  Precision precision = Precision::float32;
  std::int64_t steps = 0;  ///< Substeps are not counted.
  std::int64_t frames = 0;
  std::int64_t bytes_per_world = 0;
  std::filesystem::path folder;
  std::vector<std::string> files;  ///< In `folder`.
  std::vector<std::string> warnings;
  bool complete = false;  ///< Until it is, the members below are not final.

  std::int64_t failed_worlds = 0;
  std::int64_t stiff_worlds = 0;

  // Over the worlds that did not fail.
  double max_penetration = 0;    ///< m
  double max_strain = 0;         ///< Largest principal strain, in magnitude.
  double mean_first_energy = 0;  ///< J
  double mean_last_energy = 0;   ///< J

  /// Wall-clock time.
  struct Seconds {
    double setup = 0;  ///< Meshes, modes and the starting state.
    double step = 0;
    double write = 0;  ///< Reading the state and writing the files.
  } seconds;

  /// What the columns of an articulation's arrays stand for.
  struct Figure {
    std::string name;
    std::vector<std::string> joints;
    std::vector<std::string> links;
  };
  std::vector<Figure> figures{};  ///< One for each of the scene's articulations.

  // With a fluid: means over the substeps of the worlds that did not fail.
  double couple_faces = 0;
  double sampled_faces = 0;
  double pressure_iterations = 0;
  double substeps = 0;  ///< Per step.

  std::int64_t first_world = 0;      ///< The scene's index of the first world in the results.
  std::int64_t finished_worlds = 0;  ///< All of them, once it is complete.
  std::int64_t resumed_worlds = 0;   ///< Those that were kept from earlier runs.
  int ranks = 1;

  /// A checksum of each mesh and model, under the name of the first object that uses it.
  std::map<std::string, std::string> inputs{};

  /// The names of the bodies, then of the articulations: the order of every result.
  std::vector<std::string> body_names() const;

  /// While stepping. Nothing without a body, or on an emulated device, whose speed means nothing.
  std::optional<double> body_steps_per_second() const;
};

struct RunOptions {
  BatchOptions batch;
  std::filesystem::path folder;  ///< For the results; it is created if need be.
  IfTaken if_taken = IfTaken::refuse;

  // Each is optional, and is called on the caller's thread.
  std::function<void(const RunResult&)> on_start;  ///< After set-up, before the first step.
  /// `done` is the mean over all worlds, as they run a chunk at a time.
  std::function<void(std::int64_t done, std::int64_t steps)> on_progress;
  std::function<void(const std::string&)> on_warning;
  ModalCallback on_modal_progress{};
  /// Finer than on_progress: a world that is under way counts in part.
  std::function<void(double done, std::int64_t worlds)> on_worlds_done{};
  /// Asked several times a second. If it says yes, the run returns incomplete, and can be resumed.
  std::function<bool()> should_stop{};

  /// Worlds that step together; 0 sizes the chunks to memory and to a second or two of work. It
  /// does not change the results.
  std::int64_t chunk = 0;

  /// Shares the worlds among processes, which all make this call with the same scene. Rank 0 writes
  /// the results and returns the totals. A failure on one rank is thrown on all.
  Ranks* ranks = nullptr;
};

/// Simulates a scene for its duration and writes the files that docs/command-line.md describes.
/// Bad input throws InputError before anything on disk changes. Failed worlds throw nothing.
RunResult run_scene(const Scene& scene, const RunOptions& options);

/// The text of run.json.
std::string to_json(const RunResult& result);

}  // namespace undula
