// What the checked plug-in counts of each kernel's use of memory. docs/kernel-counts.md gives the
// model. Find the function with dlsym.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace undula::emulator {

/// The 32-byte sectors that were touched, and the fewest that could hold the same bytes.
struct Sectors {
  std::int64_t touched = 0;
  std::int64_t ideal = 0;
};

/// Warps' requests to global memory.
struct Traffic {
  std::int64_t requests = 0;
  std::int64_t bytes = 0;
  Sectors sectors;
  Sectors record_sectors;  ///< If all that a lane takes from one struct went in one request.
};

/// A load or a store in the code.
struct Place {
  /// It and the calls that led to it, as the offsets in the plug-in that addr2line takes.
  std::vector<std::uintptr_t> calls;
  bool writes;

  auto operator<=>(const Place&) const = default;
};

struct GlobalBytes {
  std::int64_t distinct = 0;  ///< In each launch.
  std::int64_t total = 0;     ///< A byte counts once in every request that has it.
};

/// Sums over a kernel's launches.
struct KernelCounts {
  std::int64_t launches = 0;
  std::int64_t block_threads = 0;         ///< The most in any launch.
  std::int64_t dynamic_shared_bytes = 0;  ///< The same.

  GlobalBytes read;
  GlobalBytes written;
  GlobalBytes state_read;  ///< The part of `read` that the same launch writes.

  // Of loads and stores in global or shared memory.
  std::int64_t warp_accesses = 0;
  std::int64_t lane_accesses = 0;

  std::map<Place, Traffic> places;
};

/// By the kernel's name.
using Counts = std::map<std::string, KernelCounts>;

}  // namespace undula::emulator

/// Launches that run from now on are added to `counts`. Null ends that. Queued work runs late, so
/// wait for the device before each call.
extern "C" [[gnu::visibility("default")]] void undula_emulator_count_into(
    undula::emulator::Counts* counts);
