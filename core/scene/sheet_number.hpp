#pragma once

#include <optional>
#include <string_view>

namespace undula {

/// A number in a spreadsheet's cell, and what its spelling shows of the file's habits.
struct SheetNumber {
  double value = 0;
  char decimal_mark = 0;    ///< '.' or ',', if it has one.
  char thousands_mark = 0;  ///< The same.
  /// As in 1.234 and 1,234: the decimal mark may separate thousands instead.
  bool ambiguous = false;
};

/// Takes either decimal mark, groups of thousands, an exponent with E or D, a typographic minus and
/// a percent sign. Nothing for any other text, and for a number that no double holds.
std::optional<SheetNumber> read_sheet_number(std::string_view cell);

}  // namespace undula
