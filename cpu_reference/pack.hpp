#pragma once

#include <algorithm>
#include <cstdint>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "core/dynamics/team.hpp"

// 32 lanes as a few SIMD registers. UNDULA_ISA names the instruction set that this is compiled for.
namespace undula::cpu::UNDULA_ISA {

#if defined(__AVX512F__)
inline constexpr int register_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

template <class Real, int lanes = lane_count>
struct Pack {
  static constexpr int bytes = std::min<int>(lanes * sizeof(Real), register_bytes);
  using Register [[gnu::vector_size(bytes)]] = Real;
  /// Unlike memcpy, a store through this does not make the compiler read every pointer again.
  using Unaligned [[gnu::vector_size(bytes), gnu::aligned(alignof(Real))]] = Real;
  static constexpr int width = bytes / sizeof(Real);
  static constexpr int count = lanes / width;

  Register parts[count];
};

/// The pack whose registers are part(0), part(1), ...
template <class Real, int lanes = lane_count, class Part>
UNDULA_HOST_DEVICE Pack<Real, lanes> make_pack(Part&& part) {
  Pack<Real, lanes> result;
#pragma GCC unroll 16
  for (int i = 0; i < Pack<Real, lanes>::count; ++i) {
    result.parts[i] = part(i);
  }
  return result;
}

template <class Real, int lanes>
UNDULA_HOST_DEVICE Pack<Real, lanes> operator+(const Pack<Real, lanes>& a,
                                               const Pack<Real, lanes>& b) {
  return make_pack<Real, lanes>([&](int i) { return a.parts[i] + b.parts[i]; });
}

template <class Real>
UNDULA_HOST_DEVICE Pack<Real> operator+(const Pack<Real>& a, Real b) {
  return make_pack<Real>([&](int i) { return a.parts[i] + b; });
}

template <class Real>
UNDULA_HOST_DEVICE Pack<Real> operator-(const Pack<Real>& a, const Pack<Real>& b) {
  return make_pack<Real>([&](int i) { return a.parts[i] - b.parts[i]; });
}

template <class Real, int lanes>
UNDULA_HOST_DEVICE Pack<Real, lanes> operator*(const Pack<Real, lanes>& a,
                                               const Pack<Real, lanes>& b) {
  return make_pack<Real, lanes>([&](int i) { return a.parts[i] * b.parts[i]; });
}

template <class Real, int lanes>
UNDULA_HOST_DEVICE Pack<Real, lanes> operator*(Real a, const Pack<Real, lanes>& b) {
  return make_pack<Real, lanes>([&](int i) { return a * b.parts[i]; });
}

template <class Real>
UNDULA_HOST_DEVICE Pack<Real> operator/(const Pack<Real>& a, const Pack<Real>& b) {
  return make_pack<Real>([&](int i) { return a.parts[i] / b.parts[i]; });
}

template <class Real>
UNDULA_HOST_DEVICE Pack<Real> load_pack(const Real* from) {
  using Unaligned = typename Pack<Real>::Unaligned;
  return make_pack<Real>([&](int i) -> typename Pack<Real>::Register {
    return *reinterpret_cast<const Unaligned*>(from + i * Pack<Real>::width);
  });
}

template <class Real>
UNDULA_HOST_DEVICE void store_pack(Real* to, const Pack<Real>& pack) {
#pragma GCC unroll 16
  for (int i = 0; i < Pack<Real>::count; ++i) {
    *reinterpret_cast<typename Pack<Real>::Unaligned*>(to + i * Pack<Real>::width) = pack.parts[i];
  }
}

/// The sum of `count` registers from `first` on, in pairs.
template <int first, int count, class Real>
UNDULA_HOST_DEVICE auto sum_registers(const Pack<Real>& pack) {
  if constexpr (count == 1) {
    return pack.parts[first];
  } else {
    return sum_registers<first, count / 2>(pack) +
           sum_registers<first + count / 2, count / 2>(pack);
  }
}

/// The same for the products of two packs.
template <int first, int count, class Real, int lanes>
UNDULA_HOST_DEVICE auto sum_products(const Pack<Real, lanes>& a, const Pack<Real, lanes>& b) {
  if constexpr (count == 1) {
    return a.parts[first] * b.parts[first];
  } else if constexpr (count == 2) {
    return a.parts[first] * b.parts[first] + a.parts[first + 1] * b.parts[first + 1];
  } else {
    return sum_products<first, count / 2>(a, b) + sum_products<first + count / 2, count / 2>(a, b);
  }
}

/// Merges the halves of a register of more than eight lanes.
template <class Register, class Merge>
UNDULA_HOST_DEVICE auto merge_to_eight(Register a, Merge&& merge) {
  if constexpr (sizeof a / sizeof a[0] == 16) {
    return merge(__builtin_shufflevector(a, a, 0, 1, 2, 3, 4, 5, 6, 7),
                 __builtin_shufflevector(a, a, 8, 9, 10, 11, 12, 13, 14, 15));
  } else {
    return a;
  }
}

/// Merges up to eight lanes by halves.
template <class Register, class Merge>
UNDULA_HOST_DEVICE auto merge_lanes(Register a, Merge&& merge) {
  constexpr int width = sizeof a / sizeof a[0];
  if constexpr (width == 8) {
    return merge_lanes(
        merge(__builtin_shufflevector(a, a, 0, 1, 2, 3), __builtin_shufflevector(a, a, 4, 5, 6, 7)),
        merge);
  } else if constexpr (width == 4) {
    const Register pairs = merge(a, __builtin_shufflevector(a, a, 2, 3, 2, 3));
    return merge(pairs[0], pairs[1]);
  } else {
    return merge(a[0], a[1]);
  }
}

template <class Real, class Merge>
UNDULA_HOST_DEVICE Real merge_pack(const Pack<Real>& pack, Merge&& merge) {
  auto merged = pack.parts[0];
#pragma GCC unroll 16
  for (int i = 1; i < Pack<Real>::count; ++i) {
    merged = merge(merged, pack.parts[i]);
  }
  return merge_lanes(merge_to_eight(merged, merge), merge);
}

/// Bit i is set where lane i of a register is at most `limit`.
template <class Real>
UNDULA_HOST_DEVICE std::uint32_t bits_up_to(typename Pack<Real>::Register part, Real limit) {
#if defined(__AVX512F__)
  if constexpr (sizeof(Real) == 4) {
    return _mm512_cmp_ps_mask(part, _mm512_set1_ps(limit), _CMP_LE_OQ);
  } else {
    return _mm512_cmp_pd_mask(part, _mm512_set1_pd(limit), _CMP_LE_OQ);
  }
#elif defined(__AVX2__)
  return sizeof(Real) == 4 ? _mm256_movemask_ps(reinterpret_cast<__m256>(part <= limit))
                           : _mm256_movemask_pd(reinterpret_cast<__m256d>(part <= limit));
#elif defined(__SSE2__)
  return sizeof(Real) == 4 ? _mm_movemask_ps(reinterpret_cast<__m128>(part <= limit))
                           : _mm_movemask_pd(reinterpret_cast<__m128d>(part <= limit));
#else
  std::uint32_t bits = 0;
  for (int lane = 0; lane < Pack<Real>::width; ++lane) {
    bits |= part[lane] <= limit ? 1U << lane : 0U;
  }
  return bits;
#endif
}

/// The same for a pack.
template <class Real>
UNDULA_HOST_DEVICE std::uint32_t lanes_up_to(const Pack<Real>& pack, Real limit) {
  std::uint32_t mask = 0;
#pragma GCC unroll 16
  for (int i = 0; i < Pack<Real>::count; ++i) {
    mask |= bits_up_to(pack.parts[i], limit) << i * Pack<Real>::width;
  }
  return mask;
}

}  // namespace undula::cpu::UNDULA_ISA
