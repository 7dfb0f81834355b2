#include "core/articulation/primitive.hpp"

#include <algorithm>
#include <complex>

namespace undula::articulated {
namespace {

using Kind = Primitive::Kind;
using Complex = std::complex<double>;

/// Two radii of an ellipsoid within this ratio count as those of a circle.
constexpr double round_ratio = 1.5;

/// The volume, then the moments of inertia about x, y and z at unit density. They are polynomials
/// in the sizes, so a tiny imaginary part of those yields their derivatives, exact to rounding.
std::array<Complex, 4> moments_of(Kind kind, Complex a, Complex b, Complex c) {
  if (kind == Kind::sphere) {
    return moments_of(Kind::ellipsoid, a, a, a);
  }
  if (kind == Kind::ellipsoid || kind == Kind::box) {
    const Complex volume = (kind == Kind::box ? 8 : 4 * pi / 3) * a * b * c;
    const Complex share = volume / (kind == Kind::box ? 3.0 : 5.0);
    return {volume, share * (b * b + c * c), share * (a * a + c * c), share * (a * a + b * b)};
  }
  const Complex tube = 2 * pi * a * a * b;
  const Complex caps = kind == Kind::capsule ? 4 * pi / 3 * a * a * a : 0.0;
  const Complex across =
      tube * (a * a / 4.0 + b * b / 3.0) + caps * (0.4 * a * a + b * b + 0.75 * a * b);
  return {tube + caps, across, across, (tube / 2.0 + 0.4 * caps) * a * a};
}

/// Thomsen's approximation, as MuJoCo uses it.
double ellipsoid_area(const Vector3& radii) {
  constexpr double power = 1.6075;
  const auto [a, b, c] = radii;
  const double sum = std::pow(a * b, power) + std::pow(b * c, power) + std::pow(c * a, power);
  return 4 * pi * std::pow(sum / 3, 1 / power);
}

Primitive instead_of_cylinder(const Primitive& cylinder) {
  const double radius = cylinder.size[0];
  const double half_length = cylinder.size[1];
  if (const double straight = half_length - 2 * radius / 3; straight > 0) {
    return {Kind::capsule, {radius, straight}, cylinder.pose};
  }
  const double half_side = radius * std::sqrt(pi) / 2;
  return {Kind::box, {half_side, half_side, half_length}, cylinder.pose};
}

Primitive instead_of_ellipsoid(const Primitive& ellipsoid) {
  Vector3 sorted = ellipsoid.size;
  std::ranges::sort(sorted);
  const auto [least, middle, most] = sorted;
  if (middle > round_ratio * least) {
    const double shrink = std::cbrt(pi / 6);
    const auto [a, b, c] = ellipsoid.size;
    return {Kind::box, {shrink * a, shrink * b, shrink * c}, ellipsoid.pose};
  }
  if (most <= round_ratio * least) {
    return {Kind::sphere, {std::cbrt(least * middle * most)}, ellipsoid.pose};
  }
  const double radius = std::sqrt(least * middle);
  const auto longest = std::ranges::max_element(ellipsoid.size) - ellipsoid.size.begin();
  return {Kind::capsule,
          {radius, 2 * (most - radius) / 3},
          ellipsoid.pose * Pose{{}, rotation_from_z(unit_axes[longest])}};
}

}  // namespace

int Primitive::dimensions() const {
  return kind == Kind::sphere ? 1 : kind == Kind::capsule || kind == Kind::cylinder ? 2 : 3;
}

bool Primitive::has_extent() const {
  constexpr double smallest = 1e-30;  // Keeps a volume from vanishing.
  return std::all_of(size.begin(), size.begin() + dimensions(),
                     [](double extent) { return extent > smallest; });
}

Mass Primitive::solid() const {
  const auto [volume, x, y, z] = moments_of(kind, size[0], size[1], size[2]);
  return pose * Mass{volume.real(), {}, inertia_tensor({x.real(), y.real(), z.real()})};
}

Mass Primitive::shell() const {
  // A shell is the rate at which the solid gains mass as its surface moves outwards.
  constexpr double step = 1e-60;
  const auto [area, x, y, z] = moments_of(
      kind, {size[0], step}, {size[1], kind == Kind::capsule ? 0 : step}, {size[2], step});
  const Mass layer{area.imag(), {}, inertia_tensor({x.imag(), y.imag(), z.imag()})};
  return pose * ((kind == Kind::ellipsoid ? ellipsoid_area(size) / layer.mass : 1 / step) * layer);
}

LinkShape Primitive::link_shape() const {
  if (!is_supported()) {
    return (kind == Kind::cylinder ? instead_of_cylinder : instead_of_ellipsoid)(*this)
        .link_shape();
  }
  LinkShape shape{.position = to_array(pose.position), .orientation = to_array(pose.rotation)};
  if (kind == Kind::box) {
    shape.shape = Shape::box;
    shape.size = {2 * size[0], 2 * size[1], 2 * size[2]};
    return shape;
  }
  shape.radius = size[0];
  if (kind == Kind::capsule) {
    shape.shape = Shape::capsule;
    shape.length = 2 * size[1];
  }
  return shape;
}

}  // namespace undula::articulated
