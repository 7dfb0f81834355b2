#include "core/modal/advance.hpp"
#include "core/modal/backend.hpp"
#include "core/modal/observe.hpp"
#include "cuda/expansion.cuh"
#include "cuda/memory.hpp"
#include "cuda/prefetch.cuh"

// The products with the basis are kernels of our own: they feed the state, so each instance's sums
// must have one order, whatever the number of instances.
namespace undula::cuda {
namespace {

using modal::View;

constexpr int warp = 32;
constexpr int block_size = 256;
constexpr int warps = block_size / warp;

/// Instances that share each load from the basis.
constexpr int tile = warps;

UNDULA_HOST_DEVICE std::int64_t groups_of(std::int64_t size, std::int64_t count) {
  return (count + size - 1) / size;
}

struct WarpLanes {
  static constexpr int count = warp;
  static __device__ int first() { return static_cast<int>(threadIdx.x % warp); }
  static __device__ bool all(bool condition) {
    __syncwarp();
    return __all_sync(~0U, condition) != 0;
  }
};

/// A block owns 32 columns for a tile of instances, and a lane one of those columns. The block
/// takes in 256 rows of forces at a time, of which each warp sums 32. At the end a warp owns an
/// instance.
template <class Real>
__global__ void __launch_bounds__(block_size) project_forces(View<Real> view, RealSource forces) {
  __shared__ Real shared[tile][block_size];
  const std::int64_t groups = groups_of(warp, view.columns);
  const std::int64_t first = blockIdx.x / groups * tile;
  const std::int64_t column = blockIdx.x % groups * warp + threadIdx.x % warp;
  const int own = static_cast<int>(threadIdx.x / warp);
  Real sums[tile] = {};
  for (std::int64_t start = 0; start < view.rows; start += block_size) {
    const std::int64_t row = start + threadIdx.x;
    for (int k = 0; k < tile; ++k) {
      const bool inside = first + k < view.instances && row < view.rows;
      shared[k][threadIdx.x] =
          inside ? static_cast<Real>(forces[(first + k) * view.rows + row]) : 0;
    }
    __syncthreads();
    for (int i = own * warp; i < (own + 1) * warp && start + i < view.rows && column < view.columns;
         ++i) {
      const Real shape = view.projection[(start + i) * view.columns + column];
      for (int k = 0; k < tile; ++k) {
        sums[k] = ::fma(shape, shared[k][i], sums[k]);
      }
    }
    __syncthreads();
  }
  for (int k = 0; k < tile; ++k) {
    shared[k][threadIdx.x] = sums[k];
  }
  __syncthreads();
  if (first + own < view.instances && column < view.columns) {
    Real total = 0;
    for (unsigned i = threadIdx.x % warp; i < block_size; i += warp) {
      total += shared[own][i];
    }
    view.loads[(first + own) * view.columns + column] = total;
  }
}

/// A warp owns an instance, and a lane every 32nd column.
template <class Real>
__global__ void __launch_bounds__(block_size)
    advance_instances(View<Real> view, modal::StepRequest request) {
  if (const std::int64_t instance = thread_in_grid() / warp; instance < view.instances) {
    prefetch(view.intervals + instance);
    if (WarpLanes::first() < view.modes) {
      const std::int64_t mode = instance * view.modes + WarpLanes::first();
      prefetch(view.steps + mode);
      prefetch(view.coordinates + mode);
      prefetch(view.velocities + mode);
      if (const RealSource& forces = request.modal_forces; forces.data != nullptr) {
        prefetch(static_cast<const float*>(forces.data) + (forces.wide ? 2 : 1) * mode);
      }
    }
    modal::advance_instance<WarpLanes>(view, request, instance);
  }
}

/// The same.
template <class Real>
__global__ void __launch_bounds__(block_size)
    write_instances(View<Real> view, modal::WriteRequest request) {
  if (const std::int64_t instance = thread_in_grid() / warp; instance < view.instances) {
    modal::write_instance<WarpLanes>(view, request, instance);
  }
}

/// A thread owns an element.
template <class Real>
__global__ void __launch_bounds__(block_size)
    read_instances(View<Real> view, modal::ReadRequest request) {
  if (const std::int64_t index = thread_in_grid(); index < view.instances * request.size) {
    read_element(view, request, index);
  }
}

template <class Real>
struct StepperSource {
  const View<Real>& view;
  const modal::ReadRequest& request;

  UNDULA_TEAM std::int64_t instances() const { return view.instances; }
  UNDULA_TEAM std::int64_t rows() const { return view.rows; }
  UNDULA_TEAM int modes() const { return view.modes; }
  UNDULA_TEAM const Real* shapes() const { return view.shapes; }
  UNDULA_TEAM Real rest(std::int64_t row) const { return static_cast<Real>(view.rest[row]); }
  UNDULA_TEAM void put(std::int64_t index, double value) const { request.out.set(index, value); }

  UNDULA_TEAM Real start(std::int64_t, std::int64_t) const { return 0; }

  UNDULA_TEAM Real weight(std::int64_t instance, int mode) const {
    return weight_of(view, request.field, instance, mode);
  }

  UNDULA_TEAM modal::Placement<Real> placement(std::int64_t instance) const {
    return placement_of(view, request, instance);
  }
};

/// See Expansion.
template <class Real>
__global__ void __launch_bounds__(expansion_block, 4)
    expand_modes(const __grid_constant__ View<Real> view,
                 const __grid_constant__ modal::ReadRequest request) {
  expand<Real>(StepperSource<Real>{view, request});
}

template <class Real>
class CudaStepper final : public modal::BackendStepper {
 public:
  CudaStepper(const View<Real>& view, const DeviceMemory& memory) : view_(view), memory_(memory) {}

  void step(const modal::StepRequest& request) override {
    if (request.vertex_forces.data != nullptr) {
      queue(project_forces<Real>, tiles() * groups_of(warp, view_.columns), request.vertex_forces);
    }
    queue(advance_instances<Real>, groups_of(warps, view_.instances), request);
  }

  void read(const modal::ReadRequest& request) override {
    if (modal::is_at_vertices(request.field)) {
      const DeviceScope scope(memory_.device());
      launch(expand_modes<Real>, cover_expansion<Real>(view_.instances, view_.rows),
             memory_.stream(), view_, request);
    } else {
      queue(read_instances<Real>, groups_of(block_size, view_.instances * request.size), request);
    }
  }

  void write(const modal::WriteRequest& request) override {
    queue(write_instances<Real>, groups_of(warps, view_.instances), request);
  }

 private:
  std::int64_t tiles() const { return groups_of(tile, view_.instances); }

  template <class Request>
  void queue(void (*kernel)(View<Real>, Request), std::int64_t blocks, const Request& request) {
    const DeviceScope scope(memory_.device());
    launch(kernel, cover(blocks * block_size, block_size), memory_.stream(), view_, request);
  }

  View<Real> view_;
  const DeviceMemory& memory_;
};

std::unique_ptr<modal::BackendStepper> open_stepper(const modal::AnyView& view, Memory& memory) {
  return modal::make_for<CudaStepper>(view, static_cast<DeviceMemory&>(memory));
}

}  // namespace
}  // namespace undula::cuda

extern "C" [[gnu::visibility("default")]] const undula::modal::StepperPlugin*
undula_cuda_stepper_plugin() {
  static constexpr undula::modal::StepperPlugin table{undula::modal::stepper_plugin_version,
                                                      undula::cuda::open_stepper};
  return &table;
}
