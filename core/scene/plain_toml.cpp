#include "core/scene/plain_toml.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// No key of a scene has more than four. The parser itself limits the nesting of brackets.
constexpr int most_key_parts = 16;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Of a bare key, a number or a date.
bool is_in_word(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '+' || letter == '-' || letter == '.';
}

/// The length of the string that `text` begins with, quotes included.
std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const std::string triple(3, quote);
  const std::string_view end = text.substr(0, text.starts_with(triple) ? triple.size() : 1);
  for (std::size_t i = end.size(); i < text.size(); ++i) {
    if (quote == '"' && text[i] == '\\') {
      ++i;
    } else if (text.substr(i).starts_with(end)) {
      // A string of several lines may end in quotes of its own.
      return end == triple ? std::min(text.find_first_not_of(quote, i), text.size()) : i + 1;
    }
  }
  return text.size();
}

/// The length of the comment, string, word or other character that `text` begins with.
std::size_t token_length(std::string_view text) {
  if (text.front() == '#') {
    return std::min(text.find('\n'), text.size());
  }
  if (text.front() == '"' || text.front() == '\'') {
    return string_length(text);
  }
  return std::max<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1);
}

/// Any word but such a number is returned as it is. Fortran also writes 1.D3 and .5D0.
std::string without_fortran_exponent(std::string_view word) {
  std::string_view rest = word;
  const auto take = [&](std::string_view letters, std::size_t most = std::string_view::npos) {
    const std::string_view front = rest.substr(0, std::min(rest.find_first_not_of(letters), most));
    rest.remove_prefix(front.size());
    return front;
  };
  constexpr std::string_view digits = "0123456789";
  const std::string_view sign = take("+-", 1);
  const std::string_view whole = take(digits);
  take(".", 1);
  const std::string_view fraction = take(digits);
  const bool has_letter = !take("Dd", 1).empty();
  const std::string_view exponent_sign = take("+-", 1);
  const std::string_view exponent = take(digits);
  if (!has_letter || exponent.empty() || !rest.empty() || (whole.empty() && fraction.empty())) {
    return std::string(word);
  }
  return fmt::format("{}{}.{}e{}{}", sign, whole.empty() ? "0" : whole,
                     fraction.empty() ? "0" : fraction, exponent_sign, exponent);
}

}  // namespace

std::string to_plain_toml(std::string_view text, const std::string& file) {
  std::string plain;
  std::ptrdiff_t dots = 0;  // Since the key or the value began.
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (!is_in_word(token.front())) {
      dots = std::string_view("=,\n").find(token.front()) != std::string_view::npos ? 0 : dots;
      plain += token;
      continue;
    }
    dots += std::ranges::count(token, '.');
    if (dots >= most_key_parts) {
      refuse(fmt::format("{}:{}", file, 1 + std::ranges::count(plain, '\n')),
             fmt::format("not valid TOML: a key or a number has {} dots or more", most_key_parts));
    }
    const std::size_t next = text.find_first_not_of(" \t");
    const bool is_key = next != std::string_view::npos && (text[next] == '=' || text[next] == '.');
    plain += is_key ? std::string(token) : without_fortran_exponent(token);
  }
  return plain;
}

}  // namespace undula
