#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <undula/batch.hpp>

#include "core/view/summary_sample.hpp"

namespace undula::view {

/// The player with three.js, before and after its data; empty if three.js was not found.
/// embed.cmake defines them.
extern const std::string_view page_head;
extern const std::string_view page_tail;

/// What a page says besides its film and its scatter.
struct PageFacts {
  std::filesystem::path folder;  ///< Of the run.
  std::int64_t worlds = 0;
  Device device;
  Precision precision = Precision::float32;
  std::vector<std::string> notes;
};

/// Throws Error, which says what to install, unless has_player().
void require_player();

/// `film` is Film::json(), or empty. Throws Error.
std::string page_text(const PageFacts& facts, std::string_view film, const SummarySample& summary);

}  // namespace undula::view
