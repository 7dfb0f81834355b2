// The doubles of cuBLAS, cuSOLVER and the sort, on examples that are small enough to work by hand.

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <cmath>

#include "cuda/sort.hpp"
#include "tests/cuda_emulator/cases/case.cuh"

namespace undula::cuda {
namespace {

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw Error(cublasGetStatusString(status));
  }
}

using Blas = std::unique_ptr<cublasContext, decltype(&cublasDestroy)>;

Blas make_blas(cudaStream_t stream) {
  cublasHandle_t handle = nullptr;
  check_blas(cublasCreate(&handle));
  Blas blas(handle, cublasDestroy);
  check_blas(cublasSetStream(handle, stream));
  return blas;
}

UNDULA_CASE(row_major_leading_dimension) {
  const DeviceBuffer<float> a = upload<float>({1, 2, 3, 4, 5, 6}, stream);  // 3 x 2
  const DeviceBuffer<float> b = upload<float>({1, 10}, stream);
  const DeviceBuffer<float> c(3);
  const Blas blas = make_blas(stream);
  const float one = 1;
  const float zero = 0;
  check_blas(cublasSgemm(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, 3, 1, 2, &one, a.data(), bug ? 2 : 3,
                         b.data(), 2, &zero, c.data(), 3));
  return download(c, stream) == std::vector<float>{41, 52, 63};
}

UNDULA_CASE(matrix_on_the_host) {
  const std::vector<double> host{1, 2, -9, 3, 4};  // 2 x 2, with a leading dimension of 3.
  const DeviceBuffer<double> a = upload(host, stream);
  const DeviceBuffer<double> b = upload<double>({1, 0, 1, 1}, stream);
  const DeviceBuffer<double> c = upload<double>({1, 1, 1, 1}, stream);
  const Blas blas = make_blas(stream);
  const double alpha = 2;
  const double beta = 100;
  check_blas(cublasDgemm(blas.get(), CUBLAS_OP_T, CUBLAS_OP_T, 2, 2, 2, &alpha,
                         bug ? host.data() : a.data(), 3, b.data(), 2, &beta, c.data(), 2));
  return download(c, stream) == std::vector<double>{106, 114, 104, 108};
}

/// X L^T = B. The other triangle must not be read.
UNDULA_CASE(triangle_of_the_wrong_side) {
  const DeviceBuffer<double> triangle = upload<double>({2, 1, NAN, 4}, stream);
  const DeviceBuffer<double> b = upload<double>({2, 4, 6, 5, 10, 15}, stream);  // 3 x 2
  const Blas blas = make_blas(stream);
  const double one = 1;
  check_blas(cublasDtrsm(blas.get(), bug ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,
                         CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT, 3, 2, &one,
                         triangle.data(), 2, b.data(), 3));
  return download(b, stream) == std::vector<double>{1, 2, 3, 1, 2, 3};
}

/// The other triangle must not be written.
UNDULA_CASE(scalar_on_the_device) {
  const DeviceBuffer<double> a = upload<double>({1, 2, 3, 4}, stream);
  const DeviceBuffer<double> c = upload<double>({NAN, NAN, -9, NAN}, stream);
  const Blas blas = make_blas(stream);
  const double one = 1;
  const double zero = 0;
  check_blas(cublasDsyrk(blas.get(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 2, 2,
                         bug ? a.data() : &one, a.data(), 2, &zero, c.data(), 2));
  return download(c, stream) == std::vector<double>{10, 14, -9, 20};
}

UNDULA_CASE(product_in_place) {
  const DeviceBuffer<double> a = upload<double>({1, 2, 3, 4}, stream);
  const DeviceBuffer<double> c(4);
  const Blas blas = make_blas(stream);
  const double one = 1;
  const double zero = 0;
  check_blas(cublasDgemm(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a.data(), 2, a.data(),
                         2, &zero, bug ? a.data() : c.data(), 2));
  return download(c, stream) == std::vector<double>{7, 10, 15, 22};
}

UNDULA_CASE(dev_info_on_the_host) {
  const DeviceBuffer<double> matrix = upload<double>({4, 2, 2, 10}, stream);
  const DeviceBuffer<int> info(1);
  cusolverDnHandle_t handle = nullptr;
  cusolverDnCreate(&handle);
  const std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)> owner(handle,
                                                                               cusolverDnDestroy);
  cusolverDnSetStream(handle, stream);
  int size = 0;
  cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix.data(), 2, &size);
  const DeviceBuffer<double> workspace(size);
  int host_info = 0;
  cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, 2, matrix.data(), 2, workspace.data(), size,
                   bug ? &host_info : info.data());
  check(cudaGetLastError(), "factorising");
  return download(info, stream)[0] == 0 &&
         download(matrix, stream) == std::vector<double>{2, 1, 2, 3};
}

/// Only the two lowest bits count, and ties keep their order.
UNDULA_CASE(sort_in_place) {
  const DeviceBuffer<std::uint32_t> keys = upload<std::uint32_t>({3, 5, 8, 1, 0}, stream);
  const DeviceBuffer<int> values = upload(counting(5), stream);
  const DeviceBuffer<std::uint32_t> sorted_keys(5);
  const DeviceBuffer<int> sorted_values(5);
  const DeviceBuffer<std::byte> storage(sort_pairs_bytes(5));
  sort_pairs(storage.data(), storage.size(), keys.data(), bug ? keys.data() : sorted_keys.data(),
             values.data(), sorted_values.data(), 5, 2, stream);
  return download(sorted_keys, stream) == std::vector<std::uint32_t>{8, 0, 5, 1, 3} &&
         download(sorted_values, stream) == std::vector<int>{2, 4, 1, 3, 0};
}

}  // namespace
}  // namespace undula::cuda
