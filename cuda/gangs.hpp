#pragma once

#include "core/tank/views.hpp"
#include "cuda/gang_space.hpp"

namespace undula::cuda {

// Threads in a block, without a fluid and with one.
inline constexpr int dry_block = 32;
inline constexpr int wet_block = 256;

/// How a batch of tank worlds is spread over the device. Many worlds get a block each; a few large
/// ones take the whole grid in turn. Both ways give the same bits.
template <class Real>
struct Gangs {
  int block_threads;
  int blocks;
  bool whole_grid;
  const tank::TankSpace<Real>* spaces;  ///< One for each gang, as is the next.
  GangSpace* own_spaces;
};

}  // namespace undula::cuda
