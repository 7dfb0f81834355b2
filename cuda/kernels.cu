#include "cuda/kernels.hpp"

#include <utility>

#include "core/dynamics/step.hpp"
#include "cuda/warp_space.cuh"

namespace undula::cuda {
namespace {

/// Worlds that a multiprocessor should hold at once. More would leave them too few registers.
constexpr int resident_worlds = 8;

/// What a body of one pack of modes keeps in shared memory too, after its mode vectors.
template <class Real>
struct Caches {
  static constexpr int size = propagator_vectors * lane_count;

  Real propagators[size];
  StoredContact<Real> contacts[settings::max_contacts];
  Division division;  ///< At the start of the launch.
};

/// step_world with Caches.
template <class Real>
UNDULA_TEAM void step_on_chip(Team<Real>& team, const BatchView<Real>& batch, std::int64_t world,
                              std::int64_t steps, const Scratch<Real>& scratch) {
  auto& caches =
      *reinterpret_cast<Caches<Real>*>(scratch.vectors + Scratch<Real>::vector_count * lane_count);
  ActiveBody<Real> body = load_body(team, batch, world, 0, 1, scratch);
  Real* propagators = std::exchange(body.propagators, caches.propagators);
  StoredContact<Real>* contacts = std::exchange(body.stored_contacts, caches.contacts);
  copy_modes(team, propagators, caches.propagators, caches.size);
  team.for_each(body.state.contact_count, [&](int i) { caches.contacts[i] = contacts[i]; });
  team.write(caches.division, body.cached_division);

  advance_world(team, batch, world, steps, body);

  team.for_each(body.state.contact_count, [&](int i) { contacts[i] = caches.contacts[i]; });
  if (body.cached_division.spans != caches.division.spans ||
      body.cached_division.substeps != caches.division.substeps) {
    copy_modes(team, caches.propagators, propagators, caches.size);
  }
}

/// A block is one warp, and owns one world for all of `steps`, with the state in registers and
/// shared memory. A lane owns every 32nd mode, and in turn a tree node, a wall, a vertex or a
/// contact.
///
/// The copies tell the compiler that there is one body, and with `one_pack` that loops over its
/// modes run once. Its shape's numbers then need neither loads nor registers.
template <class Real, bool one_pack>
__global__ void __launch_bounds__(lane_count, resident_worlds)
    step_worlds(BatchView<Real> batch, ShapeView<Real> shape, std::int64_t steps) {
  const BodyLayout layout{0, 0};
  shape.stride = one_pack ? lane_count : shape.stride;
  batch.model.body_count = 1;
  batch.model.total_modes = shape.stride;
  batch.model.bodies = &layout;
  batch.model.shapes = &shape;
  WarpSpace<Real>& space = *reinterpret_cast<WarpSpace<Real>*>(dynamic_shared());
  Team<Real> team(space.traversal, nullptr);
  if constexpr (one_pack) {
    step_on_chip(team, batch, blockIdx.x, steps, space.scratch());
  } else {
    step_world(team, batch, blockIdx.x, steps, space.scratch());
  }
}

template <class Real>
auto step_kernel(int stride) {
  return stride == lane_count ? step_worlds<Real, true> : step_worlds<Real, false>;
}

/// A warp owns one world, and a lane every 32nd strain probe.
template <class Real>
__global__ void __launch_bounds__(warp_block, 1)
    report_worlds(const __grid_constant__ BatchView<Real> batch, std::int64_t first,
                  std::int64_t worlds, WorldReport* out) {
  if (const std::int64_t index = warp_in_grid(); index < worlds) {
    const Lanes<Real> lanes;
    lanes.write(out[index], report_world(lanes, batch, first + index));
  }
}

/// A warp owns one world, as in step_worlds.
template <class Real>
__global__ void __launch_bounds__(warp_block, 1)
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
  return plan_blocks(step_kernel<Real>(model.max_stride), model, device);
}

template <class Real>
void Kernels<Real>::step(const BatchView<Real>& batch, const ShapeView<Real>& shape,
                         std::int64_t worlds, std::int64_t steps, const StepPlan& plan,
                         cudaStream_t stream) {
  const std::size_t bytes =
      plan.bytes_per_warp + (shape.stride == lane_count ? sizeof(Caches<Real>) : 0);
  launch(step_kernel<Real>(shape.stride), cover(worlds * lane_count, lane_count, bytes), stream,
         batch, shape, steps);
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
