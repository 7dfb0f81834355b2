#include "tests/cuda_emulator/counts/counter.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "tests/cuda_emulator/runtime/device.hpp"

namespace undula::emulator {
namespace {

constexpr std::size_t widest_request = 16;  ///< Bytes for each lane.

bool writes(Access access) {
  return access == Access::write || access == Access::atomic;
}

/// Adds the sectors of one request for `bytes` at `offset` from each of the ascending `starts`.
void add_sectors(std::span<const std::uintptr_t> starts, std::size_t offset, std::size_t bytes,
                 Sectors& sectors) {
  std::size_t distinct = 0;
  std::uintptr_t end = 0;
  std::uintptr_t end_sector = 0;
  for (const std::uintptr_t start : starts) {
    const std::uintptr_t begin = std::max(start + offset, end);
    const std::uintptr_t first_sector = std::max(begin / sector_bytes, end_sector);
    end = start + offset + bytes;
    end_sector = (end + sector_bytes - 1) / sector_bytes;
    distinct += end - begin;
    sectors.touched += end_sector - first_sector;
  }
  sectors.ideal += (distinct + sector_bytes - 1) / sector_bytes;
}

/// The widest piece at `offset`, of at most `left` bytes, that is aligned in every lane.
std::size_t piece_width(std::span<const std::uintptr_t> starts, std::size_t offset,
                        std::size_t left) {
  std::uintptr_t bits = widest_request | std::bit_floor(left);
  for (const std::uintptr_t start : starts) {
    bits |= start + offset;
  }
  return std::size_t{1} << std::countr_zero(bits);
}

void add_byte(GlobalBytes& bytes, std::uint32_t requests) {
  bytes.distinct += requests > 0;
  bytes.total += requests;
}

}  // namespace

LaunchCounter::LaunchCounter(KernelCounts& counts, std::size_t dynamic_shared_bytes)
    : counts_(counts) {
  ++counts.launches;
  counts.block_threads = std::max<std::int64_t>(counts.block_threads, volume(position.block_size));
  counts.dynamic_shared_bytes =
      std::max<std::int64_t>(counts.dynamic_shared_bytes, dynamic_shared_bytes);
}

void LaunchCounter::add(const void* address, std::size_t bytes, Access access, const void* caller,
                        bool global) {
  trace_.add({paths_.key_of(caller), bytes, access, global}, position.thread.rank % warp_size,
             address);
}

void LaunchCounter::settle_warp() {
  for (const WarpAccess& access : trace_.accesses()) {
    ++counts_.warp_accesses;
    counts_.lane_accesses += std::popcount(access.lanes);
  }
  for (const WarpAccess& record : trace_.records()) {
    count_record(record);
  }
  trace_.clear();
}

void LaunchCounter::count_record(const WarpAccess& record) {
  const Site& site = record.site;
  auto addresses = record.addresses;
  std::ranges::sort(addresses);
  const auto first = std::ranges::upper_bound(addresses, std::uintptr_t{0});
  const std::span<const std::uintptr_t> starts(first, std::unique(first, addresses.end()));

  Traffic& traffic = counts_.places[{paths_.calls(site.path), writes(site.access)}];
  add_sectors(starts, 0, site.bytes, traffic.record_sectors);
  for (std::size_t offset = 0; offset < site.bytes;) {
    const std::size_t width = piece_width(starts, offset, site.bytes - offset);
    ++traffic.requests;
    traffic.bytes += starts.size() * width;
    add_sectors(starts, offset, width, traffic.sectors);
    for (const std::uintptr_t start : starts) {
      count_use(start + offset, width, site.access);
    }
    offset += width;
  }
}

/// A piece is aligned, so it lies in one sector.
void LaunchCounter::count_use(std::uintptr_t address, std::size_t bytes, Access access) {
  SectorUse& use = sectors_[address / sector_bytes];
  const std::size_t first = address % sector_bytes;
  for (std::size_t byte = first; byte < first + bytes; ++byte) {
    use.reads[byte] += access != Access::write;
    use.writes[byte] += writes(access);
  }
}

void LaunchCounter::finish() {
  for (const auto& [sector, use] : sectors_) {
    for (std::size_t byte = 0; byte < sector_bytes; ++byte) {
      add_byte(counts_.read, use.reads[byte]);
      add_byte(counts_.written, use.writes[byte]);
      add_byte(counts_.state_read, use.writes[byte] > 0 ? use.reads[byte] : 0);
    }
  }
}

}  // namespace undula::emulator
