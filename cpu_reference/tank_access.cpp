// It has a UNDULA_ISA of its own, so that the linker never gives a step this file's slower copies.
#include "cpu_reference/tank_access.hpp"

#include "core/tank/access.hpp"
#include "cpu_reference/gang.hpp"

namespace undula::cpu {

template <class Real>
void access_tanks(const tank::TankView<Real>& view, const Access& access, std::int64_t first,
                  std::int64_t last, const tank::TankSpace<Real>& space) {
  UNDULA_ISA::Gang gang;
  for (std::int64_t index = first; index < last; ++index) {
    tank::access_world(gang, view, access, index, space);
  }
}

template void access_tanks(const tank::TankView<float>&, const Access&, std::int64_t, std::int64_t,
                           const tank::TankSpace<float>&);
template void access_tanks(const tank::TankView<double>&, const Access&, std::int64_t, std::int64_t,
                           const tank::TankSpace<double>&);

}  // namespace undula::cpu
