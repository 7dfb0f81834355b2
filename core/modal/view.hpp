#pragma once

#include <cstdint>

#include <undula/modal_stepper.hpp>

#include "core/math/either_real.hpp"

// The arrays of a ModalStepper, and what its calls ask of them. Every pointer is on the device.
namespace undula::modal {

/// An instance's parameters, in the order of ModalField.
enum Parameter { young, density, scale, damping_mass, damping_stiffness, parameter_count };

/// Forces on vertices are projected on the modes, and on this many further columns: the net force,
/// and the net torque at scale 1.
inline constexpr int rigid_columns = 6;

template <class Real>
struct ModeState {
  Real coordinate;
  Real velocity;
};

/// w^2, and the coefficients of Propagator.
template <class Real>
struct alignas(16) ModeStep {
  Real stiffness;
  Real step_response;
  Real impulse_response;
  Real velocity_decay;
};

/// The basis is that of ModalBasis, at unit Young's modulus, density and scale.
template <class Real>
struct View {
  std::int64_t instances;
  std::int64_t rows;  ///< Three for each vertex.
  int modes;
  int columns;  ///< The modes, then the rigid columns.
  double volume;

  const double* inertia;      ///< [9]
  const double* eigenvalues;  ///< [mode]
  const double* integrals;    ///< [3][mode]; null for a free body.
  const double* rest;         ///< [row] about the centre of mass
  const Real* projection;     ///< [row][column]
  const Real* shapes;         ///< [mode][row]

  double* parameters;     ///< [instance][parameter]
  WorldStatus* status;    ///< [instance]
  Real* coordinates;      ///< [instance][mode]
  Real* velocities;       ///< [instance][mode]
  Real* loads;            ///< [instance][column] of the last step
  ModeStep<Real>* steps;  ///< [instance][mode]

  /// [instance] The interval that `steps` is for, or 0. It is kept on the device, so that a
  /// captured step is right whatever has happened since its capture.
  double* intervals;
};

/// See ModalForces. What is not given is null.
struct StepRequest {
  double dt;
  RealSource vertex_forces;
  std::int64_t listed;  ///< For each instance.
  const std::int32_t* listed_vertices;
  RealSource listed_forces;
  RealSource modal_forces;
  RealSource gravity;
};

struct ReadRequest {
  ModalField field;
  std::int64_t size;  ///< Elements for each instance, at least one.
  RealSink out;       ///< For the status, its address is that of int32.
  RealSource poses;   ///< Null, but for vertices in the world.
};

/// Without values, it is a reset.
struct WriteRequest {
  ModalField field;
  RealSource values;
  const std::uint8_t* mask;
};

UNDULA_HOST_DEVICE bool is_parameter(ModalField field) {
  return field >= ModalField::young && field <= ModalField::damping_stiffness;
}

UNDULA_HOST_DEVICE int parameter_of(ModalField field) {
  return static_cast<int>(field) - static_cast<int>(ModalField::young);
}

UNDULA_HOST_DEVICE bool is_in_range(int parameter, double value) {
  return is_finite(value) && (parameter >= damping_mass ? value >= 0 : value > 0);
}

UNDULA_HOST_DEVICE bool is_at_vertices(ModalField field) {
  return field >= ModalField::displacements;
}

template <class Real>
UNDULA_HOST_DEVICE const double* parameters_of(const View<Real>& view, std::int64_t instance) {
  return view.parameters + parameter_count * instance;
}

/// The mass, over that at unit density and scale. Mass-normalised shapes shrink by its root.
UNDULA_HOST_DEVICE double mass_ratio(const double* parameters) {
  return parameters[density] * parameters[scale] * square(parameters[scale]);
}

/// w^2
template <class Real>
UNDULA_HOST_DEVICE double stiffness_of(const View<Real>& view, const double* parameters, int mode) {
  return view.eigenvalues[mode] * parameters[young] /
         (parameters[density] * square(parameters[scale]));
}

}  // namespace undula::modal
