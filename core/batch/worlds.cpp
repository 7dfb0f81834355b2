#include "core/batch/worlds.hpp"

#include <functional>
#include <numeric>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/prepare.hpp"

namespace undula {
namespace {

class ElasticWorlds final : public Worlds {
 public:
  ElasticWorlds(const Scene& scene, const BatchOptions& options, const ModalCallback& on_progress)
      : prepared_(prepare_scene(scene, options, on_progress)),
        batch_(start_batch(scene, prepared_)) {
    facts = {prepared_.size.worlds, prepared_.chosen.backend->device(), prepared_.chosen.reason,
             prepared_.bytes_per_world, prepared_.warnings};
  }

  void step(std::int64_t count) override { batch_->step(count); }
  void wait() override { batch_->wait(); }

  std::vector<std::int64_t> shape(Field field, int body) const override {
    return field_shape(prepared_.model, field, body);
  }

  void read(Field field, std::span<float> out, int body, std::int64_t first) override {
    batch_->read(make_reading(prepared_.model, facts.worlds, field, body, first, out.size(),
                              {out.data(), Precision::float32}));
  }

  void read(Field field, std::span<double> out, int body, std::int64_t first) override {
    batch_->read(make_reading(prepared_.model, facts.worlds, field, body, first, out.size(),
                              {out.data(), Precision::float64}));
  }

  /// No field that can be written exists here, as asking for its shape says.
  void write(Field field, std::span<const double>, int body, std::int64_t) override {
    shape(field, body);
  }

  void read_reports(std::int64_t first, std::span<WorldReport> out) override {
    batch_->read_reports(first, out);
  }

  const SurfaceMesh& surface(int body) const override {
    return prepared_.model.shape_of(body).surface;
  }

  std::vector<std::string> joint_names(int) const override { return {}; }
  std::vector<std::string> link_names(int) const override { return {}; }

 private:
  PreparedScene prepared_;
  std::unique_ptr<BackendBatch> batch_;
};

}  // namespace

std::unique_ptr<Worlds> make_elastic_worlds(const Scene& scene, const BatchOptions& options,
                                            const ModalCallback& on_progress) {
  return std::make_unique<ElasticWorlds>(scene, options, on_progress);
}

std::int64_t values_in(const std::vector<std::int64_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

void check_body(int body, std::int64_t bodies) {
  if (body < 0 || body >= bodies) {
    throw InputError(fmt::format("there is no body {}; the scene has {}", body, bodies));
  }
}

std::int64_t whole_worlds(const char* verb, std::size_t values, std::int64_t each,
                          std::int64_t first, std::int64_t worlds) {
  const auto total = static_cast<std::int64_t>(values);
  const std::int64_t count = each > 0 ? total / each : 0;
  if (count * each != total || first < 0 || first > worlds - count) {
    throw InputError(fmt::format(
        "cannot {} {} numbers from world {} on: the batch has {} worlds of {} numbers each", verb,
        total, first, worlds, each));
  }
  return count;
}

}  // namespace undula
