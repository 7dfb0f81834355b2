#pragma once

#include "core/host/arrays.hpp"
#include "core/math/either_real.hpp"

// Checked arrays of real numbers, as the kernels of the stand-alone services take them.
namespace undula {

inline RealSource source_of(const void* data, const ConstArray& array) {
  return {data, array.type == ElementType::float64};
}

inline RealSource bring_reals(Staging& staging, const ConstArray& array) {
  return source_of(staging.bring(array), array);
}

inline RealSink room_for_reals(Staging& staging, const Array& array) {
  return {staging.room_for(array), array.type == ElementType::float64};
}

/// Whether two arrays share a byte.
inline bool overlap(const ConstArray& a, const ConstArray& b) {
  const auto starts_in = [](const ConstArray& inner, const ConstArray& outer) {
    return reinterpret_cast<std::uintptr_t>(inner.data) -
               reinterpret_cast<std::uintptr_t>(outer.data) <
           static_cast<std::uintptr_t>(outer.size * size_of(outer.type));
  };
  return a.size > 0 && b.size > 0 && (starts_in(a, b) || starts_in(b, a));
}

}  // namespace undula
