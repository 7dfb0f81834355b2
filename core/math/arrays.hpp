#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include <undula/types.hpp>

#include "core/math/quat.hpp"

// Helpers for the public interface's plain arrays.
namespace undula {

inline Vec3<double> to_vec3(const Vector3& a) {
  return {a[0], a[1], a[2]};
}

inline Quat<double> to_quat(const Quaternion& q) {
  return normalised(Quat<double>{q[0], {q[1], q[2], q[3]}});
}

/// Integer arithmetic lets the compiler vectorise this: the top bit is set by infinity and NaN.
inline bool all_finite(std::span<const double> values) {
  std::uint64_t bits = 0;
  for (const double value : values) {
    bits |= std::bit_cast<std::uint64_t>(largest<double>) -
            std::bit_cast<std::uint64_t>(magnitude(value));
  }
  return bits >> 63 == 0;
}

}  // namespace undula
