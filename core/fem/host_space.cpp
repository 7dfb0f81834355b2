#include <utility>

#include "core/fem/factorisation.hpp"
#include "core/fem/modal_space.hpp"

namespace undula::fem {
namespace {

struct HostVectors final : Vectors {
  explicit HostVectors(Matrix columns) : matrix(std::move(columns)) {}
  std::int64_t count() const override { return matrix.columns; }

  Matrix matrix;
};

Matrix& matrix_of(Vectors& columns) {
  return static_cast<HostVectors&>(columns).matrix;
}

const Matrix& matrix_of(const Vectors& columns) {
  return static_cast<const HostVectors&>(columns).matrix;
}

class HostSpace final : public ModalSpace {
 public:
  HostSpace(const Resources& resources, const NodeMatrices& matrices)
      : resources_(resources), matrices_(matrices) {}

  std::int64_t unknowns() const override { return matrices_.unknowns(); }

  /// Both factorisations are L D L^T, which goes on past a pivot of the wrong sign.
  bool factorise(double shift) override {
    factorisation_ = resources_.libraries != nullptr
                         ? factorise_with_mumps(*resources_.libraries, matrices_, shift)
                         : factorise_with_eigen(matrices_, shift);
    return true;
  }

  void solve(Vectors& columns) override { factorisation_->solve(matrix_of(columns)); }

  Block put(Matrix columns) override { return std::make_unique<HostVectors>(std::move(columns)); }

  Matrix take(Block columns) override { return std::move(matrix_of(*columns)); }

  void append(Vectors& columns, const Vectors& more) override {
    matrix_of(columns).append(matrix_of(more));
  }

  Block stiffness_times(const Vectors& columns) override {
    return put(matrices_.stiffness_times(resources_, matrix_of(columns)));
  }

  Block mass_times(const Vectors& columns) override {
    return put(matrices_.mass_times(resources_, matrix_of(columns)));
  }

  Block product(const Vectors& a, const Matrix& b) override {
    return put(fem::product(resources_, matrix_of(a), b));
  }

  Matrix inner_products(const Vectors& a, const Vectors& b) override {
    return fem::inner_products(resources_, matrix_of(a), matrix_of(b));
  }

  void subtract_product(const Vectors& a, const Matrix& b, Vectors& target) override {
    fem::subtract_product(resources_, matrix_of(a), b, matrix_of(target));
  }

  EigenPairs symmetric_eigen(Matrix matrix) override {
    return fem::symmetric_eigen(resources_, std::move(matrix));
  }

 private:
  const Resources& resources_;
  const NodeMatrices& matrices_;
  std::unique_ptr<Factorisation> factorisation_;
};

}  // namespace

std::unique_ptr<ModalSpace> open_host_space(const Resources& resources,
                                            const NodeMatrices& matrices) {
  return std::make_unique<HostSpace>(resources, matrices);
}

}  // namespace undula::fem
