#pragma once

#include "core/run/chunk_sizer.hpp"
#include "core/run/piece.hpp"

namespace undula {

/// Where a rank gets its worlds and leaves its results.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// No worlds if none are left, or the run is stopping.
  virtual WorldRange take(Appetite appetite) = 0;

  /// Waits only if earlier pieces still take too much memory.
  virtual void deliver(Piece piece) = 0;

  /// Called between steps, with the chunk's worlds times the share of their steps that are done.
  /// False if the chunk is to be given up.
  virtual bool carry_on(double worlds_done) = 0;
};

}  // namespace undula
