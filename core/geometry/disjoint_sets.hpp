#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace undula::geometry {

/// Sets of numbers that can be joined. Each is known by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::int32_t find(std::int32_t member) {
    while (parent_[member] != member) {
      parent_[member] = parent_[parent_[member]];
      member = parent_[member];
    }
    return member;
  }

  void join(std::int32_t first, std::int32_t second) {
    first = find(first);
    second = find(second);
    parent_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::int32_t> parent_;
};

}  // namespace undula::geometry
