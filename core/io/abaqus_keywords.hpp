#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/scanner.hpp"

namespace undula::io {

/// The trimmed values between commas, without empty ones at the end. In a data line that has no
/// commas, spaces separate them. Fails through `file` if there are absurdly many.
void split_fields(const Scanner& file, std::string_view line,
                  std::vector<std::string_view>& fields);

/// In upper case and without spaces or quotes, which is how Abaqus compares names.
std::string abaqus_name(std::string_view text);

/// A line such as `*Element, type=C3D4`.
struct AbaqusKeyword {
  std::vector<std::string_view> fields;

  std::string name() const { return abaqus_name(fields.front().substr(1)); }

  /// Without quotes; empty if it is absent. `wanted` is in upper case.
  std::string_view parameter(std::string_view wanted) const;
};

struct AbaqusElement {
  enum Kind : std::uint8_t { tet, face, other };

  Kind kind = other;
  int node_count = 0;  ///< Unknown for `other`.
  int corners = 0;     ///< Of a face.
};

/// What an element type such as C3D10MH is. Fails through `file` for a solid other than a tet.
AbaqusElement abaqus_element(const Scanner& file, std::string_view type);

}  // namespace undula::io
