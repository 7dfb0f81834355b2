// As in kernels.cpp, every function that this file emits must carry UNDULA_ISA in its name,
// directly or through the gang's type.
#include "cpu_reference/tank_kernels.hpp"

#include "core/tank/step.hpp"
#include "cpu_reference/gang.hpp"
#include "cpu_reference/subnormals.hpp"

namespace undula::cpu::UNDULA_ISA {
namespace {

template <class Real>
void step(const tank::TankView<Real>& view, std::int64_t first, std::int64_t last,
          std::int64_t steps, const tank::TankSpace<Real>& space) {
  [[maybe_unused]] const FlushSubnormals flush;
  Gang gang;
  for (std::int64_t world = first; world < last; ++world) {
    tank::step_world(gang, view, world, steps, space);
  }
}

template <class Real>
void probe(const tank::TankView<Real>& view, std::int64_t world, double* out,
           const tank::TankSpace<Real>& space) {
  Gang gang;
  tank::probe_world(gang, view, world, out, space);
}

}  // namespace

const TankKernelSet tank_kernel_set{{step<float>, probe<float>}, {step<double>, probe<double>}};

}  // namespace undula::cpu::UNDULA_ISA
