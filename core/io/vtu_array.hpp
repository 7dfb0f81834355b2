#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <pugixml.hpp>

#include "core/io/scanner.hpp"
#include "core/io/vtk_numbers.hpp"
#include "core/io/vtu_bytes.hpp"

namespace undula::io {

/// What all the arrays of a VTK XML file have in common.
struct VtuLayout {
  Scanner file;  ///< At the byte that XML offsets count from.
  NumberType header_type{};
  std::string_view compressor{};
  std::string_view appended{};  ///< From just after the underscore.
  bool appended_base64 = false;

  /// A scanner at an element or a run of text.
  Scanner at(pugi::xml_node node) const;

  /// 0 if the attribute is absent.
  std::int64_t count(pugi::xml_node element, const char* attribute, std::int64_t limit,
                     std::string_view things) const;
};

/// The values of a DataArray element, one at a time.
class VtuArray {
 public:
  VtuArray(const VtuLayout& layout, pugi::xml_node element, std::string_view name);

  double real();
  std::int64_t integer();

  /// Fails if any values are left.
  void finish();

  /// At the latest value in text, and at the element otherwise.
  const Scanner& file() const { return file_; }

 private:
  void open_binary(pugi::xml_node element, bool appended);
  bool find_word();
  std::string_view next_value();

  const VtuLayout& layout_;
  std::string_view name_;
  Scanner file_;
  NumberType type_;
  pugi::xml_node next_child_;
  std::optional<ArrayBytes> bytes_;
  std::array<char, 8> value_{};
};

}  // namespace undula::io
