#include <algorithm>

#include "core/fluid/probe.hpp"
#include "core/tank/twins.hpp"
#include "core/tank/worlds.hpp"

// Each stage starts both sides from the same states, taken from the reference's own run.
namespace undula::tank {
namespace {

constexpr int horizon = 5;

/// Figures are in double on every backend, so without a fluid only sines and cosines differ.
constexpr double pose_tolerance = 1e-12;
constexpr double motion_tolerance = 1e-6;

double pose_difference(const TankTwins& twins) {
  double error = 0;
  for (int body = 0; body < twins.bodies(); ++body) {
    raise_to(error, twins.difference(Field::link_poses, body));
    raise_to(error, twins.difference(Field::vertices, body));
  }
  return error;
}

/// Velocities count against 1 m/s or rad/s at least: what rests has only rounding to compare.
double motion_difference(const TankTwins& twins) {
  double error = pose_difference(twins);
  raise_to(error, twins.difference(Field::velocity, 0, 1));
  raise_to(error, twins.difference(Field::angular_velocity, 0, 1));
  for (int body = 0; body < twins.bodies(); ++body) {
    raise_to(error, twins.difference(Field::joint_velocities, body, 1));
    raise_to(error, twins.difference(Field::modal_velocity, body, 1));
  }
  std::vector<WorldReport> expected(twins.worlds);
  std::vector<WorldReport> found(twins.worlds);
  twins.reference->read_reports(0, expected);
  twins.tested->read_reports(0, found);
  const bool same =
      std::ranges::equal(expected, found, {}, &WorldReport::status, &WorldReport::status);
  return same ? error : largest<double>;
}

/// Runs the reference on until a figure has touched anything. False if none does.
bool reach_contact(const Scene& scene, const TankTwins& twins) {
  const std::int64_t steps = std::llround(scene.simulation.duration / scene.simulation.dt);
  for (std::int64_t step = horizon; step <= max<std::int64_t>(steps, horizon); ++step) {
    const std::vector<double> impulses = twins.read(*twins.reference, Field::contact_impulse);
    if (std::ranges::any_of(impulses, [](double impulse) { return impulse != 0; })) {
      return true;
    }
    twins.reference->step(1);
  }
  return false;
}

void compare_dry_figures(const Scene& scene, const TankTwins& twins, Validation& validation) {
  twins.step(horizon);
  const double motion = motion_difference(twins);
  const bool can_touch =
      !twins.model.figures.walls.empty() || twins.model.figures.room.contacts > 0;
  const bool touched = can_touch && reach_contact(scene, twins);
  twins.align();
  std::vector<StageResult>& stages = validation.stages;
  stages.push_back({"kinematics", pose_difference(twins), pose_tolerance,
                    "links' poses and surfaces for the same joints, relative"});
  stages.push_back(
      {"energy", twins.difference(Field::energy), pose_tolerance, "energies, relative"});
  stages.push_back(
      {"joints", motion, motion_tolerance, "poses and velocities after a few steps, relative"});
  if (touched) {
    twins.step(horizon);
    double error = motion_difference(twins);
    raise_to(error, twins.difference(Field::contact_impulse));
    stages.push_back({"contacts", error, motion_tolerance,
                      "the same and the contact impulse, from the first touch on"});
  } else if (can_touch) {
    validation.warnings.emplace_back("no figure touches anything, so contact was not compared");
  }
}

/// The faces of all worlds, as [face][FaceValue].
std::vector<double> read_faces(const TankTwins& twins, BackendTankBatch& batch) {
  std::vector<double> values;
  for (std::int64_t world = 0; world < twins.worlds; ++world) {
    const std::vector<double> own = tank::read_faces(batch, twins.model, world);
    values.insert(values.end(), own.begin(), own.end());
  }
  return values;
}

void compare_faces(const TankTwins& twins, std::vector<StageResult>& stages) {
  const std::vector<double> expected = read_faces(twins, *twins.reference);
  const std::vector<double> found = read_faces(twins, *twins.tested);
  double other_faces = 0;
  double other_samples = 0;
  double velocity_error = 0;
  double speed = std::numeric_limits<double>::min();
  for (std::size_t at = 0; at < expected.size(); at += values_per_face) {
    other_faces += std::equal(&expected[at], &expected[at + face_is_sampled], &found[at]) ? 0 : 1;
    other_samples += expected[at + face_is_sampled] == found[at + face_is_sampled] ? 0 : 1;
    raise_to(velocity_error, magnitude(found[at + face_velocity] - expected[at + face_velocity]));
    speed = max(speed, magnitude(expected[at + face_velocity]));
  }
  stages.push_back({"faces", other_faces, 0, "couple faces that differ, for the same poses"});
  if (twins.model.fluid.sampled != 0) {
    stages.push_back({"sampling", other_samples, 0, "faces that are a sample on one side only"});
    stages.push_back({"interpolation", velocity_error / speed, pose_tolerance,
                      "interpolated velocities of the faces, relative"});
  }
}

/// Each side stops its solves at its own residual, so they differ by a multiple of the tolerance
/// on it, or of single precision's rounding. A face that rounds to another solid share on one side
/// makes a short run differ by more than a step.
void compare_fluid(const TankTwins& twins, Precision precision, Validation& validation) {
  constexpr double condition = 100;
  constexpr double run_factor = 10;
  const FluidModel& fluid = twins.model.fluid;
  const double rounding = 10 * (precision == Precision::float32 ? epsilon<float> : epsilon<double>);
  const double tolerance = condition * max(fluid.tolerance, rounding);
  // A flow of a thousandth of a cell per step counts as still: there is only rounding to compare.
  const double least_speed = 1e-3 * fluid.cell / twins.model.figures.dt;

  twins.step(horizon);
  double coupled = motion_difference(twins);
  raise_to(coupled, twins.difference(Field::fluid_velocity, 0, least_speed));
  twins.align();
  std::vector<StageResult>& stages = validation.stages;
  if (fluid.shape_count > 0) {
    stages.push_back({"kinematics", pose_difference(twins), pose_tolerance,
                      "links' poses and surfaces for the same joints, relative"});
    compare_faces(twins, stages);
  }
  twins.step(1);
  const double density = twins.reference->read_worlds(0, 1).arrays.fluid.states->density;
  stages.push_back({"pressure", twins.difference(Field::pressure, 0, density * square(least_speed)),
                    tolerance, "pressures after one step from the same state, relative"});
  stages.push_back({"flow", twins.difference(Field::fluid_velocity, 0, least_speed), tolerance,
                    "the fluid's velocities after that step, relative"});
  stages.push_back({"coupled", coupled, run_factor * tolerance,
                    "poses and all velocities after a few steps from the start, relative"});
}

}  // namespace

Validation validate_tank(const Scene& scene, const BatchOptions& options) {
  const PreparedTank prepared = prepare_tank(scene, options);
  Validation validation{prepared.chosen.backend->device(),
                        prepared.chosen.reason,
                        prepared.size.worlds,
                        {},
                        prepared.warnings};
  const TankTwins twins(scene, prepared);
  if (scene.fluid) {
    compare_fluid(twins, options.precision, validation);
  } else {
    compare_dry_figures(scene, twins, validation);
  }
  return validation;
}

}  // namespace undula::tank
