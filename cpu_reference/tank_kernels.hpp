#pragma once

#include "core/tank/views.hpp"

// The CPU's loops over tank worlds. tank_kernels.cpp is compiled once for each instruction set.
namespace undula::cpu {

template <class Real>
struct TankKernels {
  /// The worlds from `first` to before `last`.
  void (*step)(const tank::TankView<Real>&, std::int64_t first, std::int64_t last,
               std::int64_t steps, const tank::TankSpace<Real>&);
  void (*probe)(const tank::TankView<Real>&, std::int64_t world, double* out,
                const tank::TankSpace<Real>&);
};

struct TankKernelSet {
  TankKernels<float> single_precision;
  TankKernels<double> double_precision;
};

namespace baseline {
extern const TankKernelSet tank_kernel_set;
}

namespace avx2 {
extern const TankKernelSet tank_kernel_set;
}

}  // namespace undula::cpu
