#pragma once

#include "core/figure/substep.hpp"
#include "core/tank/gang.hpp"
#include "core/tank/views.hpp"

namespace undula::tank {

/// A world that needs more substeps than this in one step fails as `too_fast`.
inline constexpr int max_substeps = 16384;

struct StepOutcome {
  WorldStatus status;
  int substeps;
};

/// One step of placed figures without a fluid.
template <class Gang>
UNDULA_TEAM StepOutcome step_dry(Gang& gang, const TankModelView& model, Figures& figures,
                                 double time) {
  int count = model.substeps;
  if (count == 0) {
    const double needed = pace(gang, figures, time).substeps;
    if (needed > max_substeps) {
      return {is_finite(needed) ? WorldStatus::too_fast : WorldStatus::non_finite, 0};
    }
    count = rounded_up(needed);
  }
  const double h = model.dt / count;
  begin_step(gang, figures, time, h);
  for (int substep = 0; substep < count; ++substep) {
    begin_substep(gang, figures, time + substep * h, h, nullptr, nullptr);
    end_substep(gang, figures, nullptr, h);
  }
  end_step(gang, figures);
  return {WorldStatus::ok, count};
}

template <class Gang>
UNDULA_TEAM_CALL bool has_overflowed(Gang& gang, const Figures& figures) {
  const figure::Counts& count = figures.model.count;
  return figure::any_of(gang, count.positions, [&](int i) {
    return !is_finite(figures.state.positions[i]) ||
           (i < count.dofs && !is_finite(figures.state.velocities[i]));
  });
}

/// Advances one world, until it fails.
template <class Gang, class Real>
UNDULA_TEAM void step_world(Gang& gang, const TankView<Real>& tank, std::int64_t world,
                            std::int64_t steps, const TankSpace<Real>& space) {
  Progress progress = gang.read(tank.arrays.progress[world]);
  Figures figures = bind_figures(tank, world, space);
  place(gang, figures);
  for (std::int64_t step = 0; step < steps && progress.status == WorldStatus::ok; ++step) {
    const double time = static_cast<double>(progress.clock) * tank.model.dt;
    const StepOutcome outcome = step_dry(gang, tank.model, figures, time);
    progress.status = has_overflowed(gang, figures) ? WorldStatus::non_finite : outcome.status;
    progress.clock += progress.status == WorldStatus::ok ? 1 : 0;
    progress.substeps += outcome.substeps;
  }
  gang.once([&] { tank.arrays.progress[world] = progress; });
}

}  // namespace undula::tank
