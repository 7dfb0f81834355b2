#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/figure/shapes.hpp"

// The paper's dense matrices, as a baseline. All are stored row by row. G has no correction for
// overlapping links: the pressure solve applies that around any bodies (core/fluid/coupling.hpp).
namespace undula::cpu {

/// How rigid links answer forces, with n freedoms.
struct LinkDynamics {
  int freedoms = 0;
  std::vector<Vec3<double>> centres;   ///< [link]
  std::vector<tank::Twist> jacobians;  ///< [link][n] At its centre, for a unit rate of a freedom.
  std::vector<double> mass;            ///< [n][n]
};

/// A row of G: `direction` times the Jacobian of a point of a link. For a face, `direction` is its
/// area times its normal; rows at the samples' faces alone are the paper's scalar sampling.
struct CouplingRow {
  Vec3<double> point;
  Vec3<double> direction;
  std::int32_t link;
};

/// Three rows for each sample, along the axes. Their C takes the forces of gather_forces() to the
/// accelerations for interpolate().
std::vector<CouplingRow> rows_at_samples(std::span<const CouplingRow> faces,
                                         std::span<const std::int32_t> samples);

/// The three products for m rows. Memory is kept between calls.
class DenseCoupling {
 public:
  /// Throws InputError unless the mass matrix is positive definite.
  void form(const LinkDynamics& dynamics, std::span<const CouplingRow> rows);

  /// `response` = C `loads`, both of m numbers.
  void apply(std::span<const double> loads, std::span<double> response) const;

  const std::vector<double>& g() const { return g_; }  ///< [m][n], in O(m n)
  const std::vector<double>& b() const { return b_; }  ///< [n][m]: M^-1 G^T, in O(m n^2)
  const std::vector<double>& c() const { return c_; }  ///< [m][m]: G B, in O(m^2 n)

 private:
  std::vector<double> g_;
  std::vector<double> b_;
  std::vector<double> c_;
};

}  // namespace undula::cpu
