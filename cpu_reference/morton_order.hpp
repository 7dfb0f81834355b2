#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/aabb.hpp"

namespace undula::cpu {

/// Boxes in the order of their Morton codes, which is that of an LBVH's leaves.
class MortonOrder {
 public:
  /// The gap beyond either end.
  static constexpr std::uint64_t no_neighbour = ~std::uint64_t{0};

  explicit MortonOrder(std::size_t count) : entries_(count), spare_entries_(count) {}

  /// There are size() of them.
  void sort(std::span<const Aabb> boxes);

  std::int32_t size() const { return static_cast<std::int32_t>(entries_.size()); }

  /// The index of the box at `place`.
  std::int32_t operator[](std::int32_t place) const {
    return static_cast<std::int32_t>(entries_[place]);
  }

  /// The XOR of the keys at `place` and the next. A subtree splits at its largest gap.
  std::uint64_t gap_after(std::int32_t place) const {
    return place + 1 < size() ? key(place) ^ key(place + 1) : no_neighbour;
  }

 private:
  static constexpr int index_bits = 32;

  std::uint64_t key(std::int32_t place) const {
    return entries_[place] >> index_bits << index_bits | static_cast<std::uint32_t>(place);
  }

  void assign_codes(std::span<const Aabb> boxes);

  std::vector<std::uint64_t> entries_;  ///< A Morton code above the index of its box.
  std::vector<std::uint64_t> spare_entries_;
};

}  // namespace undula::cpu
