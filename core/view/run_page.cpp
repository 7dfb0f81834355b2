#include "core/view/run_page.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "core/run/output_file.hpp"
#include "core/view/film.hpp"
#include "core/view/page.hpp"

namespace undula::view {
namespace {

/// Starts a film's text in place of its JSON.
constexpr std::string_view failure_mark = "failed: ";

/// Reading a fluid and finding its faces takes a good part of a step.
constexpr std::int64_t least_fluid_steps = 5;

constexpr double form_bytes = 2e6;
constexpr double frame_bytes = 6e6;

}  // namespace

RunFilm::RunFilm(Batch& batch, const Schedule& schedule) {
  try {
    const FilmLimits limits{form_bytes, frame_bytes, 1, std::min(usual_worlds, batch.worlds()),
                            batch.scene().fluid ? least_fluid_steps : 1};
    film_ = std::make_unique<Film>(batch, schedule, limits);
    film_->begin(film_->worlds());
  } catch (const std::exception& error) {
    problem_ = error.what();
    film_.reset();
  }
}

RunFilm::~RunFilm() = default;

std::int64_t RunFilm::next_step() const {
  return film_ ? film_->next_step() : std::numeric_limits<std::int64_t>::max();
}

void RunFilm::take(std::int64_t step) {
  try {
    if (film_ && step == film_->next_step()) {
      film_->take();
    }
  } catch (const std::exception& error) {
    problem_ = error.what();
    film_.reset();
  }
}

std::string RunFilm::finish() {
  try {
    if (film_) {
      return film_->json();
    }
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
  return std::string(failure_mark) + problem_;
}

std::string write_run_page(const RunResult& result, std::string_view film) {
  try {
    PageFacts facts{result.folder, result.scene.simulation.worlds, result.device, result.precision,
                    result.warnings};
    std::string warning;
    if (film.starts_with(failure_mark)) {
      warning = fmt::format("{} plays no world: {}", page_file, film.substr(failure_mark.size()));
      facts.notes.push_back(warning);
      film = {};
    }
    std::set<std::int64_t> filmed;
    while (std::ssize(filmed) < usual_worlds) {
      filmed.insert(result.first_world + std::ssize(filmed));
    }
    // As one of the run's files, so that resuming or overwriting clears what a kill leaves of it.
    OutputFile file(result.folder / page_file);
    file.append(page_text(facts, film, sample_summary(result.folder, result.scene, filmed)));
    file.finish();
    return warning;
  } catch (const std::exception& error) {
    return fmt::format("the results are whole, but {} is missing: {}", page_file, error.what());
  }
}

}  // namespace undula::view
