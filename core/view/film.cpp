#include "core/view/film.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/view/coarsen.hpp"
#include "core/view/encoding.hpp"

namespace undula::view {
namespace {

constexpr std::int64_t most_frames = 2001;

/// Worlds are left out before the frames fall below this.
constexpr std::int64_t fluent_frames = 60;

std::string form_json(const Form& form) {
  std::vector<float> vertices;
  for (const Vector3& vertex : form.surface.vertices) {
    vertices.insert(vertices.end(), vertex.begin(), vertex.end());
  }
  return fmt::format(R"({{"vertices":{},"triangles":{},"modeCount":{},"modes":{},"normal":{}}})",
                     json_bytes(vertices), json_bytes(form.surface.triangles), form.mode_count,
                     json_packed(form.modes), json_numbers(form.normal));
}

std::string part_json(const Part& part) {
  constexpr std::array roles{"body", "link", "room", "container", "obstacle", "plane", "tank"};
  return fmt::format(R"({{"name":{},"role":"{}","form":{},"first":{}}})", json_text(part.name),
                     roles[static_cast<int>(part.role)], part.form, part.first_coordinate);
}

std::string grid_json(const std::optional<FluidGrid>& grid) {
  return grid ? fmt::format(R"({{"cells":[{}],"corner":{},"cell":{}}})",
                            fmt::join(grid->cells, ","), json_numbers(grid->corner), grid->cell)
              : "null";
}

}  // namespace

Film::Film(Batch& batch, const Schedule& schedule, const FilmLimits& limits)
    : batch_(batch), stage_(make_stage(batch)), coarsened_(coarsen(stage_, limits.form_bytes)) {
  choose_frames(schedule, limits);
}

void Film::choose_frames(const Schedule& schedule, const FilmLimits& limits) {
  const std::int64_t room =
      static_cast<std::int64_t>(limits.frame_bytes) / Reel(stage_, batch_, 0).bytes_per_frame();
  if (room < 2 * limits.least_worlds) {
    throw Error(fmt::format("two frames of {} would take over {} MB; `undula export` has no limit",
                            limits.least_worlds == 1 ? "one world" : "these worlds",
                            limits.frame_bytes / 1e6));
  }
  std::int64_t frames =
      std::min({schedule.frames(), most_frames,
                std::max<std::int64_t>(2, schedule.steps() / limits.least_steps + 1)});
  worlds_ =
      std::clamp(room / std::min(frames, fluent_frames), limits.least_worlds, limits.most_worlds);
  frames = std::min(frames, room / worlds_);

  const std::int64_t last = schedule.frames() - 1;
  const std::int64_t stride = last == 0 ? 1 : (last + frames - 2) / (frames - 1);
  for (std::int64_t frame = 0; frame < last + stride; frame += stride) {
    steps_.push_back(schedule.step_of(std::min(frame, last)));
    times_.push_back(schedule.time_of(std::min(frame, last)));
  }
}

void Film::begin(std::int64_t count) {
  next_ = 0;
  for (std::int64_t world = 0; world < count; ++world) {
    reels_.emplace_back(stage_, batch_, world);
  }
}

std::int64_t Film::next_step() const {
  return next_ < steps_.size() ? steps_[next_] : std::numeric_limits<std::int64_t>::max();
}

void Film::take() {
  for (Reel& reel : reels_) {
    reel.take(times_[next_]);
  }
  if (++next_ == steps_.size()) {
    for (const Reel& reel : reels_) {
      finished_.push_back(reel.json());
    }
    reels_.clear();
  }
}

std::string Film::json() const {
  std::vector<std::string> forms(stage_.forms.size());
  std::ranges::transform(stage_.forms, forms.begin(), form_json);
  std::vector<std::string> parts(stage_.parts.size());
  std::ranges::transform(stage_.parts, parts.begin(), part_json);
  std::vector<std::string> plotted = batch_.body_names();
  if (plotted.size() > max_plotted_bodies) {
    plotted = {fmt::format("sum over {} bodies", plotted.size())};
  }
  return fmt::format(
      R"({{"times":{},"coarsened":{},"forceNames":{},"coordinateCount":{},"grid":{},"parts":{},)"
      R"("forms":{},"worlds":{}}})",
      json_numbers(times_), coarsened_, json_texts(plotted), stage_.coordinate_count,
      grid_json(stage_.grid), json_list(parts), json_list(forms), json_list(finished_));
}

}  // namespace undula::view
