#include "core/io/abaqus_keywords.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include <fmt/core.h>

#include "core/io/raw_mesh.hpp"

namespace undula::io {
namespace {

/// Abaqus itself stops at 256 characters a line, or 7,000 in recent versions.
constexpr std::size_t longest_line = 10'000;

// The type's name is one of these, the number of nodes, and letters for the variant.
constexpr std::array<std::string_view, 14> solid_families{
    "C3D", "DC3D",  "AC3D", "DCC3D", "EMC3D", "EC3D",  "FC3D",
    "Q3D", "QEC3D", "SC",   "CSS",   "COH3D", "CIN3D", "GK3D"};
constexpr std::array<std::string_view, 11> face_families{
    "S", "STRI", "DS", "M3D", "R3D", "SFM3D", "CPS", "CPE", "CPEG", "CAX", "DC2D"};

std::optional<int> node_count_in(std::string_view type,
                                 std::span<const std::string_view> families) {
  for (const std::string_view family : families) {
    int count = 0;
    if (type.starts_with(family) &&
        std::from_chars(type.data() + family.size(), type.data() + type.size(), count).ec ==
            std::errc()) {
      return count;
    }
  }
  return std::nullopt;
}

std::string_view solid_shape(int node_count) {
  if (node_count == 5 || node_count == 13) {
    return "pyramid";
  }
  return node_count == 6 || node_count == 15 ? "wedge" : "hexahedron";
}

}  // namespace

void split_fields(const Scanner& file, std::string_view line,
                  std::vector<std::string_view>& fields) {
  if (line.size() > longest_line) {
    file.fail(fmt::format("the line is longer than {} characters, the limit", longest_line));
  }
  const bool spaces = !line.starts_with('*') && !starts_with_letter(line) &&
                      line.find(',') == std::string_view::npos;
  fields.clear();
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] == '"') {
      quoted = !quoted;
    } else if (end == line.size() ||
               (spaces ? line[end] == ' ' || line[end] == '\t' : line[end] == ',' && !quoted)) {
      if (!spaces || end > start) {
        fields.push_back(trimmed(line.substr(start, end - start)));
      }
      start = end + 1;
    }
  }
  while (!fields.empty() && fields.back().empty()) {
    fields.pop_back();
  }
}

std::string abaqus_name(std::string_view text) {
  std::string name;
  for (const char letter : text) {
    if (letter != ' ' && letter != '\t' && letter != '"') {
      name += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
  }
  return name;
}

std::string_view AbaqusKeyword::parameter(std::string_view wanted) const {
  for (const std::string_view field : fields) {
    const std::size_t equals = field.find('=');
    if (equals != std::string_view::npos && abaqus_name(field.substr(0, equals)) == wanted) {
      const std::string_view value = trimmed(field.substr(equals + 1));
      const bool quoted = value.size() >= 2 && value.starts_with('"') && value.ends_with('"');
      return quoted ? value.substr(1, value.size() - 2) : value;
    }
  }
  return {};
}

AbaqusElement abaqus_element(const Scanner& file, std::string_view type) {
  const std::string name = abaqus_name(type);
  if (name.empty()) {
    file.fail("*ELEMENT needs a TYPE");
  }
  if (const std::optional<int> count = node_count_in(name, solid_families)) {
    if (*count != 4 && *count != 10) {
      refuse_cell(file, fmt::format("element type {}", excerpt(name)),
                  fmt::format("the {}-node {}", *count, solid_shape(*count)));
    }
    return {AbaqusElement::tet, *count};
  }
  // The 5 of STRI65 counts degrees of freedom.
  const int count = name == "STRI65" ? 6 : node_count_in(name, face_families).value_or(0);
  if (count == 3 || count == 6) {
    return {AbaqusElement::face, count, 3};
  }
  if (count == 4 || count == 8 || count == 9) {
    return {AbaqusElement::face, count, 4};
  }
  return {};
}

}  // namespace undula::io
