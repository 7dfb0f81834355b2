#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/io/scanner.hpp"

namespace undula::io {

/// How an array of a VTK file stores its numbers.
struct NumberType {
  enum Kind : std::uint8_t { signed_integer, unsigned_integer, real };

  Kind kind = signed_integer;
  std::size_t width = 4;  ///< Bytes.
  bool big_endian = true;

  /// From `width` bytes. An integer that is not one of 63 bits fails through `file`.
  double to_real(std::string_view bytes) const;
  std::int64_t to_integer(std::string_view bytes, const Scanner& file) const;

  /// Takes 1.0 as well as 1 in an array of reals.
  std::int64_t parse_integer(std::string_view word, const Scanner& file,
                             std::string_view what) const;
};

/// Takes the names of both the legacy and the XML formats, in any case.
std::optional<NumberType> vtk_number_type(std::string_view name);

}  // namespace undula::io
