#pragma once

#include <map>
#include <optional>
#include <string>

#include <undula/state.hpp>

#include "core/snapshot/columns.hpp"

// The bytes of a snapshot: a preamble, columns and a checksum. docs/snapshots.md gives the layout.
namespace undula::snapshot {

class Writer final : public Channel {
 public:
  explicit Writer(Precision precision) : precision_(precision) {}

  void carry(std::string_view prefix, const Member& member, const Rows& rows) override;

  /// A whole column, stored in full.
  void put(const std::string& name, Type type, std::string_view bytes);

  std::vector<std::byte> finish();

 private:
  struct Column {
    Type type{};
    std::size_t size = 0;  ///< In bytes.
    std::string stored;    ///< All of them, or a pattern that repeats.
  };

  void append(Column& column, std::size_t record_size, std::size_t row_size) const;

  Precision precision_;
  std::map<std::string, Column> columns_;
  std::string gathered_;
};

/// Throws InputError for anything that is wrong with the bytes, which must outlive it.
class Reader final : public Channel {
 public:
  explicit Reader(std::span<const std::byte> snapshot);

  void carry(std::string_view prefix, const Member& member, const Rows& rows) override;

  bool has(const std::string& name) const override { return columns_.contains(name); }

  /// What Writer::put() was given, if there is such a column.
  std::optional<std::string_view> find(const std::string& name, Type type) const;

  /// Refuses a column that was read but not to its end, and goes back to the start of each.
  void rewind();

 private:
  struct Column {
    Type type;
    std::uint64_t count;
    std::string_view stored;
    std::uint64_t taken = 0;
    bool used = false;
  };

  std::map<std::string, Column> columns_;
};

}  // namespace undula::snapshot
