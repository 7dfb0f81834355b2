#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include <undula/modes.hpp>

#include "core/fem/discretisation.hpp"

namespace undula::fem {

using Digest = std::array<std::uint64_t, 2>;

/// The file that holds, or would hold, all of one basis that needs the eigen-solve.
class CacheEntry {
 public:
  CacheEntry(const Discretisation& body, const ModalOptions& options);

  /// `basis` already has its surface. False, and `basis` unchanged, for a missing or damaged file.
  bool load(ModalBasis& basis) const;

  /// A failure becomes one of the basis's warnings.
  void store(ModalBasis& basis) const;

 private:
  Digest key_;
  int mode_count_;
  std::filesystem::path path_;  ///< Empty where the environment names no folder.
};

}  // namespace undula::fem
