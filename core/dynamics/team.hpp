#pragma once

#include "core/math/mat3.hpp"

// A team is 32 lanes that advance one body together: a warp on the GPU, the SIMD registers of one
// thread on the CPU. Lanes run across modes, and every lane holds the same copy of each scalar, so
// a team always branches as one. Each backend supplies a type with:
//
//   Real, Pack              the scalar, and one scalar per lane, with arithmetic
//   few_contacts            2 or 3: how many go through the matrix of contact/few_contacts.hpp
//   load(p), store(p, a)    lane i reads or writes p[i]; no other lane sees it before sync()
//   sum(a), sum(a, b, c)    totals over the lanes, in a fixed order
//   products(a, b)          a * b, in a form that only adds and goes into sum()
//   Six, spread(a, b)       two vectors across the lanes, which add, scale and give products()
//   half_of(six, i)         the first of them or the second
//   max_over(f, a, ...)     the largest f(a[i], ...)
//   for_each(n, f)          f(0) ... f(n - 1), shared out among the lanes, between two sync()
//   write(place, value)     one store to memory that all lanes read, between two sync()
//   sync()
//   lanes()                 a copy without the traversals, to pass by value
//   larger(a, b)            by lane
//   most(a), least(a)       over the lanes
//   up_to(a, x)             a bit where a[i] <= x
//   ballot(n, f)            a bit for each of f(0) ... f(n - 1) that is true, for n up to 32
//   for_each_bit(mask, f)   f(i) for each bit, by lane i alone
//   own_displacement(...)   displacement() for a lane that works alone
//   for_each_height(rows, lanes_of, shapes, modes, stride, d, f)
//                           f(i, j, d . displacement of point 32 i + j), by any one lane, for each
//                           bit i of `rows` and each bit j of lanes_of(i)
//   combine(x, f)           what the lanes have each gathered in x, merged pairwise by f
//   swept_patches()         room for 2 * patch_slots of SweptPatch
//   gather_walls(...), find_deepest(...)    the backend's traversals; see contact/walls.hpp
//
// Some local vectors on hot paths are not const: GCC 12 would keep them on the stack, and stall
// when it copies them.

// The first goes before a loop that is too short for unrolling to repay its set-up, the second
// before one over arrays that must stay in registers.
#ifdef __CUDA_ARCH__
#define UNDULA_ROLLED _Pragma("unroll 1")
#define UNDULA_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__) || defined(UNDULA_EMULATOR_CHECKED)
#define UNDULA_ROLLED
#define UNDULA_UNROLLED
#else
#define UNDULA_ROLLED _Pragma("GCC unroll 1")
#define UNDULA_UNROLLED _Pragma("GCC unroll 32")
#endif

// Marks a lambda whose packs must stay in registers.
#if defined(__CUDACC__) || defined(UNDULA_EMULATOR_CHECKED)
#define UNDULA_INLINED
#else
#define UNDULA_INLINED __attribute__((always_inline))
#endif

namespace undula {

inline constexpr int lane_count = 32;

template <class Real>
inline constexpr Real smallest = std::numeric_limits<Real>::min();

/// Arrays that lanes run across are padded to whole packs.
UNDULA_HOST_DEVICE int padded(int count) {
  return (count + lane_count - 1) / lane_count * lane_count;
}

/// The mode shapes of a point on an edge or a face: a weighted sum of its corners'.
template <class Real>
struct Blend {
  const Real* shapes[3];
  Real weights[3];
  int count;
};

template <class Team, class Real>
UNDULA_TEAM_INLINE typename Team::Pack load_shape(const Team& team, const Real* shape, int offset) {
  return team.load(shape + offset);
}

template <class Team, class Real>
UNDULA_TEAM_INLINE typename Team::Pack load_shape(const Team& team, const Blend<Real>& blend,
                                                  int offset) {
  auto total = blend.weights[0] * team.load(blend.shapes[0] + offset);
  if (blend.count > 1) {
    total = total + blend.weights[1] * team.load(blend.shapes[1] + offset);
  }
  if (blend.count > 2) {
    total = total + blend.weights[2] * team.load(blend.shapes[2] + offset);
  }
  return total;
}

/// The total of `term(k)`, which gives products() for modes k to k + 31.
template <class Team, class Term>
UNDULA_TEAM_INLINE typename Team::Real sum_over_modes(const Team& team, int stride, Term&& term) {
  if (stride == 0) {
    return 0;
  }
  auto total = term(0);
  UNDULA_ROLLED
  for (int k = lane_count; k < stride; k += lane_count) {
    total = total + term(k);
  }
  return team.sum(total);
}

/// The displacement Psi q of one point, whose mode shapes are the three rows of `shape`.
template <class Team, class Shapes, class Real>
UNDULA_TEAM_INLINE Vec3<Real> displacement(const Team& team, const Shapes& shape, const Real* modes,
                                           int stride) {
  if (stride == 0) {
    return {};
  }
  const auto row = [&](int axis, int k) UNDULA_INLINED {
    return team.products(load_shape(team, shape, axis * stride + k), team.load(modes + k));
  };
  auto x = row(0, 0);
  auto y = row(1, 0);
  auto z = row(2, 0);
  UNDULA_ROLLED
  for (int k = lane_count; k < stride; k += lane_count) {
    x = x + row(0, k);
    y = y + row(1, k);
    z = z + row(2, k);
  }
  return team.sum(x, y, z);
}

/// Modes k to k + 31 of Psi^T d: how a force d at one point drives them.
template <class Team, class Shapes, class Real>
UNDULA_TEAM_INLINE typename Team::Pack project(const Team& team, const Shapes& shape, int stride,
                                               int k, const Vec3<Real>& direction) {
  return direction.x * load_shape(team, shape, k) +
         direction.y * load_shape(team, shape, stride + k) +
         direction.z * load_shape(team, shape, 2 * stride + k);
}

/// modes += Psi^T d.
template <class Team, class Real>
UNDULA_TEAM void add_projection(const Team& team, const Real* shape, int stride,
                                const Vec3<Real>& direction, Real* modes) {
  UNDULA_ROLLED
  for (int k = 0; k < stride; k += lane_count) {
    team.store(modes + k, team.load(modes + k) + project(team, shape, stride, k, direction));
  }
}

template <class Team, class Real>
UNDULA_TEAM void copy_modes(const Team& team, const Real* from, Real* to, int stride) {
  UNDULA_ROLLED
  for (int k = 0; k < stride; k += lane_count) {
    team.store(to + k, team.load(from + k));
  }
}

template <class Team, class Real>
UNDULA_TEAM void clear_modes(const Team& team, Real* modes, int stride) {
  UNDULA_ROLLED
  for (int k = 0; k < stride; k += lane_count) {
    team.store(modes + k, typename Team::Pack{});
  }
}

}  // namespace undula
