// Mode shapes as a VTK XML unstructured grid, with its large arrays in base64.

#include <algorithm>
#include <bit>
#include <span>

#include <fmt/format.h>

#include <undula/modes_file.hpp>
#include <undula/surface.hpp>

#include "core/geometry/points.hpp"
#include "core/io/modes_check.hpp"
#include "core/io/replace_file.hpp"

namespace undula {
namespace {

/// Each mode's largest displacement, as a share of the body's longest side.
constexpr double drawn_amplitude = 0.1;

constexpr std::uint8_t vtk_triangle = 5;

void append_base64(std::string& text, std::span<const std::byte> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    unsigned group = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      group = group << 8U | (i < count ? std::to_integer<unsigned>(bytes[first + i]) : 0);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= count ? digits[group >> (18 - 6 * i) & 63U] : '=';
    }
  }
}

/// The size in bytes and the values are encoded together.
template <class Item>
void append_array(std::string& text, std::string_view type, std::string_view name, int components,
                  const std::vector<Item>& items) {
  const auto values = std::as_bytes(std::span(items));
  const auto size = std::bit_cast<std::array<std::byte, 8>>(std::uint64_t{values.size()});
  std::vector<std::byte> bytes(size.size() + values.size());
  std::ranges::copy(values, std::ranges::copy(size, bytes.begin()).out);
  text += fmt::format(R"(<DataArray type="{}" Name="{}" {}format="binary">)", type, name,
                      components > 1 ? fmt::format(R"(NumberOfComponents="{}" )", components) : "");
  append_base64(text, bytes);
  text += "</DataArray>\n";
}

std::vector<float> drawn_shape(const ModalBasis& basis, int mode, double amplitude) {
  const auto at = [&](std::size_t row) {
    return basis.surface_modes[row * basis.mode_count() + mode];
  };
  std::vector<float> shape(3 * basis.surface.vertices.size());
  double peak = 0;
  for (std::size_t row = 0; row < shape.size(); row += 3) {
    peak = std::max(peak, geometry::norm({at(row), at(row + 1), at(row + 2)}));
  }
  for (std::size_t row = 0; row < shape.size() && peak > 0; ++row) {
    shape[row] = static_cast<float>(at(row) / peak * amplitude);
  }
  return shape;
}

void append_surface(std::string& text, const SurfaceMesh& surface, double scale) {
  std::vector<Vector3> points = surface.vertices;
  for (Vector3& point : points) {
    point = geometry::scaled(point, scale);
  }
  std::vector<std::int32_t> offsets(surface.triangles.size());
  std::ranges::generate(offsets, [end = 0]() mutable { return end += 3; });
  text += "<Points>\n";
  append_array(text, "Float64", "points", 3, points);
  text += "</Points>\n<Cells>\n";
  append_array(text, "Int32", "connectivity", 1, surface.triangles);
  append_array(text, "Int32", "offsets", 1, offsets);
  append_array(text, "UInt8", "types", 1, std::vector(offsets.size(), vtk_triangle));
  text += "</Cells>\n";
}

}  // namespace

void write_mode_shapes(const std::filesystem::path& path, const ModesFile& file) {
  io::check_modes(file, path);
  const ModalBasis& basis = file.basis;
  const int count = basis.mode_count();
  std::string text = fmt::format(
      "<?xml version=\"1.0\"?>\n"
      R"(<VTKFile type="UnstructuredGrid" version="1.0" byte_order="{}Endian" header_type="UInt64">)"
      "\n<UnstructuredGrid>\n",
      std::endian::native == std::endian::little ? "Little" : "Big");
  if (count > 0) {
    text += fmt::format(
        "<FieldData>\n"
        R"(<DataArray type="Float64" Name="frequencies_hz" NumberOfTuples="{}" format="ascii">{})"
        "</DataArray>\n</FieldData>\n",
        count, fmt::join(frequencies_hz(basis, file.young, file.density, file.scale), " "));
  }
  text += fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<PointData>\n",
                      basis.surface.vertices.size(), basis.surface.triangles.size());
  const double amplitude =
      drawn_amplitude * file.scale * std::ranges::max(bounding_size(basis.surface));
  for (int mode = 0; mode < count; ++mode) {
    // Numbers of one width sort properly in ParaView's lists.
    const std::string name = fmt::format("mode_{:0{}}", mode + 1, std::to_string(count).size());
    append_array(text, "Float32", name, 3, drawn_shape(basis, mode, amplitude));
  }
  text += "</PointData>\n";
  append_surface(text, basis.surface, file.scale);
  text += "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
  io::replace_file(path, text);
}

}  // namespace undula
