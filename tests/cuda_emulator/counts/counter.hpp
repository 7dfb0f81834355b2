#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "tests/cuda_emulator/counts/call_paths.hpp"
#include "tests/cuda_emulator/counts/counts.hpp"
#include "tests/cuda_emulator/counts/warp_trace.hpp"

namespace undula::emulator {

inline constexpr std::size_t sector_bytes = 32;

/// Adds one launch to its kernel's counts.
class LaunchCounter {
 public:
  /// For the launch at `position`.
  LaunchCounter(KernelCounts& counts, std::size_t dynamic_shared_bytes);

  /// The running thread's access, to global or else to shared memory.
  void add(const void* address, std::size_t bytes, Access access, const void* caller, bool global);

  /// The running warp's lanes have all met, or have all stopped.
  void settle_warp();

  void finish();

 private:
  /// How many requests had each byte of a sector.
  struct SectorUse {
    std::array<std::uint32_t, sector_bytes> reads{};
    std::array<std::uint32_t, sector_bytes> writes{};
  };

  void count_record(const WarpAccess& record);
  void count_use(std::uintptr_t address, std::size_t bytes, Access access);

  KernelCounts& counts_;
  CallPaths paths_;
  WarpTrace trace_;
  std::unordered_map<std::uintptr_t, SectorUse> sectors_;
};

}  // namespace undula::emulator
