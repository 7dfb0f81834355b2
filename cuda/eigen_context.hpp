#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "cuda/blas.hpp"
#include "cuda/eigen_libraries.hpp"
#include "cuda/memory.hpp"

namespace undula::cuda {

void check_cusolver(cusolverStatus_t status, const char* what);
void check_cusparse(cusparseStatus_t status, const char* what);

/// A matrix on the device, by columns with no gap between them, as a factor of a product.
struct DenseOperand {
  const double* data;
  std::int64_t rows;
  std::int64_t columns;
  cublasOperation_t operation = CUBLAS_OP_N;

  DenseOperand transposed() const { return {data, rows, columns, CUBLAS_OP_T}; }
};

/// One stream on the current device, and the three libraries' handles for it.
class EigenContext {
 public:
  EigenContext();

  cudaStream_t stream() const { return memory_.stream(); }
  cublasHandle_t blas() const { return blas_.get(); }
  cusolverDnHandle_t solver() const { return solver_.get(); }
  cusparseHandle_t sparse() const { return sparse_.get(); }

  DeviceMemory& memory() { return memory_; }

  /// The host may reuse `values` at once.
  void send(const std::vector<double>& values, double* to) const;
  void clear(double* data, std::int64_t count) const;

  /// result = scale a b + keep result
  void multiply(double scale, const DenseOperand& a, const DenseOperand& b, double keep,
                double* result) const;

 private:
  DeviceMemory memory_;
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas_;
  std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)> solver_;
  std::unique_ptr<cusparseContext, decltype(&cusparseDestroy)> sparse_;
};

}  // namespace undula::cuda
