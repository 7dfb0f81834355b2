#include "core/io/vtk_numbers.hpp"

#include <array>
#include <bit>
#include <cmath>

#include <fmt/core.h>

namespace undula::io {
namespace {

struct NamedType {
  std::string_view xml_name;
  std::string_view c_name;
  NumberType type;
};

using enum NumberType::Kind;

/// The legacy format stores vtkIdType in 32 bits, and long as 64-bit systems other than Windows do.
constexpr std::array named_types{NamedType{"Int8", "char", {signed_integer, 1}},
                                 NamedType{"Int8", "signed_char", {signed_integer, 1}},
                                 NamedType{"UInt8", "unsigned_char", {unsigned_integer, 1}},
                                 NamedType{"Int16", "short", {signed_integer, 2}},
                                 NamedType{"UInt16", "unsigned_short", {unsigned_integer, 2}},
                                 NamedType{"Int32", "int", {signed_integer, 4}},
                                 NamedType{"Int32", "vtkIdType", {signed_integer, 4}},
                                 NamedType{"UInt32", "unsigned_int", {unsigned_integer, 4}},
                                 NamedType{"Int64", "long", {signed_integer, 8}},
                                 NamedType{"UInt64", "unsigned_long", {unsigned_integer, 8}},
                                 NamedType{"Float32", "float", {real, 4}},
                                 NamedType{"Float64", "double", {real, 8}}};

std::uint64_t to_bits(const NumberType& type, std::string_view bytes) {
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < type.width; ++byte) {
    bits = bits << 8U |
           static_cast<unsigned char>(bytes[type.big_endian ? byte : type.width - 1 - byte]);
  }
  return bits;
}

std::int64_t with_sign(std::uint64_t bits, std::size_t width) {
  const std::size_t spare = 64 - 8 * width;
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

std::int64_t whole(double value, const Scanner& file) {
  if (!(std::abs(value) < 0x1p63) || value != std::floor(value)) {
    file.fail(fmt::format("expected a whole number of at most 63 bits, found {}", value));
  }
  return static_cast<std::int64_t>(value);
}

}  // namespace

double NumberType::to_real(std::string_view bytes) const {
  const std::uint64_t bits = to_bits(*this, bytes);
  if (kind == real) {
    return width == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                      : std::bit_cast<double>(bits);
  }
  return kind == signed_integer ? static_cast<double>(with_sign(bits, width))
                                : static_cast<double>(bits);
}

std::int64_t NumberType::to_integer(std::string_view bytes, const Scanner& file) const {
  return kind == signed_integer ? with_sign(to_bits(*this, bytes), width)
                                : whole(to_real(bytes), file);
}

std::int64_t NumberType::parse_integer(std::string_view word, const Scanner& file,
                                       std::string_view what) const {
  return kind == real ? whole(file.to_real(word, what), file) : file.to_integer(word, what);
}

std::optional<NumberType> vtk_number_type(std::string_view name) {
  constexpr std::string_view prefix = "vtktype";  // As in vtktypeint64.
  if (same_word(name.substr(0, prefix.size()), prefix)) {
    name.remove_prefix(prefix.size());
  }
  for (const NamedType& named : named_types) {
    if (same_word(name, named.xml_name) || same_word(name, named.c_name)) {
      return named.type;
    }
  }
  return std::nullopt;
}

}  // namespace undula::io
