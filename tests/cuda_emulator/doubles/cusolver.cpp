// cuSOLVER's dense Cholesky factorisation and symmetric eigen-solve. Their workspace and devInfo
// are on the device, and the workspace comes back as poison.

#include <cusolverDn.h>

#include <Eigen/Eigenvalues>

#include "tests/cuda_emulator/doubles/dense.hpp"
#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"
#include "tests/cuda_emulator/runtime/streams.hpp"

using namespace undula::emulator;

// NOLINTNEXTLINE(readability-identifier-naming)
struct cusolverDnContext {
  cudaStream_t stream = nullptr;
};

namespace {

/// cuSOLVER has no status strings; a finding's text is that of cudaGetLastError.
cusolverStatus_t solver_call(const std::function<void()>& body) {
  return api_call(body) == cudaSuccess ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_EXECUTION_FAILED;
}

int factorisation_workspace(int order) {
  return order;
}

/// LAPACK's.
int eigen_workspace(int order) {
  return 1 + 6 * order + 2 * order * order;
}

/// The matrix, turned so that `uplo` is its lower triangle.
Dense<double> lower_argument(const double* data, int order, int leading, cublasFillMode_t uplo) {
  require(uplo != CUBLAS_FILL_MODE_FULL, cudaErrorInvalidValue, "uplo must name a triangle");
  return dense_argument(data, order, order, leading, uplo == CUBLAS_FILL_MODE_UPPER, "A");
}

/// Queues `work`, whose result goes to `info`.
void enqueue_solver(cusolverDnHandle_t handle, double* workspace, int size, int needed, int* info,
                    const std::function<int()>& work) {
  forbid_in_capture(handle->stream, "cuSOLVER");
  require(size >= needed, cudaErrorInvalidValue, "the workspace is smaller than was asked for");
  require_device_range(workspace, size * sizeof(double), "the workspace");
  require_device_range(info, sizeof(int), "devInfo");
  enqueue(handle->stream, [=] {
    poison(std::as_writable_bytes(std::span(workspace, size)));
    *info = work();
  });
}

/// Reads the lower triangle. Returns 0, or 1 if the iteration did not converge.
int diagonalise(const Dense<double>& lower, const Dense<double>& vectors, double* values) {
  if (lower.rows == 0) {
    return 0;
  }
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(lower.rows, lower.rows);
  for (std::int64_t column = 0; column < lower.rows; ++column) {
    for (std::int64_t row = column; row < lower.rows; ++row) {
      matrix(row, column) = lower(row, column);
    }
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  for (std::int64_t column = 0; column < lower.rows; ++column) {
    values[column] = solver.eigenvalues()[column];
    for (std::int64_t row = 0; row < lower.rows; ++row) {
      vectors(row, column) = solver.eigenvectors()(row, column);
    }
  }
  return solver.info() == Eigen::Success ? 0 : 1;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): parameters keep the names that cuSOLVER declares.
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return solver_call([&] {
    forbid_in_any_capture("cusolverDnCreate");
    *handle = new cusolverDnContext;
  });
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  delete handle;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t streamId) {
  return solver_call([&] { handle->stream = streamId; });
}

cusolverStatus_t cusolverDnDpotrf_bufferSize(cusolverDnHandle_t /*handle*/,
                                             cublasFillMode_t /*uplo*/, int n, double* /*A*/,
                                             int /*lda*/, int* Lwork) {
  return solver_call([&] { *Lwork = factorisation_workspace(n); });
}

cusolverStatus_t cusolverDnDpotrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                  double* A, int lda, double* Workspace, int Lwork, int* devInfo) {
  return solver_call([&] {
    enqueue_solver(handle, Workspace, Lwork, factorisation_workspace(n), devInfo,
                   [lower = lower_argument(A, n, lda, uplo)] { return factorise_lower(lower); });
  });
}

cusolverStatus_t cusolverDnDsyevd_bufferSize(cusolverDnHandle_t /*handle*/,
                                             cusolverEigMode_t /*jobz*/, cublasFillMode_t /*uplo*/,
                                             int n, const double* /*A*/, int /*lda*/,
                                             const double* /*W*/, int* lwork) {
  return solver_call([&] { *lwork = eigen_workspace(n); });
}

cusolverStatus_t cusolverDnDsyevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                  cublasFillMode_t uplo, int n, double* A, int lda, double* W,
                                  double* work, int lwork, int* info) {
  return solver_call([&] {
    require(jobz == CUSOLVER_EIG_MODE_VECTOR, cudaErrorNotSupported,
            "eigenvalues without vectors are not emulated");
    const Dense<double> lower = lower_argument(A, n, lda, uplo);
    const Dense<double> vectors = lower.transposed(uplo == CUBLAS_FILL_MODE_UPPER);
    require_device_range(W, n * sizeof(double), "W");
    enqueue_solver(handle, work, lwork, eigen_workspace(n), info,
                   [=] { return diagonalise(lower, vectors, W); });
  });
}
// NOLINTEND(readability-identifier-naming)
