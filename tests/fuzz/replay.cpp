// Runs a fuzz target without libFuzzer: each seed must be accepted, and when cut short must be
// accepted or refused with an InputError.

#include <cstdio>

#include <undula/error.hpp>

#include "tests/fuzz/target.hpp"

namespace {

constexpr std::size_t cuts_per_seed = 50;

bool is_refused(std::string_view input) {
  try {
    undula::fuzz::parse(input);
  } catch (const undula::InputError&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  int number = 0;
  int refusals = 0;
  try {
    for (const std::string& seed : undula::fuzz::seeds()) {
      undula::fuzz::parse(seed);
      for (std::size_t cut = 0; cut < cuts_per_seed; ++cut) {
        refusals += is_refused(seed.substr(0, seed.size() * cut / cuts_per_seed)) ? 1 : 0;
      }
      ++number;
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "seed %d: %s\n", number, error.what());
    return 1;
  }
  std::printf("%d seeds accepted, %d shortened ones refused\n", number, refusals);
  return refusals > 0 ? 0 : 1;
}
