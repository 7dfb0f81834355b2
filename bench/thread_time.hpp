#pragma once

#include <ctime>

namespace undula::bench {

/// This thread's CPU time, which other programs disturb less than the clock's.
inline double thread_milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

}  // namespace undula::bench
