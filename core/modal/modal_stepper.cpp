#include <undula/modal_stepper.hpp>

#include <array>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/backends.hpp"
#include "core/batch/plugin.hpp"
#include "core/host/reals.hpp"
#include "core/modal/arrays.hpp"
#include "core/modal/checks.hpp"

namespace undula {
namespace {

/// An array without an address or elements was not given.
bool is_given(const ConstArray& array) {
  return array.data != nullptr || array.size != 0;
}

}  // namespace

struct ModalStepper::Parts {
  Parts(const ModalBasis& basis, const ModalStepperOptions& given, const ChosenBackend& chosen)
      : options(given),
        modes(basis.mode_count()),
        surface(modal::centred_surface(basis)),
        device(chosen.backend->device()),
        reason(chosen.reason),
        memory(chosen.backend->create_memory()) {
    const double needed = modal::bytes_needed(basis, options);
    if (const auto free = static_cast<double>(chosen.backend->free_bytes()); needed > free) {
      throw OutOfMemory(fmt::format("{} instances need {:.3g} bytes, but {} has {:.3g} free",
                                    options.instances, needed, device.name, free));
    }
    const modal::AnyView view = modal::lay_out(basis, options, *memory);
    stepper = memory->is_host() ? modal::open_cpu_stepper(view, options.threads)
                                : plugin_table<modal::StepperPlugin>(modal::stepper_plugin_entry,
                                                                     modal::stepper_plugin_version)
                                      .open(view, *memory);
    shape.reserve(3);
  }

  /// [N, lengths...], in memory that is kept, so that checking an array allocates nothing.
  const std::vector<std::int64_t>& of_all(std::initializer_list<std::int64_t> lengths) {
    shape = {options.instances};
    shape.insert(shape.end(), lengths);
    return shape;
  }

  const std::vector<std::int64_t>& of_all(ModalField field) {
    switch (field) {
      case ModalField::coordinates:
      case ModalField::velocities:
      case ModalField::frequencies:
        return of_all({modes});
      case ModalField::energy:
        return of_all({2});
      case ModalField::inertia:
        return of_all({3, 3});
      case ModalField::net_force:
      case ModalField::net_torque:
        return of_all({3});
      default:
        return modal::is_at_vertices(field) ? of_all({std::ssize(surface.vertices), 3})
                                            : of_all(std::initializer_list<std::int64_t>{});
    }
  }

  /// Returns K.
  std::int64_t check_forces(const ModalForces& forces) {
    const auto check = [&](std::string_view what, const ConstArray& array,
                           std::initializer_list<std::int64_t> lengths) {
      if (is_given(array)) {
        check_array(*memory, what, array, Content::real, of_all(lengths));
      }
    };
    check("vertex_forces", forces.vertex_forces, {std::ssize(surface.vertices), 3});
    check("modal_forces", forces.modal_forces, {modes});
    check("gravity", forces.gravity, {3});
    if (forces.listed_vertices.size == 0 && forces.listed_forces.size == 0) {
      return 0;
    }
    const std::int64_t listed =
        max<std::int64_t>(1, forces.listed_vertices.size / options.instances);
    check_array(*memory, "listed_vertices", forces.listed_vertices, Content::integer,
                of_all({listed}));
    check_array(*memory, "listed_forces", forces.listed_forces, Content::real, of_all({listed, 3}));
    modal::check_listed_vertices(forces.listed_vertices, listed, std::ssize(surface.vertices));
    return listed;
  }

  void read(ModalField field, const ConstArray& poses, const Array& out) {
    check_array(*memory, modal_field_name(field), out,
                field == ModalField::status ? Content::integer : Content::real, of_all(field));
    if (overlap(poses, out)) {
      throw InputError("the poses and the vertices must not share memory");
    }
    if (out.size > 0) {
      stepper->read({field, out.size / options.instances, room_for_reals(staging[0], out),
                     bring_reals(staging[1], poses)});
      staging[0].deliver(out);
    }
  }

  void check_mask(const ConstArray& mask) {
    if (is_given(mask)) {
      check_array(*memory, "mask", mask, Content::flag, of_all(ModalField::status));
    }
  }

  void write(ModalField field, const ConstArray& values, const ConstArray& mask) {
    stepper->write({field, bring_reals(staging[0], values),
                    static_cast<const std::uint8_t*>(staging[1].bring(mask))});
  }

