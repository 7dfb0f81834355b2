#pragma once

#include <map>
#include <string>

#include <gmock/gmock.h>
#include <undula/results.hpp>

#include "tests/run/results.hpp"

namespace undula::test {

/// Every file that must not depend on how the run was cut up.
inline std::map<std::string, std::string> results_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files = contents_of(folder);
  files.erase("run.json");   // It holds times.
  files.erase("view.html");  // It shows worlds of the first chunk.
  return files;
}

inline void expect_same_results(const std::filesystem::path& folder,
                                const std::filesystem::path& reference) {
  const auto found = results_in(folder);
  const auto expected = results_in(reference);
  for (const auto& [name, bytes] : found) {
    EXPECT_TRUE(expected.contains(name)) << name << " is left over";
  }
  for (const auto& [name, bytes] : expected) {
    EXPECT_TRUE(found.contains(name) && found.at(name) == bytes) << name << " differs";
  }
  const auto totals = [](const RunResult& run) {
    return std::tuple(run.complete, run.finished_worlds, run.failed_worlds, run.max_penetration,
                      run.max_strain, run.mean_first_energy, run.mean_last_energy, run.substeps,
                      run.warnings);
  };
  EXPECT_EQ(totals(read_results(folder).result), totals(read_results(reference).result));
}

}  // namespace undula::test
