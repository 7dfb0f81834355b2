#include "core/modal/checks.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/host/reals.hpp"
#include "core/math/arrays.hpp"
#include "core/modal/view.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

constexpr std::array<std::string_view, 17> field_names{"coordinates",
                                                       "velocities",
                                                       "young",
                                                       "density",
                                                       "scale",
                                                       "damping_mass",
                                                       "damping_stiffness",
                                                       "status",
                                                       "frequencies",
                                                       "energy",
                                                       "mass",
                                                       "inertia",
                                                       "net_force",
                                                       "net_torque",
                                                       "displacements",
                                                       "vertex_velocities",
                                                       "vertices"};
static_assert(field_names.size() == static_cast<std::size_t>(ModalField::vertices) + 1);

std::string range_fault(ModalField field, double value) {
  return fmt::format("{} must be finite and {}, not {}", modal_field_name(field),
                     field >= ModalField::damping_mass ? "0 or more" : "positive", value);
}

}  // namespace

std::string_view modal_field_name(ModalField field) {
  const auto index = static_cast<std::size_t>(field);
  if (index >= field_names.size()) {
    throw InputError(fmt::format("a modal stepper has no field {}", static_cast<int>(field)));
  }
  return field_names[index];
}

ModalField modal_field_named(std::string_view name) {
  const auto* found = std::ranges::find(field_names, name);
  if (found == field_names.end()) {
    throw InputError(fmt::format("a modal stepper has no field '{}'; {}", name,
                                 suggest(name, {field_names.begin(), field_names.end()})));
  }
  return static_cast<ModalField>(found - field_names.begin());
}

namespace modal {

void check_basis(const ModalBasis& basis) {
  const auto require = [](bool sound, std::string_view fault) {
    if (!sound) {
      throw InputError(fmt::format("the basis is not valid: {}", fault));
    }
  };
  const std::size_t modes = basis.eigenvalues.size();
  const std::vector<Vector3>& vertices = basis.surface.vertices;
  require(!vertices.empty(), "its surface has no vertex");
  require(basis.surface_modes.size() == 3 * modes * vertices.size(),
          fmt::format("{} modes at {} vertices take {} surface_modes, not {}", modes,
                      vertices.size(), 3 * modes * vertices.size(), basis.surface_modes.size()));
  require(basis.mode_integrals.size() == (basis.fixed ? 3 * modes : 0),
          "a fixed body has three mode_integrals for each mode, and a free one has none");
  require(all_finite(basis.eigenvalues) && all_finite(basis.surface_modes) &&
              all_finite(basis.mode_integrals) && all_finite(basis.centre_of_mass) &&
              all_finite(basis.inertia) && is_finite(basis.volume) &&
              std::ranges::all_of(vertices, all_finite),
          "a number is not finite");
  require(std::ranges::all_of(basis.eigenvalues, [](double value) { return value > 0; }),
          "an eigenvalue is not positive");
  require(basis.volume > 0, "the volume is not positive");
}

void check_options(const ModalStepperOptions& options) {
  if (options.instances < 1) {
    throw InputError(fmt::format("instances must be 1 or more, not {}", options.instances));
  }
  if (options.threads < 0) {
    throw InputError(fmt::format("threads must be 0 or more, not {}", options.threads));
  }
  for (const auto& [field, value] : {std::pair{ModalField::young, options.young},
                                     {ModalField::density, options.density},
                                     {ModalField::scale, options.scale},
                                     {ModalField::damping_mass, options.damping_mass},
                                     {ModalField::damping_stiffness, options.damping_stiffness}}) {
    if (!is_in_range(parameter_of(field), value)) {
      throw InputError(range_fault(field, value));
    }
  }
}

void check_parameters(ModalField field, const ConstArray& values, const ConstArray& mask) {
  if (values.location != Location::host || (mask.size > 0 && mask.location != Location::host)) {
    return;
  }
  const RealSource source = source_of(values.data, values);
  for (std::int64_t instance = 0; instance < values.size; ++instance) {
    if ((mask.size == 0 || static_cast<const std::uint8_t*>(mask.data)[instance] != 0) &&
        !is_in_range(parameter_of(field), source[instance])) {
      throw InputError(
          fmt::format("instance {}: {}", instance, range_fault(field, source[instance])));
    }
  }
}

void check_listed_vertices(const ConstArray& vertices, std::int64_t per_instance,
                           std::int64_t vertex_count) {
  for (std::int64_t i = 0; i < vertices.size && vertices.location == Location::host; ++i) {
    const std::int32_t vertex = static_cast<const std::int32_t*>(vertices.data)[i];
    if (vertex < -1 || vertex >= vertex_count) {
      throw InputError(
          fmt::format("listed_vertices: instance {}, force {} names vertex {}, but the body has {}",
                      i / per_instance, i % per_instance, vertex, vertex_count));
    }
  }
}

void check_poses(const ConstArray& poses) {
  const RealSource source = source_of(poses.data, poses);
  for (std::int64_t i = 0; i < poses.size && poses.location == Location::host; i += 7) {
    const Vec3<double> position = source.vector_at(i);
    if (!all_finite(std::array{position.x, position.y, position.z}) ||
        !std::isnormal(square(source[i + 3]) + length_squared(source.vector_at(i + 4)))) {
      throw InputError(fmt::format(
          "poses: that of instance {} is not finite, or its orientation is zero", i / 7));
    }
  }
}

}  // namespace modal
}  // namespace undula
