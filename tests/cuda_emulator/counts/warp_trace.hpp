// The emulator runs a warp's lanes one after another. This lines their accesses up again.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "tests/cuda_emulator/include/entry_points.hpp"

namespace undula::emulator {

/// One load or store in the code.
struct Site {
  std::uint64_t path;  ///< A key of CallPaths.
  std::size_t bytes;
  Access access;
  bool global;  ///< Or else in shared memory.

  auto operator<=>(const Site&) const = default;
};

/// What the lanes of a warp do together at a site.
struct WarpAccess {
  Site site;
  unsigned turn;  ///< How often each of its lanes had been at the site before.
  unsigned lanes;
  std::array<std::uintptr_t, warp_size> addresses;  ///< 0 for a lane that takes no part.
};

/// A warp's accesses since its lanes last met. The lanes' first visits to a site are one access of
/// the warp, their second visits another, and so on.
class WarpTrace {
 public:
  void add(const Site& site, unsigned lane, const void* address);
  void clear();

  const std::vector<WarpAccess>& accesses() const { return accesses_; }

  /// The accesses to global memory, with those to neighbouring members of a struct joined into one.
  /// So it does not matter whether g++ copied the struct whole or member by member.
  std::vector<WarpAccess> records() const;

 private:
  struct Visits {
    std::array<unsigned, warp_size> by_lane{};
    std::vector<std::size_t> accesses;  ///< By turn.
  };

  std::map<Site, Visits> visits_;
  std::vector<WarpAccess> accesses_;
};

}  // namespace undula::emulator
