// The records of worlds with figures or a fluid.

#include "core/snapshot/records.hpp"
#include "core/tank/backend.hpp"

namespace undula::snapshot {
namespace {

using tank::FluidState;
using tank::Progress;
using namespace tank::figure;

constexpr Member progress_members[] = {UNDULA_MEMBER(Progress, status),
                                       UNDULA_MEMBER(Progress, clock),
                                       UNDULA_MEMBER(Progress, substeps)};
static_assert(covers<Progress>(progress_members, 4));

constexpr Member condition_members[] = {
    UNDULA_MEMBER(Conditions, gravity), UNDULA_MEMBER(Conditions, fluid_density),
    UNDULA_MEMBER(Conditions, last_substep), UNDULA_MEMBER(Conditions, max_penetration)};
static_assert(covers<Conditions>(condition_members));

constexpr Member parameter_members[] = {UNDULA_MEMBER(FigureParameters, origin.position),
                                        UNDULA_MEMBER(FigureParameters, origin.orientation),
                                        UNDULA_MEMBER(FigureParameters, scale),
                                        UNDULA_MEMBER(FigureParameters, mass_factor),
                                        UNDULA_MEMBER(FigureParameters, friction),
                                        UNDULA_MEMBER(FigureParameters, restitution)};
static_assert(covers<FigureParameters>(parameter_members));

constexpr Member drive_members[] = {UNDULA_MEMBER(DriveParameters, offset),
                                    UNDULA_MEMBER(DriveParameters, amplitude),
                                    UNDULA_MEMBER(DriveParameters, angular_frequency),
                                    UNDULA_MEMBER(DriveParameters, phase),
                                    UNDULA_MEMBER(DriveParameters, phase_step),
                                    UNDULA_MEMBER(DriveParameters, ramp),
                                    UNDULA_MEMBER(DriveParameters, stiffness),
                                    UNDULA_MEMBER(DriveParameters, damping),
                                    UNDULA_MEMBER(DriveParameters, max_torque)};
static_assert(covers<DriveParameters>(drive_members));

constexpr Member push_members[] = {UNDULA_MEMBER(Push, force), UNDULA_MEMBER(Push, start),
                                   UNDULA_MEMBER(Push, stop)};
static_assert(covers<Push>(push_members));

constexpr Member input_members[] = {UNDULA_MEMBER(Inputs, force), UNDULA_MEMBER(Inputs, torque),
                                    UNDULA_MEMBER(Inputs, off), UNDULA_MEMBER(Inputs, pressed)};
static_assert(covers<Inputs>(input_members));

constexpr Member load_members[] = {UNDULA_MEMBER(SurfaceLoad, force),
                                   UNDULA_MEMBER(SurfaceLoad, moments)};
static_assert(covers<SurfaceLoad>(load_members));

constexpr Member material_members[] = {
    UNDULA_MEMBER(Material, frequency), UNDULA_MEMBER(Material, damping_mass),
    UNDULA_MEMBER(Material, damping_stiffness), UNDULA_MEMBER(Material, max_strain),
    UNDULA_MEMBER(Material, stiff)};
static_assert(covers<Material>(material_members, 4));

constexpr Member touch_members[] = {UNDULA_MEMBER(Touch, first),   UNDULA_MEMBER(Touch, second),
                                    UNDULA_MEMBER(Touch, feature), UNDULA_MEMBER(Touch, point),
                                    UNDULA_MEMBER(Touch, normal),  UNDULA_MEMBER(Touch, impulse)};
static_assert(covers<Touch>(touch_members, 4));

constexpr Member fluid_members[] = {
    UNDULA_MEMBER(FluidState, density),      UNDULA_MEMBER(FluidState, viscosity),
    UNDULA_MEMBER(FluidState, lid_velocity), UNDULA_MEMBER(FluidState, last_substep),
    UNDULA_MEMBER(FluidState, speed),        UNDULA_MEMBER(FluidState, kinetic_energy),
    UNDULA_MEMBER(FluidState, faces),        UNDULA_MEMBER(FluidState, samples),
    UNDULA_MEMBER(FluidState, iterations)};
static_assert(covers<FluidState>(fluid_members));

constexpr std::string_view field_names[] = {"velocity.x",  "velocity.y",  "velocity.z",
                                            "advection.x", "advection.y", "advection.z",
                                            "pressure"};
static_assert(std::size(field_names) == tank::field_count);
constexpr std::string_view solid_names[] = {"solid.x", "solid.y", "solid.z"};

/// Totals over a world's life stay far below this.
constexpr std::int64_t largest_total = std::int64_t{1} << 62;

void carry_figures(Channel& channel, const Counts& count, std::int64_t worlds, const State& state) {
  static_assert(sizeof(State) == 22 * sizeof(void*));
  const auto records = [&](const char* prefix, auto& members, auto* array, int each) {
    channel.carry_records(prefix, members, rows_of(array, worlds, each));
  };
  const auto numbers = [&]<class T>(const char* name, T* array, int each) {
    channel.carry(name, make_member<T>("", 0), rows_of(array, worlds, each));
  };
  records("world.", condition_members, state.conditions, 1);
  records("figure.", parameter_members, state.parameters, count.figures);
  records("figure.", input_members, state.inputs, count.figures);
  numbers("figure.contact_impulse", state.contact_impulses, count.figures);
  records("drive.", drive_members, state.drives, count.drives);
  records("force.", push_members, state.pushes, count.pushes);
  numbers("fixture.friction", state.wall_friction, count.fixtures);
  numbers("tree.surplus", state.surpluses, count.trees);
  numbers("link.fluid_impulse", state.fluid_impulses, count.links);
  records("link.load.", load_members, state.surface_loads, count.links);
  numbers("joint.position", state.positions, count.positions + count.modes);
  numbers("joint.velocity", state.velocities, freedoms_of(count));
  numbers("joint.force", state.joint_forces, count.dofs);
  numbers("joint.change", state.changes, freedoms_of(count));
  numbers("joint.pressure", state.pressures, freedoms_of(count));
  numbers("motor.target", state.targets, count.motors);
  numbers("motor.saturation", state.saturations, count.motors);
  numbers("constraint.reaction", state.reactions, count.constraints);
  if (count.elastics > 0) {
    records("material.", material_members, state.materials, count.elastics);
    numbers("mode.load", state.pressed_modes, count.modes);
  }
  // Figures that could not yet touch each other have no contacts.
  if (count.room.contacts > 0 && channel.has("world.touches")) {
    numbers("world.touches", state.touch_count, 1);
    records("touch.", touch_members, state.touches, count.room.contacts);
  }
}

/// Each grid is stored with one layer of ghosts. Beyond those it is zero.
void carry_fluid(Channel& channel, const tank::FluidModel& model, std::int64_t worlds,
                 const tank::FluidArrays<double>& arrays) {
  static_assert(sizeof(arrays) == 3 * sizeof(void*));
  channel.carry_records("fluid.", fluid_members, rows_of(arrays.states, worlds, 1));
  const tank::Grid& grid = model.grid;
  const auto grids = [&]<class T>(std::span<const std::string_view> names, Type type, T* array) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      Rows rows = rows_of(array + i * grid.storage + index_of(grid, -1, -1, -1), worlds,
                          names.size() * grid.storage);
      rows.length = static_cast<std::size_t>(grid.stride[2]) * (grid.size[2] + 2);
      channel.carry("cell.", {names[i], type}, rows);
    }
  };
  grids(field_names, Type::real, arrays.fields);
  if (model.shape_count > 0) {
    grids(solid_names, Type::uint8, arrays.solid);
  }
}

