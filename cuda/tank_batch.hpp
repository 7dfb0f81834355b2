#pragma once

#include <memory>

#include "core/tank/backend.hpp"

namespace undula::cuda {

/// On the current device, which has `free_bytes` to spare.
std::unique_ptr<tank::BackendTankBatch> make_tank_batch(const tank::TankModel& model,
                                                        std::int64_t worlds, Precision precision,
                                                        std::int64_t free_bytes);

}  // namespace undula::cuda
