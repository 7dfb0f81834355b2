#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <vector>

#include <undula/batch.hpp>

#include "core/run/frame_array.hpp"
#include "core/run/schedule.hpp"

namespace undula {

/// The size of the .npy files that a scene's `[output]` asks for. A real number, because a mistaken
/// scene can pass 2^63.
double array_bytes(const Scene& scene, const Batch& batch, Precision precision,
                   std::int64_t frames);

/// Writes those files. It holds a few tens of MB whatever the batch's size, one world's
/// frame of a field, and the last frame of each force.
class Recorder {
 public:
  Recorder(const Scene& scene, Batch& batch, Precision precision, const Schedule& schedule,
           const std::filesystem::path& folder);

  /// Takes the batch's present state as the frame. Frames come in order.
  void record(std::int64_t frame);

  void finish();

 private:
  struct Track {
    Track(Field source, int body_index, const std::filesystem::path& path, NpyType type,
          const std::vector<std::int64_t>& shape);

    Field field;
    int body;
    std::int64_t numbers;  ///< Of one world in one frame.
    FrameArray array;
    std::vector<double> last_impulse;  ///< Of all worlds, if the array holds its rate of change.
  };

  void record(Track& track, std::int64_t frame);
  void impulse_to_force(Track& track, std::int64_t frame, std::int64_t first_number);

  Batch& batch_;
  NpyType type_;
  Schedule schedule_;
  OutputFile times_;
  std::list<Track> tracks_;
  std::vector<double> doubles_;
  std::vector<float> floats_;
};

}  // namespace undula
