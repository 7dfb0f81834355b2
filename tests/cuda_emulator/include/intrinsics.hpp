// CUDA's bit, rounding, load and atomic functions.
#pragma once

#include <math.h>  // CUDA has the overloads in the global namespace.

#include <bit>
#include <concepts>
#include <type_traits>

#include "tests/cuda_emulator/include/entry_points.hpp"

namespace undula::emulator {

inline void announce([[maybe_unused]] const void* address, [[maybe_unused]] std::size_t bytes,
                     [[maybe_unused]] Access access) {
#ifdef UNDULA_EMULATOR_CHECKED
  check_intrinsic(address, bytes, access);
#endif
}

// The next two are not instrumented: they announce their own kind of access.

template <class T>
[[gnu::no_sanitize("thread")]] T load(const T* address, Access access) {
  announce(address, sizeof(T), access);
  return *address;
}

/// Atomic because threads change places only at collectives.
template <std::integral T, class Update>
[[gnu::no_sanitize("thread")]] T update(T* address, Update next) {
  announce(address, sizeof(T), Access::atomic);
  const T old = *address;
  *address = next(old);
  return old;
}

}  // namespace undula::emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's names.
// clang-format off
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __popcll(unsigned long long bits) { return std::popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return std::countl_zero(static_cast<unsigned>(bits)); }
inline int __clzll(long long bits) { return std::countl_zero(static_cast<std::uint64_t>(bits)); }

inline long long __double_as_longlong(double value) {
  return __builtin_bit_cast(long long, value);
}
inline double __longlong_as_double(long long value) {
  return __builtin_bit_cast(double, value);
}
inline int __float_as_int(float value) { return std::bit_cast<int>(value); }
inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }

// Each rounds once, because device code is built with -ffp-contract=off.
inline float __fadd_rn(float a, float b) { return a + b; }
inline double __dadd_rn(double a, double b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float rsqrtf(float value) noexcept { return 1.0F / sqrtf(value); }

template <std::integral T> T min(T a, T b) { return b < a ? b : a; }
template <std::integral T> T max(T a, T b) { return a < b ? b : a; }
// clang-format on

template <class T>
T __ldg(const T* address) {
  return undula::emulator::load(address, undula::emulator::Access::read_constant);
}

template <class T>
T __ldcg(const T* address) {
  return undula::emulator::load(address, undula::emulator::Access::read_coherent);
}

inline void __threadfence() {
#ifdef UNDULA_EMULATOR_CHECKED
  undula::emulator::note_fence();
#endif
}

// There are no floating-point atomics: their result depends on the order of the threads.

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  using Wrapping = std::make_unsigned_t<T>;
  return undula::emulator::update(address, [=](T old) { return Wrapping(old) + Wrapping(value); });
}

template <class T>
T atomicMin(T* address, std::type_identity_t<T> value) {
  return undula::emulator::update(address, [=](T old) { return min(old, value); });
}

template <class T>
T atomicMax(T* address, std::type_identity_t<T> value) {
  return undula::emulator::update(address, [=](T old) { return max(old, value); });
}

template <class T>
T atomicOr(T* address, std::type_identity_t<T> value) {
  return undula::emulator::update(address, [=](T old) { return old | value; });
}

template <class T>
T atomicExch(T* address, std::type_identity_t<T> value) {
  return undula::emulator::update(address, [=](T) { return value; });
}

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return undula::emulator::update(address, [=](T old) { return old == expected ? value : old; });
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
