// cuSPARSE's product of a matrix in compressed rows, with 32-bit indices from zero, and a dense
// one by columns, in double precision. Anything else is refused as not emulated.

#include <cusparse.h>

#include "tests/cuda_emulator/doubles/dense.hpp"
#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"
#include "tests/cuda_emulator/runtime/streams.hpp"

using namespace undula::emulator;

// NOLINTBEGIN(readability-identifier-naming): the names are those that cuSPARSE declares.
struct cusparseContext {
  cudaStream_t stream = nullptr;
};

struct cusparseSpMatDescr {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t entries;
  const std::int32_t* row_starts;
  const std::int32_t* indices;
  const double* values;
};

struct cusparseDnMatDescr {
  Dense<double> matrix;
};
// NOLINTEND(readability-identifier-naming)

namespace {

cusparseStatus_t sparse_call(const std::function<void()>& body) {
  return api_call(body) == cudaSuccess ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

void require_emulated(bool condition) {
  require(condition, cudaErrorNotSupported, "this type, layout or operation is not emulated");
}

/// Checks the arguments that the query and the product share, and returns the workspace's size.
std::size_t check_product(cusparseOperation_t on_a, cusparseOperation_t on_b,
                          const cusparseSpMatDescr& a, const Dense<double>& b,
                          const Dense<double>& c, cudaDataType type, cusparseSpMMAlg_t algorithm) {
  require_emulated(on_a == CUSPARSE_OPERATION_NON_TRANSPOSE && on_b == on_a && type == CUDA_R_64F);
  require(algorithm == CUSPARSE_SPMM_ALG_DEFAULT || algorithm == CUSPARSE_SPMM_CSR_ALG1 ||
              algorithm == CUSPARSE_SPMM_CSR_ALG2 || algorithm == CUSPARSE_SPMM_CSR_ALG3,
          cudaErrorInvalidValue, "the algorithm is not one for compressed rows");
  require(a.columns == b.rows && a.rows == c.rows && b.columns == c.columns, cudaErrorInvalidValue,
          "the sizes of matA, matB and matC do not agree");
  require_distinct(c.data, b.data, "matB and matC");
  return sizeof(std::int32_t) * (a.rows + c.columns);
}

void require_valid_pattern(const cusparseSpMatDescr& a) {
  bool valid = a.row_starts[0] == 0 && a.row_starts[a.rows] == a.entries;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    valid = valid && a.row_starts[row] <= a.row_starts[row + 1];
  }
  for (std::int64_t at = 0; at < a.entries; ++at) {
    valid = valid && a.indices[at] >= 0 && a.indices[at] < a.columns;
  }
  require(valid, cudaErrorIllegalAddress, "cusparseSpMM: matA has an index out of range");
}

/// cuSPARSE does not say that beta = 0 hides what C held, so here it does not.
void multiply_sparse(double scale, const cusparseSpMatDescr& a, const Dense<double>& b, double keep,
                     const Dense<double>& c) {
  require_valid_pattern(a);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t column = 0; column < c.columns; ++column) {
      const double* input = &b(0, column);
      double sum = 0;
      for (std::int32_t at = a.row_starts[row]; at < a.row_starts[row + 1]; ++at) {
        sum += a.values[at] * input[a.indices[at]];
      }
      c(row, column) = scale * sum + keep * c(row, column);
    }
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): parameters keep the names that cuSPARSE declares.
cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return sparse_call([&] {
    forbid_in_any_capture("cusparseCreate");
    *handle = new cusparseContext;
  });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  delete handle;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t streamId) {
  return sparse_call([&] { handle->stream = streamId; });
}

const char* cusparseGetErrorString(cusparseStatus_t status) {
  const char* finding = last_finding();
  return status == CUSPARSE_STATUS_SUCCESS || finding == nullptr ? "success" : finding;
}

cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t* spMatDescr, std::int64_t rows,
                                        std::int64_t cols, std::int64_t nnz,
                                        const void* csrRowOffsets, const void* csrColInd,
                                        const void* csrValues,
                                        cusparseIndexType_t csrRowOffsetsType,
                                        cusparseIndexType_t csrColIndType,
                                        cusparseIndexBase_t idxBase, cudaDataType valueType) {
  return sparse_call([&] {
    require_emulated(csrRowOffsetsType == CUSPARSE_INDEX_32I &&
                     csrColIndType == CUSPARSE_INDEX_32I && idxBase == CUSPARSE_INDEX_BASE_ZERO &&
                     valueType == CUDA_R_64F);
    require(rows >= 0 && cols >= 0 && nnz >= 0 && nnz <= rows * cols, cudaErrorInvalidValue,
            "rows, cols or nnz is out of range");
    require_device_range(csrRowOffsets, (rows + 1) * sizeof(std::int32_t), "csrRowOffsets");
    require_device_range(csrColInd, nnz * sizeof(std::int32_t), "csrColInd");
    require_device_range(csrValues, nnz * sizeof(double), "csrValues");
    *spMatDescr = new cusparseSpMatDescr{rows,
                                         cols,
                                         nnz,
                                         static_cast<const std::int32_t*>(csrRowOffsets),
                                         static_cast<const std::int32_t*>(csrColInd),
                                         static_cast<const double*>(csrValues)};
  });
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t spMatDescr) {
  delete spMatDescr;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* dnMatDescr, std::int64_t rows,
                                     std::int64_t cols, std::int64_t ld, void* values,
                                     cudaDataType valueType, cusparseOrder_t order) {
  return sparse_call([&] {
    require_emulated(valueType == CUDA_R_64F && order == CUSPARSE_ORDER_COL);
    *dnMatDescr = new cusparseDnMatDescr{
        dense_argument(static_cast<double*>(values), rows, cols, ld, false, "the dense matrix")};
  });
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t dnMatDescr) {
  delete dnMatDescr;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t /*handle*/, cusparseOperation_t opA,
                                         cusparseOperation_t opB, const void* /*alpha*/,
                                         cusparseConstSpMatDescr_t matA,
                                         cusparseConstDnMatDescr_t matB, const void* /*beta*/,
                                         cusparseDnMatDescr_t matC, cudaDataType computeType,
                                         cusparseSpMMAlg_t alg, std::size_t* bufferSize) {
  return sparse_call([&] {
    *bufferSize = check_product(opA, opB, *matA, matB->matrix, matC->matrix, computeType, alg);
  });
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t opA,
                              cusparseOperation_t opB, const void* alpha,
                              cusparseConstSpMatDescr_t matA, cusparseConstDnMatDescr_t matB,
                              const void* beta, cusparseDnMatDescr_t matC, cudaDataType computeType,
                              cusparseSpMMAlg_t alg, void* externalBuffer) {
  return sparse_call([&] {
    const Bytes workspace(
        static_cast<std::byte*>(externalBuffer),
        check_product(opA, opB, *matA, matB->matrix, matC->matrix, computeType, alg));
    require_device_range(workspace.data(), workspace.size(), "externalBuffer");
    enqueue(handle->stream, [workspace, a = *matA, b = matB->matrix, c = matC->matrix,
                             scale = host_scalar(static_cast<const double*>(alpha)),
                             keep = host_scalar(static_cast<const double*>(beta))] {
      poison(workspace);
      multiply_sparse(scale, a, b, keep, c);
    });
  });
}
// NOLINTEND(readability-identifier-naming)
