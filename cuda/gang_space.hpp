#pragma once

#include <cstdint>

#include "core/tank/gang.hpp"

namespace undula::cuda {

/// Global memory that one gang needs for itself.
struct GangSpace {
  static constexpr int max_parts = 2048;

  double parts[2][max_parts];
  std::int32_t scan[tank::scan_scratch];
};

}  // namespace undula::cuda
