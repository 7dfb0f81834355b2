#pragma once

#include "core/tank/views.hpp"

// The CPU's loops over tank worlds. tank_kernels.cpp is compiled once for each instruction set.
namespace undula::cpu {

/// Each function handles the worlds from `first` to before `last`: the batch's, or the transfer's.
template <class Real>
struct TankKernels {
  void (*step)(const tank::TankView<Real>&, std::int64_t first, std::int64_t last,
               std::int64_t steps, const tank::TankSpace<Real>&);
  void (*transfer)(const tank::TankView<Real>&, std::int64_t first, std::int64_t last,
                   const tank::Transfer&, const tank::TankSpace<Real>&);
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
