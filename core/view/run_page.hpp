#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <undula/run.hpp>

#include "core/run/schedule.hpp"

// The page that a run leaves. Nothing here throws: a run is worth more than its pictures.
namespace undula::view {

inline constexpr const char* page_file = "view.html";

/// Whether three.js was there when the library was built. Without it no page can be written.
bool has_player();

class Film;

/// Films the first few worlds of a batch while it steps, so that none is simulated twice. Its
/// frames are some of the schedule's, and their number and size are bounded.
class RunFilm {
 public:
  /// The batch is at its start.
  RunFilm(Batch& batch, const Schedule& schedule);
  ~RunFilm();

  /// After how many steps it wants its next frame; more than the schedule has if it wants none.
  std::int64_t next_step() const;

  /// Takes that frame if `step`, the steps that the batch has taken, is next_step().
  void take(std::int64_t step);

  /// For write_run_page(), which another process may call. It holds a few megabytes at most.
  std::string finish();

 private:
  std::unique_ptr<Film> film_;
  std::string problem_;
};

/// Writes the page into the run's folder, whose summary.csv is whole. With an empty `film` it has
/// the scatter plots alone. Returns a warning if something went wrong, and otherwise nothing.
std::string write_run_page(const RunResult& result, std::string_view film);

}  // namespace undula::view
