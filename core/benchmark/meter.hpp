#pragma once

#include <cstdint>
#include <memory>

#include <undula/state.hpp>

#include "core/batch/memory.hpp"

// What a backend implements for the benchmark: a clock, and the kernels that find its ceilings.
namespace undula::bench {

/// What copy() moves at a time.
struct alignas(16) CopyBlock {
  std::uint32_t words[4];
};

/// Independent chains of x = x * factor + addend. A thread's n-th chain starts at n.
struct Chains {
  Precision precision;
  int rounds;  ///< A multiple of `unrolled_rounds`.
  double factor;
  double addend;
  double* sums;  ///< [thread] on the device: the sum of the ends of its chains.
};

inline constexpr int unrolled_rounds = 64;

class Meter {
 public:
  virtual ~Meter() = default;

  /// Marks the present end of the stream's work.
  virtual void start(StreamHandle stream) = 0;

  /// Waits for what was queued there since, and returns the seconds that it took.
  virtual double stop(StreamHandle stream) = 0;

  /// As many as fill the device.
  virtual int threads() const = 0;
  virtual int chains_per_thread(Precision precision) const = 0;

  // On a GPU these only queue work, on the stream of the meter's memory.
  virtual void copy(const CopyBlock* from, CopyBlock* to, std::int64_t count) = 0;
  virtual void multiply_add(const Chains& chains) = 0;
};

/// `threads` is 0 for every core.
std::unique_ptr<Meter> open_cpu_meter(int threads);

/// Raise this with any change to a type that this header reaches.
inline constexpr int meter_plugin_version = 1;

struct MeterPlugin {
  int version;

  /// `memory` is the plug-in's own, and outlives the meter.
  std::unique_ptr<Meter> (*open)(Memory& memory);
};

inline constexpr const char* meter_plugin_entry = "undula_cuda_meter_plugin";

}  // namespace undula::bench
