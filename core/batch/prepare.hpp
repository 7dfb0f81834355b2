#pragma once

#include <memory>
#include <string>
#include <vector>

#include <undula/batch.hpp>

#include "core/batch/backends.hpp"

namespace undula {

/// A scene that has passed every check, with its modes and the backend that will run it.
struct PreparedScene {
  ChosenBackend chosen;
  Model model;
  BatchSize size;
  std::int64_t first_world;
  std::int64_t bytes_per_world;
  std::vector<std::string> warnings;
};

/// Throws InputError if an option is out of range.
BatchSize batch_size(const Scene& scene, const BatchOptions& options);

/// Throws InputError unless the worlds fit, with the working memory of one crew or gang.
void check_fit(const Backend& backend, std::int64_t worlds, std::int64_t bytes_per_world,
               std::int64_t crew_bytes);

PreparedScene prepare_scene(const Scene& scene, const BatchOptions& options,
                            const ModalCallback& on_progress = {});

/// A batch on the chosen backend, with every world at its start.
std::unique_ptr<BackendBatch> start_batch(const Scene& scene, const PreparedScene& prepared);

/// The shape of a field for one world.
std::vector<std::int64_t> field_shape(const Model& model, Field field, int body);

/// Describes `values` numbers of a field, from world `first` on. Throws InputError unless they are
/// whole worlds within a batch of `worlds`.
Reading make_reading(const Model& model, std::int64_t worlds, Field field, int body,
                     std::int64_t first, std::size_t values, const OutputArray& out);

std::vector<double> read_field(BackendBatch& batch, const Model& model, std::int64_t worlds,
                               Field field, int body = 0);

}  // namespace undula
