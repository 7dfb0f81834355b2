#pragma once

#include "core/batch/worlds.hpp"

// Scenes of elastic bodies, from their checks to a backend's batch.
namespace undula {

/// A scene that has passed every check, with its modes and the backend that will run it.
struct PreparedScene : Preparation {
  Model model;
};

PreparedScene prepare_scene(const Scene& scene, const BatchOptions& options,
                            const ModalCallback& on_progress = {});

/// A batch on the chosen backend, with every world at its start.
std::unique_ptr<BackendBatch> start_batch(const Scene& scene, const PreparedScene& prepared);

std::vector<double> read_field(BackendBatch& batch, const Model& model, std::int64_t worlds,
                               Field field, int body = 0);

}  // namespace undula
