#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/figure/builder.hpp"
#include "core/figure/figures.hpp"

// Figures on the host, for setting worlds up and for single questions.
namespace undula::tank::figure {

/// As much of a gang (core/tank/gang.hpp) as poses, forces and finding contacts need.
struct HostGang {
  template <class Function>
  void for_each(int count, Function function) const {
    for (int i = 0; i < count; ++i) {
      function(i);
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
  double most(int count, Function function) const {
    double found = 0;
    for_each(count, [&](int i) { found = max<double>(found, function(i)); });
    return found;
  }

  static std::int32_t add(std::int32_t& place, std::int32_t value) {
    return std::exchange(place, place + value);
  }
};

/// Owns the arrays that a visitor lists, in its order. They start as zeros.
struct HostArrays {
  HostArrays() = default;
  HostArrays(HostArrays&&) = default;
  HostArrays& operator=(HostArrays&&) = default;

  template <class T>
  void operator()(T*& array, std::int64_t entries) {
    array = reinterpret_cast<T*>(blocks.emplace_back(entries * sizeof(T)).data());
  }

  std::vector<std::vector<std::byte>> blocks;
};

/// A model's view and a working space for it. The tables must outlive it.
struct HostFigures {
  explicit HostFigures(const FigureTables& tables) : model(tables.view()) {
    for_each_buffer(space, model.count, buffers);
  }

  FigureModel model;
  Space space{};
  HostArrays buffers;
};

}  // namespace undula::tank::figure
