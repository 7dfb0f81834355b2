#include "core/batch/prepare.hpp"

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/compile.hpp"
#include "core/batch/storage.hpp"
#include "core/batch/worlds.hpp"

namespace undula {

void check_fit(const Backend& backend, std::int64_t worlds, std::int64_t bytes_per_world,
               std::int64_t crew_bytes) {
  const std::int64_t free_bytes = backend.free_bytes();
  const std::int64_t fitting = max<std::int64_t>(0, free_bytes - crew_bytes) / bytes_per_world;
  if (worlds > fitting) {
    throw InputError(fmt::format(
        "a batch of {} worlds cannot fit: it needs {:.3g} GB of memory, and {} has {:.3g} GB free, "
        "enough for about {} worlds",
        worlds,
        1e-9 * (static_cast<double>(worlds) * static_cast<double>(bytes_per_world) +
                static_cast<double>(crew_bytes)),
        backend.device().name, 1e-9 * static_cast<double>(free_bytes), fitting));
  }
}

BatchSize batch_size(const Scene& scene, const BatchOptions& options) {
  if (options.worlds < 0 || options.first_world < 0 || options.threads < 0) {
    throw InputError("a batch's worlds, first_world and threads must not be negative");
  }
  const BatchSize size{options.worlds > 0 ? options.worlds : scene.simulation.worlds,
                       options.precision, options.threads};
  if (options.first_world > std::numeric_limits<std::int64_t>::max() - size.worlds) {
    throw InputError("a batch's first_world is too large");
  }
  return size;
}

PreparedScene prepare_scene(const Scene& scene, const BatchOptions& options,
                            const ModalCallback& on_progress) {
  check_scene(scene);
  const BatchSize size = batch_size(scene, options);
  ChosenBackend chosen = choose_backend(options.backend, options.device);
  ModelBuilder builder(scene);
  const std::int64_t bytes = options.precision == Precision::float32
                                 ? bytes_per_world<float>(builder.model())
                                 : bytes_per_world<double>(builder.model());
  // One crew is the least that a backend needs; a CPU touches little of its others' memory.
  check_fit(*chosen.backend, size.worlds, bytes,
            options.precision == Precision::float32
                ? bytes_per_crew(model_sizes<float>(builder.model()))
                : bytes_per_crew(model_sizes<double>(builder.model())));
  check_starts(scene, builder.model(), options.first_world, size.worlds, builder.warnings());
  builder.add_modes(options.threads, on_progress);
  return {std::move(chosen),
          std::move(builder.model()),
          size,
          options.first_world,
          bytes,
          std::move(builder.warnings())};
}

std::unique_ptr<BackendBatch> start_batch(const Scene& scene, const PreparedScene& prepared) {
  constexpr std::int64_t staging_bytes = 1 << 22;
  const std::int64_t piece = max<std::int64_t>(1, staging_bytes / prepared.bytes_per_world);
  const std::int64_t worlds = prepared.size.worlds;
  auto batch = prepared.chosen.backend->create_batch(prepared.model, prepared.size);
  const WorldSampler sampler(scene);
  for (std::int64_t first = 0; first < worlds; first += piece) {
    batch->write_worlds(first, start_worlds(sampler, prepared.model, prepared.first_world + first,
                                            min(piece, worlds - first)));
  }
  return batch;
}

std::vector<std::int64_t> field_shape(const Model& model, Field field, int body) {
  const auto bodies = static_cast<std::int64_t>(model.bodies.size());
  check_body(body, bodies);
  switch (field) {
    case Field::orientation:
      return {bodies, 4};
    case Field::energy:
      return {3};
    case Field::modal:
      return {model.shape_of(body).mode_count};
    case Field::vertices:
      return {static_cast<std::int64_t>(model.shape_of(body).vertex_points.size()), 3};
    case Field::joints:
    case Field::joint_velocities:
    case Field::link_poses:
    case Field::fluid_impulse:
    case Field::fluid_velocity:
    case Field::pressure:
      throw InputError("that field needs a scene with an [[articulation]] or a [fluid]");
    default:
      return {bodies, 3};
  }
}

Reading make_reading(const Model& model, std::int64_t worlds, Field field, int body,
                     std::int64_t first, std::size_t values, const OutputArray& out) {
  const std::int64_t each = values_in(field_shape(model, field, body));
  const std::int64_t count = whole_worlds("read", values, each, first, worlds);
  return {field, body, first, count, each, out};
}

std::vector<double> read_field(BackendBatch& batch, const Model& model, std::int64_t worlds,
                               Field field, int body) {
  std::vector<double> values(worlds * values_in(field_shape(model, field, body)));
  batch.read(make_reading(model, worlds, field, body, 0, values.size(),
                          {values.data(), Precision::float64}));
  return values;
}

}  // namespace undula
