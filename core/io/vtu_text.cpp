#include "core/io/vtu_text.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

namespace undula::io {

std::string base64(std::span<const std::byte> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= std::to_integer<unsigned>(bytes[first + i]) << (16 - 8 * i);
    }
    for (std::size_t i = 0; i <= count; ++i) {
      text[first / 3 * 4 + i] = digits[group >> (18 - 6 * i) & 63U];
    }
  }
  return text;
}

/// The size in bytes and the values are encoded together.
std::string vtu_bytes_array(std::string_view type, std::string_view name, int components,
                            std::span<const std::byte> values) {
  const auto size = std::bit_cast<std::array<std::byte, 8>>(std::uint64_t{values.size()});
  std::vector<std::byte> bytes(size.size() + values.size());
  std::ranges::copy(values, std::ranges::copy(size, bytes.begin()).out);
  return fmt::format(
      "<DataArray type=\"{}\" Name=\"{}\" {}format=\"binary\">{}</DataArray>\n", type, name,
      components > 1 ? fmt::format("NumberOfComponents=\"{}\" ", components) : "", base64(bytes));
}

std::string vtu_text(const std::vector<Vec3<double>>& points,
                     const std::vector<std::int32_t>& corners, VtkFace face, std::string_view data,
                     std::string_view field_data) {
  const int width = face == VtkFace::quad ? 4 : 3;
  std::vector<std::int32_t> offsets(corners.size() / width);
  std::ranges::generate(offsets, [width, end = 0]() mutable { return end += width; });
  return fmt::format(
      "<?xml version=\"1.0\"?>\n"
      R"(<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{}Endian" )"
      "header_type=\"UInt64\">\n<UnstructuredGrid>\n{}"
      "<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n{}<Points>\n{}</Points>\n"
      "<Cells>\n{}{}{}</Cells>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n",
      std::endian::native == std::endian::little ? "Little" : "Big", field_data, points.size(),
      offsets.size(), data, vtu_array("Float64", "points", 3, points),
      vtu_array("Int32", "connectivity", 1, corners), vtu_array("Int32", "offsets", 1, offsets),
      vtu_array("UInt8", "types", 1, std::vector(offsets.size(), face)));
}

}  // namespace undula::io
