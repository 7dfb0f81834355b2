#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <undula/batch.hpp>

// Pictures of a run's worlds, which are simulated again for the purpose. See docs/pictures.md.
namespace undula {

struct ReplayOptions {
  std::filesystem::path folder;  ///< The results of a run.
  std::filesystem::path out;     ///< What to write; by default something inside `folder`.
  double every = 0;              ///< s between frames; 0 takes the run's.
  /// `automatic` takes the run's backend where it is present, and the CPU otherwise.
  BackendKind backend = BackendKind::automatic;
  int threads = 0;  ///< CPU threads; 0 uses every core.

  // Each is optional, and is called on the caller's thread.
  std::function<void(std::int64_t done, std::int64_t steps)> on_progress;
  ModalCallback on_modal_progress;
};

struct Pictures {
  std::vector<std::filesystem::path> files;  ///< Those to open; a series names its own frames.
  std::vector<std::int64_t> worlds;
  std::int64_t frames = 0;
  std::int64_t failed_worlds = 0;  ///< Of `worlds`. Each is shown, frozen from its failure on.
  bool matches_run = false;        ///< Whether every replay ended as summary.csv says.
  Device device;
  std::vector<std::string> warnings;
};

enum class ExportFormat { gltf, vtk };

/// Writes a page that plays these worlds or, given none, the first few. Throws InputError, and
/// Error if the library was built without three.js.
Pictures write_view(const ReplayOptions& options, const std::vector<std::int64_t>& worlds = {});

/// Writes a world as an animated .gltf or .glb file, or as a folder of VTK series. Throws
/// InputError.
Pictures export_world(const ReplayOptions& options, std::int64_t world, ExportFormat format);

}  // namespace undula
