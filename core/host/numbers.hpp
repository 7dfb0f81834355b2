#pragma once

#include <cstdint>

#include <undula/array.hpp>

#include "core/math/quat.hpp"

// An array of any element type, as kernels read and write it.
namespace undula {

struct Numbers {
  void* data;
  ElementType type;
};

UNDULA_HOST_DEVICE double get(const Numbers& numbers, std::int64_t index) {
  if (numbers.type == ElementType::float32) {
    return static_cast<const float*>(numbers.data)[index];
  }
  if (numbers.type == ElementType::float64) {
    return static_cast<const double*>(numbers.data)[index];
  }
  return numbers.type == ElementType::int32 ? static_cast<const std::int32_t*>(numbers.data)[index]
                                            : static_cast<const std::uint8_t*>(numbers.data)[index];
}

UNDULA_HOST_DEVICE void put(const Numbers& numbers, std::int64_t index, double value) {
  if (numbers.type == ElementType::float32) {
    static_cast<float*>(numbers.data)[index] = static_cast<float>(value);
  } else if (numbers.type == ElementType::float64) {
    static_cast<double*>(numbers.data)[index] = value;
  } else if (numbers.type == ElementType::int32) {
    static_cast<std::int32_t*>(numbers.data)[index] = static_cast<std::int32_t>(value);
  } else {
    static_cast<std::uint8_t*>(numbers.data)[index] = static_cast<std::uint8_t>(value);
  }
}

UNDULA_HOST_DEVICE Vec3<double> get_vector(const Numbers& numbers, std::int64_t index) {
  return {get(numbers, index), get(numbers, index + 1), get(numbers, index + 2)};
}

UNDULA_HOST_DEVICE Quat<double> get_quaternion(const Numbers& numbers, std::int64_t index) {
  return {get(numbers, index), get_vector(numbers, index + 1)};
}

template <class Real>
UNDULA_HOST_DEVICE void put(const Numbers& numbers, std::int64_t index, const Vec3<Real>& value) {
  put(numbers, index, value.x);
  put(numbers, index + 1, value.y);
  put(numbers, index + 2, value.z);
}

template <class Real>
UNDULA_HOST_DEVICE void put(const Numbers& numbers, std::int64_t index, const Quat<Real>& value) {
  put(numbers, index, value.w);
  put(numbers, index + 1, value.axis);
}

/// Whether an element is what put() would make of the value. A write leaves such a value alone, so
/// that a host can read all worlds, change some, and write all back.
UNDULA_HOST_DEVICE bool holds(const Numbers& numbers, std::int64_t index, double value) {
  return get(numbers, index) ==
         (numbers.type == ElementType::float32 ? double{static_cast<float>(value)} : value);
}

UNDULA_HOST_DEVICE bool holds(const Numbers& numbers, std::int64_t index,
                              const Vec3<double>& value) {
  return holds(numbers, index, value.x) && holds(numbers, index + 1, value.y) &&
         holds(numbers, index + 2, value.z);
}

UNDULA_HOST_DEVICE bool holds(const Numbers& numbers, std::int64_t index,
                              const Quat<double>& value) {
  return holds(numbers, index, value.w) && holds(numbers, index + 1, value.axis);
}

/// The same array from an element on.
UNDULA_HOST_DEVICE Numbers from_element(const Numbers& numbers, std::int64_t index) {
  return {static_cast<unsigned char*>(numbers.data) + index * size_of(numbers.type), numbers.type};
}

UNDULA_HOST_DEVICE bool all_finite(const Numbers& numbers, std::int64_t first, std::int64_t count) {
  bool finite = true;
  for (std::int64_t i = first; i < first + count; ++i) {
    finite = finite && is_finite(get(numbers, i));
  }
  return finite;
}

/// Scales a quaternion of any size to unit length. False if it is zero or not finite.
UNDULA_HOST_DEVICE bool make_unit(Quat<double>& q) {
  const double size =
      max(max(magnitude(q.w), magnitude(q.axis.x)), max(magnitude(q.axis.y), magnitude(q.axis.z)));
  q = normalised(Quat<double>{q.w / size, {q.axis.x / size, q.axis.y / size, q.axis.z / size}});
  return is_finite(q.w);
}

}  // namespace undula
