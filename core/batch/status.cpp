#include <undula/batch.hpp>

#include "core/dynamics/settings.hpp"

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
      return "the state overflowed, or was given a number that is not finite; check the world's "
             "numbers, or use double precision";
    case WorldStatus::too_fast:
      return "a step needed more than 16384 substeps, or a fluid more than simulation.substeps; "
             "lower simulation.dt, or remove simulation.substeps. A fluid's need grows with its "
             "speed, and with its viscosity over the square of fluid.cell";
    case WorldStatus::escaped:
      return "a body went through a wall; raise or remove simulation.substeps, or, if a drive "
             "forced it, give that a max_torque";
    case WorldStatus::crowded:
      return "a body had more neighbours than there is room for; raise simulation.max_neighbours";
    case WorldStatus::tangled:
      return "two surfaces crossed too deeply to be separated; check that they start apart, and "
             "raise or remove simulation.substeps";
    case WorldStatus::unconverged:
      return "the pressure solve did not converge; use double precision or raise fluid.tolerance, "
             "since rounding may have stalled it, or else raise fluid.max_iterations";
    case WorldStatus::invalid:
      return "a value that was written or redrawn is out of its range, or puts a body outside its "
             "container or inside another solid; mend the value and reset the world";
  }
  return "";
}

}  // namespace undula
