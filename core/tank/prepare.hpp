#pragma once

#include <memory>

#include <undula/batch.hpp>

#include "core/batch/backends.hpp"
#include "core/tank/backend.hpp"

namespace undula::tank {

/// A scene that has passed every check, and the backend that will run it.
struct PreparedTank {
  ChosenBackend chosen;
  TankModel model;
  BatchSize size;
  std::int64_t first_world;
  std::int64_t bytes_per_world;
  std::vector<std::string> warnings;
};

PreparedTank prepare_tank(const Scene& scene, const BatchOptions& options);

/// A batch on the chosen backend, with every world at its start.
std::unique_ptr<BackendTankBatch> start_tank_batch(const Scene& scene,
                                                   const PreparedTank& prepared);

/// The shape of a field for one world.
std::vector<std::int64_t> field_shape(const TankModel& model, Field field, int body);

std::vector<double> read_field(BackendTankBatch& batch, const TankModel& model, std::int64_t worlds,
                               Field field, int body = 0);

void read_reports(BackendTankBatch& batch, std::int64_t first, std::span<WorldReport> out);

}  // namespace undula::tank
