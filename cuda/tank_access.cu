#include "cuda/tank_access.hpp"

#include "core/tank/access.hpp"
#include "cuda/gangs.cuh"

namespace undula::cuda {
namespace {

/// Gangs take worlds as they do in a step. A thread owns an item of the field or of a record.
template <class Real>
__global__ void __launch_bounds__(wet_block)
    access_tanks(const __grid_constant__ tank::TankView<Real> view,
                 const __grid_constant__ Access access, Gangs<Real> gangs) {
  const unsigned own = gangs.whole_grid ? 0 : blockIdx.x;
  Gang gang(gangs.own_spaces[own], gangs.whole_grid);
  for (std::int64_t index = own; index < access.worlds; index += gangs.whole_grid ? 1 : gridDim.x) {
    tank::access_world(gang, view, access, index, gangs.spaces[own]);
  }
}

}  // namespace

template <class Real>
int TankAccess<Real>::resident(int block_threads, int device) {
  return resident_blocks(access_tanks<Real>, block_threads, 0, device);
}

template <class Real>
void TankAccess<Real>::apply(const tank::TankView<Real>& view, const Access& access,
                             const Gangs<Real>& gangs, cudaStream_t stream) {
  launch(access_tanks<Real>, shape_for(gangs, access.worlds), stream, view, access, gangs);
}

template struct TankAccess<float>;
template struct TankAccess<double>;

}  // namespace undula::cuda
