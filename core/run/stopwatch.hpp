#pragma once

#include <chrono>
#include <utility>

namespace undula {

class Stopwatch {
 public:
  /// Since the last lap.
  double seconds() const { return std::chrono::duration<double>(Clock::now() - last_).count(); }

  /// The same, and starts the next.
  double lap() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    return std::chrono::duration<double>(last_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace undula