  ModalStepperOptions options;
  int modes;
  SurfaceMesh surface;
  Device device;
  std::string reason;
  std::unique_ptr<Memory> memory;
  std::unique_ptr<modal::BackendStepper> stepper;
  std::vector<std::int64_t> shape;

  /// One for each array of a call.
  std::array<Staging, 5> staging{Staging(*memory), Staging(*memory), Staging(*memory),
                                 Staging(*memory), Staging(*memory)};
};

ModalStepper::ModalStepper(const ModalBasis& basis, const ModalStepperOptions& options) {
  modal::check_basis(basis);
  modal::check_options(options);
  parts_ = std::make_unique<Parts>(basis, options, choose_backend(options.backend, options.device));
}

ModalStepper::ModalStepper(ModalStepper&&) noexcept = default;
ModalStepper& ModalStepper::operator=(ModalStepper&&) noexcept = default;
ModalStepper::~ModalStepper() = default;

void ModalStepper::step(double dt, const ModalForces& forces) {
  if (!is_finite(dt) || dt <= 0) {
    throw InputError(fmt::format("dt must be positive and finite, not {}", dt));
  }
  const std::int64_t listed = parts_->check_forces(forces);
  std::array<Staging, 5>& staging = parts_->staging;
  parts_->stepper->step({.dt = dt,
                         .vertex_forces = bring_reals(staging[0], forces.vertex_forces),
                         .listed = listed,
                         .listed_vertices = static_cast<const std::int32_t*>(
                             staging[1].bring(forces.listed_vertices)),
                         .listed_forces = bring_reals(staging[2], forces.listed_forces),
                         .modal_forces = bring_reals(staging[3], forces.modal_forces),
                         .gravity = bring_reals(staging[4], forces.gravity)});
}

std::vector<std::int64_t> ModalStepper::shape(ModalField field) const {
  modal_field_name(field);
  const std::vector<std::int64_t>& all = parts_->of_all(field);
  return {all.begin() + 1, all.end()};
}

void ModalStepper::read_array(ModalField field, const Array& out) {
  parts_->read(field, {}, out);
}

std::vector<double> ModalStepper::read(ModalField field) {
  std::int64_t size = instances();
  for (const std::int64_t length : shape(field)) {
    size *= length;
  }
  if (field == ModalField::status) {
    std::vector<std::int32_t> status(size);
    read_array(field, host_array(status));
    return {status.begin(), status.end()};
  }
  std::vector<double> values(size);
  read_array(field, host_array(values));
  return values;
}

void ModalStepper::write_array(ModalField field, const ConstArray& values, const ConstArray& mask) {
  const std::string_view name = modal_field_name(field);
  if (field >= ModalField::status) {
    throw InputError(fmt::format("{} can only be read", name));
  }
  check_array(*parts_->memory, name, values, Content::real, parts_->of_all(field));
  parts_->check_mask(mask);
  if (modal::is_parameter(field)) {
    modal::check_parameters(field, values, mask);
  }
  if (values.size > 0) {
    parts_->write(field, values, mask);
  }
}

void ModalStepper::read_world_vertices(const ConstArray& poses, const Array& out) {
  check_array(*parts_->memory, "poses", poses, Content::real, parts_->of_all({7}));
  modal::check_poses(poses);
  parts_->read(ModalField::vertices, poses, out);
}

void ModalStepper::reset_where(const ConstArray& mask) {
  parts_->check_mask(mask);
  parts_->write(ModalField::status, {}, mask);
}

void ModalStepper::wait() {
  parts_->memory->wait();
}

void ModalStepper::set_stream(StreamHandle stream) {
  parts_->memory->set_stream(stream);
}

StreamHandle ModalStepper::stream() const {
  return parts_->memory->stream_handle();
}

void ModalStepper::follow(StreamHandle other) {
  parts_->memory->follow(other);
}

void ModalStepper::precede(StreamHandle other) {
  parts_->memory->precede(other);
}

std::int64_t ModalStepper::instances() const {
  return parts_->options.instances;
}

int ModalStepper::mode_count() const {
  return parts_->modes;
}

Precision ModalStepper::precision() const {
  return parts_->options.precision;
}

const SurfaceMesh& ModalStepper::surface() const {
  return parts_->surface;
}

const Device& ModalStepper::device() const {
  return parts_->device;
}

const std::string& ModalStepper::device_reason() const {
  return parts_->reason;
}

}  // namespace undula
