#pragma once

#include <cuda_runtime_api.h>

#include "core/tank/views.hpp"
#include "cuda/gang_space.hpp"

namespace undula::cuda {

/// How a batch of tank worlds is spread over the device. Many worlds get a block each; a few large
/// ones take the whole grid in turn. Both ways give the same bits.
template <class Real>
struct Gangs {
  int block_threads;
  int blocks;
  bool whole_grid;
  const tank::TankSpace<Real>* spaces;  ///< One for each gang, as is the next.
  GangSpace* own_spaces;
};

template <class Real>
struct TankKernels {
  /// Without the spaces. `device` must be the current one.
  static Gangs<Real> plan(const tank::TankModelView& model, std::int64_t worlds, int device);

  /// One launch for any number of steps.
  static void step(const tank::TankView<Real>& view, std::int64_t worlds, std::int64_t steps,
                   const Gangs<Real>& gangs, cudaStream_t stream);

  /// The values are in the device's memory.
  static void transfer(const tank::TankView<Real>& view, const tank::Transfer& request,
                       const Gangs<Real>& gangs, cudaStream_t stream);
};

extern template struct TankKernels<float>;
extern template struct TankKernels<double>;

}  // namespace undula::cuda
