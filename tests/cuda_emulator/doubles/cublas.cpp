// cuBLAS: column-major matrices on the device, and scalars on the host, read during the call.

#include <cublas_v2.h>

#include "tests/cuda_emulator/doubles/dense.hpp"
#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"
#include "tests/cuda_emulator/runtime/streams.hpp"

using namespace undula::emulator;

// NOLINTNEXTLINE(readability-identifier-naming)
struct cublasContext {
  cudaStream_t stream = nullptr;
};

namespace {

cublasStatus_t blas_call(cublasHandle_t handle, const std::function<void()>& body) {
  if (handle == nullptr) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  switch (api_call(body)) {
    case cudaSuccess:
      return CUBLAS_STATUS_SUCCESS;
    case cudaErrorInvalidValue:
      return CUBLAS_STATUS_INVALID_VALUE;
    default:
      return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

/// A matrix as the caller passes it.
template <class Real>
struct Operand {
  const Real* data;
  int leading;
  cublasOperation_t operation = CUBLAS_OP_N;

  Dense<Real> checked(int rows, int columns, const std::string& name) const {
    return dense_argument(data, rows, columns, leading, operation != CUBLAS_OP_N, name);
  }
};

template <class Real>
cublasStatus_t gemm(cublasHandle_t handle, int m, int n, int k, const Real* alpha, Operand<Real> a,
                    Operand<Real> b, const Real* beta, Operand<Real> c) {
  return blas_call(handle, [&] {
    require_distinct(c.data, a.data, "matrices A and C");
    require_distinct(c.data, b.data, "matrices B and C");
    enqueue(handle->stream,
            [left = a.checked(m, k, "matrix A"), right = b.checked(k, n, "matrix B"),
             result = c.checked(m, n, "matrix C"), scale = host_scalar(alpha),
             keep = host_scalar(beta)] { multiply(scale, left, right, keep, result); });
  });
}

bool is_lower(cublasFillMode_t mode) {
  require(mode != CUBLAS_FILL_MODE_FULL, cudaErrorInvalidValue, "uplo must name a triangle");
  return mode == CUBLAS_FILL_MODE_LOWER;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): parameters keep the names that cuBLAS declares.
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  const cudaError_t status = api_call([&] {
    forbid_in_any_capture("cublasCreate");
    ++counters.allocations;
    *handle = new cublasContext;
  });
  return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  const cublasStatus_t status = blas_call(handle, [] {
    forbid_in_any_capture("cublasDestroy");
    ++counters.host_waits;
    finish_all_streams();
  });
  delete handle;
  return status;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId) {
  return blas_call(handle, [&] { handle->stream = streamId; });
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace,
                                  std::size_t workspaceSizeInBytes) {
  return blas_call(handle, [&] {
    require_device_range(workspace, workspaceSizeInBytes, "the workspace");
    require(reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0, cudaErrorInvalidValue,
            "the workspace must be aligned to 256 bytes");
  });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return blas_call(handle, [&] {
    const int precision = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    require(precision == CUBLAS_DEFAULT_MATH || precision == CUBLAS_PEDANTIC_MATH,
            cudaErrorInvalidValue, "reduced precision is not emulated");
  });
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float* alpha,
                           const float* A, int lda, const float* B, int ldb, const float* beta,
                           float* C, int ldc) {
  return gemm<float>(handle, m, n, k, alpha, {A, lda, transa}, {B, ldb, transb}, beta, {C, ldc});
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const double* alpha,
                           const double* A, int lda, const double* B, int ldb, const double* beta,
                           double* C, int ldc) {
  return gemm<double>(handle, m, n, k, alpha, {A, lda, transa}, {B, ldb, transb}, beta, {C, ldc});
}

cublasStatus_t cublasDsyrk(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                           int n, int k, const double* alpha, const double* A, int lda,
                           const double* beta, double* C, int ldc) {
  return blas_call(handle, [&] {
    require_distinct(C, A, "matrices A and C");
    enqueue(handle->stream, [a = dense_argument(A, n, k, lda, trans != CUBLAS_OP_N, "matrix A"),
                             c = dense_argument(C, n, n, ldc, !is_lower(uplo), "matrix C"),
                             scale = host_scalar(alpha),
                             keep = host_scalar(beta)] { update_lower(scale, a, keep, c); });
  });
}

cublasStatus_t cublasDtrsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                           cublasOperation_t trans, cublasDiagType_t diag, int m, int n,
                           const double* alpha, const double* A, int lda, double* B, int ldb) {
  return blas_call(handle, [&] {
    require(diag == CUBLAS_DIAG_NON_UNIT && host_scalar(alpha) == 1, cudaErrorInvalidValue,
            "a unit diagonal, or an alpha other than 1, is not emulated");
    require_distinct(B, A, "matrices A and B");
    // X op(A) = B is op(A)^T X^T = B^T.
    const bool right = side == CUBLAS_SIDE_RIGHT;
    const bool flipped = right != (trans != CUBLAS_OP_N);
    const int order = right ? n : m;
    enqueue(handle->stream, [a = dense_argument(A, order, order, lda, flipped, "matrix A"),
                             b = dense_argument(B, m, n, ldb, false, "matrix B").transposed(right),
                             lower = is_lower(uplo) != flipped] { solve_triangle(a, lower, b); });
  });
}
// NOLINTEND(readability-identifier-naming)

const char* cublasGetStatusString(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) {
    return "success";
  }
  const char* finding = last_finding();
  return finding != nullptr ? finding : "the library was not initialized";
}
