#include "core/io/scanner.hpp"

#include <charconv>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

namespace undula::io {
namespace {

bool is_space(char character) {
  return character == ' ' || (character >= '\t' && character <= '\r');
}

bool is_line_end(char character) {
  return character == '\n' || character == '\r';
}

char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Fortran writes D for E, and leaves the letter out of an exponent of three digits: 0.15-102.
std::string with_c_exponent(std::string_view text) {
  std::string copy(text);
  std::ranges::replace_if(copy, [](char letter) { return to_lower(letter) == 'd'; }, 'e');
  const std::size_t sign = copy.find_last_of("+-");
  if (sign != std::string::npos && sign + 4 == copy.size() && copy.find('.') < sign) {
    copy.insert(sign, copy.find_first_of("eE") == std::string::npos ? 1 : 0, 'e');
  }
  return copy;
}

template <class Number>
bool parse(std::string_view text, Number& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 32;
  std::string result(text.substr(0, longest));
  std::ranges::replace_if(result, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text.size() > longest ? result + "..." : result;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

bool same_word(std::string_view first, std::string_view second) {
  return std::ranges::equal(first, second, {}, to_lower, to_lower);
}

bool starts_with_letter(std::string_view text) {
  return !text.empty() && to_lower(text[0]) >= 'a' && to_lower(text[0]) <= 'z';
}

Scanner::Scanner(std::string name, std::string_view contents, std::size_t first_place)
    : name_(std::move(name)),
      contents_(contents),
      first_place_(first_place),
      position_(contents.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

void Scanner::fail_at(std::size_t place, std::string_view cause) const {
  place -= first_place_;
  if (binary_) {
    throw InputError(fmt::format("{}: byte {}: {}", name_, place, cause));
  }
  const char line_end = contents_.find('\n') == std::string_view::npos ? '\r' : '\n';
  const auto number = 1 + std::ranges::count(contents_.substr(0, place), line_end);
  throw InputError(fmt::format("{}:{}: {}", name_, number, cause));
}

void Scanner::fail_expecting(std::string_view what, std::string_view found) const {
  if (found.empty()) {
    fail(fmt::format("the file is truncated: it ends where {} should be", what));
  }
  fail(fmt::format("expected {}, found '{}'{}", what, excerpt(found),
                   remaining() == 0 ? " at the end of the file, which may be truncated" : ""));
}

void Scanner::skip_spaces() {
  while (position_ < contents_.size() && is_space(contents_[position_])) {
    ++position_;
  }
}

std::string_view Scanner::word() {
  skip_spaces();
  while (comments_ && rest().starts_with('#')) {
    line();
    skip_spaces();
  }
  if (position_ == contents_.size()) {
    return {};
  }
  place_ = position_;
  while (position_ < contents_.size() && !is_space(contents_[position_])) {
    ++position_;
  }
  return contents_.substr(place_, position_ - place_);
}

std::string_view Scanner::peek_word() {
  const std::pair before(position_, place_);
  const std::string_view next = word();
  std::tie(position_, place_) = before;
  return next;
}

std::string_view Scanner::line() {
  skip_spaces();
  const std::size_t start = position_;
  while (position_ < contents_.size() && !is_line_end(contents_[position_])) {
    ++position_;
  }
  place_ = position_ > start ? start : place_;
  return trimmed(contents_.substr(start, position_ - start));
}

Scanner Scanner::window(std::size_t skipped, std::size_t count) const {
  Scanner part = *this;
  part.position_ += std::min(skipped, remaining());
  part.place_ = part.position_;
  part.contents_ = contents_.substr(0, part.position_ + std::min(count, part.remaining()));
  return part;
}

void Scanner::expect(std::string_view keyword) {
  if (const std::string_view found = word(); found != keyword) {
    fail_expecting(keyword, found);
  }
}

std::int64_t Scanner::integer(std::string_view what) {
  return to_integer(word(), what);
}

double Scanner::real(std::string_view what) {
  return to_real(word(), what);
}

std::int64_t Scanner::to_integer(std::string_view text, std::string_view what) const {
  std::int64_t value = 0;
  if (!parse(text, value)) {
    fail_expecting(what, text);
  }
  return value;
}

double Scanner::to_real(std::string_view text, std::string_view what) const {
  double value = 0;
  constexpr std::size_t longest = 1000;  // Spares copying a word of any length.
  if (!parse(text, value) && (text.size() > longest || !parse(with_c_exponent(text), value))) {
    fail_expecting(what, text);
  }
  return value;
}

bool Scanner::at_continuation() const {
  if (contents_[position_] != '\\') {
    return false;
  }
  const std::size_t next = contents_.find_first_not_of(" \t", position_ + 1);
  return next == std::string_view::npos || is_line_end(contents_[next]);
}

std::string_view Scanner::word_in_line() {
  while (remaining() > 0 && !is_line_end(contents_[position_])) {
    if (at_continuation()) {
      skip_line_end();
    } else if (is_space(contents_[position_])) {
      ++position_;
    } else {
      break;
    }
  }
  const std::size_t start = position_;
  while (remaining() > 0 && !is_space(contents_[position_]) && contents_[position_] != '#' &&
         !at_continuation()) {
    ++position_;
  }
  place_ = position_ > start ? start : place_;
  return contents_.substr(start, position_ - start);
}

void Scanner::finish_line() {
  while (!word_in_line().empty()) {
  }
  skip_line_end();
}

void Scanner::skip_line_end() {
  position_ = std::min(contents_.find_first_of("\r\n", position_), contents_.size());
  const std::size_t length = contents_.substr(position_).starts_with("\r\n") ? 2 : 1;
  position_ += std::min(length, remaining());
}

void Scanner::skip_line() {
  if (!skip_past("\n")) {
    position_ = contents_.size();
  }
}

bool Scanner::skip_past(std::string_view marker) {
  const std::size_t found = contents_.find(marker, position_);
  if (found == std::string_view::npos) {
    return false;
  }
  position_ = found + marker.size();
  return true;
}

bool Scanner::straddles_lines(std::size_t start) const {
  start -= first_place_;
  const std::size_t next = contents_.find_first_not_of(" \t\r", position_);
  return next != std::string_view::npos && contents_[next] != '\n' && contents_[next] != '#' &&
         contents_.substr(start, position_ - start).find('\n') != std::string_view::npos;
}

std::string_view Scanner::bytes(std::size_t count, std::string_view what) {
  place_ = position_;
  if (count > remaining()) {
    fail_expecting(what, {});
  }
  position_ += count;
  return contents_.substr(place_, count);
}

}  // namespace undula::io
