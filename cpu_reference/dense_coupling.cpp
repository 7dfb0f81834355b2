#include "cpu_reference/dense_coupling.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <undula/error.hpp>

namespace undula::cpu {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<Matrix> resized(std::vector<double>& values, Eigen::Index rows, Eigen::Index columns) {
  values.resize(rows * columns);
  return {values.data(), rows, columns};
}

}  // namespace

std::vector<CouplingRow> rows_at_samples(std::span<const CouplingRow> faces,
                                         std::span<const std::int32_t> samples) {
  std::vector<CouplingRow> rows;
  rows.reserve(3 * samples.size());
  for (const std::int32_t face : samples) {
    for (const Vec3<double>& axis : {Vec3<double>{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
      rows.push_back({faces[face].point, axis, faces[face].link});
    }
  }
  return rows;
}

void DenseCoupling::form(const LinkDynamics& dynamics, std::span<const CouplingRow> rows) {
  const Eigen::Index m = std::ssize(rows);
  const Eigen::Index n = dynamics.freedoms;
  const Eigen::LLT<Matrix> factors(Eigen::Map<const Matrix>(dynamics.mass.data(), n, n));
  if (factors.info() != Eigen::Success) {
    throw InputError("the mass matrix is not positive definite");
  }
  auto g = resized(g_, m, n);
  for (Eigen::Index i = 0; i < m; ++i) {
    const CouplingRow& row = rows[i];
    const Vec3<double> moment = cross(row.point - dynamics.centres[row.link], row.direction);
    for (Eigen::Index k = 0; k < n; ++k) {
      const tank::Twist& twist = dynamics.jacobians[row.link * n + k];
      g(i, k) = dot(row.direction, twist.linear) + dot(moment, twist.angular);
    }
  }
  auto b = resized(b_, n, m);
  b = g.transpose();
  factors.solveInPlace(b);
  resized(c_, m, m).noalias() = g * b;
}

void DenseCoupling::apply(std::span<const double> loads, std::span<double> response) const {
  const Eigen::Index m = std::ssize(loads);
  Eigen::Map<Eigen::VectorXd>(response.data(), m).noalias() =
      Eigen::Map<const Matrix>(c_.data(), m, m) *
      Eigen::Map<const Eigen::VectorXd>(loads.data(), m);
}

}  // namespace undula::cpu
