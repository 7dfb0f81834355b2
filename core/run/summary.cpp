#include "core/run/summary.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "core/scene/names.hpp"

namespace undula {
namespace {

constexpr std::size_t bytes_per_write = 256 << 10;
constexpr std::size_t cell_bytes = 25;  // The longest double, and a comma.
constexpr std::size_t fixed_columns = 7;

WorldStatus status_in(std::span<const double> row) {
  return static_cast<WorldStatus>(static_cast<std::int32_t>(row[status_number]));
}

/// With the fewest digits that read back as the same number. Returns the end.
template <class Number>
char* put_cell(char* text, Number number) {
  if (number == 0 && !std::signbit(number)) {  // Many are, and this is far quicker.
    *text++ = '0';
  } else {
    text = std::to_chars(text, text + cell_bytes, number).ptr;
  }
  *text = ',';
  return text + 1;
}

char* put_row(char* text, std::int64_t world, std::span<const double> varied,
              std::span<const double> row) {
  text = put_cell(text, world);
  text = std::ranges::copy(status_name(status_in(row)), text).out;
  *text++ = ',';
  for (const double value : varied) {
    text = put_cell(text, value);
  }
  for (const OutcomeNumber number :
       {penetration_number, strain_number, stiff_number, first_energy_number, last_energy_number}) {
    text = put_cell(text, row[number]);
  }
  text[-1] = '\n';
  return text;
}

/// Worlds that have something in common.
struct Group {
  std::int64_t count = 0;
  std::int64_t first = 0;

  void add(std::int64_t world) {
    if (count++ == 0) {
      first = world;
    }
  }

  std::string words(std::int64_t worlds) const {
    return count == 1 ? fmt::format("world {}", first)
                      : fmt::format("{} of {} worlds (first: world {})", count, worlds, first);
  }
};

}  // namespace

struct Summary::Tally {
  std::map<WorldStatus, Group> failed;
  Group sound;
  Group stiff;
  Group strained;
  double max_penetration = 0;
  double max_strain = 0;
  std::array<double, outcome_width(true)> sums{};

  void add(std::int64_t world, std::span<const double> row) {
    if (row[stiff_number] != 0) {
      stiff.add(world);
    }
    if (status_in(row) != WorldStatus::ok) {
      failed[status_in(row)].add(world);
      return;
    }
    sound.add(world);
    if (row[strain_number] > linear_strain_limit) {
      strained.add(world);
    }
    max_penetration = std::max(max_penetration, row[penetration_number]);
    max_strain = std::max(max_strain, row[strain_number]);
    for (std::size_t number = first_energy_number; number < row.size(); ++number) {
      sums[number] += row[number];
    }
  }

  std::vector<std::string> warnings(const Scene& scene) const {
    const std::int64_t worlds = scene.simulation.worlds;
    std::vector<std::string> lines;
    if (strained.count > 0) {
      lines.push_back(fmt::format(
          "strain left the linear range in {}: it peaked at {:.3g}, and linear modes hold up to "
          "{}; use a stiffer material or gentler impacts",
          strained.words(worlds), max_strain, linear_strain_limit));
    }
    // Whoever asks for rigid bodies expects `restitution` to apply.
    const auto is_elastic = [](const Body& body) { return body.modes > 0; };
    if (stiff.count > 0 && std::ranges::any_of(scene.bodies, is_elastic)) {
      lines.push_back(fmt::format(
          "in {} a body is too stiff for dt = {} s to resolve its vibration, so `restitution` "
          "decides its bounces; a smaller dt resolves it",
          stiff.words(worlds), scene.simulation.dt));
    }
    for (const auto& [status, group] : failed) {
      lines.push_back(fmt::format("{} failed with status {}: {}", group.words(worlds),
                                  status_name(status), status_advice(status)));
    }
    return lines;
  }
};

double summary_row_bytes(const Scene& scene) {
  return static_cast<double>(cell_bytes * (fixed_columns + WorldSampler(scene).columns().size()));
}

Summary::Summary(const RunResult& run)
    : sampler_(run.scene),
      file_(run.folder / "summary.csv", OutputFile::Unfinished::kept),
      first_world_(run.first_world),
      tally_(std::make_unique<Tally>()),
      text_(bytes_per_write + cell_bytes * (fixed_columns + sampler_.columns().size())) {
  std::string header = "world,status,";
  for (const std::string& column : sampler_.columns()) {
    header += escaped_for_csv(column) + ',';
  }
  file_.cut_to(0);
  file_.append(header + "max_penetration,max_strain,stiff,first_energy,last_energy\n");
}

Summary::~Summary() = default;

void Summary::add(const Outcome& outcome) {
  const std::size_t width = outcome.numbers.size() / outcome.worlds.count;
  WorldValues values;
  char* end = text_.data();
  for (std::int64_t index = 0; index < outcome.worlds.count; ++index) {
    const std::int64_t world = first_world_ + worlds_++;
    const auto row = std::span(outcome.numbers).subspan(index * width, width);
    sampler_.draw(world, values);
    end = put_row(end, world, values.varied, row);
    tally_->add(world, row);
    if (end >= text_.data() + bytes_per_write || index + 1 == outcome.worlds.count) {
      file_.append(std::string_view(text_.data(), end));
      end = text_.data();
    }
  }
}

std::vector<std::string> Summary::finish(RunResult& result) {
  file_.finish();
  const Tally& tally = *tally_;
  const auto mean = [&](OutcomeNumber number) {
    return tally.sums[number] / static_cast<double>(std::max<std::int64_t>(tally.sound.count, 1));
  };
  result.failed_worlds = worlds_ - tally.sound.count;
  result.stiff_worlds = tally.stiff.count;
  result.max_penetration = tally.max_penetration;
  result.max_strain = tally.max_strain;
  result.mean_first_energy = mean(first_energy_number);
  result.mean_last_energy = mean(last_energy_number);
  result.couple_faces = mean(couple_faces_number);
  result.sampled_faces = mean(sampled_faces_number);
  result.pressure_iterations = mean(iterations_number);
  result.substeps = mean(substeps_number);
  return tally.warnings(result.scene);
}

}  // namespace undula
