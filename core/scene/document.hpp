#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace undula {

/// A TOML value that knows where it was written. Tables keep the order of the file.
struct Node {
  enum class Kind { integer, real, boolean, text, array, table, other };

  Kind kind = Kind::other;
  std::string key;    ///< Under which its table holds it.
  std::string place;  ///< "file:line", or the override that it came from.
  std::pair<std::uint32_t, std::uint32_t> position;  ///< Line and column.
  std::int64_t integer = 0;                          ///< Of a boolean, 0 or 1.
  double number = 0;                                 ///< Of an integer too.
  std::string text;  ///< A string's contents; of Kind::other, what it is.
  std::vector<Node> items;

  bool is_number() const { return kind == Kind::integer || kind == Kind::real; }

  /// What the value is, for "must be ..., not ...".
  std::string describe() const;
};

/// Parses a whole file. Throws InputError.
Node parse_document(std::string_view text, const std::string& file);

/// Parses a single value; nothing if the text is not TOML.
std::optional<Node> parse_value(std::string_view text, const std::string& place);

}  // namespace undula
