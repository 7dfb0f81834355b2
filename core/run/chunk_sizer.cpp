#include "core/run/chunk_sizer.hpp"

#include <algorithm>

namespace undula {
namespace {

constexpr double target_seconds = 1;

/// From one chunk to the next, as the first worlds may be the quick ones.
constexpr double fastest_growth = 16;

/// A CPU gains nothing from more worlds at once, and loses its caches.
constexpr double cpu_worlds_per_thread = 512;
constexpr double cpu_state_bytes = 64 << 20;
constexpr double cpu_frame_bytes = 16 << 20;

/// A GPU is busy with either of the first two, and has no use for more than the third.
constexpr double gpu_busy_worlds = 16384;
constexpr double gpu_busy_bytes = 2e9;
constexpr double gpu_worlds = 262144;
constexpr double gpu_frame_bytes = 128 << 20;

/// Of the free memory, which other ranks may want too.
constexpr double memory_share = 0.25;

/// The run's page shows worlds of the first chunk.
constexpr std::int64_t least_first_chunk = 4;

}  // namespace

ChunkSizer::ChunkSizer(const ChunkLimits& limits)
    : fixed_(limits.fixed > 0),
      piece_bytes_(static_cast<std::int64_t>(limits.gpu ? gpu_frame_bytes : cpu_frame_bytes)),
      least_(limits.fixed),
      largest_(limits.fixed),
      timely_(limits.fixed) {
  if (fixed_) {
    return;
  }
  const auto state = static_cast<double>(std::max<std::int64_t>(limits.state_bytes, 1));
  const auto threads = static_cast<double>(limits.threads);
  const double busy = limits.gpu ? std::min(gpu_busy_worlds, gpu_busy_bytes / state) : threads;
  const double useful =
      limits.gpu ? gpu_worlds : std::min(cpu_worlds_per_thread * threads, cpu_state_bytes / state);
  const double in_one_piece =
      static_cast<double>(piece_bytes_) / std::max(limits.output_bytes, 1.0);
  const double room = memory_share * static_cast<double>(limits.fitting_worlds);
  const auto whole = [&](double worlds) {
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(std::min(worlds, room)));
  };
  least_ = std::min(whole(busy), limits.fair_share);
  largest_ = whole(std::max(busy, std::min(useful, in_one_piece)));
  largest_ -= largest_ % least_;
  timely_ = std::max(least_, std::min(least_first_chunk, limits.fair_share));
}

std::int64_t ChunkSizer::chunk() const {
  return std::min(timely_, largest_);
}

void ChunkSizer::note(std::int64_t worlds, double seconds) {
  if (fixed_) {
    return;
  }
  const double rate = static_cast<double>(worlds) / std::max(seconds, 1e-9);
  const double grown = fastest_growth * static_cast<double>(chunk());
  timely_ = std::max(least_, static_cast<std::int64_t>(std::min(rate * target_seconds, grown)));
  // Whole chunks, as a batch keeps its memory while its size stays; and equal shares for threads.
  timely_ -= timely_ % (timely_ > largest_ ? largest_ : least_);
}

}  // namespace undula
