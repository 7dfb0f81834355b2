#include "cuda/kernels.hpp"

#include "core/dynamics/step.hpp"
#include "cuda/warp_space.cuh"

namespace undula::cuda {
namespace {

/// A warp owns one world for all of `steps`, with the state in registers and shared memory. A lane
/// owns every 32nd mode, and in turn a tree node, a wall, a vertex or a contact. The warps of a
/// block share nothing.
template <class Real>
__global__ void __launch_bounds__(warp_block)
    step_worlds(const __grid_constant__ BatchView<Real> batch, std::int64_t worlds,
                std::int64_t steps, std::size_t bytes_per_warp) {
  const std::int64_t world = warp_in_grid();
  if (world >= worlds) {
    return;
  }
  WarpSpace<Real>& space = warp_space<Real>(bytes_per_warp);
  Team<Real> team(space.traversal, nullptr);
  step_world(team, batch, world, steps, space.scratch());
}

/// A warp owns one world, and a lane every 32nd strain probe.
template <class Real>
__global__ void __launch_bounds__(warp_block)
    report_worlds(const __grid_constant__ BatchView<Real> batch, std::int64_t first,
                  std::int64_t worlds, WorldReport* out) {
  if (const std::int64_t index = warp_in_grid(); index < worlds) {
    const Lanes<Real> lanes;
    lanes.write(out[index], report_world(lanes, batch, first + index));
  }
}

/// A warp owns one world, as in step_worlds.
template <class Real>
__global__ void __launch_bounds__(warp_block)
    detect_worlds(const __grid_constant__ BatchView<Real> batch, std::int64_t first,
                  std::int64_t worlds, int body, Vec3<Real> offset, Detection* out) {
  if (const std::int64_t index = warp_in_grid(); index < worlds) {
    Team<Real> team(reinterpret_cast<TraversalSpace<Real>*>(dynamic_shared())[warp_in_block()],
                    nullptr);
    team.write(out[index], detect_body(team, batch, first + index, body, offset));
  }
}

}  // namespace

void check_kernels_load() {
  check(cudaFuncSetAttribute(report_worlds<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, 0),
        "loading the kernels, which may have been built for other GPUs (CMAKE_CUDA_ARCHITECTURES)");
}

template <class Real>
StepPlan Kernels<Real>::plan_step(const ModelView<Real>& model, int device) {
  return plan_blocks(step_worlds<Real>, model, device);
}

template <class Real>
void Kernels<Real>::step(const BatchView<Real>& batch, std::int64_t worlds, std::int64_t steps,
                         const StepPlan& plan, cudaStream_t stream) {
  launch(step_worlds<Real>, cover_warps(plan, worlds), stream, batch, worlds, steps,
         plan.bytes_per_warp);
}

template <class Real>
void Kernels<Real>::report(const BatchView<Real>& batch, std::int64_t first, std::int64_t worlds,
                           WorldReport* out, cudaStream_t stream) {
  launch(report_worlds<Real>, cover(worlds * lane_count, warp_block), stream, batch, first, worlds,
         out);
}

template <class Real>
void Kernels<Real>::detect(const BatchView<Real>& batch, std::int64_t first, std::int64_t worlds,
                           int body, const Vec3<Real>& offset, Detection* out,
                           cudaStream_t stream) {
  launch(detect_worlds<Real>,
         cover(worlds * lane_count, warp_block, max_warps * sizeof(TraversalSpace<Real>)), stream,
         batch, first, worlds, body, offset, out);
}

template struct Kernels<float>;
template struct Kernels<double>;

}  // namespace undula::cuda
