#include "core/scene/sheet_number.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/scene/sheet.hpp"

namespace undula {
namespace {

constexpr std::size_t longest_number = 100;

/// Spaces of three widths, and two apostrophes. They only ever separate thousands.
constexpr std::array<std::string_view, 6> spacers{
    " ", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "'", "\xe2\x80\x99"};

/// Moves from the front of a cell to the spelling that from_chars takes.
struct Speller {
  std::string_view rest;
  std::array<char, longest_number + 4> plain{};
  std::size_t length = 0;

  void put(char letter) { plain[length++] = letter; }

  bool skip(std::string_view text) {
    const bool found = rest.starts_with(text);
    rest.remove_prefix(found ? text.size() : 0);
    return found;
  }

  void sign() {
    if (skip("-") || skip("\xe2\x88\x92")) {
      put('-');
    } else {
      skip("+");
    }
  }

  std::size_t digits() {
    std::size_t count = 0;
    for (; count < rest.size() && rest[count] >= '0' && rest[count] <= '9'; ++count) {
      put(rest[count]);
    }
    rest.remove_prefix(count);
    return count;
  }

  char mark() const { return rest.starts_with('.') || rest.starts_with(',') ? rest[0] : '\0'; }

  /// What separates thousands here, if anything does: a spacer, or a mark that is not the last.
  std::string_view separator() const {
    if (mark() != 0) {
      const auto is_mark = [](char letter) { return letter == '.' || letter == ','; };
      return rest.substr(0, std::ranges::any_of(rest.substr(1), is_mark) ? 1 : 0);
    }
    const auto* found =
        std::ranges::find_if(spacers, [&](auto spacer) { return rest.starts_with(spacer); });
    return found == spacers.end() ? std::string_view() : *found;
  }
};

}  // namespace

std::optional<SheetNumber> read_sheet_number(std::string_view cell) {
  if (cell.size() > longest_number) {
    return std::nullopt;
  }
  const bool percent = cell.ends_with('%');
  Speller speller{percent ? trimmed_cell(cell.substr(0, cell.size() - 1)) : cell};
  SheetNumber number;
  speller.sign();
  const bool from_zero = speller.rest.starts_with('0');
  const std::size_t whole = speller.digits();
  const bool may_group = whole >= 1 && whole <= 3 && !from_zero;
  const std::string_view separator = may_group ? speller.separator() : "";
  if (!separator.empty()) {
    number.thousands_mark = speller.mark();
    while (speller.skip(separator)) {
      if (speller.digits() != 3) {
        return std::nullopt;
      }
    }
  }
  std::size_t fraction = 0;
  if (speller.mark() != 0) {
    number.decimal_mark = speller.mark();
    speller.rest.remove_prefix(1);
    speller.put('.');
    fraction = speller.digits();
  }
  number.ambiguous =
      may_group && separator.empty() && fraction == 3 && speller.rest.empty() && !percent;
  if (percent) {
    std::ranges::for_each(std::string_view("e-2"), [&](char letter) { speller.put(letter); });
  } else if (speller.skip("e") || speller.skip("E") || speller.skip("d") || speller.skip("D")) {
    speller.put('e');
    speller.sign();
    speller.digits();
  }
  const char* end = speller.plain.data() + speller.length;
  const auto [stop, error] = std::from_chars(speller.plain.data(), end, number.value);
  if (error != std::errc() || stop != end || !speller.rest.empty()) {
    return std::nullopt;
  }
  return number;
}

}  // namespace undula
