#pragma once

#include "core/math/quat.hpp"
#include "core/modal/view.hpp"

// What is read from an instance.
namespace undula::modal {

template <class Real>
UNDULA_HOST_DEVICE double energy_of(const View<Real>& view, std::int64_t instance, bool elastic) {
  double total = 0;
  for (int mode = 0; mode < view.modes; ++mode) {
    const std::int64_t index = instance * view.modes + mode;
    total += elastic ? stiffness_of(view, parameters_of(view, instance), mode) *
                           square<double>(view.coordinates[index])
                     : square<double>(view.velocities[index]);
  }
  return total / 2;
}

/// Of a real field that is not at the vertices.
template <class Real>
UNDULA_HOST_DEVICE double element_of(const View<Real>& view, ModalField field,
                                     std::int64_t instance, int element) {
  const double* parameters = parameters_of(view, instance);
  const Real* rigid_loads = view.loads + instance * view.columns + view.modes;
  switch (field) {
    case ModalField::coordinates:
      return view.coordinates[instance * view.modes + element];
    case ModalField::velocities:
      return view.velocities[instance * view.modes + element];
    case ModalField::frequencies:
      return root(stiffness_of(view, parameters, element)) / (2 * pi);
    case ModalField::energy:
      return energy_of(view, instance, element == 1);
    case ModalField::mass:
      return mass_ratio(parameters) * view.volume;
    case ModalField::inertia:
      return mass_ratio(parameters) * square(parameters[scale]) * view.inertia[element];
    case ModalField::net_force:
      return rigid_loads[element];
    case ModalField::net_torque:
      return rigid_loads[3 + element];
    default:
      return parameters[parameter_of(field)];
  }
}

/// `index` counts the elements of all instances.
template <class Real>
UNDULA_HOST_DEVICE void read_element(const View<Real>& view, const ReadRequest& request,
                                     std::int64_t index) {
  if (request.field == ModalField::status) {
    static_cast<std::int32_t*>(request.out.data)[index] =
        static_cast<std::int32_t>(view.status[index]);
  } else {
    request.out.set(index, element_of(view, request.field, index / request.size,
                                      static_cast<int>(index % request.size)));
  }
}

/// What a mode's shape is multiplied by, for a field at the vertices.
template <class Real>
UNDULA_HOST_DEVICE Real weight_of(const View<Real>& view, ModalField field, std::int64_t instance,
                                  int mode) {
  const Real* weights = field == ModalField::vertex_velocities ? view.velocities : view.coordinates;
  return weights[instance * view.modes + mode];
}

/// A field at a vertex is `origin + rotation (scale rest + shrinking sum)`, where `sum` is that of
/// the weighted shapes.
template <class Real>
struct Placement {
  Real scale;
  Real shrinking;
  Mat3<Real> rotation;
  Vec3<double> origin;
};

template <class Real>
UNDULA_HOST_DEVICE Placement<Real> placement_of(const View<Real>& view, const ReadRequest& request,
                                                std::int64_t instance) {
  const double* parameters = parameters_of(view, instance);
  Quat<double> turn{1, {0, 0, 0}};
  Vec3<double> origin{0, 0, 0};
  if (request.poses.data != nullptr) {
    const std::int64_t pose = 7 * instance;
    origin = request.poses.vector_at(pose);
    turn = normalised(Quat<double>{request.poses[pose + 3], request.poses.vector_at(pose + 4)});
  }
  return {static_cast<Real>(request.field == ModalField::vertices ? parameters[scale] : 0),
          static_cast<Real>(1 / root(mass_ratio(parameters))), rotation_matrix(convert<Real>(turn)),
          origin};
}

/// `row` is the first of the vertex's three.
template <class Real>
UNDULA_HOST_DEVICE void place_vertex(const View<Real>& view, const ReadRequest& request,
                                     const Placement<Real>& placement, std::int64_t instance,
                                     std::int64_t row, const Vec3<Real>& sum) {
  const Vec3<double> rest{view.rest[row], view.rest[row + 1], view.rest[row + 2]};
  const Vec3<Real> local = placement.scale * convert<Real>(rest) + placement.shrinking * sum;
  const Vec3<double> placed = placement.origin + convert<double>(placement.rotation * local);
  const std::int64_t first = instance * view.rows + row;
  request.out.set(first, placed.x);
  request.out.set(first + 1, placed.y);
  request.out.set(first + 2, placed.z);
}

}  // namespace undula::modal
