#pragma once

#include "core/batch/solids.hpp"
#include "core/batch/views.hpp"
#include "core/host/access.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {

/// Anything but reading vertices.
template <class Real>
void apply_access(ThreadPool& pool, const BatchView<Real>& batch, const Solids& solids,
                  const Access& access);

}  // namespace undula::cpu
