#include "core/batch/prepare.hpp"

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/compile.hpp"
#include "core/batch/storage.hpp"

namespace undula {
namespace {

std::vector<std::int64_t> field_shape(const Model& model, Field field, int body) {
  const auto bodies = static_cast<std::int64_t>(model.bodies.size());
  check_body(body, bodies);
  switch (field) {
    case Field::orientation:
      return {bodies, 4};
    case Field::energy:
      return {3};
    case Field::enabled:
      return {bodies};
    case Field::modal:
    case Field::modal_velocity:
      return {model.shape_of(body).mode_count};
    case Field::vertices:
    case Field::vertex_forces:
      return {static_cast<std::int64_t>(model.shape_of(body).vertex_points.size()), 3};
    case Field::fixture_poses:
    case Field::fixture_targets:
      if (model.driven_count == 0) {
        throw InputError(fmt::format("{} needs a container or an obstacle with driven = true",
                                     field_name(field)));
      }
      return {model.driven_count, pose_values};
    case Field::joints:
    case Field::joint_velocities:
    case Field::joint_targets:
    case Field::joint_forces:
    case Field::link_poses:
    case Field::fluid_impulse:
    case Field::fluid_velocity:
    case Field::pressure:
      throw InputError(
          fmt::format("{} needs a scene with an [[articulation]] or a [fluid]", field_name(field)));
    default:
      return {bodies, 3};
  }
}

class ElasticWorlds final : public Worlds {
 public:
  ElasticWorlds(PreparedScene prepared, int containers)
      : prepared_(std::move(prepared)), containers_(containers) {}

  const Preparation& preparation() const override { return prepared_; }

  void check_starts(const Scene& scene, std::int64_t first, std::int64_t count,
                    std::vector<std::string>& warnings) const override {
    undula::check_starts(scene, prepared_.model, first, count, warnings);
  }

  std::unique_ptr<BackendWorlds> create(std::int64_t worlds) const override {
    auto batch = prepared_.chosen.backend->create_batch(
        prepared_.model, {worlds, prepared_.size.precision, prepared_.size.threads});
    static_cast<ElasticBatch&>(*batch).check_starts_against(
        place_solids(batch->memory(), prepared_.model, containers_));
    return batch;
  }

  std::vector<std::int64_t> shape(Field field, int body) const override {
    return field_shape(prepared_.model, field, body);
  }

  const SurfaceMesh& surface(int body) const override {
    return prepared_.model.shape_of(body).surface;
  }

  const Model* elastic_model() const override { return &prepared_.model; }

 private:
  PreparedScene prepared_;
  int containers_;
};

template <class Real>
void size_for(Preparation& preparation, const Scene& scene, const Model& model) {
  size_preparation(preparation, scene, bytes_per_world<Real>(model),
                   bytes_per_crew(model_sizes<Real>(model)));
}

}  // namespace

PreparedScene prepare_scene(const Scene& scene, const BatchOptions& options,
                            const ModalCallback& on_progress) {
  Preparation preparation = begin_preparation(scene, options);
  ModelBuilder builder(scene);
  (options.precision == Precision::float32 ? size_for<float> : size_for<double>)(preparation, scene,
                                                                                 builder.model());
  check_starts(scene, builder.model(), options.first_world, preparation.size.worlds,
               builder.warnings());
  builder.add_modes(options.threads, on_progress);
  preparation.warnings = std::move(builder.warnings());
  return {std::move(preparation), std::move(builder.model())};
}

std::unique_ptr<BackendBatch> start_batch(const Scene& scene, const PreparedScene& prepared) {
  auto batch = prepared.chosen.backend->create_batch(prepared.model, prepared.size);
  start_once(*batch, scene, prepared);
  return batch;
}

std::vector<double> read_field(BackendBatch& batch, const Model& model, std::int64_t worlds,
                               Field field, int body) {
  return read_once(batch, field, body, worlds, values_in(field_shape(model, field, body)));
}

std::unique_ptr<Worlds> make_elastic_worlds(const Scene& scene, const BatchOptions& options,
                                            const ModalCallback& on_progress) {
  return std::make_unique<ElasticWorlds>(prepare_scene(scene, options, on_progress),
                                         static_cast<int>(scene.containers.size()));
}

}  // namespace undula
