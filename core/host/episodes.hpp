#pragma once

#include "core/host/backend_worlds.hpp"
#include "core/scene/world_sampler.hpp"

namespace undula {

/// The values and the episode of each world of a backend's batch, in that batch's memory.
class Episodes {
 public:
  Episodes(BackendWorlds& batch, const WorldSampler& sampler, std::int64_t worlds);

  static std::int64_t bytes_per_world(const Scene& scene);

  /// Makes the worlds those of the scene from `first_world` on, at the start of episode 0. The host
  /// draws that one, so it has the same numbers on every backend.
  void load(const WorldSampler& sampler, std::int64_t first_world);

  /// `mask` is on the device, or null.
  void reset(const std::uint8_t* mask, bool redraw);

  /// A chore on these worlds' values or episodes.
  void run(Chore::Kind kind, Access access, const Slots& slots = {});

  /// Applies the values as they are now.
  void retune(const std::uint8_t* mask);

  const ValueTable& table() const { return table_; }
  std::int32_t* numbers() const { return numbers_; }  ///< [W]

 private:
  Access for_all(Access::Kind kind, const std::uint8_t* mask) const;

  BackendWorlds& batch_;
  std::int64_t worlds_;
  std::int64_t first_world_ = 0;
  ValueTable table_{};
  std::int32_t* numbers_ = nullptr;
  const DrawRule* rules_ = nullptr;
  int rule_count_ = 0;
};

}  // namespace undula
