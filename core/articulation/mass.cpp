#include "core/articulation/mass.hpp"

#include <algorithm>

namespace undula::articulated {
namespace {

/// Jacobi's method converges quadratically, and on three rows to rounding within five.
constexpr int jacobi_sweeps = 8;

// Relative to the sum of the moments.
constexpr double negative_tolerance = 1e-12;
constexpr double triangle_tolerance = 1e-4;

Matrix outer(const Vector& a) {
  return {a.x * a, a.y * a, a.z * a};
}

}  // namespace

Matrix inertia_tensor(const std::array<double, 6>& entries) {
  const auto [xx, yy, zz, xy, xz, yz] = entries;
  return {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
}

Mass operator*(const Pose& pose, const Mass& body) {
  const Matrix axes = rotation_matrix(pose.rotation);
  return {body.mass, pose * body.centre, axes * body.inertia * transposed(axes)};
}

Mass operator*(double factor, const Mass& body) {
  return {factor * body.mass, body.centre, factor * body.inertia};
}

Mass combined(std::span<const Mass> parts) {
  Mass whole;
  for (const Mass& part : parts) {
    whole.mass += part.mass;
  }
  for (const Mass& part : parts) {
    whole.centre += (part.mass / whole.mass) * part.centre;
  }
  for (const Mass& part : parts) {
    const Vector arm = part.centre - whole.centre;
    const double square = length_squared(arm);
    const Matrix parallel_axis = inertia_tensor({square, square, square}) + -1.0 * outer(arm);
    whole.inertia = whole.inertia + part.inertia + part.mass * parallel_axis;
  }
  return whole;
}

PrincipalAxes::PrincipalAxes(const Matrix& inertia) {
  for (int turn = 0; turn < 3 * jacobi_sweeps; ++turn) {
    Vector& a = axes[turn % 3];
    Vector& b = axes[(turn + 1) % 3];
    const double product = dot(a, inertia * b);
    if (product != 0) {
      const double angle = std::atan(2 * product / (dot(a, inertia * a) - dot(b, inertia * b))) / 2;
      const Vector turned = std::cos(angle) * a + std::sin(angle) * b;
      b = std::cos(angle) * b - std::sin(angle) * a;
      a = turned;
    }
  }
  std::ranges::transform(axes, moments.begin(),
                         [&](const Vector& a) { return dot(a, inertia * a); });
}

Matrix PrincipalAxes::inertia() const {
  return moments[0] * outer(axes[0]) + moments[1] * outer(axes[1]) + moments[2] * outer(axes[2]);
}

bool PrincipalAxes::has_negative_moment() const {
  return std::ranges::min(moments) < -negative_tolerance * (moments[0] + moments[1] + moments[2]);
}

bool PrincipalAxes::obeys_triangle_inequality() const {
  const double sum = moments[0] + moments[1] + moments[2];
  return 2 * std::ranges::max(moments) <= (1 + triangle_tolerance) * sum;
}

}  // namespace undula::articulated
