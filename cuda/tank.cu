#include "cuda/tank.hpp"

#include "core/tank/step.hpp"
#include "cuda/gangs.cuh"
#include "cuda/tank_access.hpp"

namespace undula::cuda {
namespace {

/// A block is a gang, and takes every gridDim-th world; or else the grid is one, and takes them
/// all. By phase, a thread owns a link, a freedom, a constraint, a tree, a cell or a face.
template <class Real>
__global__ void __launch_bounds__(wet_block, 2)
    step_tanks(const __grid_constant__ tank::TankView<Real> view, std::int64_t worlds,
               std::int64_t steps, Gangs<Real> gangs) {
  const unsigned index = gangs.whole_grid ? 0 : blockIdx.x;
  Gang gang(gangs.own_spaces[index], gangs.whole_grid);
  for (std::int64_t world = index; world < worlds; world += gangs.whole_grid ? 1 : gridDim.x) {
    tank::step_world(gang, view, world, steps, gangs.spaces[index]);
  }
}

/// One gang, as above.
template <class Real>
__global__ void __launch_bounds__(wet_block, 2)
    probe_tank(const __grid_constant__ tank::TankView<Real> view, std::int64_t world, double* out,
               Gangs<Real> gangs) {
  Gang gang(gangs.own_spaces[0], gangs.whole_grid);
  tank::probe_world(gang, view, world, out, gangs.spaces[0]);
}

}  // namespace

template <class Real>
Gangs<Real> TankKernels<Real>::plan(const tank::TankModelView& model, std::int64_t worlds,
                                    int device) {
  // A grid barrier costs about as much as this many cells for each thread, and the grid is worth
  // it only if it brings several times the blocks that the worlds would.
  constexpr int cells_per_thread = 4;
  constexpr int least_gain = 4;
  const int threads = model.cell_count > 0 ? wet_block : dry_block;
  const std::int64_t resident = resident_blocks(step_tanks<Real>, threads, 0, device);
  const std::int64_t others = min(resident_blocks(probe_tank<Real>, threads, 0, device),
                                  TankAccess<Real>::resident(threads, device));
  const std::int64_t useful =
      min(min(resident, others), model.cell_count / (cells_per_thread * wet_block));
  const bool whole_grid = useful >= least_gain * worlds;
  return {threads, static_cast<int>(whole_grid ? useful : min(resident, worlds)), whole_grid,
          nullptr, nullptr};
}

template <class Real>
void TankKernels<Real>::step(const tank::TankView<Real>& view, std::int64_t worlds,
                             std::int64_t steps, const Gangs<Real>& gangs, cudaStream_t stream) {
  launch(step_tanks<Real>, shape_for(gangs, worlds), stream, view, worlds, steps, gangs);
}

template <class Real>
void TankKernels<Real>::probe(const tank::TankView<Real>& view, std::int64_t world, double* out,
                              const Gangs<Real>& gangs, cudaStream_t stream) {
  launch(probe_tank<Real>, shape_for(gangs, 1), stream, view, world, out, gangs);
}

template struct TankKernels<float>;
template struct TankKernels<double>;

}  // namespace undula::cuda
