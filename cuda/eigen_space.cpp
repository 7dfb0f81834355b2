// The device's side of the eigen-solve in core/fem/eigen_solve.cpp, and the plug-in's entry to it.

#include <string>
#include <utility>

#include "cuda/eigen_sweeps.hpp"
#include "cuda/eigen_vectors.hpp"

namespace undula::cuda {
namespace {

using fem::Block;
using fem::Matrix;
using fem::Vectors;

const DeviceVectors& on_device(const Vectors& columns) {
  return static_cast<const DeviceVectors&>(columns);
}

class DeviceSpace final : public fem::ModalSpace {
 public:
  DeviceSpace(int device, const fem::NodeMatrices& matrices, const fem::FrontTree& tree)
      : scope_(device),
        stiffness_(context_, matrices, SparseMatrix::Kind::stiffness),
        mass_(context_, matrices, SparseMatrix::Kind::mass),
        factor_(context_, tree),
        sweeps_(context_, tree, factor_),
        info_(allocate<int>(context_.memory(), 1)) {}

  /// After an exception, queued work may still read the members.
  ~DeviceSpace() override { cudaStreamSynchronize(context_.stream()); }

  std::int64_t unknowns() const override { return mass_.view().size; }

  bool factorise(double shift) override {
    return factor_.factorise(stiffness_.view(), mass_.view(), shift);
  }

  void solve(Vectors& columns) override {
    sweeps_.solve(on_device(columns).data(), columns.count());
  }

  Block put(Matrix columns) override {
    auto block = make_block(columns.columns);
    if (columns.columns > 0) {
      context_.send(columns.values, block->data());
    }
    return block;
  }

  Matrix take(Block columns) override {
    return receive(on_device(*columns).data(), unknowns(), columns->count());
  }

  void append(Vectors& columns, const Vectors& more) override {
    static_cast<DeviceVectors&>(columns).append(on_device(more), context_.stream());
  }

  Block stiffness_times(const Vectors& columns) override { return times(stiffness_, columns); }
  Block mass_times(const Vectors& columns) override { return times(mass_, columns); }

  Block product(const Vectors& a, const Matrix& b) override {
    auto result = make_block(b.columns);
    context_.multiply(1, on_device(a).operand(), send_small(b), 0, result->data());
    return result;
  }

  Matrix inner_products(const Vectors& a, const Vectors& b) override {
    if (a.count() == 0) {
      return {0, b.count()};
    }
    double* result = reserve_small(a.count() * b.count());
    context_.multiply(1, on_device(a).operand().transposed(), on_device(b).operand(), 0, result);
    return receive(result, a.count(), b.count());
  }

  void subtract_product(const Vectors& a, const Matrix& b, Vectors& target) override {
    if (a.count() > 0) {
      context_.multiply(-1, on_device(a).operand(), send_small(b), 1, on_device(target).data());
    }
  }

  fem::EigenPairs symmetric_eigen(Matrix matrix) override {
    const auto size = static_cast<int>(matrix.rows);
    send_small(matrix);
    double* values = reserve(eigenvalues_, size);
    const auto call = [&](auto function, auto... rest) {
      check_cusolver(function(context_.solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_UPPER,
                              size, small_.data(), size, values, rest...),
                     "solving a dense eigenproblem");
    };
    int workspace_size = 0;
    call(eigen_libraries().cusolverDnDsyevd_bufferSize, &workspace_size);
    call(eigen_libraries().cusolverDnDsyevd, reserve(workspace_, workspace_size), workspace_size,
         info_);
    if (download(context_.memory(), info_, 1)[0] != 0) {
      throw Error("modal analysis: a dense eigenproblem did not converge on the device");
    }
    return {download(context_.memory(), values, size), receive(small_.data(), size, size)};
  }

 private:
  std::unique_ptr<DeviceVectors> make_block(std::int64_t columns) {
    return std::make_unique<DeviceVectors>(pool_, unknowns(), columns);
  }

  Block times(SparseMatrix& matrix, const Vectors& columns) {
    auto result = make_block(columns.count());
    matrix.multiply(on_device(columns).data(), columns.count(), result->data());
    return result;
  }

  /// With room to spare, because the small matrices grow at every step.
  double* reserve_small(std::size_t size) {
    return size <= small_.size() ? small_.data() : reserve(small_, 2 * size);
  }

  DenseOperand send_small(const Matrix& matrix) {
    context_.send(matrix.values, reserve_small(matrix.values.size()));
    return {small_.data(), matrix.rows, matrix.columns};
  }

  Matrix receive(const double* data, std::int64_t rows, std::int64_t columns) {
    Matrix matrix(rows, columns);
    context_.memory().download(matrix.values.data(), data, matrix.values.size() * sizeof(double));
    return matrix;
  }

  DeviceScope scope_;
  EigenContext context_;
  SparseMatrix stiffness_;
  SparseMatrix mass_;
  DeviceFactor factor_;
  Sweeps sweeps_;
  int* info_;
  BlockPool pool_;
  DeviceBuffer<double> small_;  ///< The one small matrix in use; the stream orders its reuse.
  DeviceBuffer<double> eigenvalues_;
  DeviceBuffer<double> workspace_;
};

void prepare(int device) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for devices");
  if (device < 0 || device >= count) {
    throw Error("there is no CUDA device " + std::to_string(device) + "; the driver reports " +
                std::to_string(count));
  }
  eigen_libraries();
}

void check_room(int device, std::int64_t needed, std::int64_t unknowns) {
  const DeviceScope scope(device);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  if (std::cmp_greater(needed, free)) {
    constexpr std::int64_t megabyte = 1000000;
    throw Error("modal analysis of " + std::to_string(unknowns) + " unknowns needs about " +
                std::to_string(needed / megabyte) + " MB of device memory, and " +
                std::to_string(free / megabyte) +
                " MB are free; use a coarser mesh, order 1, fewer modes or the cpu backend");
  }
}

std::unique_ptr<fem::ModalSpace> open_space(int device, const fem::NodeMatrices& matrices,
                                            const fem::FrontTree& tree, std::int64_t vectors) {
  check_room(device,
             SparseMatrix::bytes_needed(matrices) + DeviceFactor::bytes_needed(tree) +
                 Sweeps::bytes_needed(tree) + sizeof(double) * vectors * matrices.unknowns(),
             matrices.unknowns());
  return std::make_unique<DeviceSpace>(device, matrices, tree);
}

}  // namespace
}  // namespace undula::cuda

extern "C" [[gnu::visibility("default")]] const undula::fem::ModalPlugin*
undula_cuda_modal_plugin() {
  static constexpr undula::fem::ModalPlugin table{undula::fem::modal_plugin_version,
                                                  undula::cuda::prepare, undula::cuda::open_space};
  return &table;
}
