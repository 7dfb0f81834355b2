#include "core/modal/arrays.hpp"

#include "core/math/arrays.hpp"

namespace undula::modal {
namespace {

template <class Real>
void place_basis(const ModalBasis& basis, Memory& memory, View<Real>& view) {
  std::vector<double> rest;
  std::vector<Real> projection;
  std::vector<Real> shapes(basis.surface_modes.size());
  projection.reserve(view.rows * view.columns);
  for (const Vector3& vertex : centred_surface(basis).vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t row = std::ssize(rest);
      rest.push_back(vertex[axis]);
      for (int mode = 0; mode < view.modes; ++mode) {
        projection.push_back(static_cast<Real>(basis.surface_modes[row * view.modes + mode]));
        shapes[mode * view.rows + row] = projection.back();
      }
      Vector3 direction{};
      direction[axis] = 1;
      const Vec3<Real> force = convert<Real>(to_vec3(direction));
      const Vec3<Real> torque = convert<Real>(cross(to_vec3(vertex), to_vec3(direction)));
      projection.insert(projection.end(),
                        {force.x, force.y, force.z, torque.x, torque.y, torque.z});
    }
  }
  view.inertia = place(memory, std::vector(basis.inertia.begin(), basis.inertia.end()));
  view.eigenvalues = place(memory, basis.eigenvalues);
  view.integrals = place(memory, basis.mode_integrals);
  view.rest = place(memory, rest);
  view.projection = place(memory, projection);
  view.shapes = place(memory, shapes);
}

template <class Real>
View<Real> lay_out_in(const ModalBasis& basis, const ModalStepperOptions& options, Memory& memory) {
  const std::int64_t instances = options.instances;
  View<Real> view{};
  view.instances = instances;
  view.rows = 3 * std::ssize(basis.surface.vertices);
  view.modes = basis.mode_count();
  view.columns = view.modes + rigid_columns;
  view.volume = basis.volume;
  place_basis(basis, memory, view);
  view.parameters = allocate<double>(memory, instances * parameter_count);
  view.status = allocate<WorldStatus>(memory, instances);
  view.coordinates = allocate<Real>(memory, instances * view.modes);
  view.velocities = allocate<Real>(memory, instances * view.modes);
  view.loads = allocate<Real>(memory, instances * view.columns);
  view.steps = allocate<ModeStep<Real>>(memory, instances * view.modes);
  view.intervals = allocate<double>(memory, instances);
  std::vector<double> parameters;
  parameters.reserve(instances * parameter_count);
  for (std::int64_t instance = 0; instance < instances; ++instance) {
    parameters.insert(parameters.end(), {options.young, options.density, options.scale,
                                         options.damping_mass, options.damping_stiffness});
  }
  upload(memory, view.parameters, parameters);
  return view;
}

}  // namespace

SurfaceMesh centred_surface(const ModalBasis& basis) {
  SurfaceMesh surface = basis.surface;
  for (Vector3& vertex : surface.vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      vertex[axis] -= basis.centre_of_mass[axis];
    }
  }
  return surface;
}

double bytes_needed(const ModalBasis& basis, const ModalStepperOptions& options) {
  const double widening = options.precision == Precision::float32 ? 1 : 2;
  const double modes = basis.mode_count();
  const double loads = sizeof(float) * (modes + rigid_columns);
  const double row = sizeof(double) + widening * (loads + sizeof(float) * modes);
  const double instance =
      sizeof(double) * (parameter_count + 1) + sizeof(WorldStatus) +
      widening * (loads + modes * (sizeof(ModeState<float>) + sizeof(ModeStep<float>)));
  return 3 * row * static_cast<double>(basis.surface.vertices.size()) +
         instance * static_cast<double>(options.instances);
}

AnyView lay_out(const ModalBasis& basis, const ModalStepperOptions& options, Memory& memory) {
  if (options.precision == Precision::float32) {
    return lay_out_in<float>(basis, options, memory);
  }
  return lay_out_in<double>(basis, options, memory);
}

}  // namespace undula::modal
