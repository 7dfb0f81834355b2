#pragma once

#include <cstdint>
#include <vector>

#include "cuda/eigen_factor.hpp"

namespace undula::cuda {

/// One unknown's value in each of the columns that a pass over the factor solves together.
struct alignas(16) SweepRow {
  static constexpr int width = 8;
  double values[width];
};

/// A slot is a place in FrontsView::rows: one node in one front.
struct SweepView {
  FrontsView fronts;
  const std::int32_t* front_of_slot;
  const std::int64_t* update_starts;  ///< [position + 1] Places in `update_slots`.
  const std::int64_t* update_slots;   ///< Where the node appears in fronts before its own.
  SweepRow* unknowns;                 ///< [position][3] The right-hand side, then the solution.
  SweepRow* slots;                    ///< [slot][3] Each panel's product, then its operand.
};

/// Solves with a factor, level by level: up the tree and down again. It never waits for the host.
class Sweeps {
 public:
  static std::int64_t bytes_needed(const fem::FrontTree& tree);

  Sweeps(EigenContext& context, const fem::FrontTree& tree, const DeviceFactor& factor);

  /// Replaces `count` right-hand sides on the device with their solutions.
  void solve(double* columns, std::int64_t count) const;

 private:
  struct Level;
  Level level(std::size_t index) const;
  void sweep_up(const Level& level) const;
  void sweep_down(const Level& level) const;

  EigenContext& context_;
  const DeviceFactor& factor_;
  std::vector<std::int32_t> level_starts_;
  std::int64_t unknowns_;
  SweepView view_{};
};

}  // namespace undula::cuda
