#include "core/tank/prepare.hpp"

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/prepare.hpp"
#include "core/batch/worlds.hpp"
#include "core/tank/compile.hpp"

namespace undula::tank {
namespace {

std::vector<std::int64_t> cells_shape(const TankModel& model, bool vectors) {
  if (model.cell_count == 0) {
    throw InputError("the scene has no [fluid], so it has no fluid_velocity or pressure");
  }
  std::vector<std::int64_t> shape(std::begin(model.fluid.grid.size),
                                  std::end(model.fluid.grid.size));
  if (vectors) {
    shape.push_back(3);
  }
  return shape;
}

}  // namespace

PreparedTank prepare_tank(const Scene& scene, const BatchOptions& options) {
  check_scene(scene);
  PreparedTank prepared{{}, {}, batch_size(scene, options), options.first_world, 0, {}};
  prepared.chosen = choose_backend(options.backend, options.device);
  prepared.model = compile_tank(scene, prepared.warnings);
  if (scene.fluid) {
    add_fluid(scene, *scene.fluid, options.first_world, prepared.size.worlds, prepared.model,
              prepared.warnings);
  }
  const TankModelView view = prepared.model.view();
  const bool single = options.precision == Precision::float32;
  prepared.bytes_per_world = single ? bytes_per_world<float>(view) : bytes_per_world<double>(view);
  check_fit(*prepared.chosen.backend, prepared.size.worlds, prepared.bytes_per_world,
            single ? bytes_per_gang<float>(view) : bytes_per_gang<double>(view));
  check_tank_starts(scene, prepared.model, options.first_world, prepared.size.worlds,
                    prepared.warnings);
  return prepared;
}

std::unique_ptr<BackendTankBatch> start_tank_batch(const Scene& scene,
                                                   const PreparedTank& prepared) {
  constexpr std::int64_t staging_bytes = 1 << 22;
  const std::int64_t piece = max<std::int64_t>(1, staging_bytes / prepared.bytes_per_world);
  const std::int64_t worlds = prepared.size.worlds;
  auto batch = prepared.chosen.backend->create_tank_batch(prepared.model, prepared.size);
  const WorldSampler sampler(scene);
  for (std::int64_t first = 0; first < worlds; first += piece) {
    batch->write_worlds(first, start_tanks(sampler, prepared.model, prepared.first_world + first,
                                           min(piece, worlds - first)));
  }
  return batch;
}

std::vector<std::int64_t> field_shape(const TankModel& model, Field field, int body) {
  const std::int64_t bodies = std::ssize(model.figures.figures);
  const auto count = [&](figure::Range figure::FigureLayout::* part) -> std::int64_t {
    check_body(body, bodies);
    const figure::Range range = model.figures.figures[body].*part;
    return range.end - range.first;
  };
  switch (field) {
    case Field::orientation:
      return {bodies, 4};
    case Field::energy:
      return {3};
    case Field::modal:
      check_body(body, bodies);
      return {0};
    case Field::vertices:
      return {count(&figure::FigureLayout::vertices), 3};
    case Field::joints:
      return {count(&figure::FigureLayout::positions)};
    case Field::joint_velocities:
      return {count(&figure::FigureLayout::dofs)};
    case Field::link_poses:
      return {count(&figure::FigureLayout::links), 7};
    case Field::fluid_impulse:
      return {count(&figure::FigureLayout::links), 3};
    case Field::fluid_velocity:
    case Field::pressure:
      return cells_shape(model, field == Field::fluid_velocity);
    default:
      return {bodies, 3};
  }
}

std::vector<double> read_field(BackendTankBatch& batch, const TankModel& model, std::int64_t worlds,
                               Field field, int body) {
  const std::int64_t each = values_in(field_shape(model, field, body));
  std::vector<double> values(worlds * each);
  if (each > 0) {
    batch.transfer({Transfer::Kind::read, field, body, 0, worlds, each, values.data()});
  }
  return values;
}

void read_reports(BackendTankBatch& batch, std::int64_t first, std::span<WorldReport> out) {
  std::vector<double> values(out.size() * report_values);
  batch.transfer(
      {Transfer::Kind::report, {}, 0, first, std::ssize(out), report_values, values.data()});
  const double* at = values.data();
  for (WorldReport& report : out) {
    report = {.status = static_cast<WorldStatus>(at[status_value]),
              .max_penetration = at[penetration_value],
              .couple_faces = at[faces_value],
              .sampled_faces = at[samples_value],
              .pressure_iterations = at[iterations_value],
              .substeps = at[substeps_value]};
    at += report_values;
  }
}

}  // namespace undula::tank
