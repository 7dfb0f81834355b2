#pragma once

#include <zlib.h>

#include <cstdint>
#include <span>

namespace undula {

/// CRC-32. It guards against accidents, not against an adversary.
class Checksum {
 public:
  template <class List>
  Checksum& add(const List& items) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    if (!bytes.empty()) {  // A null pointer would start it anew.
      value_ = crc32_z(value_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    }
    return *this;
  }

  std::uint32_t value() const { return static_cast<std::uint32_t>(value_); }

 private:
  uLong value_ = 0;
};

}  // namespace undula
