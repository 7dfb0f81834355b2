#pragma once

#include <cstdint>

#include "core/math/scalar.hpp"

// A *gang* is the threads that advance one world of figures and fluid together: one thread on the
// CPU; on the GPU one block, or the whole grid. Every thread runs the same control flow and holds
// the same copy of each local value. Memory is written only inside the phases below, each of which
// ends in a barrier, and no result depends on the size of the gang.
//
//   for_each(n, f)         f(0) ... f(n - 1), shared out among the threads
//   for_each_cell(n, f)    the same, vectorised: no item may touch what another writes
//   for_each_point(x, y, z, f)    f(i, j, k) over a box, with i running fastest; as for_each_cell
//   once(f)                f(), by one thread
//   read(place)            a value that the next phase may overwrite
//   sum(n, f)              the total of f(i), in double and in a fixed order; as for_each_cell
//   most(n, f)             the largest f(i), or 0 if that is larger; as for_each_cell
//   totals(groups, starts, f, store)
//                          store(g, the total of f(i) from starts[g] to starts[g + 1] - 1), for a
//                          std::array of doubles, in a fixed order
//   lower(place, value), add(place, value)    atomic on integers, inside for_each
//   scratch()              room for scan_scratch integers
//
// Code for a gang is compiled without fused multiply-adds, so that + - * / and square roots give
// the same bits on every backend, and faces and samples are the same for the same poses.
//
// UNDULA_THREAD_CALL marks a long function that one thread calls inside a phase. It takes the
// gang's type as a parameter, which keeps each instruction set's copy apart at link time.
#ifdef __CUDACC__
#define UNDULA_THREAD_CALL UNDULA_TEAM_CALL
#else
#define UNDULA_THREAD_CALL __attribute__((noinline))
#endif

namespace undula::tank {

inline constexpr int scan_segments = 1024;
inline constexpr int scan_scratch = scan_segments + 1;

/// Replaces each of `count` values by the total of those before it, and returns the total of all.
template <class Gang>
UNDULA_TEAM_CALL int exclusive_scan(Gang& gang, std::int32_t* values, int count) {
  const int length = max(32, (count + scan_segments - 1) / scan_segments);
  const int segments = (count + length - 1) / length;
  std::int32_t* before = gang.scratch();
  gang.for_each(segments, [=](int segment) {
    int total = 0;
    for (int i = segment * length; i < min(count, (segment + 1) * length); ++i) {
      total += values[i];
    }
    before[segment + 1] = total;
  });
  gang.once([=] {
    before[0] = 0;
    for (int segment = 0; segment < segments; ++segment) {
      before[segment + 1] += before[segment];
    }
  });
  gang.for_each(segments, [=](int segment) {
    int total = before[segment];
    for (int i = segment * length; i < min(count, (segment + 1) * length); ++i) {
      const int value = values[i];
      values[i] = total;
      total += value;
    }
  });
  return gang.read(before[segments]);
}

}  // namespace undula::tank
