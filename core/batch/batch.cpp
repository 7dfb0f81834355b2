// A batch's life, and what it says of itself. core/host holds its arrays.

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/parts.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/scene/suggest.hpp"
#include "core/tank/worlds.hpp"

namespace undula {

BatchParts::BatchParts(const Scene& given, const BatchOptions& options,
                       const ModalCallback& on_progress)
    : model(has_figures_or_fluid(given) ? tank::make_tank_worlds(given, options, on_progress)
                                        : make_elastic_worlds(given, options, on_progress)),
      scene(given),
      sampler(given),
      device(model->preparation().chosen.backend->device()),
      warnings(model->preparation().warnings),
      first_world(options.first_world),
      checked_first(first_world),
      checked_end(first_world + model->preparation().size.worlds),
      live(std::make_unique<LiveWorlds>(*model, sampler, checked_end - first_world, body_count())) {
  live->episodes().load(sampler, first_world);
}

BatchParts& BatchParts::of(Batch& batch) {
  return *batch.parts_;
}

LiveWorlds& BatchParts::worlds() const {
  if (!live) {
    throw InputError("the batch has no worlds, because load_worlds() ran out of memory");
  }
  return *live;
}

Batch::Batch(const Scene& scene, const BatchOptions& options) : Batch(scene, options, {}) {}

Batch::Batch(const Scene& scene, const BatchOptions& options,
             const ModalCallback& on_modal_progress)
    : parts_(std::make_unique<Parts>(scene, options, on_modal_progress)) {}
Batch::Batch(Batch&&) noexcept = default;
Batch& Batch::operator=(Batch&&) noexcept = default;
Batch::~Batch() = default;

void Batch::step(std::int64_t count) {
  // A world's time is its count of steps as a double.
  constexpr std::int64_t most_steps = std::int64_t{1} << 53;
  if (count < 0 || count > most_steps - parts_->steps) {
    throw InputError(fmt::format("cannot take {} steps", count));
  }
  LiveWorlds& live = parts_->worlds();
  if (count > 0) {
    live.backend().step(count);
    parts_->steps += count;
    live.refresh_views();
  }
}

void Batch::wait() {
  parts_->worlds().backend().wait();
}

void Batch::set_stream(StreamHandle stream) {
  parts_->worlds().memory().set_stream(stream);
  parts_->stream = stream;
}

StreamHandle Batch::stream() const {
  return parts_->worlds().memory().stream_handle();
}

void Batch::follow(StreamHandle other) {
  parts_->worlds().memory().follow(other);
}

void Batch::precede(StreamHandle other) {
  parts_->worlds().memory().precede(other);
}

void Batch::check_worlds(std::int64_t first_world, std::int64_t count) {
  if (first_world < 0 || count < 1 ||
      first_world > std::numeric_limits<std::int64_t>::max() - count) {
    throw InputError(fmt::format("there are no {} worlds from world {} on", count, first_world));
  }
  Parts& parts = *parts_;
  if (first_world >= parts.checked_first && first_world + count <= parts.checked_end) {
    return;
  }
  std::vector<std::string> found;
  parts.model->check_starts(parts.scene, first_world, count, found);
  for (const std::string& warning : found) {
    if (std::ranges::find(parts.warnings, warning) == parts.warnings.end()) {
      parts.warnings.push_back(warning);
    }
  }
  parts.checked_first = first_world;
  parts.checked_end = first_world + count;
}

void Batch::load_worlds(std::int64_t first_world, std::int64_t count) {
  Parts& parts = *parts_;
  const Preparation& preparation = parts.model->preparation();
  if (count != worlds()) {
    check_fit(preparation, count, worlds() * bytes_per_world());
  }
  check_worlds(first_world, count);
  if (count != worlds()) {
    parts.live.reset();
    parts.live =
        std::make_unique<LiveWorlds>(*parts.model, parts.sampler, count, parts.body_count());
    parts.live->memory().set_stream(parts.stream);
  }
  parts.live->forget_views();
  parts.live->episodes().load(parts.sampler, first_world);
  parts.first_world = first_world;
  parts.steps = 0;
}

std::int64_t Batch::fitting_worlds() const {
  return worlds_that_fit(parts_->model->preparation(), worlds() * bytes_per_world());
}

void Batch::read(std::span<WorldReport> out, std::int64_t first) {
  if (first < 0 || first > worlds() - static_cast<std::int64_t>(out.size())) {
    throw InputError(fmt::format("cannot read {} reports from world {} on: the batch has {} worlds",
                                 out.size(), first, worlds()));
  }
  parts_->worlds().backend().read_reports(first, out);
}

std::vector<WorldReport> Batch::reports() {
  std::vector<WorldReport> all(worlds());
  read(all);
  return all;
}

std::int64_t Batch::worlds() const {
  return parts_->live ? parts_->live->count() : 0;
}

std::int64_t Batch::first_world() const {
  return parts_->first_world;
}

std::int64_t Batch::steps_taken() const {
  return parts_->steps;
}

Precision Batch::precision() const {
  return parts_->model->preparation().size.precision;
}

const Scene& Batch::scene() const {
  return parts_->scene;
}

const SurfaceMesh& Batch::surface(int body) const {
  check_body(body, parts_->body_count());
  return parts_->model->surface(body);
}

std::vector<std::string> Batch::joint_names(int body) const {
  check_body(body, parts_->body_count());
  return parts_->model->joint_names(body);
}

std::vector<std::string> Batch::link_names(int body) const {
  check_body(body, parts_->body_count());
  return parts_->model->link_names(body);
}

std::vector<std::string> Batch::target_names(int body) const {
  check_body(body, parts_->body_count());
  return parts_->model->target_names(body);
}

std::vector<std::string> Batch::driven_fixture_names() const {
  std::vector<std::string> names;
  for (const auto* fixtures : {&scene().containers, &scene().obstacles}) {
    for (const Fixture& fixture : *fixtures) {
      if (fixture.driven) {
        names.push_back(fixture.name);
      }
    }
  }
  return names;
}

std::vector<std::string> Batch::body_names() const {
  std::vector<std::string> names;
  names.reserve(parts_->body_count());
  for (const Body& body : scene().bodies) {
    names.push_back(body.name);
  }
  for (const Articulation& articulation : scene().articulations) {
    names.push_back(articulation.name);
  }
  return names;
}

int Batch::body_index(std::string_view name) const {
  const std::vector<std::string> names = body_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(fmt::format("the scene has no body '{}'; {}", name,
                                 suggest(name, {names.begin(), names.end()})));
  }
  return static_cast<int>(found - names.begin());
}

const Device& Batch::device() const {
  return parts_->device;
}

const std::string& Batch::device_reason() const {
  return parts_->model->preparation().chosen.reason;
}

std::int64_t Batch::bytes_per_world() const {
  return parts_->model->preparation().bytes_per_world;
}

const std::vector<std::string>& Batch::warnings() const {
  return parts_->warnings;
}

}  // namespace undula
