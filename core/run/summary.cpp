#include "core/run/summary.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>

#include "core/run/output_file.hpp"

namespace undula {
namespace {

constexpr std::int64_t worlds_per_block = 1 << 14;
constexpr int cell_bytes = 25;  // The longest double, and a comma.

/// Kinetic, elastic and gravitational energy together, of consecutive worlds.
void read_total_energy(Batch& batch, std::int64_t first, std::span<double> totals) {
  std::vector<double> parts(3 * totals.size());
  batch.read(Field::energy, std::span(parts), 0, first);
  for (std::size_t i = 0; i < totals.size(); ++i) {
    totals[i] = parts[3 * i] + parts[3 * i + 1] + parts[3 * i + 2];
  }
}

/// With the fewest digits that read back as the same number.
template <class Number>
void append_cell(std::string& text, Number number) {
  std::array<char, cell_bytes> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + cell_bytes, number).ptr);
  text += ',';
}

void append_row(std::string& text, std::int64_t world, const WorldReport& report,
                std::span<const double> varied, double first_energy, double last_energy) {
  append_cell(text, world);
  text.append(status_name(report.status)) += ',';
  for (const double value : varied) {
    append_cell(text, value);
  }
  append_cell(text, report.max_penetration);
  append_cell(text, report.max_strain);
  append_cell(text, report.stiff ? 1 : 0);
  append_cell(text, first_energy);
  append_cell(text, last_energy);
  text.back() = '\n';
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

struct Tally {
  std::map<WorldStatus, Group> failed;
  Group sound;
  Group stiff;
  Group strained;
  double max_penetration = 0;
  double max_strain = 0;
  double first_energy = 0;
  double last_energy = 0;
  double couple_faces = 0;
  double sampled_faces = 0;
  double pressure_iterations = 0;
  double substeps = 0;

  void add(std::int64_t world, const WorldReport& report, double first, double last) {
    if (report.stiff) {
      stiff.add(world);
    }
    if (report.status != WorldStatus::ok) {
      failed[report.status].add(world);
      return;
    }
    sound.add(world);
    if (report.max_strain > linear_strain_limit) {
      strained.add(world);
    }
    max_penetration = std::max(max_penetration, report.max_penetration);
    max_strain = std::max(max_strain, report.max_strain);
    first_energy += first;
    last_energy += last;
    couple_faces += report.couple_faces;
    sampled_faces += report.sampled_faces;
    pressure_iterations += report.pressure_iterations;
    substeps += report.substeps;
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

}  // namespace

Summary::Summary(const Scene& scene, Batch& batch, std::int64_t first_world)
    : batch_(batch), sampler_(scene), first_world_(first_world), first_energy_(batch.worlds()) {
  for (std::int64_t first = 0; first < batch.worlds(); first += worlds_per_block) {
    const std::int64_t count = std::min(worlds_per_block, batch.worlds() - first);
    read_total_energy(batch, first, std::span(first_energy_).subspan(first, count));
  }
}

double Summary::bytes() const {
  constexpr std::size_t fixed_columns = 7;
  return cell_bytes * static_cast<double>(fixed_columns + sampler_.columns().size()) *
         static_cast<double>(batch_.worlds() + 1);
}

std::vector<std::string> Summary::finish(RunResult& result) {
  OutputFile file(result.folder / "summary.csv");
  std::string text = "world,status,";
  for (const std::string& column : sampler_.columns()) {
    text += column + ',';
  }
  text += "max_penetration,max_strain,stiff,first_energy,last_energy\n";

  Tally tally;
  WorldValues values;
  for (std::int64_t first = 0; first < batch_.worlds(); first += worlds_per_block) {
    const std::int64_t count = std::min(worlds_per_block, batch_.worlds() - first);
    std::vector<WorldReport> reports(count);
    std::vector<double> last_energy(count);
    batch_.read(std::span(reports), first);
    read_total_energy(batch_, first, last_energy);
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t world = first_world_ + first + i;
      const WorldReport& report = reports[i];
      sampler_.draw(world, values);
      append_row(text, world, report, values.varied, first_energy_[first + i], last_energy[i]);
      tally.add(world, report, first_energy_[first + i], last_energy[i]);
    }
    file.append(text);
    text.clear();
  }
  file.finish();

  const auto sound = static_cast<double>(std::max<std::int64_t>(tally.sound.count, 1));
  result.failed_worlds = batch_.worlds() - tally.sound.count;
  result.stiff_worlds = tally.stiff.count;
  result.max_penetration = tally.max_penetration;
  result.max_strain = tally.max_strain;
  result.mean_first_energy = tally.first_energy / sound;
  result.mean_last_energy = tally.last_energy / sound;
  result.couple_faces = tally.couple_faces / sound;
  result.sampled_faces = tally.sampled_faces / sound;
  result.pressure_iterations = tally.pressure_iterations / sound;
  result.substeps = tally.substeps / sound;
  return tally.warnings(result.scene);
}

}  // namespace undula
