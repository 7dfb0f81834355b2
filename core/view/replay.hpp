#pragma once

#include <memory>
#include <vector>

#include <undula/pictures.hpp>
#include <undula/results.hpp>

#include "core/run/schedule.hpp"
#include "core/view/page.hpp"

namespace undula::view {

/// Simulates worlds of a stored run again, one after another, and checks each against its summary.
class Replay {
 public:
  /// Reads the folder, and nothing that is slow. Without any worlds it takes the first `usual`.
  Replay(const ReplayOptions& options, const std::vector<std::int64_t>& worlds, std::int64_t usual);

  /// Puts the batch at the start of a world.
  Batch& begin(std::int64_t world);
  void advance_to(std::int64_t step);

  /// After the world's last step.
  void end();

  const Schedule& schedule() const { return schedule_; }
  const SummarySample& summary() const { return summary_; }
  PageFacts facts() const;
  Pictures& result() { return result_; }

 private:
  void choose_worlds(const std::vector<std::int64_t>& worlds, std::int64_t usual);
  BatchOptions batch_options(std::int64_t world);
  double total_energy();

  const ReplayOptions& options_;
  SavedRun saved_;
  Schedule schedule_;
  SummarySample summary_;
  std::unique_ptr<Batch> batch_;
  Pictures result_;
  std::int64_t worlds_done_ = 0;
  std::int64_t step_ = 0;
  double first_energy_ = 0;
};

}  // namespace undula::view
