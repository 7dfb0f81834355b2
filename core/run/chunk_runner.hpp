#pragma once

#include <optional>
#include <vector>

#include "core/run/exchange.hpp"
#include "core/run/layout.hpp"
#include "core/run/stopwatch.hpp"
#include "core/view/run_page.hpp"

namespace undula {

/// Steps one chunk after another in one batch, and turns their frames into pieces.
class ChunkRunner {
 public:
  /// Adds the time that it takes to `seconds`.
  ChunkRunner(Batch& batch, const Layout& layout, const ChunkLimits& limits, Exchange& exchange,
              RunResult::Seconds& seconds);

  /// Until the exchange has no more worlds, or says to stop.
  void run();

 private:
  bool run_chunk(WorldRange worlds);
  bool advance_to(std::int64_t step);
  bool step_to(std::int64_t step);
  Piece start_piece(WorldRange worlds, std::int64_t first_frame) const;
  void record(Piece& piece, std::int64_t frame);
  void read_force(std::size_t track, std::int64_t frame);
  void read_energy(std::vector<double>& numbers, OutcomeNumber place);
  void read_reports(std::vector<double>& numbers);

  Batch& batch_;
  const Layout& layout_;
  ChunkSizer sizer_;
  Exchange& exchange_;
  RunResult::Seconds& seconds_;
  Stopwatch watch_;
  std::int64_t step_ = 0;              ///< Of the present chunk.
  double steps_per_call_ = 1;          ///< Summed over the worlds.
  std::optional<view::RunFilm> film_;  ///< While the run's first chunk steps.
  std::vector<double> doubles_;
  std::vector<WorldReport> reports_;
  std::vector<std::vector<double>> last_impulses_;  ///< For each track that holds a force.
};

}  // namespace undula
