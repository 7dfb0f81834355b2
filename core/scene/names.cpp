#include "core/scene/names.hpp"

#include <cstdint>

#include <fmt/core.h>

namespace undula {
namespace {

/// Leaves room for the field and ".npy.partial" in a file name of 255 bytes.
constexpr std::size_t longest_escaped = 220;
constexpr std::size_t digest_letters = 17;

std::uint64_t fnv_1a(std::string_view text) {
  std::uint64_t state = 0xcbf29ce484222325;
  for (const unsigned char letter : text) {
    state = (state ^ letter) * 0x100000001b3;
  }
  return state;
}

}  // namespace

bool is_plain_letter(unsigned char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '-' || letter == ' ' ||
         letter >= 0x80;
}

std::string escaped_for_file(std::string_view name) {
  std::string text;
  for (const unsigned char letter : name) {
    if (is_plain_letter(letter) || letter == '.') {
      text += static_cast<char>(letter);
    } else {
      text += fmt::format("%{:02X}", letter);
    }
  }
  if (text.size() <= longest_escaped) {
    return text;
  }
  std::size_t kept = longest_escaped - digest_letters;
  while (kept > 0 && (static_cast<unsigned char>(text[kept]) & 0xc0U) == 0x80) {
    --kept;  // Not within a character of UTF-8.
  }
  return fmt::format("{}~{:016x}", text.substr(0, kept), fnv_1a(name));
}

std::string escaped_for_csv(std::string_view text) {
  const bool guarded = text.substr(0, 1).find_first_of("=+-@'") != text.npos;
  const bool quoted = text.find_first_of(",;\"|#") != text.npos;
  std::string cell = std::string(quoted ? "\"" : "") + (guarded ? "'" : "");
  for (const char letter : text) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted ? cell + '"' : cell;
}

std::size_t end_of_key(std::string_view assignment) {
  constexpr std::string_view vary = "vary.";
  const std::size_t dot = assignment.find('.', assignment.starts_with(vary) ? vary.size() : 0);
  const std::size_t after_name = assignment.find('=', dot);
  return after_name != assignment.npos ? after_name : assignment.find('=');
}

}  // namespace undula
