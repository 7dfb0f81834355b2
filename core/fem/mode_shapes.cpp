// Mode shapes as a VTK XML unstructured grid.

#include <algorithm>

#include <fmt/format.h>

#include <undula/modes_file.hpp>
#include <undula/surface.hpp>

#include "core/geometry/points.hpp"
#include "core/io/modes_check.hpp"
#include "core/io/replace_file.hpp"
#include "core/io/vtu_text.hpp"
#include "core/math/arrays.hpp"

namespace undula {
namespace {

/// Each mode's largest displacement, as a share of the body's longest side.
constexpr double drawn_amplitude = 0.1;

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

}  // namespace

void write_mode_shapes(const std::filesystem::path& path, const ModesFile& file) {
  io::check_modes(file, path);
  const ModalBasis& basis = file.basis;
  const int count = basis.mode_count();
  std::string frequencies;
  if (count > 0) {
    frequencies = fmt::format(
        "<FieldData>\n"
        R"(<DataArray type="Float64" Name="frequencies_hz" NumberOfTuples="{}" format="ascii">{})"
        "</DataArray>\n</FieldData>\n",
        count, fmt::join(frequencies_hz(basis, file.young, file.density, file.scale), " "));
  }
  std::string shapes = "<PointData>\n";
  const double amplitude =
      drawn_amplitude * file.scale * std::ranges::max(bounding_size(basis.surface));
  for (int mode = 0; mode < count; ++mode) {
    // Numbers of one width sort properly in ParaView's lists.
    const std::string name = fmt::format("mode_{:0{}}", mode + 1, std::to_string(count).size());
    shapes += io::vtu_array("Float32", name, 3, drawn_shape(basis, mode, amplitude));
  }
  shapes += "</PointData>\n";
  std::vector<Vec3<double>> points;
  points.reserve(basis.surface.vertices.size());
  for (const Vector3& vertex : basis.surface.vertices) {
    points.push_back(file.scale * to_vec3(vertex));
  }
  std::vector<std::int32_t> corners;
  for (const auto& triangle : basis.surface.triangles) {
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  io::replace_file(path, io::vtu_text(points, corners, io::VtkFace::triangle, shapes, frequencies));
}

}  // namespace undula
