#include "core/view/summary_sample.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <random>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/scene/world_sampler.hpp"
#include "core/view/encoding.hpp"

namespace undula::view {
namespace {

constexpr std::size_t most_sound_rows = 2000;
constexpr std::size_t most_failed_rows = 500;
constexpr std::size_t most_numbers = 200'000;
constexpr std::size_t leading_columns = 2;  // The world and its status.

/// Quotes protect commas, and are dropped: no name that is used from here has any.
std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == ',' && !quoted) {
      cells.emplace_back();
    } else if (letter != '\r') {
      cells.back() += letter;
    }
  }
  return cells;
}

/// A uniform choice among lines whose number is not known. Every n-th would alias with a grid.
struct Reservoir {
  std::size_t room;
  std::uint64_t seen = 0;
  std::vector<std::pair<std::int64_t, std::string>> lines{};
  std::mt19937_64 random{};

  void offer(std::int64_t number, const std::string& line) {
    if (++seen <= room) {
      lines.emplace_back(number, line);
    } else if (const std::uint64_t place = random() % seen; place < room) {
      lines[place] = {number, line};
    }
  }
};

template <class Number>
bool parse(std::string_view text, Number& number) {
  return std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
}

bool add_row(SummarySample& sample, const std::string& line) {
  const std::vector<std::string> cells = cells_of(line);
  std::int64_t world = 0;
  if (cells.size() != leading_columns + sample.varied.size() + sample.outcomes.size() ||
      !parse(cells[0], world)) {
    return false;
  }
  SummaryRow row{cells[1], std::vector(cells.size() - leading_columns, std::nan(""))};
  for (std::size_t i = 0; i < row.values.size(); ++i) {
    parse(cells[leading_columns + i], row.values[i]);
  }
  sample.rows[world] = std::move(row);
  return true;
}

}  // namespace

std::optional<double> SummarySample::outcome(const SummaryRow& row, const std::string& name) const {
  const auto found = std::ranges::find(outcomes, name);
  if (found == outcomes.end()) {
    return std::nullopt;
  }
  return row.values[varied.size() + (found - outcomes.begin())];
}

std::string SummarySample::json() const {
  std::vector<double> indices;
  std::vector<std::string> statuses;
  std::vector<double> values;
  for (const auto& [world, row] : rows) {
    indices.push_back(static_cast<double>(world));
    statuses.push_back(row.status);
    values.insert(values.end(), row.values.begin(), row.values.end());
  }
  return fmt::format(
      R"({{"total":{},"failed":{},"varied":{},"outcomes":{},"worlds":{},"statuses":{},)"
      R"("values":{}}})",
      worlds, failed_worlds, json_texts(varied), json_texts(outcomes), json_bytes(indices),
      json_texts(statuses), json_bytes(values));
}

SummarySample sample_summary(const std::filesystem::path& folder, const Scene& scene,
                             const std::set<std::int64_t>& wanted) {
  const std::filesystem::path path = folder / "summary.csv";
  const auto damaged = [&](std::int64_t line) {
    return InputError(
        fmt::format("{}:{}: the columns are not those that the run wrote", path.string(), line));
  };
  SummarySample sample;
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) {
    return sample;
  }
  // The header guards its names against spreadsheets, so the scene gives the true ones.
  sample.varied = WorldSampler(scene).columns();
  const std::vector<std::string> header = cells_of(line);
  if (header.size() <= leading_columns + sample.varied.size()) {
    throw damaged(1);
  }
  sample.outcomes.assign(header.begin() + leading_columns + sample.varied.size(), header.end());

  const std::size_t room = most_numbers / header.size();
  Reservoir sound{std::min(most_sound_rows, room)};
  Reservoir failed{std::min(most_failed_rows, room / 4)};
  Reservoir chosen{wanted.size()};
  while (std::getline(file, line)) {
    std::int64_t world = -1;
    parse(line, world);
    const bool ok = std::string_view(line).substr(line.find(',') + 1).starts_with("ok,");
    ++sample.worlds;
    sample.failed_worlds += ok ? 0 : 1;
    (wanted.contains(world) ? chosen : ok ? sound : failed).offer(sample.worlds + 1, line);
  }
  for (const Reservoir* reservoir : {&sound, &failed, &chosen}) {
    for (const auto& [number, text] : reservoir->lines) {
      if (!add_row(sample, text)) {
        throw damaged(number);
      }
    }
  }
  return sample;
}

}  // namespace undula::view
