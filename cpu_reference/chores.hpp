#pragma once

#include "core/host/chores.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {

/// Values that are worth handing to another thread.
inline constexpr std::int64_t values_per_piece = 512;

inline void run_chore(ThreadPool& pool, const Chore& chore) {
  pool.run(items_of(chore), values_per_piece, [&](int, std::int64_t first, std::int64_t last) {
    for (std::int64_t item = first; item < last; ++item) {
      do_chore(chore, item);
    }
  });
}

}  // namespace undula::cpu
