#pragma once

#include "core/host/chores.hpp"
#include "cuda/memory.hpp"

namespace undula::cuda {

/// Queues it on the memory's stream.
void run_chore(const DeviceMemory& memory, const Chore& chore);

}  // namespace undula::cuda
