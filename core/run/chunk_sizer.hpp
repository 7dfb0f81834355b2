#pragma once

#include <cstdint>

namespace undula {

/// What bounds a chunk on one rank.
struct ChunkLimits {
  bool gpu = false;
  int threads = 1;
  std::int64_t fitting_worlds = 1;
  std::int64_t state_bytes = 1;  ///< Of one world, on the device.
  double output_bytes = 0;       ///< Of all its frames.
  std::int64_t fair_share = 1;   ///< The run's worlds over its ranks.
  std::int64_t fixed = 0;        ///< See RunOptions::chunk.
};

/// How many worlds a rank asks for.
struct Appetite {
  std::int64_t least = 1;  ///< Fewer would leave part of the device idle.
  std::int64_t most = 1;
};

/// Sizes chunks to memory and to time: a short chunk loses little to a kill, and lets slow worlds
/// spread over the ranks.
class ChunkSizer {
 public:
  explicit ChunkSizer(const ChunkLimits& limits);

  /// About a second of work, which may be several chunks.
  Appetite appetite() const { return {least_, timely_}; }

  std::int64_t chunk() const;

  /// The most bytes of frames to hold in one piece.
  std::int64_t piece_bytes() const { return piece_bytes_; }

  void note(std::int64_t worlds, double seconds);

 private:
  bool fixed_;
  std::int64_t piece_bytes_;
  std::int64_t least_;
  std::int64_t largest_;
  std::int64_t timely_;
};

}  // namespace undula
