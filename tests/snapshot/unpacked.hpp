#pragma once

#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A snapshot taken apart by the layout in docs/snapshots.md, without the library's code.
namespace undula::test {

using Bytes = std::vector<std::byte>;

inline Bytes as_bytes(std::string_view text) {
  const auto* first = reinterpret_cast<const std::byte*>(text.data());
  return {first, first + text.size()};
}

/// Makes the size and the checksum right.
inline void seal(Bytes& bytes) {
  const std::uint64_t size = bytes.size();
  std::memcpy(&bytes[16], &size, 8);
  const std::uint32_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), size - 4);
  std::memcpy(&bytes[size - 4], &sum, 4);
}

struct Unpacked {
  struct Column {
    std::uint8_t type;
    std::uint64_t count;
    std::string stored;

    std::size_t element_bytes() const { return type == 0 ? 1 : (type % 2 == 0 ? 8 : 4); }
  };

  explicit Unpacked(std::span<const std::byte> bytes) {
    const char* next = reinterpret_cast<const char*>(bytes.data());
    const char* end = next + bytes.size() - 4;
    const auto text = [&](std::size_t size) { return std::string((next += size) - size, size); };
    const auto number = [&](std::size_t size) {
      std::uint64_t value = 0;
      std::memcpy(&value, text(size).data(), size);
      return value;
    };
    preamble = text(24);
    while (next < end) {
      Column& column = columns[text(number(4))];
      column.type = static_cast<std::uint8_t>(number(1));
      column.count = number(8);
      column.stored = text(number(8) * column.element_bytes());
    }
  }

  /// Writes the column out in full, and changes one element.
  template <class T>
  Unpacked& set(const std::string& name, std::size_t index, T value) {
    Column& column = columns.at(name);
    while (column.stored.size() < column.count * sizeof(T)) {
      column.stored += column.stored;
    }
    column.stored.resize(column.count * sizeof(T));
    std::memcpy(&column.stored.at(index * sizeof(T)), &value, sizeof(T));
    return *this;
  }

  template <class T>
  T get(const std::string& name, std::size_t index) const {
    const std::string& stored = columns.at(name).stored;
    T value;
    std::memcpy(&value, &stored.at(index * sizeof(T) % stored.size()), sizeof(T));
    return value;
  }

  Bytes pack() const {
    std::string all = preamble;
    const auto number = [&](std::uint64_t value, std::size_t size) {
      all.append(reinterpret_cast<const char*>(&value), size);
    };
    for (const auto& [name, column] : columns) {
      number(name.size(), 4);
      all += name;
      number(column.type, 1);
      number(column.count, 8);
      number(column.stored.size() / column.element_bytes(), 8);
      all += column.stored;
    }
    number(0, 4);
    Bytes bytes = as_bytes(all);
    seal(bytes);
    return bytes;
  }

  std::string preamble;
  std::map<std::string, Column> columns;
};

}  // namespace undula::test
