#include <algorithm>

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
  }
  std::vector<WorldReport> expected(twins.worlds);
  std::vector<WorldReport> found(twins.worlds);
  read_reports(*twins.reference, 0, expected);
  read_reports(*twins.tested, 0, found);
  const bool same =
      std::ranges::equal(expected, found, {}, &WorldReport::status, &WorldReport::status);
  return same ? error : largest<double>;
}

/// Runs the reference on until a figure has touched a wall. False if none does.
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
  const bool has_walls = !twins.model.figures.walls.empty();
  const bool touched = has_walls && reach_contact(scene, twins);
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
  } else if (has_walls) {
    validation.warnings.emplace_back("no figure touches a wall, so contact was not compared");
  }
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
  compare_dry_figures(scene, twins, validation);
  return validation;
}

}  // namespace undula::tank
