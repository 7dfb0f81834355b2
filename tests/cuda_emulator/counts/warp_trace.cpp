#include "tests/cuda_emulator/counts/warp_trace.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace undula::emulator {
namespace {

/// Accesses that differ in this cannot be parts of one record.
auto kind_of(const WarpAccess& access) {
  return std::tuple(access.site.access, access.turn, access.lanes);
}

std::uintptr_t first_address(const WarpAccess& access) {
  return access.addresses[std::countr_zero(access.lanes)];
}

bool continues(const WarpAccess& record, const WarpAccess& next) {
  for (unsigned rest = record.lanes; rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if (record.addresses[lane] + record.site.bytes != next.addresses[lane]) {
      return false;
    }
  }
  return true;
}

}  // namespace

void WarpTrace::add(const Site& site, unsigned lane, const void* address) {
  Visits& visits = visits_[site];
  const unsigned turn = visits.by_lane[lane]++;
  if (turn == visits.accesses.size()) {
    visits.accesses.push_back(accesses_.size());
    accesses_.push_back({site, turn, 0, {}});
  }
  WarpAccess& access = accesses_[visits.accesses[turn]];
  access.lanes |= 1U << lane;
  access.addresses[lane] = reinterpret_cast<std::uintptr_t>(address);
}

void WarpTrace::clear() {
  visits_.clear();
  accesses_.clear();
}

std::vector<WarpAccess> WarpTrace::records() const {
  std::vector<const WarpAccess*> sorted;
  for (const WarpAccess& access : accesses_) {
    if (access.site.global) {
      sorted.push_back(&access);
    }
  }
  std::ranges::sort(sorted, {}, [](const WarpAccess* access) {
    return std::tuple(kind_of(*access), first_address(*access), access->site);
  });

  std::vector<WarpAccess> records;
  std::vector<std::size_t> open;  // The records that reach as far as the latest access.
  for (const WarpAccess* next : sorted) {
    std::erase_if(open, [&](std::size_t i) {
      return kind_of(records[i]) != kind_of(*next) ||
             first_address(records[i]) + records[i].site.bytes < first_address(*next);
    });
    const auto found =
        std::ranges::find_if(open, [&](std::size_t i) { return continues(records[i], *next); });
    if (found != open.end() && next->site.access != Access::atomic) {
      records[*found].site.bytes += next->site.bytes;
    } else {
      open.push_back(records.size());
      records.push_back(*next);
    }
  }
  return records;
}

}  // namespace undula::emulator
