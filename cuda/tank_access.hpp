#pragma once

#include <cuda_runtime_api.h>

#include "cuda/gangs.hpp"

namespace undula {
struct Access;
}

namespace undula::cuda {

template <class Real>
struct TankAccess {
  /// The most blocks of a cooperative launch. `device` must be the current one.
  static int resident(int block_threads, int device);

  static void apply(const tank::TankView<Real>& view, const Access& access,
                    const Gangs<Real>& gangs, cudaStream_t stream);
};

extern template struct TankAccess<float>;
extern template struct TankAccess<double>;

}  // namespace undula::cuda
