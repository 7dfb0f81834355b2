#pragma once

#include <cstdint>

#include <undula/state.hpp>

#include "core/figure/figures.hpp"
#include "core/fluid/views.hpp"

// A batch of tank worlds as kernels see it: sizes and pointers into one backend's memory. Real is
// the precision of the fluid's grids; figures are always in double.
namespace undula::tank {

/// What all worlds share.
struct TankModelView {
  double dt;
  int substeps;             ///< 0 chooses them.
  std::int64_t cell_count;  ///< 0 without a fluid.
  figure::FigureModel figures;
  FluidModel fluid;
};

struct Progress {
  WorldStatus status;
  std::int64_t clock;  ///< Steps taken.
  std::int64_t substeps;
};

/// All that determines the future of consecutive worlds.
template <class Real>
struct TankArrays {
  Progress* progress;
  figure::State figures;
  FluidArrays<Real> fluid;
};

/// Calls `visit(array, entries per world)` for each of those.
template <class Real, class Visitor>
void for_each_record(TankArrays<Real>& arrays, const TankModelView& model, Visitor&& visit) {
  visit(arrays.progress, 1);
  for_each_record(arrays.figures, model.figures.count, visit);
  for_each_record(arrays.fluid, model.fluid, visit);
}

/// One gang's working memory. Nothing in it outlasts a world's turn.
template <class Real>
struct TankSpace {
  figure::Space figures;
  FluidSpace<Real> fluid;
};

/// Calls `visit(array, entries per gang)` for each of its arrays.
template <class Real, class Visitor>
void for_each_buffer(TankSpace<Real>& space, const TankModelView& model, Visitor&& visit) {
  for_each_buffer(space.figures, model.figures.count, visit);
  for_each_buffer(space.fluid, model.fluid, visit);
}

template <class Real>
struct TankView {
  TankModelView model;
  TankArrays<Real> arrays;
};

UNDULA_HOST_DEVICE figure::State state_of(figure::State state, const figure::Counts& count,
                                          std::int64_t world) {
  for_each_record(state, count, [world](auto*& array, int entries) { array += world * entries; });
  return state;
}

template <class Real>
UNDULA_HOST_DEVICE Figures bind_figures(const TankView<Real>& tank, std::int64_t world,
                                        const TankSpace<Real>& space) {
  const figure::FigureModel& model = tank.model.figures;
  return {model, state_of(tank.arrays.figures, model.count, world), space.figures};
}

}  // namespace undula::tank
