#pragma once

#include <cstdint>
#include <vector>

#include <undula/run.hpp>

#include "core/run/array_requests.hpp"
#include "core/run/npy.hpp"
#include "core/run/schedule.hpp"

namespace undula {

/// One array of shape [worlds, frames, ...].
struct Track {
  ArrayRequest request;
  std::vector<std::int64_t> shape;
  std::int64_t bytes = 0;         ///< Of one world in one frame.
  std::int64_t bytes_before = 0;  ///< The same, of all earlier tracks.
};

/// The sizes of a run's results.
struct Layout {
  Layout(const RunResult& run, const Schedule& run_schedule, const Batch& batch);

  /// Of all of a world's frames. A real number, because a mistaken scene can pass 2^63.
  double world_bytes() const {
    return static_cast<double>(frames) * static_cast<double>(frame_bytes);
  }

  Schedule schedule;
  std::int64_t first_world;
  std::int64_t worlds;
  std::int64_t frames;  ///< 0 if the scene asks for no arrays.
  std::int64_t outcome_numbers;
  NpyType type;
  std::vector<Track> tracks;
  std::int64_t frame_bytes = 0;  ///< Of one world, in all tracks.
};

}  // namespace undula
