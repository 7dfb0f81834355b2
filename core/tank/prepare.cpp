#include "core/tank/prepare.hpp"

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/fluid/probe.hpp"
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

template <class Real>
void size_for(PreparedTank& prepared, const Scene& scene) {
  const TankModelView view = prepared.model.view();
  size_preparation(prepared, scene, bytes_per_world<Real>(view), bytes_per_gang<Real>(view));
}

}  // namespace

PreparedTank prepare_tank(const Scene& scene, const BatchOptions& options,
                          const ModalCallback& on_progress) {
  PreparedTank prepared{begin_preparation(scene, options), {}};
  prepared.model = compile_tank(scene, prepared.warnings, options.threads, on_progress);
  if (scene.fluid) {
    add_fluid(scene, *scene.fluid, options.first_world, prepared.size.worlds, prepared.model,
              prepared.warnings);
  }
  (options.precision == Precision::float32 ? size_for<float> : size_for<double>)(prepared, scene);
  check_tank_starts(scene, prepared.model, options.first_world, prepared.size.worlds,
                    prepared.warnings);
  return prepared;
}

std::unique_ptr<BackendTankBatch> start_tank_batch(const Scene& scene,
                                                   const PreparedTank& prepared) {
  auto batch = prepared.chosen.backend->create_tank_batch(prepared.model, prepared.size);
  start_once(*batch, scene, prepared);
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
    case Field::enabled:
      return {bodies};
    case Field::modal:
    case Field::modal_velocity: {
      check_body(body, bodies);
      const int elastic = model.figures.figures[body].elastic;
      const figure::Range modes =
          elastic < 0 ? figure::Range{} : model.figures.elastics[elastic].modes;
      return {modes.end - modes.first};
    }
    case Field::vertices:
    case Field::vertex_forces:
      return {count(&figure::FigureLayout::vertices), 3};
    case Field::joints:
      return {count(&figure::FigureLayout::positions)};
    case Field::joint_targets:
      return {count(&figure::FigureLayout::motors)};
    case Field::joint_velocities:
    case Field::joint_forces:
      return {count(&figure::FigureLayout::dofs)};
    case Field::link_poses:
      return {count(&figure::FigureLayout::links), 7};
    case Field::fluid_impulse:
      return {count(&figure::FigureLayout::links), 3};
    case Field::fluid_velocity:
    case Field::pressure:
      return cells_shape(model, field == Field::fluid_velocity);
    case Field::fixture_poses:
    case Field::fixture_targets:
      throw InputError(
          fmt::format("there are no {}: walls cannot be driven in a scene with an [[articulation]] "
                      "or a [fluid]",
                      field_name(field)));
    default:
      return {bodies, 3};
  }
}

std::vector<double> read_field(BackendTankBatch& batch, const TankModel& model, std::int64_t worlds,
                               Field field, int body) {
  return read_once(batch, field, body, worlds, values_in(field_shape(model, field, body)));
}

std::vector<double> read_faces(BackendTankBatch& batch, const TankModel& model,
                               std::int64_t world) {
  const std::int64_t count = std::int64_t{values_per_face} * model.fluid.capacity.faces;
  if (count == 0) {
    return {};
  }
  Memory& memory = batch.memory();
  auto* room = allocate<double>(memory, count);
  batch.probe_faces(world, room);
  std::vector<double> values = download(memory, room, count);
  memory.release(room);
  return values;
}

}  // namespace undula::tank
