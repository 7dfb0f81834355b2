#pragma once

#include <array>

#include "core/tank/gang.hpp"

#ifdef __clang__
#define UNDULA_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define UNDULA_INDEPENDENT _Pragma("GCC ivdep")
#endif

// The namespace keeps each instruction set's copy of the code for a gang apart at link time.
#ifndef UNDULA_ISA
#define UNDULA_ISA baseline
#endif

namespace undula::cpu::UNDULA_ISA {

/// A gang (core/tank/gang.hpp) of one thread.
class Gang {
 public:
  template <class Function>
  void for_each(int count, Function function) const {
    for (int i = 0; i < count; ++i) {
      function(i);
    }
  }

  template <class Function>
  [[gnu::flatten]] void for_each_cell(int count, Function function) const {
    UNDULA_INDEPENDENT
    for (int i = 0; i < count; ++i) {
      function(i);
    }
  }

  template <class Function>
  [[gnu::flatten]] void for_each_point(int x, int y, int z, Function function) const {
    for (int k = 0; k < z; ++k) {
      for (int j = 0; j < y; ++j) {
        UNDULA_INDEPENDENT
        for (int i = 0; i < x; ++i) {
          function(i, j, k);
        }
      }
    }
  }

  template <class Function>
  void once(Function function) const {
    function();
  }

  template <class T>
  T read(const T& place) const {
    return place;
  }

  template <class Function>
  double sum(int count, Function function) const {
    return reduce(count, function, [](auto a, auto b) { return a + b; });
  }

  template <class Function>
  double most(int count, Function function) const {
    return reduce(count, function, [](auto a, auto b) { return max(a, b); });
  }

  template <class Function, class Store>
  void totals(int groups, const std::int32_t* starts, Function function, Store store) const {
    for (int group = 0; group < groups; ++group) {
      decltype(function(0)) total{};
      for (int i = starts[group]; i < starts[group + 1]; ++i) {
        const auto term = function(i);
        for (std::size_t k = 0; k < total.size(); ++k) {
          total[k] += term[k];
        }
      }
      store(group, total);
    }
  }

  template <class Integer>
  static void lower(Integer& place, Integer value) {
    place = min(place, value);
  }

  static std::int32_t add(std::int32_t& place, std::int32_t value) {
    place += value;
    return place - value;
  }

  std::int32_t* scratch() { return scratch_.data(); }

 private:
  /// Each lane gathers a few terms in their own precision before they join the double total.
  template <class Function, class Combine>
  [[gnu::flatten]] static double reduce(int count, Function function, Combine combine) {
    using Term = decltype(function(0));
    constexpr int lanes = 64;
    constexpr int block = 16 * lanes;
    double total = 0;
    for (int first = 0; first < count; first += block) {
      const int last = min(count, first + block);
      Term parts[lanes] = {};
      for (int row = first; row < last; row += lanes) {
        const int width = min(lanes, last - row);
        UNDULA_INDEPENDENT
        for (int lane = 0; lane < width; ++lane) {
          parts[lane] = combine(parts[lane], function(row + lane));
        }
      }
      double eighths[8] = {};
      for (int lane = 0; lane < lanes; lane += 8) {
        for (int k = 0; k < 8; ++k) {
          eighths[k] = combine(eighths[k], static_cast<double>(parts[lane + k]));
        }
      }
      for (const double eighth : eighths) {
        total = combine(total, eighth);
      }
    }
    return total;
  }

  std::array<std::int32_t, tank::scan_scratch> scratch_{};
};

}  // namespace undula::cpu::UNDULA_ISA
