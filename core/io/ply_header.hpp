#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/io/scanner.hpp"

namespace undula::io {

/// Reads one binary number of some type.
using PlyType = double (*)(Scanner& file, std::string_view what);

struct PlyProperty {
  std::string name;
  PlyType type = nullptr;
  PlyType length_type = nullptr;  ///< Only a list has one.
};

struct PlyElement {
  std::string name;
  std::int64_t count = 0;
  std::size_t place = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  bool binary = false;
  std::vector<PlyElement> elements;
};

/// Leaves `file` at the first value, set to the byte order. Names are in lower case.
PlyHeader read_ply_header(Scanner& file);

}  // namespace undula::io
