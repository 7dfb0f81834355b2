#pragma once

#include <memory>

#include <undula/batch.hpp>

#include "core/batch/worlds.hpp"
#include "core/tank/backend.hpp"

namespace undula::tank {

/// A scene that has passed every check, and the backend that will run it.
struct PreparedTank : Preparation {
  TankModel model;
};

PreparedTank prepare_tank(const Scene& scene, const BatchOptions& options,
                          const ModalCallback& on_progress = {});

/// A batch on the chosen backend, with every world at its start.
std::unique_ptr<BackendTankBatch> start_tank_batch(const Scene& scene,
                                                   const PreparedTank& prepared);

/// The shape of a field for one world.
std::vector<std::int64_t> field_shape(const TankModel& model, Field field, int body);

std::vector<double> read_field(BackendTankBatch& batch, const TankModel& model, std::int64_t worlds,
                               Field field, int body = 0);

/// One world's couple faces, as [face][FaceValue].
std::vector<double> read_faces(BackendTankBatch& batch, const TankModel& model, std::int64_t world);

}  // namespace undula::tank
