#include "core/run/chunk_runner.hpp"

#include <algorithm>
#include <utility>

namespace undula {
namespace {

/// s; calls of step() are long enough to cost nothing, and short enough to be stopped.
constexpr double shortest_call = 0.05;
constexpr double longest_call = 0.25;

/// Each world of a piece makes a write to each track, and longer writes would be no faster.
constexpr std::int64_t piece_bytes_per_write = 256 << 10;

template <class Real>
std::span<Real> reals_in(std::span<char> bytes) {
  return {reinterpret_cast<Real*>(bytes.data()), bytes.size() / sizeof(Real)};
}

}  // namespace

ChunkRunner::ChunkRunner(Batch& batch, const Layout& layout, const ChunkLimits& limits,
                         Exchange& exchange, RunResult::Seconds& seconds)
    : batch_(batch),
      layout_(layout),
      sizer_(limits),
      exchange_(exchange),
      seconds_(seconds),
      last_impulses_(layout.tracks.size()) {}

void ChunkRunner::run() {
  for (WorldRange left; (left = exchange_.take(sizer_.appetite())).count > 0;) {
    while (left.count > 0) {
      const WorldRange worlds{left.first, std::min(left.count, sizer_.chunk())};
      const Stopwatch watch;
      if (!run_chunk(worlds)) {
        return;
      }
      sizer_.note(worlds.count, watch.seconds());
      left = {worlds.end(), left.count - worlds.count};
    }
  }
}

bool ChunkRunner::run_chunk(WorldRange worlds) {
  batch_.load_worlds(layout_.first_world + worlds.first, worlds.count);
  step_ = 0;
  seconds_.setup += watch_.lap();
  std::vector<double> numbers(worlds.count * layout_.outcome_numbers);
  read_energy(numbers, first_energy_number);
  film_.reset();
  if (worlds.first == 0 && view::has_player()) {
    film_.emplace(batch_, layout_.schedule);
  }

  // A piece is allocated late and delivered early, so that large ones seldom overlap in memory.
  Piece piece{{worlds}};
  for (std::int64_t frame = 0; frame < layout_.frames; ++frame) {
    if (!advance_to(layout_.schedule.step_of(frame))) {
      return false;
    }
    if (piece.frames == 0) {
      piece = start_piece(worlds, frame);
    }
    record(piece, frame);
    if (frame + 1 == piece.first_frame + piece.frames && frame + 1 < layout_.frames) {
      exchange_.deliver(std::exchange(piece, {{worlds}}));
    }
  }
  if (!advance_to(layout_.schedule.steps())) {
    return false;
  }
  read_energy(numbers, last_energy_number);
  read_reports(numbers);
  piece.outcome.numbers = std::move(numbers);
  piece.outcome.film = film_ ? film_->finish() : "";
  exchange_.deliver(std::move(piece));
  seconds_.write += watch_.lap();
  return exchange_.carry_on(0);
}

/// Stops for the film's frames on the way.
bool ChunkRunner::advance_to(std::int64_t step) {
  while (film_ && film_->next_step() <= step) {
    if (!step_to(film_->next_step())) {
      return false;
    }
    film_->take(step_);  // NOLINT(bugprone-unchecked-optional-access): stepping leaves it alone.
  }
  return step_to(step);
}

bool ChunkRunner::step_to(std::int64_t step) {
  const auto worlds = static_cast<double>(batch_.worlds());
  seconds_.write += watch_.lap();
  while (step_ < step) {
    const double count =
        std::clamp(steps_per_call_ / worlds, 1.0, static_cast<double>(step - step_));
    batch_.step(static_cast<std::int64_t>(count));
    batch_.wait();
    step_ += static_cast<std::int64_t>(count);
    const double seconds = watch_.lap();
    seconds_.step += seconds;
    if (seconds < shortest_call) {
      steps_per_call_ = std::max(steps_per_call_, 2 * count * worlds);
    } else if (seconds > longest_call) {
      steps_per_call_ = count * worlds * shortest_call / seconds;
    }
    // A chunk that has taken its last step is not given up.
    const std::int64_t steps = layout_.schedule.steps();
    if (step_ < steps &&
        !exchange_.carry_on(worlds * static_cast<double>(step_) / static_cast<double>(steps))) {
      return false;
    }
  }
  return true;
}

Piece ChunkRunner::start_piece(WorldRange worlds, std::int64_t first_frame) const {
  const std::int64_t frame_bytes = worlds.count * layout_.frame_bytes;
  const std::int64_t writes = worlds.count * std::ssize(layout_.tracks);
  const std::int64_t bytes = std::min(sizer_.piece_bytes(), writes * piece_bytes_per_write);
  const std::int64_t fitting = bytes / std::max<std::int64_t>(frame_bytes, 1);
  const std::int64_t frames =
      std::min(std::max<std::int64_t>(fitting, 1), layout_.frames - first_frame);
  return {{worlds}, first_frame, frames, std::string(frames * frame_bytes, '\0')};
}

void ChunkRunner::record(Piece& piece, std::int64_t frame) {
  const std::int64_t worlds = batch_.worlds();
  for (std::size_t index = 0; index < layout_.tracks.size(); ++index) {
    const Track& track = layout_.tracks[index];
    if (track.bytes == 0) {  // A rigid body has no modal coordinates.
      continue;
    }
    const Field field = track.request.field;
    const auto fill = [&]<class Real>(std::span<Real> out) {
      if (field == Field::contact_impulse || field == Field::fluid_impulse) {
        read_force(index, frame);
        std::ranges::transform(doubles_, out.begin(),
                               [](double x) { return static_cast<Real>(x); });
      } else {
        batch_.read(field, out, track.request.body);
      }
    };
    const std::int64_t start =
        (frame - piece.first_frame) * layout_.frame_bytes + track.bytes_before;
    const std::span<char> bytes =
        std::span(piece.values).subspan(start * worlds, track.bytes * worlds);
    if (layout_.type == NpyType::float32) {
      fill(reals_in<float>(bytes));
    } else {
      fill(reals_in<double>(bytes));
    }
  }
}

/// Into `doubles_`: the impulse since the last frame, over the time between them.
void ChunkRunner::read_force(std::size_t track, std::int64_t frame) {
  const ArrayRequest& request = layout_.tracks[track].request;
  doubles_.resize(batch_.worlds() * layout_.tracks[track].bytes / size_of(layout_.type));
  batch_.read(request.field, std::span(doubles_), request.body);
  const Schedule& schedule = layout_.schedule;
  const double interval = frame == 0 ? 0 : schedule.time_of(frame) - schedule.time_of(frame - 1);
  last_impulses_[track].resize(doubles_.size());
  auto last = last_impulses_[track].begin();
  for (double& number : doubles_) {
    const double gained = number - std::exchange(*last++, number);
    number = frame == 0 ? 0 : gained / interval;
  }
}

/// Kinetic, elastic and gravitational together.
void ChunkRunner::read_energy(std::vector<double>& numbers, OutcomeNumber place) {
  doubles_.resize(3 * batch_.worlds());
  batch_.read(Field::energy, std::span(doubles_));
  for (std::size_t world = 0; 3 * world < doubles_.size(); ++world) {
    const double* parts = &doubles_[3 * world];
    numbers[world * layout_.outcome_numbers + place] = parts[0] + parts[1] + parts[2];
  }
}

void ChunkRunner::read_reports(std::vector<double>& numbers) {
  reports_.resize(batch_.worlds());
  batch_.read(std::span(reports_));
  double* row = numbers.data();
  for (const WorldReport& report : reports_) {
    row[status_number] = static_cast<double>(report.status);
    row[stiff_number] = report.stiff ? 1 : 0;
    row[penetration_number] = report.max_penetration;
    row[strain_number] = report.max_strain;
    if (layout_.outcome_numbers > couple_faces_number) {
      row[couple_faces_number] = report.couple_faces;
      row[sampled_faces_number] = report.sampled_faces;
      row[iterations_number] = report.pressure_iterations;
      row[substeps_number] = report.substeps;
    }
    row += layout_.outcome_numbers;
  }
}

}  // namespace undula
