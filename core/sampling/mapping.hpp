#pragma once

#include <cstdint>

#include "core/figure/shapes.hpp"

// Where a point falls in its shape's sampling array; see docs/sampling.md. Only + - * / and square
// roots are used, which every processor rounds alike.
namespace undula::tank {

struct SamplingRule {
  double cell;     ///< The fluid grid's spacing, in m.
  int stride;      ///< Every stride-th row and column is sampled.
  bool edge_rule;  ///< So are the ends of every row and column.
};

/// Columns run around the shape's long axis and wrap. Rows run from its +z pole to the other.
struct SamplingArray {
  double radius;
  double half_length;
  std::int32_t width;
  std::int32_t height;
  std::int32_t first_cell;  ///< Among the cells of all arrays, each of which goes row by row.
};

struct ArrayPoint {
  double a;            ///< Across the columns, in [0, width).
  double b;            ///< Down the rows, in [0, height].
  Vec3<double> local;  ///< In the shape's frame with its long axis as z, in grid cells.
};

/// Array coordinates are rounded to whole multiples of 1 / array_steps. Points that a symmetric
/// pose puts on a border, or equally far from a centre, then are so exactly.
inline constexpr double array_steps = 1 << 26;

/// The most columns or rows for which that rounding works.
inline constexpr int most_array_lines = 1 << 24;

/// The arctangent in turns, for |x| up to tan(pi / 8), from Gauss's continued fraction
/// x / (1 + x^2 / (3 + 4 x^2 / (5 + ...))). Each term gains a factor of 25.
UNDULA_HOST_DEVICE double small_arctangent(double x) {
  constexpr int terms = 11;
  double upper = 2 * terms + 1;
  double lower = 1;
  for (int k = terms; k > 0; --k) {
    const double next = (2 * k - 1) * upper + k * k * (x * x) * lower;
    lower = upper;
    upper = next;
  }
  return x * lower / (2 * pi * upper);
}

/// The angle from +x to (x, y), in turns from 0 to 1. Exact at every eighth; 0 at the origin.
UNDULA_HOST_DEVICE double turns_to(double x, double y) {
  constexpr double tan_of_sixteenth_turn = 0.41421356237309505;
  const double low = min(magnitude(x), magnitude(y));
  const double high = max(magnitude(x), magnitude(y));
  if (!(high > 0)) {
    return 0;
  }
  const bool wide = low > tan_of_sixteenth_turn * high;
  double turns =
      (wide ? 0.125 : 0) + small_arctangent((wide ? low - high : low) / (wide ? low + high : high));
  turns = magnitude(y) > magnitude(x) ? 0.25 - turns : turns;
  turns = x < 0 ? 0.5 - turns : turns;
  return y < 0 ? 1 - turns : turns;
}

/// A box is mapped as the sphere that has its surface area.
UNDULA_HOST_DEVICE double mapped_radius(const PlacedShape& shape) {
  const Vec3<double>& half = shape.half;
  return shape.kind == ShapeKind::box
             ? root(2 * (half.x * half.y + half.y * half.z + half.z * half.x) / pi)
             : half.x;
}

UNDULA_HOST_DEVICE double mapped_half_length(const PlacedShape& shape) {
  return shape.kind == ShapeKind::capsule ? shape.half.z : 0;
}

/// From pole to pole.
UNDULA_HOST_DEVICE double meridian(double radius, double half_length) {
  return pi * radius + 2 * half_length;
}

/// About one array cell to a grid cell at the equator, in whole strides.
UNDULA_HOST_DEVICE SamplingArray array_for(const PlacedShape& shape, const SamplingRule& rule) {
  const double radius = mapped_radius(shape);
  const double half_length = mapped_half_length(shape);
  const double spacing = rule.stride * rule.cell;
  return {radius, half_length, rule.stride * max(2, rounded_up(2 * pi * radius / spacing)),
          rule.stride * rounded_up(meridian(radius, half_length) / spacing) + 1, 0};
}

/// At least the cells of a shape's array, in any pose and however its size is rounded. It is a
/// double so that an absurd size can be refused before it overflows anything.
inline double most_array_cells(const PlacedShape& shape, double cell, int stride) {
  constexpr double slack = 1 + 1e-6;
  const double radius = mapped_radius(shape);
  const double spacing = stride * cell / slack;
  const double width = stride * max(2.0, ::ceil(2 * pi * radius / spacing));
  const double rows = ::ceil(meridian(radius, mapped_half_length(shape)) / spacing);
  return width * (stride * max(1.0, rows) + 1);
}

/// A box's axes are cycled until its longest edge is z. Among equals z comes first, then x.
UNDULA_HOST_DEVICE Vec3<double> along_long_axis(const PlacedShape& shape, const Vec3<double>& v) {
  if (shape.kind != ShapeKind::box || shape.half.z >= max(shape.half.x, shape.half.y)) {
    return v;
  }
  return shape.half.x >= shape.half.y ? Vec3<double>{v.y, v.z, v.x} : Vec3<double>{v.z, v.x, v.y};
}

/// The sum's last bit is one step. NaN becomes 0, so that it cannot index out of bounds.
UNDULA_HOST_DEVICE double rounded_to_step(double coordinate) {
  return (max(0.0, coordinate) + array_steps) - array_steps;
}

UNDULA_HOST_DEVICE ArrayPoint map_point(const PlacedShape& shape, const SamplingArray& array,
                                        double cell, const Vec3<double>& point) {
  const Vec3<double> local = along_long_axis(shape, to_local(shape, point));
  const double on_axis = max(-array.half_length, min(array.half_length, local.z));
  double from_axis = root(local.x * local.x + local.y * local.y);
  // Closer than this, the direction from the axis is only the pose's rounding.
  from_axis = from_axis > cell / array_steps ? from_axis : 0;
  const double around = from_axis > 0 ? turns_to(local.x, local.y) : 0;
  const double down = 2 * pi * array.radius * turns_to(local.z - on_axis, from_axis);
  const double share =
      (down + (array.half_length - on_axis)) / meridian(array.radius, array.half_length);
  const double a = rounded_to_step(array.width * around);
  return {a < array.width ? a : 0, rounded_to_step(array.height * share), (1 / cell) * local};
}

UNDULA_HOST_DEVICE int column_of(const ArrayPoint& point) {
  return static_cast<int>(point.a);
}

UNDULA_HOST_DEVICE int row_of(const ArrayPoint& point, const SamplingArray& array) {
  return min(static_cast<int>(point.b), array.height - 1);
}

/// The square of the distance to its cell's centre, in steps. Nothing here is rounded.
UNDULA_HOST_DEVICE std::uint64_t off_centre(const ArrayPoint& point, const SamplingArray& array) {
  const double across = array_steps * (point.a - column_of(point) - 0.5);
  const double down = array_steps * (point.b - row_of(point, array) - 0.5);
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(across * across + down * down));
}

}  // namespace undula::tank
