#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/run/journal.hpp"
#include "core/run/stopwatch.hpp"
#include "core/run/summary.hpp"
#include "core/run/track_file.hpp"

namespace undula {

/// The disk space that a run still needs, at most, beyond the unfinished files in its folder.
double bytes_to_write(const RunResult& run, const Layout& layout);

void write_run_json(const RunResult& result);

/// Puts pieces into the files of a claimed folder, so that a run can be killed at any moment and
/// resumed. One thread uses it at a time.
class ResultWriter {
 public:
  /// Takes up whatever the folder's journal vouches for.
  ResultWriter(const RunResult& run, const Layout& layout);

  /// The worlds that an earlier run left undone; all of them in a new folder.
  const std::vector<WorldRange>& unfinished() const { return unfinished_; }

  /// Whether an earlier run's chunks had to be given up, because an array was missing.
  bool lost_work() const { return lost_work_; }

  /// The worlds that a run which resumes would keep.
  std::int64_t saved_worlds() const { return saved_worlds_; }

  void write(const Piece& piece);

  /// Goes on with summary.csv for a moment, and saves if it is time to.
  void tend();

  /// Puts the finished chunks beyond the reach of a crash.
  void save();

  /// Once all pieces are in: gives every file but run.json its name, and fills in the totals.
  /// Returns warnings.
  std::vector<std::string> finish(RunResult& result, const Batch& batch);

  /// Whatever the first chunk filmed; known after finish().
  const std::string& film() const { return film_; }

 private:
  template <class Work>
  void for_each_file(Work work);
  bool extend_summary();

  const Layout& layout_;
  Journal journal_;
  std::deque<TrackFile> tracks_;
  Summary summary_;
  std::vector<WorldRange> unfinished_;
  bool lost_work_ = false;
  std::int64_t written_worlds_ = 0;
  std::int64_t saved_worlds_ = 0;
  Stopwatch since_save_;
  std::vector<char> scratch_;
  std::string film_;
};

}  // namespace undula
