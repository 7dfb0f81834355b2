#pragma once

#include <cuda_runtime_api.h>

#include "cuda/gangs.hpp"

namespace undula::cuda {

template <class Real>
struct TankKernels {
  /// Without the spaces. `device` must be the current one.
  static Gangs<Real> plan(const tank::TankModelView& model, std::int64_t worlds, int device);

  /// One launch for any number of steps.
  static void step(const tank::TankView<Real>& view, std::int64_t worlds, std::int64_t steps,
                   const Gangs<Real>& gangs, cudaStream_t stream);

  /// See tank::probe_world().
  static void probe(const tank::TankView<Real>& view, std::int64_t world, double* out,
                    const Gangs<Real>& gangs, cudaStream_t stream);
};

extern template struct TankKernels<float>;
extern template struct TankKernels<double>;

}  // namespace undula::cuda
