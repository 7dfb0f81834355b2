#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/vtu_text.hpp"

// Numbers and names as text that is safe inside a page.
namespace undula::view {

static_assert(std::endian::native == std::endian::little, "the page and glTF are little-endian");

/// A JSON string of an array's bytes.
template <class Item>
std::string json_bytes(const std::vector<Item>& items) {
  return '"' + io::base64(std::as_bytes(std::span(items))) + '"';
}

/// A JSON object: `values`, in 16 bits each, and their `unit`.
std::string json_packed(std::span<const float> values);

/// A JSON string without `<`, so that it cannot end the element that holds it.
std::string json_text(std::string_view text);
std::string json_texts(const std::vector<std::string>& texts);

/// `null` if it is not finite.
std::string json_number(double value);
std::string json_numbers(std::span<const double> values);

/// A list of things that are JSON already.
std::string json_list(const std::vector<std::string>& items);

}  // namespace undula::view
