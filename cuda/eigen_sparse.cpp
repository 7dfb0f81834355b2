#include "cuda/eigen_sparse.hpp"

#include <limits>
#include <vector>

namespace undula::cuda {
namespace {

using DenseDescriptor = std::unique_ptr<cusparseDnMatDescr, decltype(&cusparseDestroyDnMat)>;

DenseDescriptor describe(double* data, std::int64_t rows, std::int64_t columns) {
  const EigenLibraries& calls = eigen_libraries();
  cusparseDnMatDescr_t descriptor = nullptr;
  check_cusparse(calls.cusparseCreateDnMat(&descriptor, rows, columns, rows, data, CUDA_R_64F,
                                           CUSPARSE_ORDER_COL),
                 "describing vectors");
  return {descriptor, calls.cusparseDestroyDnMat};
}

}  // namespace

std::int64_t SparseMatrix::bytes_needed(const fem::NodeMatrices& matrices) {
  constexpr std::int64_t values_per_pair = 9 + 3;
  return values_per_pair * (sizeof(double) + sizeof(std::int32_t)) * matrices.neighbours.size();
}

SparseMatrix::SparseMatrix(EigenContext& context, const fem::NodeMatrices& matrices, Kind kind)
    : context_(context), descriptor_(nullptr, eigen_libraries().cusparseDestroySpMat) {
  const std::int64_t entries = (kind == Kind::stiffness ? 9 : 3) * std::ssize(matrices.neighbours);
  if (entries > std::numeric_limits<std::int32_t>::max()) {
    throw Error("modal analysis: the cuda backend takes matrices of up to 2^31 entries");
  }
  std::vector<std::int32_t> row_starts{0};
  std::vector<std::int32_t> columns;
  std::vector<double> values;
  columns.reserve(entries);
  values.reserve(entries);
  for (std::int64_t row = 0; row < matrices.unknowns(); ++row) {
    const auto axis = static_cast<int>(row % 3);
    for (auto at = matrices.row_starts[row / 3]; at < matrices.row_starts[row / 3 + 1]; ++at) {
      for (int other = 0; other < 3; ++other) {
        if (kind == Kind::stiffness || other == axis) {
          columns.push_back(3 * matrices.neighbours[at] + other);
          values.push_back(kind == Kind::stiffness ? matrices.stiffness[at][3 * axis + other]
                                                   : matrices.mass[at]);
        }
      }
    }
    row_starts.push_back(static_cast<std::int32_t>(columns.size()));
  }
  view_ = {static_cast<std::int32_t>(matrices.unknowns()), place(context.memory(), row_starts),
           place(context.memory(), columns), place(context.memory(), values)};

  cusparseConstSpMatDescr_t descriptor = nullptr;
  check_cusparse(eigen_libraries().cusparseCreateConstCsr(
                     &descriptor, view_.size, view_.size, entries, view_.row_starts, view_.columns,
                     view_.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                     CUDA_R_64F),
                 "describing a matrix");
  descriptor_.reset(descriptor);
}

void SparseMatrix::multiply(double* columns, std::int64_t count, double* result) {
  const DenseDescriptor input = describe(columns, view_.size, count);
  const DenseDescriptor output = describe(result, view_.size, count);
  const double one = 1;
  const double zero = 0;
  const auto call = [&](auto function, auto workspace) {
    // This algorithm is the one for vectors that are stored by columns.
    check_cusparse(function(context_.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                            CUSPARSE_OPERATION_NON_TRANSPOSE, &one, descriptor_.get(), input.get(),
                            &zero, output.get(), CUDA_R_64F, CUSPARSE_SPMM_CSR_ALG1, workspace),
                   "multiplying by a sparse matrix");
  };
  // Unlike cuBLAS, cuSPARSE does not promise to ignore what the result held before.
  context_.clear(result, view_.size * count);
  std::size_t bytes = 0;
  call(eigen_libraries().cusparseSpMM_bufferSize, &bytes);
  call(eigen_libraries().cusparseSpMM, reserve(workspace_, bytes));
}

}  // namespace undula::cuda
