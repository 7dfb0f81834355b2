#include "core/view/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

namespace undula::view {

std::string json_packed(std::span<const float> values) {
  double peak = 0;
  for (const double value : values) {
    peak = std::max(peak, std::abs(value));
  }
  const double unit = peak > 0 ? peak / INT16_MAX : 1;
  std::vector<std::int16_t> counts(values.size());
  std::ranges::transform(values, counts.begin(), [&](float value) {
    return static_cast<std::int16_t>(std::lround(value / unit));
  });
  return fmt::format(R"({{"unit":{},"values":{}}})", unit, json_bytes(counts));
}

std::string json_text(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || letter == '"' || letter == '\\' || letter == '<') {
      result += fmt::format("\\u{:04x}", code);
    } else {
      result += letter;
    }
  }
  return result + '"';
}

std::string json_texts(const std::vector<std::string>& texts) {
  std::vector<std::string> items(texts.size());
  std::ranges::transform(texts, items.begin(), json_text);
  return json_list(items);
}

std::string json_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "null";
}

std::string json_numbers(std::span<const double> values) {
  std::vector<std::string> items(values.size());
  std::ranges::transform(values, items.begin(), json_number);
  return json_list(items);
}

std::string json_list(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

}  // namespace undula::view
