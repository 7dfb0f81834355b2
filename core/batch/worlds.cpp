#include "core/batch/worlds.hpp"

#include <functional>
#include <numeric>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/host/episodes.hpp"

namespace undula {

Preparation begin_preparation(const Scene& scene, const BatchOptions& options) {
  check_scene(scene);
  if (options.worlds < 0 || options.first_world < 0 || options.threads < 0) {
    throw InputError("a batch's worlds, first_world and threads must not be negative");
  }
  const BatchSize size{options.worlds > 0 ? options.worlds : scene.simulation.worlds,
                       options.precision, options.threads};
  if (options.first_world > std::numeric_limits<std::int64_t>::max() - size.worlds) {
    throw InputError("a batch's first_world is too large");
  }
  return {choose_backend(options.backend, options.device), size, options.first_world};
}

void size_preparation(Preparation& preparation, const Scene& scene, std::int64_t state_bytes,
                      std::int64_t working_bytes) {
  preparation.bytes_per_world = state_bytes + Episodes::bytes_per_world(scene);
  preparation.working_bytes = working_bytes;
  check_fit(preparation, preparation.size.worlds);
}

std::int64_t worlds_that_fit(const Preparation& preparation, std::int64_t freed_bytes) {
  const std::int64_t room = preparation.chosen.backend->free_bytes() + freed_bytes;
  return max<std::int64_t>(0, room - preparation.working_bytes) / preparation.bytes_per_world;
}

void check_fit(const Preparation& preparation, std::int64_t worlds, std::int64_t freed_bytes) {
  const std::int64_t fitting = worlds_that_fit(preparation, freed_bytes);
  if (worlds > fitting) {
    const Backend& backend = *preparation.chosen.backend;
    throw OutOfMemory(fmt::format(
        "a batch of {} worlds cannot fit: it needs {:.3g} GB of memory, and {} has {:.3g} GB free, "
        "enough for about {} worlds",
        worlds,
        1e-9 * (static_cast<double>(worlds) * static_cast<double>(preparation.bytes_per_world) +
                static_cast<double>(preparation.working_bytes)),
        backend.device().name, 1e-9 * static_cast<double>(backend.free_bytes() + freed_bytes),
        fitting));
  }
}

std::int64_t values_in(const std::vector<std::int64_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

void check_body(int body, std::int64_t bodies) {
  if (body < 0 || body >= bodies) {
    throw InputError(fmt::format("there is no body {}; the scene has {}", body, bodies));
  }
}

void start_once(BackendWorlds& batch, const Scene& scene, const Preparation& preparation) {
  const WorldSampler sampler(scene);
  Episodes(batch, sampler, preparation.size.worlds).load(sampler, preparation.first_world);
}

std::vector<double> read_once(BackendWorlds& batch, Field field, int body, std::int64_t worlds,
                              std::int64_t each) {
  if (each == 0) {
    return {};
  }
  Memory& memory = batch.memory();
  auto* room = allocate<double>(memory, worlds * each);
  batch.apply({Access::Kind::read, field, body, 0, worlds, each, {room, ElementType::float64}});
  std::vector<double> values = download(memory, room, worlds * each);
  memory.release(room);
  return values;
}

}  // namespace undula
