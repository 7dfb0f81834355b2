#include "core/snapshot/container.hpp"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>
#include <undula/error.hpp>

namespace undula::snapshot {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie");

constexpr std::string_view magic = "UNDULASN";
constexpr std::uint64_t format_version = 1;

/// The magic, the version and the size; a column's header without its name; and the checksum.
constexpr std::size_t preamble_bytes = 24;
constexpr std::size_t header_bytes = 21;
constexpr std::size_t checksum_bytes = 4;

std::uint32_t checksum(const void* bytes, std::size_t size) {
  return static_cast<std::uint32_t>(crc32_z(0, static_cast<const Bytef*>(bytes), size));
}

/// Calls `function(address)` for each element of a member. Memory holds them as Held.
template <class Held, class Function>
void for_each_element(const Member& member, const Rows& rows, Function function) {
  for (std::size_t row = 0; row < rows.count && rows.length > 0; ++row) {
    char* record = static_cast<char*>(rows.first) + row * rows.row_bytes;
    for (std::size_t i = 0; i < rows.length; ++i, record += rows.record_bytes) {
      for (std::size_t part = 0; part < member.width; ++part) {
        function(record + member.offset + part * sizeof(Held));
      }
    }
  }
}

template <class From, class To>
void copy_element(const char* from, char* to) {
  From held;
  std::memcpy(&held, from, sizeof(From));
  const auto converted = static_cast<To>(held);
  std::memcpy(to, &converted, sizeof(To));
}

/// Calls `function(Held{}, Stored{})` for the type of a column.
template <class Function>
void with_types(Type stored, Function function) {
  if (stored == Type::float32) {
    function(double{}, float{});
  } else if (stored == Type::uint8) {
    function(char{}, char{});
  } else if (stored == Type::int32) {
    function(std::uint32_t{}, std::uint32_t{});
  } else {
    function(std::uint64_t{}, std::uint64_t{});
  }
}

bool repeats(std::string_view bytes, std::size_t period) {
  return bytes.size() % period == 0 &&
         bytes.substr(period) == bytes.substr(0, bytes.size() - period);
}

std::string_view take(std::string_view& rest, std::uint64_t count, std::size_t each = 1) {
  if (count > rest.size() / each) {
    refuse_damaged("a column runs past its end");
  }
  const std::string_view taken = rest.substr(0, count * each);
  rest.remove_prefix(taken.size());
  return taken;
}

template <class Number>
Number take_number(std::string_view& rest) {
  Number number;
  const std::string_view bytes = take(rest, sizeof(Number));
  std::memcpy(&number, bytes.data(), bytes.size());
  return number;
}

/// Returns what lies between the preamble and the checksum.
std::string_view open_envelope(std::string_view all) {
  if (!all.starts_with(magic.substr(0, all.size()))) {
    throw InputError("the bytes are not an Undula snapshot");
  }
  if (all.size() < preamble_bytes + checksum_bytes) {
    throw InputError(fmt::format("the snapshot is cut short: it has only {} bytes", all.size()));
  }
  std::string_view rest = all.substr(magic.size());
  const auto version = take_number<std::uint64_t>(rest);
  if (version == 0) {
    refuse_damaged("its version is 0");
  }
  if (version > format_version) {
    throw InputError(
        fmt::format("the snapshot has format version {}, but this release of Undula reads only up "
                    "to version {}; use a newer one",
                    version, format_version));
  }
  const auto size = take_number<std::uint64_t>(rest);
  if (size > all.size()) {
    throw InputError(
        fmt::format("the snapshot is cut short: it has {} of its {} bytes", all.size(), size));
  }
  if (size < all.size()) {
    refuse_damaged(fmt::format("it has {} bytes, but should have {}", all.size(), size));
  }
  const std::string_view columns = take(rest, rest.size() - checksum_bytes);
  if (take_number<std::uint32_t>(rest) != checksum(all.data(), size - checksum_bytes)) {
    refuse_damaged("its checksum is wrong");
  }
  return columns;
}

}  // namespace

void refuse_damaged(std::string_view cause) {
  throw InputError(fmt::format("the snapshot is damaged: {}", cause));
}

void refuse_number(std::string_view column, std::int64_t world, double number) {
  refuse_damaged(fmt::format("{} cannot be {}, as it is in world {}", column, number, world));
}

void Writer::carry(std::string_view prefix, const Member& member, const Rows& rows) {
  Column& column = columns_[std::string(prefix).append(member.name)];
  const Type real = precision_ == Precision::float32 ? Type::float32 : Type::float64;
  column.type = member.type == Type::real ? real : member.type;
  const std::size_t record_size = member.width * bytes_of(column.type);
  gathered_.resize(rows.count * rows.length * record_size);
  with_types(column.type, [&]<class Held, class Stored>(Held, Stored) {
    for_each_element<Held>(member, rows, [to = gathered_.data()](const char* from) mutable {
      copy_element<Held, Stored>(from, to);
      to += sizeof(Stored);
    });
  });
  if (!gathered_.empty()) {
    append(column, record_size, rows.length * record_size);
  }
}

