#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace undula::cli {
namespace {

/// `timeout` and job schedulers may send one request as two signals, to a process and to its group.
constexpr std::int64_t echo_milliseconds = 1000;

constexpr std::int64_t never = -1;
std::atomic<std::int64_t> first_signal = never;  // ms

void on_signal(int signal) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  if (std::int64_t first = never;
      !first_signal.compare_exchange_strong(first, now) && now - first > echo_milliseconds) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() {
  return first_signal != never;
}

}  // namespace undula::cli
