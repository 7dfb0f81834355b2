#include "cuda/crowds.hpp"

#include "core/crowd/crew_memory.hpp"
#include "core/crowd/step.hpp"
#include "cuda/crew.cuh"
#include "cuda/warp_space.cuh"

namespace undula::cuda {
namespace {

/// With `slots`, the grid is one crew and takes every world in turn: a warp owns a body, a pair or
/// a manifold, by phase. Without, each of the first `crews` warps is a crew, with its own worlds. A
/// lane owns every 32nd mode, and in turn a body, a contact, a vertex or a triangle.
template <class Real>
__global__ void __launch_bounds__(warp_block, 1)
    step_crowds(const __grid_constant__ BatchView<Real> batch, std::int64_t worlds,
                std::int64_t steps, std::size_t bytes_per_warp, const CrowdSpace<Real>* spaces,
                int crews, GridSlots* slots) {
  const std::int64_t index = slots != nullptr ? 0 : warp_in_grid();
  if (index >= crews) {
    return;
  }
  WarpSpace<Real>& space = warp_space<Real>(bytes_per_warp);
  Crew<Real> crew(Team<Real>(space.traversal, space.patches), slots);
  for (std::int64_t world = index; world < worlds; world += crews) {
    step_crowded_world(crew, batch, spaces[index], world, steps, space.scratch());
  }
}

}  // namespace

template <class Real>
CrowdStepper<Real>::CrowdStepper(DeviceMemory& memory, const ModelView<Real>& model,
                                 std::int64_t worlds)
    : worlds_(worlds), plan_(plan_blocks(step_crowds<Real>, model, memory.device())) {
  const LaunchShape block = cover_warps(plan_, 1);
  const int resident =
      plan_.warps_per_block * resident_blocks(step_crowds<Real>, static_cast<int>(block.block.x),
                                              block.shared_bytes, memory.device());
  // A colour keeps about half the bodies busy, and a grid barrier costs about as much as a
  // manifold.
  constexpr int bodies_per_gain = 4;
  if (worlds * bodies_per_gain <= min(model.body_count, resident)) {
    warps_ = min(model.body_count, resident);
    slots_ = allocate<GridSlots>(memory, 1);
    spaces_ = place(memory, allocate_crews(memory, model, 1));
    return;
  }
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  const std::int64_t affordable = static_cast<std::int64_t>(free / 2) / bytes_per_crew(model);
  warps_ =
      static_cast<int>(max<std::int64_t>(1, min(min<std::int64_t>(worlds, resident), affordable)));
  spaces_ = place(memory, allocate_crews(memory, model, warps_));
}

template <class Real>
void CrowdStepper<Real>::step(const BatchView<Real>& batch, std::int64_t steps,
                              cudaStream_t stream) const {
  LaunchShape shape = cover_warps(plan_, warps_);
  shape.cooperative = slots_ != nullptr;
  if (shape.cooperative) {
    check(cudaMemsetAsync(slots_, 0, sizeof(GridSlots), stream), "clearing the grid's slots");
  }
  launch(step_crowds<Real>, shape, stream, batch, worlds_, steps, plan_.bytes_per_warp, spaces_,
         shape.cooperative ? 1 : warps_, slots_);
}

template class CrowdStepper<float>;
template class CrowdStepper<double>;

}  // namespace undula::cuda
