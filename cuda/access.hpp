#pragma once

#include <cuda_runtime_api.h>

#include "core/batch/solids.hpp"
#include "core/batch/views.hpp"
#include "core/host/access.hpp"

namespace undula::cuda {

/// Queues anything but reading vertices. `stride` is that of the access's body.
template <class Real>
void apply_access(const BatchView<Real>& batch, const Solids& solids, const Access& access,
                  int stride, cudaStream_t stream);

}  // namespace undula::cuda
