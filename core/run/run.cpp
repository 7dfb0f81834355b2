#include <undula/run.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/run/array_requests.hpp"
#include "core/run/copy_draws.hpp"
#include "core/run/inputs.hpp"
#include "core/run/recorder.hpp"
#include "core/run/result_folder.hpp"
#include "core/run/summary.hpp"

namespace undula {
namespace {

class Stopwatch {
 public:
  /// Seconds since the last lap.
  double lap() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    return std::chrono::duration<double>(last_ - before).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

/// Steps in calls that are long enough to cost nothing and short enough to show progress.
class Stepper {
 public:
  Stepper(Batch& batch, const RunOptions& options, std::int64_t steps)
      : batch_(batch), options_(options), steps_(steps), stride_(options.on_progress ? 1 : steps) {}

  void advance_to(std::int64_t step) {
    constexpr double shortest_call = 0.1;  // s
    while (batch_.steps_taken() < step) {
      const std::int64_t count = std::min(stride_, step - batch_.steps_taken());
      Stopwatch watch;
      batch_.step(count);
      batch_.wait();
      if (options_.on_progress) {
        if (count == stride_ && watch.lap() < shortest_call) {
          stride_ *= 2;
        }
        options_.on_progress(batch_.steps_taken(), steps_);
      }
    }
  }

 private:
  Batch& batch_;
  const RunOptions& options_;
  std::int64_t steps_;
  std::int64_t stride_;
};

void warn(RunResult& result, const RunOptions& options, const std::vector<std::string>& warnings) {
  std::set<std::string> given(result.warnings.begin(), result.warnings.end());
  for (const std::string& warning : warnings) {
    if (given.insert(warning).second) {
      result.warnings.push_back(warning);
      if (options.on_warning) {
        options.on_warning(warning);
      }
    }
  }
}

/// All that is known before any slow work.
RunResult plan(const Scene& scene, const RunOptions& options, const Schedule& schedule) {
  RunResult result;
  result.scene = scene;
  Simulation& simulation = result.scene.simulation;
  simulation.dt = schedule.dt();
  simulation.worlds = options.batch.worlds != 0 ? options.batch.worlds : simulation.worlds;
  const std::int64_t cells = WorldSampler(result.scene).grid_size();

  result.precision = options.batch.precision;
  result.first_world = options.batch.first_world;
  result.inputs = input_checksums(scene);
  result.steps = schedule.steps();
  result.frames = scene.output.fields.empty() ? 0 : schedule.frames();
  result.files = array_files(scene);
  result.files.insert(result.files.begin(), {"run.json", "summary.csv"});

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
  return result;
}

std::vector<RunResult::Figure> figures_of(const Scene& scene, const Batch& batch) {
  std::vector<RunResult::Figure> figures;
  for (const Articulation& articulation : scene.articulations) {
    const auto body = static_cast<int>(scene.bodies.size() + figures.size());
    figures.push_back({articulation.name, batch.joint_names(body), batch.link_names(body)});
  }
  return figures;
}

void write_run_json(const RunResult& result) {
  OutputFile file(result.folder / "run.json");
  file.append(to_json(result));
  file.finish();
}

}  // namespace

std::vector<std::string> RunResult::body_names() const {
  return body_names_of(scene);
}

std::optional<double> RunResult::body_steps_per_second() const {
  const std::size_t bodies = scene.bodies.size() + scene.articulations.size();
  if (device.emulated || !complete || steps == 0 || bodies == 0 || seconds.step <= 0) {
    return std::nullopt;
  }
  return static_cast<double>(scene.simulation.worlds) * static_cast<double>(bodies) *
         static_cast<double>(steps) / seconds.step;
}

RunResult run_scene(const Scene& scene, const RunOptions& options) {
  Stopwatch watch;
  check_scene(scene);
  const Schedule schedule(scene.simulation.dt, scene.simulation.duration, scene.output.every);
  RunResult result = plan(scene, options, schedule);
  const CopyDraws draws(result.scene);
  result.files.insert(result.files.end(), draws.files().begin(), draws.files().end());
  ResultFolder folder(options.folder, options.if_taken, result.files);

  Batch batch(result.scene, options.batch, options.on_modal_progress);
  Summary summary(result.scene, batch, options.batch.first_world);
  result.device = batch.device();
  result.device_reason = batch.device_reason();
  result.bytes_per_world = batch.bytes_per_world();
  result.figures = figures_of(scene, batch);
  warn(result, options, batch.warnings());
  result.seconds.setup = watch.lap();

  // All input has proved good: from here on the disk changes.
  folder.claim(summary.bytes() + draws.bytes() +
               array_bytes(scene, batch, result.precision, result.frames));
  result.folder = folder.path();
  write_run_json(result);
  if (options.on_start) {
    options.on_start(result);
  }

  Stepper stepper(batch, options, result.steps);
  const auto advance_to = [&](std::int64_t step) {
    result.seconds.write += watch.lap();
    stepper.advance_to(step);
    result.seconds.step += watch.lap();
  };
  if (result.frames == 0) {
    advance_to(result.steps);
  } else {
    Recorder recorder(scene, batch, result.precision, schedule, result.folder);
    for (std::int64_t frame = 0; frame < result.frames; ++frame) {
      advance_to(schedule.step_of(frame));
      recorder.record(frame);
    }
    recorder.finish();
  }

  draws.write(result.folder, options.batch.first_world);
  warn(result, options, summary.finish(result));
  result.seconds.write += watch.lap();
  result.finished_worlds = result.scene.simulation.worlds;
  result.complete = true;
  write_run_json(result);
  return result;
}

}  // namespace undula
