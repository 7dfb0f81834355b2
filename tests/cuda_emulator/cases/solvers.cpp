// The doubles of the calls that only the eigen-solve makes, on examples worked by hand.

#include <cusolverDn.h>
#include <cusparse.h>

#include <cmath>

#include "tests/cuda_emulator/cases/case.cuh"

namespace undula::cuda {
namespace {

using Solver = std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)>;

Solver make_solver(cudaStream_t stream) {
  cusolverDnHandle_t handle = nullptr;
  cusolverDnCreate(&handle);
  cusolverDnSetStream(handle, stream);
  return {handle, cusolverDnDestroy};
}

UNDULA_CASE(dev_info_names_the_first_minor_that_is_not_positive) {
  const DeviceBuffer<double> matrix = upload<double>({1, 0, 2, 0, 1, 0, 2, 0, 3}, stream);
  const DeviceBuffer<int> info(1);
  const Solver solver = make_solver(stream);
  int size = 0;
  cusolverDnDpotrf_bufferSize(solver.get(), CUBLAS_FILL_MODE_UPPER, 3, matrix.data(), 3, &size);
  const DeviceBuffer<double> workspace(size);
  return cusolverDnDpotrf(solver.get(), CUBLAS_FILL_MODE_UPPER, 3, matrix.data(), 3,
                          workspace.data(), size, info.data()) == CUSOLVER_STATUS_SUCCESS &&
         download(info, stream)[0] == 3;
}

enum class Slip { none, workspace, on_the_host, from_one, uncleared };

/// The matrix is [5 2; 2 2], of which the lower triangle must not be read.
bool diagonalise(cudaStream_t stream, Slip slip) {
  const DeviceBuffer<double> matrix = upload<double>({5, NAN, 2, 2}, stream);
  const DeviceBuffer<double> values(2);
  const DeviceBuffer<int> info(1);
  std::vector<double> host(2);
  const Solver solver = make_solver(stream);
  int size = 2;
  if (slip != Slip::workspace) {
    cusolverDnDsyevd_bufferSize(solver.get(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_UPPER, 2,
                                matrix.data(), 2, values.data(), &size);
  }
  const DeviceBuffer<double> workspace(size);
  cusolverDnDsyevd(solver.get(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_UPPER, 2, matrix.data(),
                   2, slip == Slip::on_the_host ? host.data() : values.data(), workspace.data(),
                   size, info.data());
  check(cudaGetLastError(), "diagonalising");
  host = download(values, stream);
  const std::vector<double> vectors = download(matrix, stream);
  const auto near = [](double a, double b) { return std::abs(a - b) < 1e-14; };
  return download(info, stream)[0] == 0 && near(host[0], 1) && near(host[1], 6) &&
         near(vectors[1] / vectors[0], -2) && near(vectors[2] / vectors[3], 2) &&
         near(std::hypot(vectors[0], vectors[1]), 1);
}

UNDULA_CASE(workspace_not_asked_for) {
  return diagonalise(stream, bug ? Slip::workspace : Slip::none);
}

UNDULA_CASE(eigenvalues_on_the_host) {
  return diagonalise(stream, bug ? Slip::on_the_host : Slip::none);
}

void check_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw Error(cusparseGetErrorString(status));
  }
}

/// [1 0 2; 0 3 0] times two columns.
bool multiply_sparse(cudaStream_t stream, Slip slip) {
  std::vector<int> host_indices =
      slip == Slip::from_one ? std::vector{1, 3, 2} : std::vector{0, 2, 1};
  const DeviceBuffer<int> starts = upload<int>({0, 2, 3}, stream);
  const DeviceBuffer<int> indices = upload(host_indices, stream);
  const DeviceBuffer<double> values = upload<double>({1, 2, 3}, stream);
  const DeviceBuffer<double> b = upload<double>({1, 2, 3, 10, 20, 30}, stream);
  const DeviceBuffer<double> c =
      slip == Slip::uncleared ? DeviceBuffer<double>(4) : upload<double>({0, 0, 0, 0}, stream);

  cusparseHandle_t handle = nullptr;
  check_sparse(cusparseCreate(&handle));
  const std::shared_ptr<void> own_handle(handle, cusparseDestroy);
  check_sparse(cusparseSetStream(handle, stream));
  cusparseConstSpMatDescr_t a = nullptr;
  check_sparse(cusparseCreateConstCsr(
      &a, 2, 3, 3, starts.data(), slip == Slip::on_the_host ? host_indices.data() : indices.data(),
      values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  const std::shared_ptr<const void> own_a(a, cusparseDestroySpMat);
  const auto describe = [](const DeviceBuffer<double>& matrix, int rows) {
    cusparseDnMatDescr_t dense = nullptr;
    check_sparse(
        cusparseCreateDnMat(&dense, rows, 2, rows, matrix.data(), CUDA_R_64F, CUSPARSE_ORDER_COL));
    return std::shared_ptr<cusparseDnMatDescr>(dense, cusparseDestroyDnMat);
  };
  const double one = 1;
  const double zero = 0;
  const auto call = [&](auto function, auto last) {
    check_sparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                          CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, describe(b, 3).get(), &zero,
                          describe(c, 2).get(), CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMM_bufferSize, &bytes);
  const DeviceBuffer<std::byte> buffer(slip == Slip::workspace ? 0 : bytes);
  call(cusparseSpMM, buffer.data());
  return download(c, stream) == std::vector<double>{7, 6, 70, 60};
}

UNDULA_CASE(sparse_indices_on_the_host) {
  return multiply_sparse(stream, bug ? Slip::on_the_host : Slip::none);
}

UNDULA_CASE(sparse_indices_from_one) {
  return multiply_sparse(stream, bug ? Slip::from_one : Slip::none);
}

UNDULA_CASE(sparse_product_without_a_buffer) {
  return multiply_sparse(stream, bug ? Slip::workspace : Slip::none);
}

UNDULA_CASE(sparse_product_into_uninitialised_memory) {
  return multiply_sparse(stream, bug ? Slip::uncleared : Slip::none);
}

}  // namespace
}  // namespace undula::cuda
