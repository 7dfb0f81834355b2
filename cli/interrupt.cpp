#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace undula::cli {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() {
  return signalled;
}

}  // namespace undula::cli
