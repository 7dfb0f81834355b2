#include "cuda/eigen_context.hpp"

#include <string>

namespace undula::cuda {

void check_cusolver(cusolverStatus_t status, const char* what) {
  if (status == CUSOLVER_STATUS_SUCCESS) {
    return;
  }
  // cuSOLVER has no texts of its own, but the runtime may know the cause.
  check(cudaGetLastError(), what);
  throw Error(std::string("cuSOLVER: ") + what + ": " +
              (status == CUSOLVER_STATUS_ALLOC_FAILED ? "out of memory"
                                                      : "status " + std::to_string(status)));
}

void check_cusparse(cusparseStatus_t status, const char* what) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw Error(std::string("cuSPARSE: ") + what + ": " +
                eigen_libraries().cusparseGetErrorString(status));
  }
}

EigenContext::EigenContext()
    : blas_(nullptr, cublasDestroy),
      solver_(nullptr, eigen_libraries().cusolverDnDestroy),
      sparse_(nullptr, eigen_libraries().cusparseDestroy) {
  const EigenLibraries& calls = eigen_libraries();
  cublasHandle_t new_blas = nullptr;
  check_cublas(cublasCreate(&new_blas), "starting");
  blas_.reset(new_blas);
  check_cublas(cublasSetStream(blas(), stream()), "choosing the stream");

  cusolverDnHandle_t new_solver = nullptr;
  check_cusolver(calls.cusolverDnCreate(&new_solver), "starting");
  solver_.reset(new_solver);
  check_cusolver(calls.cusolverDnSetStream(solver(), stream()), "choosing the stream");

  cusparseHandle_t new_sparse = nullptr;
  check_cusparse(calls.cusparseCreate(&new_sparse), "starting");
  sparse_.reset(new_sparse);
  check_cusparse(calls.cusparseSetStream(sparse(), stream()), "choosing the stream");
}

void EigenContext::send(const std::vector<double>& values, double* to) const {
  // The driver stages pageable memory before it returns.
  check(cudaMemcpyAsync(to, values.data(), values.size() * sizeof(double), cudaMemcpyHostToDevice,
                        stream()),
        "copying a matrix to the device");
}

void EigenContext::clear(double* data, std::int64_t count) const {
  check(cudaMemsetAsync(data, 0, count * sizeof(double), stream()), "clearing a matrix");
}

void EigenContext::multiply(double scale, const DenseOperand& a, const DenseOperand& b, double keep,
                            double* result) const {
  const auto rows = static_cast<int>(a.operation == CUBLAS_OP_N ? a.rows : a.columns);
  const auto depth = static_cast<int>(a.operation == CUBLAS_OP_N ? a.columns : a.rows);
  const auto columns = static_cast<int>(b.operation == CUBLAS_OP_N ? b.columns : b.rows);
  check_cublas(
      cublasDgemm(blas(), a.operation, b.operation, rows, columns, depth, &scale, a.data,
                  static_cast<int>(a.rows), b.data, static_cast<int>(b.rows), &keep, result, rows),
      "multiplying matrices");
}

}  // namespace undula::cuda
