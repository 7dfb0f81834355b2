#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <undula/scene.hpp>

namespace undula::view {

struct SummaryRow {
  std::string status;
  std::vector<double> values;  ///< The varied ones, then the outcomes.
};

/// A bounded share of summary.csv.
struct SummarySample {
  std::vector<std::string> varied;
  std::vector<std::string> outcomes;
  std::map<std::int64_t, SummaryRow> rows;  ///< By world.
  std::int64_t worlds = 0;                  ///< In the file.
  std::int64_t failed_worlds = 0;

  std::optional<double> outcome(const SummaryRow& row, const std::string& name) const;
  std::string json() const;
};

/// Keeps the `wanted` worlds, and a random choice of the others, in which failed ones have room of
/// their own. It is empty if the folder has no summary. Throws InputError for a damaged one.
SummarySample sample_summary(const std::filesystem::path& folder, const Scene& scene,
                             const std::set<std::int64_t>& wanted);

}  // namespace undula::view
