#include "cuda/access.hpp"

#include "core/access/passes.hpp"
#include "cuda/launch.cuh"

namespace undula::cuda {
namespace {

constexpr int block_size = 128;

/// A thread owns one part of a world: a body, a mode or a fixture.
template <class Real>
__global__ void __launch_bounds__(block_size)
    read_parts(const __grid_constant__ BatchView<Real> batch, const __grid_constant__ Access access,
               int parts) {
  if (const std::int64_t item = thread_in_grid(); item < access.worlds * parts) {
    read_item(batch, access, item / parts, static_cast<int>(item % parts));
  }
}

/// The same.
template <class Real>
__global__ void __launch_bounds__(block_size)
    change_parts(const __grid_constant__ BatchView<Real> batch, Solids solids,
                 const __grid_constant__ Access access, int parts) {
  if (const std::int64_t item = thread_in_grid(); item < access.worlds * parts) {
    change_part(batch, solids, access, item / parts, static_cast<int>(item % parts));
  }
}

/// A thread owns a world.
template <class Real>
__global__ void __launch_bounds__(block_size)
    change_worlds(const __grid_constant__ BatchView<Real> batch,
                  const __grid_constant__ Access access) {
  if (const std::int64_t index = thread_in_grid(); index < access.worlds) {
    change_world(batch, access, index);
  }
}

/// The same.
template <class Real>
__global__ void __launch_bounds__(block_size, 1)
    list_worlds(const __grid_constant__ BatchView<Real> batch,
                const __grid_constant__ Access access) {
  if (const std::int64_t index = thread_in_grid(); index < access.worlds) {
    list_contacts(batch, access, index);
  }
}

}  // namespace

template <class Real>
void apply_access(const BatchView<Real>& batch, const Solids& solids, const Access& access,
                  int stride, cudaStream_t stream) {
  const int parts = parts_per_world(batch, access, stride);
  const LaunchShape all_parts = cover(access.worlds * parts, block_size);
  const LaunchShape all_worlds = cover(access.worlds, block_size);
  if (access.kind == Access::Kind::read) {
    launch(read_parts<Real>, all_parts, stream, batch, access, parts);
  } else if (access.kind == Access::Kind::contacts) {
    launch(list_worlds<Real>, all_worlds, stream, batch, access);
  } else {
    launch(change_parts<Real>, all_parts, stream, batch, solids, access, parts);
    launch(change_worlds<Real>, all_worlds, stream, batch, access);
  }
}

template void apply_access(const BatchView<float>&, const Solids&, const Access&, int,
                           cudaStream_t);
template void apply_access(const BatchView<double>&, const Solids&, const Access&, int,
                           cudaStream_t);

}  // namespace undula::cuda
