#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>

#include "core/dynamics/team.hpp"

namespace undula::cuda {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

/// A lane that fused its own product into the sum would round otherwise than its partner.
UNDULA_TEAM float unfused_sum(float a, float b) {
  return __fadd_rn(a, b);
}

UNDULA_TEAM double unfused_sum(double a, double b) {
  return __dadd_rn(a, b);
}

/// The lane operations of a team (core/dynamics/team.hpp), for one warp. Butterfly reductions leave
/// the same bits in every lane, which keeps the warp's branches uniform.
template <class Scalar>
struct Lanes {
  using Real = Scalar;
  using Pack = Scalar;
  using Six = Scalar;

  /// The matrix of three would not fit in the registers that are left.
  static constexpr int few_contacts = 2;

  int lane = static_cast<int>(threadIdx.x) % lane_count;

  UNDULA_TEAM Pack load(const Real* from) const { return from[lane]; }
  UNDULA_TEAM void store(Real* to, Pack value) const { to[lane] = value; }

  UNDULA_TEAM Pack products(Pack a, Pack b) const { return a * b; }

  UNDULA_TEAM Six spread(const Vec3<Real>& a, const Vec3<Real>& b) const {
    Six own = 0;
    own = lane == 0 ? a.x : own;
    own = lane == 1 ? a.y : own;
    own = lane == 2 ? a.z : own;
    own = lane == 3 ? b.x : own;
    own = lane == 4 ? b.y : own;
    return lane == 5 ? b.z : own;
  }

  UNDULA_TEAM Vec3<Real> half_of(Six six, int half) const {
    return {__shfl_sync(all_lanes, six, 3 * half), __shfl_sync(all_lanes, six, 3 * half + 1),
            __shfl_sync(all_lanes, six, 3 * half + 2)};
  }

  /// Sums within each group of `lanes` neighbours.
  template <int lanes = lane_count>
  UNDULA_TEAM Real sum(Pack value) const {
#pragma unroll
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      value = unfused_sum(value, __shfl_xor_sync(all_lanes, value, distance));
    }
    return value;
  }

  /// Nine shuffles in place of fifteen: each quarter of the warp finishes one of the sums.
  UNDULA_TEAM Vec3<Real> sum(Pack x, Pack y, Pack z) const {
    const bool upper = (lane & 16) != 0;
    const bool odd = (lane & 8) != 0;
    const Real outer = (upper ? z : x) + __shfl_xor_sync(all_lanes, upper ? x : z, 16);
    const Real middle = y + __shfl_xor_sync(all_lanes, y, 16);
    const Real total =
        sum<8>((odd ? middle : outer) + __shfl_xor_sync(all_lanes, odd ? outer : middle, 8));
    return {__shfl_sync(all_lanes, total, 0), __shfl_sync(all_lanes, total, 8),
            __shfl_sync(all_lanes, total, 16)};
  }

  template <class Function, class... Packs>
  UNDULA_TEAM Real max_over(Function&& function, Packs... packs) const {
    return most(function(packs...));
  }

  UNDULA_TEAM Pack larger(Pack a, Pack b) const { return max(a, b); }

  UNDULA_TEAM Real most(Pack value) const {
#pragma unroll
    for (int distance = lane_count / 2; distance > 0; distance /= 2) {
      value = ::fmax(value, __shfl_xor_sync(all_lanes, value, distance));
    }
    return value;
  }

  UNDULA_TEAM Real least(Pack value) const { return -most(-value); }

  UNDULA_TEAM std::uint32_t up_to(Pack value, Real limit) const {
    return __ballot_sync(all_lanes, value <= limit);
  }

  template <class Predicate>
  UNDULA_TEAM std::uint32_t ballot(int count, Predicate&& predicate) const {
    return __ballot_sync(all_lanes, lane < count && predicate(lane));
  }

  template <class Function>
  UNDULA_TEAM void for_each_bit(std::uint32_t mask, Function&& function) const {
    if ((mask >> lane & 1) != 0) {
      function(lane);
    }
  }

