#include "core/run/result_writer.hpp"

#include <sys/stat.h>

#include <undula/error.hpp>

#include "core/run/copy_draws.hpp"
#include "core/run/params_files.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_open_files = 64;  // Systems allow as few as 256.

/// What a kill can cost, besides the chunks that are stepping.
constexpr double seconds_between_saves = 0.25;

/// A resumed run writes the rows of earlier ones again, and new pieces must not wait for that.
constexpr double longest_summary_seconds = 0.05;

/// Not counting holes.
double bytes_on_disk(const fs::path& path) {
  constexpr double block_bytes = 512;
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? block_bytes * static_cast<double>(status.st_blocks) : 0;
}

void write_times(const fs::path& path, const Schedule& schedule) {
  constexpr std::size_t times_per_write = 1 << 13;
  OutputFile file(path);
  file.append(npy_header(NpyType::float64, {schedule.frames()}));
  std::vector<double> times;
  for (std::int64_t frame = 0; frame < schedule.frames(); ++frame) {
    times.push_back(schedule.time_of(frame));
    if (times.size() == times_per_write || frame + 1 == schedule.frames()) {
      file.append(std::as_bytes(std::span(times)));
      times.clear();
    }
  }
  file.finish();
}

void write_triangles(const fs::path& path, const SurfaceMesh& surface) {
  OutputFile file(path);
  file.append(npy_header(NpyType::int32, {std::ssize(surface.triangles), 3}));
  file.append(std::as_bytes(std::span(surface.triangles)));
  file.finish();
}

}  // namespace

double bytes_to_write(const RunResult& run, const Layout& layout) {
  const double each = layout.world_bytes() + summary_row_bytes(run.scene) +
                      static_cast<double>(layout.outcome_numbers) * sizeof(double);
  double bytes = each * static_cast<double>(layout.worlds) +
                 static_cast<double>(layout.frames) * sizeof(double) +
                 CopyDraws(run.scene).bytes() + params_bytes(run.scene);
  if (!run.folder.empty()) {
    bytes -= bytes_on_disk(partial_path_of(run.folder / Journal::file_name));
    for (const std::string& file : run.files) {
      bytes -= bytes_on_disk(run.folder / file) + bytes_on_disk(partial_path_of(run.folder / file));
    }
  }
  return bytes;
}

void write_run_json(const RunResult& result) {
  OutputFile file(result.folder / "run.json");
  file.append(to_json(result));
  sync_folder(result.folder);  // It must not get to the disk before the files that it vouches for.
  file.finish();
  sync_folder(result.folder);
}

template <class Work>
void ResultWriter::for_each_file(Work work) {
  for (std::size_t index = 0; index < tracks_.size(); ++index) {
    work(tracks_[index]);
    if (index >= max_open_files) {
      tracks_[index].file().rest();
    }
  }
}

ResultWriter::ResultWriter(const RunResult& run, const Layout& layout)
    : layout_(layout), journal_(run.folder, layout.worlds, layout.outcome_numbers), summary_(run) {
  std::vector<WorldRange> finished = journal_.ranges();
  for (const Track& track : layout.tracks) {
    TrackFile& file = tracks_.emplace_back(run.folder, layout, track);
    lost_work_ = lost_work_ || (!finished.empty() && !file.reaches(finished.back().end()));
    file.file().rest();
  }
  if (lost_work_) {
    journal_.clear();
    finished.clear();
  }
  finished.push_back({layout.worlds, 0});
  std::int64_t next = 0;
  for (const WorldRange& range : finished) {
    if (range.first > next) {
      unfinished_.push_back({next, range.first - next});
    }
    next = range.end();
    written_worlds_ += range.count;
  }
  saved_worlds_ = written_worlds_;
}

void ResultWriter::write(const Piece& piece) {
  for_each_file([&](TrackFile& track) { track.write(piece, scratch_); });
  if (piece.is_last()) {
    journal_.add(piece.outcome);
    written_worlds_ += piece.outcome.worlds.count;
  }
}

bool ResultWriter::extend_summary() {
  std::optional<Outcome> outcome = journal_.take(summary_.worlds());
  if (outcome) {
    summary_.add(*outcome);
    film_ += outcome->film;
  }
  return outcome.has_value();
}

void ResultWriter::tend() {
  if (journal_.has_unmarked() && since_save_.seconds() >= seconds_between_saves) {
    save();
    summary_.sync();
  }
  for (const Stopwatch watch; extend_summary() && watch.seconds() < longest_summary_seconds;) {
  }
}

void ResultWriter::save() {
  if (journal_.has_unmarked()) {
    for_each_file([](TrackFile& track) { track.file().sync(); });
    journal_.mark();
    saved_worlds_ = written_worlds_;
    since_save_.lap();
  }
}

std::vector<std::string> ResultWriter::finish(RunResult& result, const Batch& batch) {
  save();
  while (extend_summary()) {
  }
  if (summary_.worlds() != layout_.worlds) {
    throw Error(result.folder.string() +
                ": the journal lacks some worlds; start again with --overwrite");
  }
  CopyDraws(result.scene).write(result.folder, result.first_world);
  if (layout_.frames > 0) {
    write_times(result.folder / "time.npy", layout_.schedule);
  }
  for (const Track& track : layout_.tracks) {
    if (!track.request.triangles_file.empty()) {
      write_triangles(result.folder / track.request.triangles_file,
                      batch.surface(track.request.body));
    }
  }
  for (TrackFile& track : tracks_) {
    track.finish();
  }
  return summary_.finish(result);
}

}  // namespace undula
