#include "core/io/modes_check.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/geometry/points.hpp"
#include "core/geometry/region.hpp"
#include "core/math/arrays.hpp"

namespace undula::io {
namespace {

bool all_positive(std::span<const double> values) {
  return all_finite(values) && std::ranges::all_of(values, [](double value) { return value > 0; });
}

/// Sylvester's criterion, on numbers near 1 so that no product overflows.
bool is_positive_definite(const std::array<double, 9>& matrix) {
  const auto row = [&](int i) {
    return geometry::scaled({matrix[3 * i], matrix[3 * i + 1], matrix[3 * i + 2]}, 1 / matrix[0]);
  };
  const Vector3 minors = geometry::cross(row(0), row(1));
  return all_finite(matrix) && matrix[0] > 0 && minors[2] > 0 && geometry::dot(minors, row(2)) > 0;
}

bool has_sound_sizes(const ModalBasis& basis) {
  const std::size_t modes = basis.eigenvalues.size();
  return basis.surface_modes.size() == 3 * modes * basis.surface.vertices.size() &&
         basis.mode_integrals.size() == (basis.fixed ? 3 * modes : 0) &&
         (modes == 0 ? basis.strain_probes.empty() : basis.strain_probes.size() % (6 * modes) == 0);
}

bool has_sound_triangles(const SurfaceMesh& surface) {
  const auto is_vertex = [&](std::int32_t index) {
    return index >= 0 && index < std::ssize(surface.vertices);
  };
  return !surface.triangles.empty() && std::ranges::all_of(surface.triangles, [&](const auto& t) {
    return std::ranges::all_of(t, is_vertex);
  });
}

}  // namespace

void check_modes(const ModesFile& file, const std::filesystem::path& path) {
  const auto require = [&](bool sound, std::string_view fault) {
    if (!sound) {
      throw InputError(fmt::format("{}: the modes are not valid: {}", path.string(), fault));
    }
  };
  const ModalBasis& basis = file.basis;
  require(has_sound_sizes(basis), "the sizes of their arrays disagree");
  require(file.poisson > -1 && file.poisson < 0.5, "Poisson's ratio is out of range");
  require(file.order == 1 || file.order == 2, "the order is not 1 or 2");
  require(file.resolution >= 0 && basis.unknowns >= 0, "a count is negative");
  require(all_positive(std::array{file.young, file.density, file.scale, basis.volume}),
          "Young's modulus, the density, the scale or the volume is not positive");
  require(is_positive_definite(basis.inertia), "the inertia is not positive");
  require(all_positive(basis.eigenvalues) && std::ranges::is_sorted(basis.eigenvalues),
          "the eigenvalues are not positive and ascending");
  require(all_finite(basis.centre_of_mass) &&
              std::ranges::all_of(basis.surface.vertices, all_finite) &&
              all_finite(basis.surface_modes) && all_finite(basis.strain_probes) &&
              all_finite(basis.mode_integrals),
          "a number is not finite");
  require(has_sound_triangles(basis.surface), "there is no triangle, or one names no vertex");
  require(basis.fixed != file.fix.empty(), "only a fixed basis has a region, and it must");
  try {
    if (basis.fixed) {
      const geometry::Region region(file.fix);
    }
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

}  // namespace undula::io