  /// `merge` must not care about the order of its arguments, or the lanes would disagree.
  template <class T, class Merge>
  UNDULA_TEAM T combine(T value, Merge&& merge) const {
    constexpr int word_count = sizeof(T) / sizeof(int);
#pragma unroll 1
    for (int distance = lane_count / 2; distance > 0; distance /= 2) {
      int words[word_count];
      std::memcpy(words, &value, sizeof value);
#pragma unroll
      for (int& word : words) {
        word = __shfl_xor_sync(all_lanes, word, distance);
      }
      T other;
      std::memcpy(&other, words, sizeof other);
      value = merge(value, other);
    }
    return value;
  }

  UNDULA_TEAM Vec3<Real> own_displacement(const Real* shape, const Real* modes, int stride) const {
    return {row_times(shape, modes, stride), row_times(shape + stride, modes, stride),
            row_times(shape + 2 * stride, modes, stride)};
  }

  /// Eight lanes share each point, so that a load of theirs is one line of memory.
  template <class LanesOf, class Function>
  UNDULA_TEAM void for_each_height(std::uint32_t rows, LanesOf&& lanes_of, const Real* shapes,
                                   const Real* modes, int stride, const Vec3<Real>& direction,
                                   Function&& function) const {
    constexpr int width = 4;
    constexpr int group = lane_count / width;
    struct alignas(16) Piece {
      Real values[width];
    };
    sync();
    for (; rows != 0; rows &= rows - 1) {
      const int row = lowest_bit(rows);
      for (std::uint32_t left = lanes_of(row); left != 0;) {
        std::uint32_t own = 0;
#pragma unroll
        for (int i = 0; i < width; ++i, left &= left - 1) {
          own = lane / group == i ? left : own;
        }
        const int point = own != 0 ? lowest_bit(own) : 0;
        const Real* shape = shapes + 3 * stride * (row * lane_count + point);
        Real total = 0;
#pragma unroll 1
        for (int k = lane % group * width; k < stride && own != 0; k += lane_count) {
          const Piece x = *reinterpret_cast<const Piece*>(shape + k);
          const Piece y = *reinterpret_cast<const Piece*>(shape + stride + k);
          const Piece z = *reinterpret_cast<const Piece*>(shape + 2 * stride + k);
          const Piece mode = *reinterpret_cast<const Piece*>(modes + k);
#pragma unroll
          for (int i = 0; i < width; ++i) {
            total += dot(direction, {x.values[i], y.values[i], z.values[i]}) * mode.values[i];
          }
        }
        total = sum<group>(total);
        if (own != 0 && lane % group == 0) {
          function(row, point, total);
        }
      }
    }
    sync();
  }

  template <class Function>
  UNDULA_TEAM void for_each(int count, Function&& function) const {
    sync();
    for (int i = lane; i < count; i += lane_count) {
      function(i);
    }
    sync();
  }

  template <class T>
  UNDULA_TEAM void write(T& place, const T& value) const {
    sync();
    if (lane == 0) {
      place = value;
    }
    sync();
  }

  UNDULA_TEAM void sync() const { __syncwarp(); }
  UNDULA_TEAM Lanes lanes() const { return *this; }

  /// How many of the lanes in `mask` come before this one.
  UNDULA_TEAM int rank_in(unsigned mask) const { return __popc(mask & ((1U << lane) - 1)); }

 private:
  /// One lane's dot product, in 16-byte loads: lanes read rows that lie far apart.
  UNDULA_TEAM static Real row_times(const Real* row, const Real* modes, int stride) {
    constexpr int width = 16 / sizeof(Real);
    struct alignas(16) Piece {
      Real values[width];
    };
    Real total = 0;
#pragma unroll 2
    for (int k = 0; k < stride; k += width) {
      const Piece a = *reinterpret_cast<const Piece*>(row + k);
      const Piece b = *reinterpret_cast<const Piece*>(modes + k);
#pragma unroll
      for (int i = 0; i < width; ++i) {
        total += a.values[i] * b.values[i];
      }
    }
    return total;
  }
};

}  // namespace undula::cuda
