#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/run/schedule.hpp"
#include "core/view/reel.hpp"

namespace undula::view {

/// How many worlds a page shows unless the user chooses them.
inline constexpr std::int64_t usual_worlds = 4;

/// Sizes are in bytes, before base64 adds a third.
struct FilmLimits {
  double form_bytes;
  double frame_bytes;
  std::int64_t least_worlds;
  std::int64_t most_worlds;
  std::int64_t least_steps;  ///< From one frame to the next.
};

/// All that the page's player shows: a stage, and a reel for each of a few worlds.
class Film {
 public:
  /// Chooses how many worlds fit, and which frames of the schedule. Throws Error if nothing does.
  Film(Batch& batch, const Schedule& schedule, const FilmLimits& limits);
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;

  std::int64_t worlds() const { return worlds_; }
  std::int64_t frames() const { return std::ssize(steps_); }

  /// Begins to film the batch's first `count` worlds, which are at their start.
  void begin(std::int64_t count);

  /// After how many steps the next frame is due; the largest number there is after the last.
  std::int64_t next_step() const;
  void take();

  /// Of the worlds whose last frame has been taken.
  std::string json() const;

 private:
  void choose_frames(const Schedule& schedule, const FilmLimits& limits);

  Batch& batch_;
  Stage stage_;
  bool coarsened_;
  std::int64_t worlds_ = 0;
  std::vector<std::int64_t> steps_;
  std::vector<double> times_;
  std::size_t next_ = 0;
  std::deque<Reel> reels_;
  std::vector<std::string> finished_;
};

}  // namespace undula::view
