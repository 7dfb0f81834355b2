#include <algorithm>

#include <fmt/core.h>
#include <undula/batch.hpp>
#include <undula/error.hpp>

#include "core/batch/worlds.hpp"
#include "core/dynamics/settings.hpp"
#include "core/math/scalar.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/tank/worlds.hpp"

namespace undula {

std::string_view status_name(WorldStatus status) {
  switch (status) {
    case WorldStatus::ok:
      return "ok";
    case WorldStatus::non_finite:
      return "non_finite";
    case WorldStatus::too_fast:
      return "too_fast";
    case WorldStatus::escaped:
      return "escaped";
    case WorldStatus::crowded:
      return "crowded";
    case WorldStatus::tangled:
      return "tangled";
    case WorldStatus::unconverged:
      return "unconverged";
    case WorldStatus::invalid:
      return "invalid";
  }
  return "unknown";
}

std::string_view status_advice(WorldStatus status) {
  static_assert(settings::max_substeps == 16384, "the advice below names the limit");
  switch (status) {
    case WorldStatus::ok:
      break;
    case WorldStatus::non_finite:
      return "the state overflowed; check the world's numbers, or use double precision";
    case WorldStatus::too_fast:
      return "a step needed more than 16384 substeps, or a fluid more than simulation.substeps; "
             "lower "
             "simulation.dt, or remove simulation.substeps. A fluid's need grows with its speed, "
             "and "
             "with its viscosity over the square of fluid.cell";
    case WorldStatus::escaped:
      return "a body went through a wall; raise or remove simulation.substeps, or, if a drive "
             "forced it, give that a max_torque";
    case WorldStatus::crowded:
      return "a body had more neighbours than there is room for; raise simulation.max_neighbours";
    case WorldStatus::tangled:
      return "two surfaces crossed too deeply to be separated; check that they start apart, and "
             "raise or remove simulation.substeps";
    case WorldStatus::unconverged:
      return "the pressure solve did not converge; raise fluid.max_iterations or fluid.tolerance, "
             "or use double precision";
    case WorldStatus::invalid:
      return "a value that was written or redrawn is out of its range, or puts a body outside its "
             "container; mend the value and reset the world";
  }
  return "";
}

struct Batch::Parts {
  std::unique_ptr<Worlds> worlds;
  std::int64_t steps = 0;
};

Batch::Batch(const Scene& scene, const BatchOptions& options) : Batch(scene, options, {}) {}

Batch::Batch(const Scene& scene, const BatchOptions& options,
             const ModalCallback& on_modal_progress)
    : parts_(std::make_unique<Parts>(Parts{
          has_figures_or_fluid(scene) ? tank::make_tank_worlds(scene, options)
                                      : make_elastic_worlds(scene, options, on_modal_progress)})) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

void Batch::step(std::int64_t count) {
  if (count < 0) {
    throw InputError(fmt::format("cannot take {} steps", count));
  }
  parts_->worlds->step(count);
  parts_->steps += count;
}

void Batch::wait() {
  parts_->worlds->wait();
}

std::vector<std::int64_t> Batch::shape(Field field, int body) const {
  return parts_->worlds->shape(field, body);
}

void Batch::read(Field field, std::span<float> out, int body, std::int64_t first) {
  parts_->worlds->read(field, out, body, first);
}

void Batch::read(Field field, std::span<double> out, int body, std::int64_t first) {
  parts_->worlds->read(field, out, body, first);
}

std::vector<double> Batch::read(Field field, int body) {
  std::vector<double> values(worlds() * values_in(shape(field, body)));
  read(field, std::span(values), body);
  return values;
}

void Batch::write(Field field, std::span<const double> values, int body, std::int64_t first) {
  if (field != Field::joints && field != Field::joint_velocities &&
      field != Field::fluid_velocity) {
    throw InputError("only joints, joint_velocities and fluid_velocity can be written");
  }
  if (const auto bad =
          std::ranges::find_if_not(values, [](double value) { return is_finite(value); });
      bad != values.end()) {
    throw InputError(fmt::format("cannot write {}, which is number {} of the values", *bad,
                                 bad - values.begin()));
  }
  parts_->worlds->write(field, values, body, first);
}

void Batch::read(std::span<WorldReport> out, std::int64_t first) {
  if (first < 0 || first > worlds() - static_cast<std::int64_t>(out.size())) {
    throw InputError(fmt::format("cannot read {} reports from world {} on: the batch has {} worlds",
                                 out.size(), first, worlds()));
  }
  parts_->worlds->read_reports(first, out);
}

std::vector<WorldReport> Batch::reports() {
  std::vector<WorldReport> all(worlds());
  read(all);
  return all;
}

std::int64_t Batch::worlds() const {
  return parts_->worlds->facts.worlds;
}

std::int64_t Batch::steps_taken() const {
  return parts_->steps;
}

const SurfaceMesh& Batch::surface(int body) const {
  shape(Field::vertices, body);  // Checks the index.
  return parts_->worlds->surface(body);
}

std::vector<std::string> Batch::joint_names(int body) const {
  shape(Field::vertices, body);
  return parts_->worlds->joint_names(body);
}

std::vector<std::string> Batch::link_names(int body) const {
  shape(Field::vertices, body);
  return parts_->worlds->link_names(body);
}

const Device& Batch::device() const {
  return parts_->worlds->facts.device;
}

const std::string& Batch::device_reason() const {
  return parts_->worlds->facts.device_reason;
}

std::int64_t Batch::bytes_per_world() const {
  return parts_->worlds->facts.bytes_per_world;
}

const std::vector<std::string>& Batch::warnings() const {
  return parts_->worlds->facts.warnings;
}

}  // namespace undula
