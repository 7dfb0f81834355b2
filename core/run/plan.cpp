#include "core/run/plan.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <thread>

#include <fmt/core.h>
#include <undula/error.hpp>
#include <undula/ranks.hpp>

#include "core/batch/backend.hpp"
#include "core/batch/plugin.hpp"
#include "core/run/copy_draws.hpp"
#include "core/run/inputs.hpp"
#include "core/run/params_files.hpp"
#include "core/scene/target.hpp"
#include "core/view/run_page.hpp"

namespace undula {
namespace {

Ranks::Place place_of(const RunOptions& options) {
  if (options.ranks != nullptr) {
    return options.ranks->place();
  }
  cpu_set_t cores;
  return {.cores = sched_getaffinity(0, sizeof cores, &cores) == 0
                       ? CPU_COUNT(&cores)
                       : std::max(1, static_cast<int>(std::thread::hardware_concurrency()))};
}

int threads_of(const RunOptions& options) {
  return options.batch.threads > 0 ? options.batch.threads : place_of(options).cores;
}

/// Without opening them, which would take memory on each.
int gpu_count() {
  try {
    return std::max(1, plugin_table<PluginTable>(plugin_entry_name, plugin_version).device_count());
  } catch (const Error&) {
    return 1;  // Making the batch says why.
  }
}

std::vector<std::string> unmet_rows(RunResult& result) {
  const std::int64_t worlds = result.scene.simulation.worlds;
  for (const Variation& variation : result.scene.variations) {
    if (variation.kind == Variation::Kind::column) {
      const auto rows = static_cast<std::int64_t>(
          variation.rows->size() / find_varied_target(result.scene, variation).count);
      if (worlds < rows) {
        return {fmt::format("the run covers only {} of the {} rows of parameters", worlds, rows)};
      }
      if (worlds > rows) {
        return {fmt::format("the {} rows of parameters repeat, to fill {} worlds", rows, worlds)};
      }
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> RunResult::body_names() const {
  return body_names_of(scene);
}

std::optional<double> RunResult::body_steps_per_second() const {
  const std::size_t bodies = scene.bodies.size() + scene.articulations.size();
  const std::int64_t stepped = scene.simulation.worlds - resumed_worlds;
  if (device.emulated || !complete || steps == 0 || bodies == 0 || seconds.step <= 0 ||
      stepped == 0) {
    return std::nullopt;
  }
  return static_cast<double>(stepped) * static_cast<double>(bodies) * static_cast<double>(steps) /
         seconds.step;
}

void warn(RunResult& result, const RunOptions& options, const std::vector<std::string>& warnings) {
  std::set<std::string> given(result.warnings.begin(), result.warnings.end());
  for (const std::string& warning : warnings) {
    if (given.insert(warning).second) {
      result.warnings.push_back(warning);
      if (options.on_warning && place_of(options).rank == 0) {
        options.on_warning(warning);
      }
    }
  }
}

Schedule schedule_of(const Scene& scene) {
  return {scene.simulation.dt, scene.simulation.duration, scene.output.every};
}

RunResult plan_run(const Scene& scene, const RunOptions& options) {
  check_scene(scene);
  const BatchOptions& batch = options.batch;
  if (batch.worlds < 0 || batch.first_world < 0 || batch.threads < 0 || options.chunk < 0) {
    throw InputError("a run's worlds, first_world, threads and chunk must not be negative");
  }
  const Schedule schedule = schedule_of(scene);
  RunResult result;
  result.scene = scene;
  Simulation& simulation = result.scene.simulation;
  simulation.dt = schedule.dt();
  simulation.worlds = options.batch.worlds != 0 ? options.batch.worlds : simulation.worlds;
  const std::int64_t cells = WorldSampler(result.scene).grid_size();

  result.precision = options.batch.precision;
  result.first_world = options.batch.first_world;
  result.inputs = input_checksums(scene);
  result.ranks = place_of(options).count;
  result.steps = schedule.steps();
  result.frames = scene.output.fields.empty() ? 0 : schedule.frames();
  result.files = array_files(scene);
  result.files.insert(result.files.begin(), {"run.json", "summary.csv"});
  std::ranges::copy(CopyDraws(result.scene).files(), std::back_inserter(result.files));
  std::ranges::move(params_files(scene), std::back_inserter(result.files));
  if (view::has_player()) {
    result.files.emplace_back(view::page_file);
  }

  warn(result, options, scene.warnings);
  warn(result, options, unmet_fields(scene));
  constexpr double unnoticeable = 1e-5;  // Relative; the digits that one leaves off 1/60.
  if (std::abs(simulation.dt / scene.simulation.dt - 1) > unnoticeable) {
    warn(result, options,
         {fmt::format("the duration, {} s, is not a multiple of dt = {} s, so the step is "
                      "changed to {:.6g} s",
                      simulation.duration, scene.simulation.dt, simulation.dt)});
  }
  if (simulation.worlds < cells) {
    warn(result, options,
         {fmt::format("the run covers only {} of the {} cells in the grid of [vary]",
                      simulation.worlds, cells)});
  }
  warn(result, options, unmet_rows(result));
  return result;
}

BatchOptions first_batch_options(const RunOptions& options, BackendKind backend) {
  BatchOptions batch = options.batch;
  batch.backend = backend;
  batch.worlds = 1;
  batch.threads = threads_of(options);
  if (const int local_rank = place_of(options).local_rank;
      local_rank > 0 && backend != BackendKind::cpu) {
    batch.device = (batch.device + local_rank) % gpu_count();
  }
  return batch;
}

void describe_batch(RunResult& result, const Batch& batch) {
  result.device = batch.device();
  result.device_reason = batch.device_reason();
  result.bytes_per_world = batch.bytes_per_world();
  for (const Articulation& articulation : result.scene.articulations) {
    const auto body = static_cast<int>(result.scene.bodies.size() + result.figures.size());
    result.figures.push_back({articulation.name, batch.joint_names(body), batch.link_names(body)});
  }
}

ChunkLimits chunk_limits(const RunOptions& options, const Batch& batch, const Layout& layout) {
  const int ranks = place_of(options).count;
  const ChunkLimits limits{.gpu = batch.device().backend == "cuda",
                           .threads = threads_of(options),
                           .fitting_worlds = batch.fitting_worlds(),
                           .state_bytes = batch.bytes_per_world(),
                           .output_bytes = layout.world_bytes(),
                           .fair_share = (layout.worlds + ranks - 1) / ranks,
                           .fixed = std::min(options.chunk, layout.worlds)};
  if (limits.fixed > limits.fitting_worlds) {
    throw OutOfMemory(fmt::format("a chunk of {} worlds cannot fit: {} has memory for about {}",
                                  limits.fixed, batch.device().name, limits.fitting_worlds));
  }
  return limits;
}

}  // namespace undula
