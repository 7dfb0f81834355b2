// A sparse Cholesky factor on the device, as the dense panels of a FrontTree.
//
// With L11 a front's triangle and L21 the rows under it, its panel ends up as [I; L21] L11^-1. Each
// sweep of a solve is then one product for each front, and a whole level of them can run at once.
#pragma once

#include <cstdint>
#include <vector>

#include "core/fem/front_tree.hpp"
#include "cuda/eigen_sparse.hpp"

namespace undula::cuda {

/// FrontTree's arrays on the device, and the panels. A panel is stored by columns, and has three
/// rows or columns for each node.
struct FrontsView {
  const std::int32_t* position_of;
  const std::int32_t* pivot_starts;
  const std::int64_t* row_starts;
  const std::int32_t* rows;
  const std::int32_t* front_of_position;
  const std::int64_t* panel_starts;  ///< [front]
  double* panels;
};

/// One front as the host sees it, in unknowns.
struct Front {
  std::int64_t first_pivot;
  std::int64_t first_row;
  int pivots;
  int rows;  ///< Pivots included.
  std::int64_t panel_start;
};

class DeviceFactor {
 public:
  /// Of device memory, at the peak of the factorisation.
  static std::int64_t bytes_needed(const fem::FrontTree& tree);

  DeviceFactor(EigenContext& context, const fem::FrontTree& tree);

  /// Of stiffness - shift x mass. False if that is not positive definite.
  bool factorise(const SparseView& stiffness, const SparseView& mass, double shift);

  const FrontsView& view() const { return view_; }
  const std::vector<Front>& fronts() const { return fronts_; }

 private:
  struct Scratch;
  void eliminate(const Front& front, const Scratch& scratch, int* info);

  EigenContext& context_;
  std::vector<Front> fronts_;
  FrontsView view_{};
};

}  // namespace undula::cuda
