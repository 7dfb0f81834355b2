#pragma once

#include <cstdint>
#include <memory>

#include "core/fem/node_matrices.hpp"
#include "cuda/eigen_context.hpp"

namespace undula::cuda {

/// Compressed rows, with one row and one column for each unknown.
struct SparseView {
  std::int32_t size;
  const std::int32_t* row_starts;
  const std::int32_t* columns;
  const double* values;
};

/// The stiffness or the mass on the device.
class SparseMatrix {
 public:
  enum class Kind { stiffness, mass };

  /// Of device memory, for both kinds together.
  static std::int64_t bytes_needed(const fem::NodeMatrices& matrices);

  SparseMatrix(EigenContext& context, const fem::NodeMatrices& matrices, Kind kind);

  const SparseView& view() const { return view_; }

  /// Both hold `count` columns, and do not overlap.
  void multiply(double* columns, std::int64_t count, double* result);

 private:
  EigenContext& context_;
  SparseView view_{};
  std::unique_ptr<const cusparseSpMatDescr, decltype(&cusparseDestroySpMat)> descriptor_;
  DeviceBuffer<unsigned char> workspace_;
};

}  // namespace undula::cuda
