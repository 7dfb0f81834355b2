#pragma once

#include <cstdint>

#include "core/math/vec3.hpp"

// A host's real numbers where kernels can reach them, in a width that is known only at run time.
namespace undula {

struct RealSource {
  const void* data;  ///< Null if the host gave none.
  bool wide;         ///< Double, not float.

  UNDULA_HOST_DEVICE double operator[](std::int64_t index) const {
    return wide ? static_cast<const double*>(data)[index] : static_cast<const float*>(data)[index];
  }

  UNDULA_HOST_DEVICE Vec3<double> vector_at(std::int64_t first) const {
    return {(*this)[first], (*this)[first + 1], (*this)[first + 2]};
  }
};

struct RealSink {
  void* data;
  bool wide;

  UNDULA_HOST_DEVICE void set(std::int64_t index, double value) const {
    if (wide) {
      static_cast<double*>(data)[index] = value;
    } else {
      static_cast<float*>(data)[index] = static_cast<float>(value);
    }
  }
};

}  // namespace undula
