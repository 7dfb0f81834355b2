#include <undula/modal_stepper.hpp>

#include "core/c_api/handles.hpp"
#include "core/c_api/modes.hpp"

struct undula_stepper {  // NOLINT(readability-identifier-naming)
  undula::ModalStepper stepper;
};

namespace undula::c_api {
namespace {

static_assert(UNDULA_STEPPER_STATUS == static_cast<int>(ModalField::status) &&
              UNDULA_STEPPER_VERTICES == static_cast<int>(ModalField::vertices));

template <class Handle>
auto& stepper_of(Handle* handle) {
  return require(handle, "the stepper").stepper;
}

/// The stepper refuses a number that is no field.
ModalField to_field(undula_stepper_field field) {
  return static_cast<ModalField>(field);
}

undula_stepper make_stepper(const ModalBasis& basis, const undula_stepper_options& options) {
  require_unset(options.reserved);
  undula_stepper made{ModalStepper(basis, {.backend = to_backend(options.backend),
                                           .precision = to_precision(options.precision),
                                           .instances = options.instances,
                                           .threads = options.threads,
                                           .device = options.device,
                                           .young = options.young,
                                           .density = options.density,
                                           .scale = options.scale,
                                           .damping_mass = options.damping_mass,
                                           .damping_stiffness = options.damping_stiffness})};
  made.stepper.set_stream(options.stream);
  return made;
}

ModalForces to_forces(const undula_stepper_forces& forces) {
  return {to_array(forces.vertex_forces, "`vertex_forces`"),
          to_array(forces.listed_vertices, "`listed_vertices`"),
          to_array(forces.listed_forces, "`listed_forces`"),
          to_array(forces.modal_forces, "`modal_forces`"), to_array(forces.gravity, "`gravity`")};
}

undula_shape shape_of(const ModalStepper& stepper, ModalField field) {
  const ElementType real =
      stepper.precision() == Precision::float32 ? ElementType::float32 : ElementType::float64;
  return to_shape(stepper.instances(), stepper.shape(field),
                  field == ModalField::status ? ElementType::int32 : real);
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;

undula_status undula_stepper_create(const undula_modes* modes,
                                    const undula_stepper_options* options,
                                    undula_stepper** stepper) {
  return create(__func__, stepper, [&] {
    return make_stepper(require(modes, "the modes").file.basis,
                        read_options(options, undula_stepper_defaults()));
  });
}

void undula_stepper_destroy(undula_stepper* stepper) {
  delete stepper;
}

undula_status undula_stepper_step(undula_stepper* stepper, double dt,
                                  const undula_stepper_forces* forces) {
  return guard(__func__, [&] {
    stepper_of(stepper).step(
        dt, to_forces(read_options(forces, undula_stepper_forces_defaults(), "the forces")));
  });
}

undula_status undula_stepper_shape(const undula_stepper* stepper, undula_stepper_field field,
                                   undula_shape* shape) {
  return guard(__func__,
               [&] { require(shape, "`shape`") = shape_of(stepper_of(stepper), to_field(field)); });
}

undula_status undula_stepper_read(undula_stepper* stepper, undula_stepper_field field,
                                  undula_array values) {
  return guard(__func__, [&] {
    stepper_of(stepper).read_array(to_field(field), to_array(values, "`values`"));
  });
}

undula_status undula_stepper_write(undula_stepper* stepper, undula_stepper_field field,
                                   undula_array values, const undula_array* mask) {
  return guard(__func__, [&] {
    stepper_of(stepper).write_array(to_field(field), to_array(values, "`values`"),
                                    to_optional_array(mask, "`mask`"));
  });
}

undula_status undula_stepper_read_world_vertices(undula_stepper* stepper, undula_array poses,
                                                 undula_array vertices) {
  return guard(__func__, [&] {
    stepper_of(stepper).read_world_vertices(to_array(poses, "`poses`"),
                                            to_array(vertices, "`vertices`"));
  });
}

undula_status undula_stepper_reset_where(undula_stepper* stepper, const undula_array* mask) {
  return guard(__func__,
               [&] { stepper_of(stepper).reset_where(to_optional_array(mask, "`mask`")); });
}

undula_status undula_stepper_surface(const undula_stepper* stepper, undula_array* vertices,
                                     undula_array* triangles) {
  return guard(__func__, [&] {
    const undula::SurfaceMesh& surface = stepper_of(stepper).surface();
    if (vertices != nullptr) {
      *vertices = undula_host_array(surface.vertices.data(), 3 * std::ssize(surface.vertices),
                                    UNDULA_FLOAT64);
    }
    if (triangles != nullptr) {
      *triangles = undula_host_array(surface.triangles.data(), 3 * std::ssize(surface.triangles),
                                     UNDULA_INT32);
    }
  });
}

undula_status undula_stepper_wait(undula_stepper* stepper) {
  return guard(__func__, [&] { stepper_of(stepper).wait(); });
}

undula_status undula_stepper_set_stream(undula_stepper* stepper, undula_stream stream) {
  return guard(__func__, [&] { stepper_of(stepper).set_stream(stream); });
}

undula_status undula_stepper_follow(undula_stepper* stepper, undula_stream other) {
  return guard(__func__, [&] { stepper_of(stepper).follow(other); });
}

undula_status undula_stepper_precede(undula_stepper* stepper, undula_stream other) {
  return guard(__func__, [&] { stepper_of(stepper).precede(other); });
}

undula_status undula_stepper_device(const undula_stepper* stepper, undula_device_info* info) {
  return guard(__func__, [&] {
    write_device(stepper_of(stepper).device(), stepper_of(stepper).device_reason(), info);
  });
}
