#pragma once

#include "core/host/access.hpp"
#include "core/tank/views.hpp"

namespace undula::cpu {

/// For the access's own worlds from `first` to before `last`.
template <class Real>
void access_tanks(const tank::TankView<Real>& view, const Access& access, std::int64_t first,
                  std::int64_t last, const tank::TankSpace<Real>& space);

}  // namespace undula::cpu
