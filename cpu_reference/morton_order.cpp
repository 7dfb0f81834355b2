#include "cpu_reference/morton_order.hpp"

#include <array>
#include <numeric>

#include "core/geometry/lbvh.hpp"

namespace undula::cpu {

void MortonOrder::assign_codes(std::span<const Aabb> boxes) {
  Aabb bounds = empty_box();
  for (const Aabb& box : boxes) {
    bounds = merged(bounds, {centre(box), centre(box)});
  }
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    entries_[i] = std::uint64_t{morton_code(boxes[i], bounds)} << index_bits | i;
  }
}

/// A stable radix sort, least significant digit first.
void MortonOrder::sort(std::span<const Aabb> boxes) {
  assign_codes(boxes);
  constexpr int digit_bits = 10;
  constexpr int passes = morton_bits / digit_bits;
  const auto digit = [](std::uint64_t entry, int pass) {
    return entry >> (index_bits + pass * digit_bits) & ((1U << digit_bits) - 1);
  };
  std::array<std::array<std::uint32_t, 1U << digit_bits>, passes> places{};
  for (const std::uint64_t entry : entries_) {
    for (int pass = 0; pass < passes; ++pass) {
      ++places[pass][digit(entry, pass)];
    }
  }
  for (int pass = 0; pass < passes; ++pass) {
    std::exclusive_scan(places[pass].begin(), places[pass].end(), places[pass].begin(), 0U);
    for (const std::uint64_t entry : entries_) {
      spare_entries_[places[pass][digit(entry, pass)]++] = entry;
    }
    entries_.swap(spare_entries_);
  }
}

}  // namespace undula::cpu
