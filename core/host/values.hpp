#pragma once

#include <cmath>
#include <cstdint>

#include <undula/scene.hpp>

#include "core/math/quat.hpp"

// A world's *values* are all its numbers that `[vary]` can reach, as one row of doubles. The device
// keeps the rows, so that it can draw them again and restart a world without the host.
namespace undula {

/// Where each part of a row begins. Gravity is first, and each part has the layout of its struct in
/// scene.hpp, except that an orientation may have any length. NaN marks a value out of range.
struct ValueLayout {
  int bodies;
  int frictions;  ///< The containers', then the obstacles'.
  int pulses;
  int fluid;
  int articulations;
  int drives;
  int count;
};

template <class Properties>
inline constexpr int values_of = sizeof(Properties) / sizeof(double);

/// Such as the BodyProperties of body `index`, with `first` from the layout.
template <class Properties>
UNDULA_HOST_DEVICE const Properties& part_at(const double* row, int first, int index = 0) {
  return reinterpret_cast<const Properties*>(row + first)[index];
}

UNDULA_HOST_DEVICE Vec3<double> vector_at(const Vector3& a) {
  return {a[0], a[1], a[2]};
}

UNDULA_HOST_DEVICE Quat<double> quaternion_at(const Quaternion& q) {
  return {q[0], {q[1], q[2], q[3]}};
}

/// The numbers that a value may have.
struct Bounds {
  double low;
  double high;
  bool open;  ///< Whether the two ends are excluded.
};

UNDULA_HOST_DEVICE bool within(const Bounds& bounds, double x) {
  return bounds.open ? bounds.low < x && x < bounds.high : bounds.low <= x && x <= bounds.high;
}

/// The places in a row that one key names: [copy][component].
struct Slots {
  int first;
  int components;
  int copies;
  int stride;  ///< From one copy to the next.
  Bounds bounds;
};

/// How one value is drawn in each episode.
struct DrawRule {
  Variation::Kind kind;
  int slot;
  double a;  ///< The two ends, or mean and sigma.
  double b;
  double offset;  ///< Added to the draw.
  Bounds bounds;
  std::uint64_t stream;
};

// Stored results are reproduced from their seed, so these three functions must never change.

/// Output number `counter` of the SplitMix64 generator (Steele, Lea and Flood 2014) from `state`.
UNDULA_HOST_DEVICE std::uint64_t split_mix(std::uint64_t state, std::uint64_t counter) {
  std::uint64_t bits = state + (counter + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// In [0, 1).
UNDULA_HOST_DEVICE double unit_draw(std::uint64_t state, std::uint64_t counter) {
  return static_cast<double>(split_mix(state, counter) >> 11) * 0x1p-53;
}

/// Before the rule's offset.
UNDULA_HOST_DEVICE double draw_number(const DrawRule& rule, std::int64_t world,
                                      std::int64_t episode) {
  const std::uint64_t state = split_mix(split_mix(rule.stream, world), episode);
  const double unit = unit_draw(state, 0);
  if (rule.kind == Variation::Kind::normal) {  // Box-Muller
    return rule.a + rule.b * root(-2 * ::log(1 - unit)) * ::cos(2 * pi * unit_draw(state, 1));
  }
  double value = rule.a + (rule.b - rule.a) * unit;
  if (rule.kind == Variation::Kind::log_uniform) {
    const double low = ::log(rule.a);
    const double high = ::log(rule.b);
    const bool straddles = low <= 0 && high >= 0;
    value =
        ::exp(straddles ? unit * high + (1 - unit) * low : min(high, low + unit * (high - low)));
  }
  return max(rule.a, min(rule.b, value));  // Rounding can pass an end.
}

/// The rows of a batch.
struct ValueTable {
  ValueLayout layout;
  double* rows;  ///< [W][layout.count]
};

UNDULA_HOST_DEVICE double* row_of(const ValueTable& table, std::int64_t world) {
  return table.rows + world * table.layout.count;
}

/// Whether a world can run with its values.
UNDULA_HOST_DEVICE bool is_valid(const ValueTable& table, std::int64_t world) {
  const double* row = row_of(table, world);
  bool valid = true;
  for (int i = 0; i < table.layout.count; ++i) {
    valid = valid && is_finite(row[i]);
  }
  return valid;
}

}  // namespace undula
