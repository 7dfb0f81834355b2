// Runs the programs of cases/.
#pragma once

#include <cstdlib>
#include <string>

#include "tests/cuda_emulator/cases/entry.hpp"
#include "tests/cuda_emulator/plugin_function.hpp"

namespace undula::test {

inline constexpr const char* plain = UNDULA_PLAIN_CASES;
inline constexpr const char* checked = UNDULA_CHECKED_CASES;
inline constexpr const char* right = "right result";
inline constexpr const char* wrong = "wrong result";

/// No outcome may depend on the schedule, so each is checked under several.
inline constexpr int seeds = 4;

inline std::string run(const char* plugin, const char* name, bool bug, int seed = 0) {
  setenv("UNDULA_EMULATOR_SEED", std::to_string(seed).c_str(), 1);
  std::string outcome;
  UNDULA_PLUGIN_FUNCTION(plugin, undula_run_case)(name, bug, &outcome);
  return outcome;
}

}  // namespace undula::test
