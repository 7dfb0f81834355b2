#include "cuda/tank.hpp"

#include "core/tank/observe.hpp"
#include "core/tank/step.hpp"
#include "cuda/gang.cuh"

namespace undula::cuda {
namespace {

constexpr int dry_block = 32;
constexpr int wet_block = 256;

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

/// Gangs are as above, and a thread owns an item of the field.
template <class Real>
__global__ void __launch_bounds__(wet_block)
    transfer_tanks(const __grid_constant__ tank::TankView<Real> view,
                   const __grid_constant__ tank::Transfer request, Gangs<Real> gangs) {
  const unsigned index = gangs.whole_grid ? 0 : blockIdx.x;
  Gang gang(gangs.own_spaces[index], gangs.whole_grid);
  for (std::int64_t world = index; world < request.worlds;
       world += gangs.whole_grid ? 1 : gridDim.x) {
    tank::transfer_world(gang, view, request, world, gangs.spaces[index]);
  }
}

template <class Real>
LaunchShape shape_for(const Gangs<Real>& gangs, std::int64_t worlds) {
  const std::int64_t blocks =
      gangs.whole_grid ? gangs.blocks : min<std::int64_t>(gangs.blocks, worlds);
  return {dim3(static_cast<unsigned>(blocks)), dim3(gangs.block_threads), 0, gangs.whole_grid};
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
  const std::int64_t useful =
      min(min<std::int64_t>(resident, resident_blocks(transfer_tanks<Real>, threads, 0, device)),
          model.cell_count / (cells_per_thread * wet_block));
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
void TankKernels<Real>::transfer(const tank::TankView<Real>& view, const tank::Transfer& request,
                                 const Gangs<Real>& gangs, cudaStream_t stream) {
  launch(transfer_tanks<Real>, shape_for(gangs, request.worlds), stream, view, request, gangs);
}

template struct TankKernels<float>;
template struct TankKernels<double>;

}  // namespace undula::cuda
