#pragma once

#include <type_traits>

#include "core/tank/gang.hpp"
#include "cuda/gang_space.hpp"
#include "cuda/grid.cuh"

namespace undula::cuda {

/// A gang (core/tank/gang.hpp) of one block or, if `whole_grid`, of a cooperative grid. A block is
/// a whole number of warps, and its size must not depend on the batch's: sums are ordered by it.
class Gang {
 public:
  UNDULA_TEAM Gang(GangSpace& space, bool whole_grid)
      : space_(space),
        whole_grid_(whole_grid),
        rank_(static_cast<int>(whole_grid ? thread_in_grid() : threadIdx.x)),
        size_(static_cast<int>(whole_grid ? gridDim.x * blockDim.x : blockDim.x)) {}

  template <class Function>
  UNDULA_TEAM void for_each(int count, Function function) const {
    for (int i = rank_, size = size_; i < count; i += size) {
      function(i);
    }
    sync();
  }

  template <class Function>
  UNDULA_TEAM void for_each_cell(int count, Function function) const {
    for_each(count, function);
  }

  template <class Function>
  UNDULA_TEAM void for_each_point(int x, int y, int z, Function function) const {
    for_each(x * y * z, [=](int point) { function(point % x, point / x % y, point / x / y); });
  }

  template <class Function>
  UNDULA_TEAM void once(Function function) const {
    if (rank_ == 0) {
      function();
    }
    sync();
  }

  template <class T>
  UNDULA_TEAM T read(const T& place) const {
    const T value = place;
    sync();
    return value;
  }

  template <class Function>
  UNDULA_TEAM double sum(int count, Function function) {
    return reduce(count, function, Add{});
  }

  template <class Function>
  UNDULA_TEAM double most(int count, Function function) {
    return reduce(count, function, Larger{});
  }

  /// A warp owns a group.
  template <class Function, class Store>
  UNDULA_TEAM void totals(int groups, const std::int32_t* starts, Function function,
                          Store store) const {
    for (int group = rank_ / warp; group < groups; group += size_ / warp) {
      decltype(function(0)) total{};
      for (int i = starts[group] + rank_ % warp; i < starts[group + 1]; i += warp) {
        const auto term = function(i);
        for (std::size_t k = 0; k < total.size(); ++k) {
          total[k] += term[k];
        }
      }
      for (std::size_t k = 0; k < total.size(); ++k) {
        total[k] = across_warp(total[k], Add{});
      }
      if (rank_ % warp == 0) {
        store(group, total);
      }
    }
    sync();
  }

  template <class Integer>
  UNDULA_TEAM static void lower(Integer& place, Integer value) {
    if constexpr (std::is_same_v<Integer, std::uint64_t>) {
      atomicMin(reinterpret_cast<unsigned long long*>(&place),
                static_cast<unsigned long long>(value));
    } else {
      atomicMin(&place, value);
    }
  }

  UNDULA_TEAM static std::int32_t add(std::int32_t& place, std::int32_t value) {
    return atomicAdd(&place, value);
  }

  UNDULA_TEAM std::int32_t* scratch() { return space_.scan; }

 private:
  static constexpr int warp = 32;

  struct Add {
    UNDULA_TEAM double operator()(double a, double b) const { return a + b; }
  };

  struct Larger {
    UNDULA_TEAM double operator()(double a, double b) const { return a < b ? b : a; }
  };

  UNDULA_TEAM void sync() const {
    if (whole_grid_) {
      grid_sync();
    } else {
      __syncthreads();
    }
  }

  template <class Combine>
  UNDULA_TEAM static double across_warp(double value, Combine combine) {
    for (int distance = warp / 2; distance > 0; distance /= 2) {
      value = combine(value, __shfl_xor_sync(~0U, value, distance));
    }
    return value;
  }

  /// A warp owns a chunk, whose length depends on `count` alone. Every block then joins the chunks
  /// for itself. Two sets of parts take turns, so that one barrier of the gang is enough.
  template <class Function, class Combine>
  UNDULA_TEAM double reduce(int count, Function function, Combine combine) {
    constexpr int least_rows = 4;
    constexpr int most_at_one_row = warp * GangSpace::max_parts;
    const int length = warp * max(least_rows, (count + most_at_one_row - 1) / most_at_one_row);
    const int chunks = (count + length - 1) / length;
    double* parts = space_.parts[turn_];
    turn_ ^= 1;
    for (int chunk = rank_ / warp; chunk < chunks; chunk += size_ / warp) {
      double part = 0;
      for (int i = chunk * length + rank_ % warp; i < min(count, (chunk + 1) * length); i += warp) {
        part = combine(part, static_cast<double>(function(i)));
      }
      part = across_warp(part, combine);
      if (rank_ % warp == 0) {
        parts[chunk] = part;
      }
    }
    sync();
    return join(parts, chunks, combine);
  }

  template <class Combine>
  UNDULA_TEAM_CALL static double join(const double* parts, int chunks, Combine combine) {
    __shared__ double warps[warp];
    double part = 0;
    for (int chunk = static_cast<int>(threadIdx.x); chunk < chunks;
         chunk += static_cast<int>(blockDim.x)) {
      part = combine(part, parts[chunk]);
    }
    part = across_warp(part, combine);
    if (threadIdx.x % warp == 0) {
      warps[threadIdx.x / warp] = part;
    }
    __syncthreads();
    double total = 0;
    for (unsigned i = 0; i < blockDim.x / warp; ++i) {
      total = combine(total, warps[i]);
    }
    return total;
  }

  GangSpace& space_;
  bool whole_grid_;
  int rank_;
  int size_;
  int turn_ = 0;
};

}  // namespace undula::cuda
