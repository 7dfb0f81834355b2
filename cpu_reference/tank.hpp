#pragma once

#include <memory>

#include "core/batch/backend.hpp"
#include "core/tank/backend.hpp"

namespace undula::cpu {

std::unique_ptr<tank::BackendTankBatch> make_tank_batch(const tank::TankModel& model,
                                                        const BatchSize& size);

}  // namespace undula::cpu
