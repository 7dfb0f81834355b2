#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/view/flow_reel.hpp"

namespace undula::view {

/// A scene with more bodies than this has one line in the plot of contact force: their sum.
inline constexpr std::size_t max_plotted_bodies = 4;

/// The frames of one world, as the page takes them.
class Reel {
 public:
  /// The batch is at its start, and `world` counts from its first. No frame is taken yet.
  Reel(const Stage& stage, Batch& batch, std::int64_t world);

  std::int64_t bytes_per_frame() const;
  void take(double time);

  /// While the batch still holds the world.
  std::string json() const;

 private:
  void add_forces(double time);

  const Stage& stage_;
  Batch& batch_;
  std::int64_t world_;
  Camera camera_;
  Vec3<double> origin_;  ///< Positions are relative to it, so that they lose nothing as floats.
  std::optional<FlowReel> flow_;

  double last_time_ = 0;
  std::vector<double> last_impulses_;
  std::vector<float> poses_;  ///< [frame][part]: position, then x, y, z and w of the orientation.
  std::vector<float> coordinates_;
  std::vector<float> energies_;
  std::vector<float> forces_;
};

}  // namespace undula::view
