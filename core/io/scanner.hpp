#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace undula::io {

/// A cursor over a file in memory, for formats that mix words and binary numbers. It ignores the
/// locale, never reads past the end, and fails with an InputError that names the file and place.
/// Each `what` names the thing expected, such as "a node tag".
class Scanner {
 public:
  /// `contents` must outlive the scanner. A UTF-8 byte-order mark is skipped. Places count from
  /// `first_place`, which tells apart those of several files.
  Scanner(std::string name, std::string_view contents, std::size_t first_place = 0);

  const std::string& name() const { return name_; }
  std::size_t remaining() const { return contents_.size() - position_; }
  std::string_view rest() const { return contents_.substr(position_); }

  /// Where the item that was read last begins.
  std::size_t place() const { return first_place_ + place_; }

  [[noreturn]] void fail(std::string_view cause) const { fail_at(place(), cause); }
  [[noreturn]] void fail_at(std::size_t place, std::string_view cause) const;

  /// The next run of characters between white space; empty at the end of the file.
  std::string_view word();
  std::string_view peek_word();

  /// From here on, word() passes over the rest of a line from a # that begins a word.
  void allow_comments() { comments_ = true; }

  void expect(std::string_view keyword);
  std::int64_t integer(std::string_view what);

  /// Also takes Fortran's exponents, as in 1.5D-3. The result may be infinite or NaN.
  double real(std::string_view what);

  /// The same, for a word that has been read.
  std::int64_t to_integer(std::string_view text, std::string_view what) const;
  double to_real(std::string_view text, std::string_view what) const;

  /// For formats of one statement a line, where # starts a comment and a final backslash continues
  /// the line. The next word; empty at the end of the statement.
  std::string_view word_in_line();

  /// Moves past the rest of such a statement.
  void finish_line();

  /// The next line that is not blank, trimmed; empty at the end of the file. Its line end stays.
  std::string_view line();

  /// A scanner for `count` bytes that begin `skipped` bytes ahead, with the same places.
  Scanner window(std::size_t skipped, std::size_t count) const;

  /// Moves to just after the next line feed.
  void skip_line();

  /// Moves past the next LF, CR LF or lone CR.
  void skip_line_end();

  /// Moves to just after the next `marker`, through text or binary data. False if there is none.
  bool skip_past(std::string_view marker);

  /// Whether the words read since `start` ran into another line and stopped in the middle of it,
  /// which is how a line with too few or too many values shows.
  bool straddles_lines(std::size_t start) const;

  /// From here on, messages give a byte and not a line.
  void begin_binary() { binary_ = true; }
  void set_swapped_bytes(bool swapped) { swapped_ = swapped; }

  std::string_view bytes(std::size_t count, std::string_view what);

  template <class Number>
  Number binary(std::string_view what) {
    std::array<char, sizeof(Number)> copy{};
    std::ranges::copy(bytes(sizeof(Number), what), copy.begin());
    if (swapped_) {
      std::ranges::reverse(copy);
    }
    return std::bit_cast<Number>(copy);
  }

  /// An empty `found` stands for the end of the file.
  [[noreturn]] void fail_expecting(std::string_view what, std::string_view found) const;

 private:
  bool at_continuation() const;
  void skip_spaces();

  std::string name_;
  std::string_view contents_;
  std::size_t first_place_ = 0;
  std::size_t position_ = 0;
  std::size_t place_ = 0;
  bool binary_ = false;
  bool swapped_ = false;
  bool comments_ = false;
};

/// A short, printable form of a piece of a file, for messages.
std::string excerpt(std::string_view text);

std::string_view trimmed(std::string_view text);

/// Whether two words differ at most in the case of ASCII letters.
bool same_word(std::string_view first, std::string_view second);

bool starts_with_letter(std::string_view text);

}  // namespace undula::io
