#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "core/dynamics/inspection.hpp"

// The launches over a batch's worlds. Each only queues work, and every pointer is on the device.
namespace undula::cuda {

/// How the step kernel's blocks are laid out for one model.
struct StepPlan {
  int warps_per_block;
  std::size_t bytes_per_warp;  ///< Of shared memory.
};

/// Throws if the plug-in holds no code that the current device can run.
void check_kernels_load();

template <class Real>
struct Kernels {
  /// Throws InputError if a body has more modes than shared memory holds.
  static StepPlan plan_step(const ModelView<Real>& model, int device);

  /// `shape` is the host's copy of that of the worlds' one body.
  static void step(const BatchView<Real>& batch, const ShapeView<Real>& shape, std::int64_t worlds,
                   std::int64_t steps, const StepPlan& plan, cudaStream_t stream);

  static void report(const BatchView<Real>& batch, std::int64_t first, std::int64_t worlds,
                     WorldReport* out, cudaStream_t stream);

  static void detect(const BatchView<Real>& batch, std::int64_t first, std::int64_t worlds,
                     int body, const Vec3<Real>& offset, Detection* out, cudaStream_t stream);
};

extern template struct Kernels<float>;
extern template struct Kernels<double>;

}  // namespace undula::cuda
