#include "core/view/replay.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <undula/error.hpp>
#include <undula/version.hpp>

namespace undula::view {
namespace {

/// Progress is reported about this often in a world.
constexpr std::int64_t reports_per_world = 200;

Schedule schedule_of(const Scene& scene, double every) {
  if (!(every >= 0)) {
    throw InputError(fmt::format("the time between frames must be positive, not {}", every));
  }
  return {scene.simulation.dt, scene.simulation.duration, every > 0 ? every : scene.output.every};
}

bool is_present(const std::string& backend) {
  return backend == "cpu" || std::ranges::any_of(list_devices().devices, [&](const Device& device) {
           return device.backend == backend;
         });
}

}  // namespace

Replay::Replay(const ReplayOptions& options, const std::vector<std::int64_t>& worlds,
               std::int64_t usual)
    : options_(options),
      saved_(read_results(options.folder)),
      schedule_(schedule_of(saved_.result.scene, options.every)) {
  choose_worlds(worlds, usual);
  summary_ = sample_summary(options.folder, saved_.result.scene,
                            {result_.worlds.begin(), result_.worlds.end()});
  result_.warnings = saved_.changed_inputs;
  result_.matches_run = true;
}

void Replay::choose_worlds(const std::vector<std::int64_t>& worlds, std::int64_t usual) {
  const std::int64_t first = saved_.batch.first_world;
  const std::int64_t last = first + saved_.batch.worlds - 1;
  for (const std::int64_t world : worlds) {
    if (world < first || world > last) {
      throw InputError(fmt::format("{}: there is no world {}; the run has worlds {} to {}",
                                   options_.folder.string(), world, first, last));
    }
    if (std::ranges::find(result_.worlds, world) == result_.worlds.end()) {
      result_.worlds.push_back(world);
    }
  }
  for (std::int64_t world = first; worlds.empty() && world < first + usual && world <= last;
       ++world) {
    result_.worlds.push_back(world);
  }
}

BatchOptions Replay::batch_options(std::int64_t world) {
  BatchOptions batch = saved_.batch;
  batch.first_world = world;
  batch.worlds = 1;
  batch.threads = options_.threads;
  if (options_.backend != BackendKind::automatic) {
    batch.backend = options_.backend;
  } else if (!is_present(saved_.result.device.backend)) {
    batch.backend = BackendKind::cpu;
    result_.warnings.emplace_back(
        "the run used CUDA, which is missing here, so the CPU replays it");
  }
  return batch;
}

Batch& Replay::begin(std::int64_t world) {
  if (batch_) {
    batch_->load_worlds(world, 1);
  } else {
    batch_ = std::make_unique<Batch>(saved_.result.scene, batch_options(world),
                                     options_.on_modal_progress);
    result_.device = batch_->device();
  }
  step_ = 0;
  first_energy_ = total_energy();
  return *batch_;
}

void Replay::advance_to(std::int64_t step) {
  const std::int64_t steps = schedule_.steps();
  while (step_ < step) {
    const std::int64_t count = std::min(step - step_, 1 + steps / reports_per_world);
    batch_->step(count);
    step_ += count;
    if (options_.on_progress) {
      batch_->wait();
      options_.on_progress(worlds_done_ * steps + step_, std::ssize(result_.worlds) * steps);
    }
  }
}

double Replay::total_energy() {
  const std::vector<double> parts = batch_->read(Field::energy);
  return parts[0] + parts[1] + parts[2];
}

void Replay::end() {
  ++worlds_done_;
  const std::int64_t world = batch_->first_world();
  const WorldReport report = batch_->reports()[0];
  const std::string_view status = status_name(report.status);
  if (report.status != WorldStatus::ok) {
    ++result_.failed_worlds;
    result_.warnings.push_back(
        fmt::format("world {} failed with status {}, and is frozen from then on", world, status));
  }
  const auto row = summary_.rows.find(world);
  if (row == summary_.rows.end()) {
    result_.matches_run = false;
    result_.warnings.push_back(
        fmt::format("world {} is not in summary.csv, so its replay is unchecked", world));
    return;
  }

  // A replay repeats every bit. The slack is for a summary that a spreadsheet has saved.
  constexpr double slack = 1e-12;
  std::string difference;
  for (const auto& [name, value] : {std::pair{"max_strain", report.max_strain},
                                    {"max_penetration", report.max_penetration},
                                    {"last_energy", total_energy()},
                                    {"first_energy", first_energy_}}) {
    const double stored = summary_.outcome(row->second, name).value_or(value);
    if (std::abs(value - stored) > slack * std::abs(stored)) {
      difference = fmt::format("its {} is {}, not {}", name, value, stored);
    }
  }
  if (status != row->second.status) {
    difference = fmt::format("its status is {}, not {}", status, row->second.status);
  }
  if (difference.empty()) {
    return;
  }
  const Device& stored = saved_.result.device;
  const std::string cause =
      !saved_.changed_inputs.empty()             ? "an input has changed"
      : stored.backend != result_.device.backend ? "the run used the backend " + stored.backend
      : saved_.version != version()              ? "the run was made by Undula " + saved_.version
                                                 : "another machine or build may round otherwise";
  result_.matches_run = false;
  result_.warnings.push_back(
      fmt::format("the replay of world {} differs from the run: {}; {}", world, difference, cause));
}

PageFacts Replay::facts() const {
  const RunResult& run = saved_.result;
  PageFacts facts{options_.folder, saved_.batch.worlds, run.device, run.precision, run.warnings};
  if (!run.complete) {
    facts.notes.emplace_back("the run is not complete");
  }
  facts.notes.insert(facts.notes.end(), result_.warnings.begin(), result_.warnings.end());
  return facts;
}

}  // namespace undula::view