/// Most parameters are the same in every world. A column keeps only its first record or row for as
/// long as all others equal that.
void Writer::append(Column& column, std::size_t record_size, std::size_t row_size) const {
  std::string& stored = column.stored;
  if (stored.empty()) {
    stored.assign(gathered_, 0, repeats(gathered_, record_size) ? record_size : row_size);
  }
  if (stored.size() > row_size || !gathered_.starts_with(stored) ||
      !repeats(gathered_, stored.size())) {
    while (stored.size() < column.size) {
      stored += stored;
    }
    stored.resize(column.size);
    stored += gathered_;
  }
  column.size += gathered_.size();
}

void Writer::put(const std::string& name, Type type, std::string_view bytes) {
  columns_[name] = {type, bytes.size(), std::string(bytes)};
}

std::vector<std::byte> Writer::finish() {
  std::uint64_t size = preamble_bytes + checksum_bytes;
  for (const auto& [name, column] : columns_) {
    size += header_bytes + name.size() + column.stored.size();
  }
  std::vector<std::byte> bytes;
  bytes.reserve(size);
  const auto add = [&](const void* first, std::size_t count) {
    const auto* from = static_cast<const std::byte*>(first);
    bytes.insert(bytes.end(), from, from + count);
  };
  const auto add_number = [&](auto number) { add(&number, sizeof(number)); };
  add(magic.data(), magic.size());
  add_number(format_version);
  add_number(size);
  for (auto& [name, column] : columns_) {
    add_number(static_cast<std::uint32_t>(name.size()));
    add(name.data(), name.size());
    add_number(column.type);
    add_number(std::uint64_t{column.size / bytes_of(column.type)});
    add_number(std::uint64_t{column.stored.size() / bytes_of(column.type)});
    add(column.stored.data(), column.stored.size());
    std::string().swap(column.stored);  // So that the snapshot is never in memory twice.
  }
  add_number(checksum(bytes.data(), bytes.size()));
  return bytes;
}

Reader::Reader(std::span<const std::byte> snapshot) {
  std::string_view rest =
      open_envelope({reinterpret_cast<const char*>(snapshot.data()), snapshot.size()});
  while (!rest.empty()) {
    const std::string_view name = take(rest, take_number<std::uint32_t>(rest));
    const auto type = take_number<Type>(rest);
    const auto count = take_number<std::uint64_t>(rest);
    const auto stored = take_number<std::uint64_t>(rest);
    if (type > Type::float64 || stored > count || (stored == 0 && count > 0)) {
      refuse_damaged("a column has an impossible type or length");
    }
    if (!columns_.emplace(name, Column{type, count, take(rest, stored, bytes_of(type))}).second) {
      refuse_damaged("two columns have the same name");
    }
  }
}

void Reader::carry(std::string_view prefix, const Member& member, const Rows& rows) {
  const std::string name = std::string(prefix).append(member.name);
  const auto found = columns_.find(name);
  if (found == columns_.end()) {
    refuse_damaged(fmt::format("it has no column {}", name));
  }
  Column& column = found->second;
  if (member.type == Type::real ? column.type < Type::float32 : column.type != member.type) {
    refuse_damaged(fmt::format("column {} has the wrong type", name));
  }
  const std::size_t wanted = rows.count * rows.length * member.width;
  if (wanted > column.count - column.taken) {
    refuse_damaged(fmt::format("column {} is too short", name));
  }
  column.used = true;
  if (wanted == 0) {
    return;
  }
  with_types(column.type, [&]<class Held, class Stored>(Held, Stored) {
    const std::string_view stored = column.stored;
    const std::size_t start = column.taken * sizeof(Stored) % stored.size();
    for_each_element<Held>(member, rows, [stored, at = start](char* to) mutable {
      copy_element<Stored, Held>(stored.data() + at, to);
      at = at + sizeof(Stored) < stored.size() ? at + sizeof(Stored) : 0;
    });
  });
  column.taken += wanted;
}

std::optional<std::string_view> Reader::find(const std::string& name, Type type) const {
  const auto found = columns_.find(name);
  if (found == columns_.end()) {
    return std::nullopt;
  }
  const Column& column = found->second;
  if (column.type != type || column.count != column.stored.size() / bytes_of(type)) {
    refuse_damaged(fmt::format("column {} has the wrong type or length", name));
  }
  return column.stored;
}

void Reader::rewind() {
  for (auto& [name, column] : columns_) {
    if (column.used && column.taken < column.count) {
      refuse_damaged(fmt::format("column {} is too long", name));
    }
    column.taken = 0;
    column.used = false;
  }
}

}  // namespace undula::snapshot