class TankRecords final : public Records {
 public:
  TankRecords(const tank::TankModel& model, tank::BackendTankBatch& batch)
      : model_(model.view()), batch_(batch) {}

  void save(Channel& writer, const Piece& piece) override {
    carry(writer, batch_.read_worlds(piece.first, piece.count));
  }

  void load(Channel& reader, const Piece& piece, bool apply) override {
    const tank::TankRecords records(model_, piece.count);
    carry(reader, records);
    for (std::int64_t i = 0; i < piece.count; ++i) {
      check(records.arrays, i, piece.first + i);
    }
    if (apply) {
      batch_.write_worlds(piece.first, records);
    }
  }

 private:
  void carry(Channel& channel, const tank::TankRecords& records) const {
    const tank::TankArrays<double>& arrays = records.arrays;
    static_assert(sizeof(arrays) == sizeof(void*) + sizeof(arrays.figures) + sizeof(arrays.fluid));
    channel.carry_records("world.", progress_members, rows_of(arrays.progress, records.worlds, 1));
    carry_figures(channel, model_.figures.count, records.worlds, arrays.figures);
    if (model_.cell_count > 0) {
      carry_fluid(channel, model_.fluid, records.worlds, arrays.fluid);
    }
  }

  /// Only the touches hold indices. Counts of substeps and of cells come from their reals.
  void check(const tank::TankArrays<double>& arrays, std::int64_t index, std::int64_t world) const {
    const Progress& progress = arrays.progress[index];
    check_range("world.status", world, static_cast<int>(progress.status), 0,
                static_cast<int>(WorldStatus::invalid));
    check_range("world.clock", world, progress.clock, 0, most_steps);
    check_range("world.substeps", world, progress.substeps, 0, largest_total);
    const Counts& count = model_.figures.count;
    const State state = tank::state_of(arrays.figures, count, index);
    for (int motor = 0; motor < count.motors; ++motor) {
      check_range("motor.saturation", world, state.saturations[motor], -1, 1);
    }
    if (count.room.contacts > 0) {
      check_range("world.touches", world, *state.touch_count, 0, count.room.contacts);
      for (const Touch& touch : std::span(state.touches, *state.touch_count)) {
        check_range("touch.first", world, touch.first, 0, count.shapes - 1);
        check_range("touch.second", world, touch.second, 0, count.solids - 1);
      }
    }
    for (int figure = 0; figure < count.figures; ++figure) {
      const double scale = state.parameters[figure].scale;
      if (scale < 0 || (progress.status == WorldStatus::ok &&
                        scale > model_.figures.figures[figure].largest_scale)) {
        refuse_number("figure.scale", world, scale);
      }
    }
    if (model_.cell_count > 0) {
      const FluidState& fluid = arrays.fluid.states[index];
      check_range("fluid.faces", world, fluid.faces, 0, largest_total);
      check_range("fluid.samples", world, fluid.samples, 0, largest_total);
      check_range("fluid.iterations", world, fluid.iterations, 0, largest_total);
    }
  }

  tank::TankModelView model_;
  tank::BackendTankBatch& batch_;
};

}  // namespace

std::unique_ptr<Records> tank_records(const tank::TankModel& model, BackendWorlds& batch) {
  return std::make_unique<TankRecords>(model, static_cast<tank::BackendTankBatch&>(batch));
}

}  // namespace undula::snapshot
