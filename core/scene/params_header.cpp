// Finds the line of a table of parameters that names its keys.

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/scene/params_table.hpp"
#include "core/scene/sheet_number.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

constexpr int most_rows_above = 100;
constexpr std::size_t longest_key = 256;

/// A header with one column fits them all. The first leaves a comma to be a decimal mark.
constexpr std::string_view separators = ";\t,| ";

/// The columns of summary.csv that are no keys.
constexpr std::array<std::string_view, 7> outcomes{
    "world", "status", "max_penetration", "max_strain", "stiff", "first_energy", "last_energy"};

/// Whether a dot is followed by a letter, as in no number but 1.e5.
bool looks_like_key(std::string_view cell) {
  const std::size_t dot = cell.find('.');
  const char next = dot < cell.size() - 1 && !cell.empty() ? cell[dot + 1] : '0';
  return cell.size() <= longest_key &&
         ((next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z'));
}

bool is_key(Scene& scene, std::string_view text) {
  try {
    return looks_like_key(text) && find_target(scene, text, "").key != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

/// Without the apostrophe that guards a formula, or the # that numpy.savetxt puts before a header.
std::string key_in(Scene& scene, std::string_view cell) {
  std::string text;
  for (std::size_t i = 0; i < cell.size(); i += cell.substr(i, 2) == "\"\"" ? 2 : 1) {
    text += cell[i];
  }
  if (!text.starts_with('\'') && !text.starts_with('#')) {
    return text;
  }
  const std::string bare(trimmed_cell(std::string_view(text).substr(1)));
  const bool is_name = is_key(scene, text) && (text.starts_with('#') || !is_key(scene, bare));
  return is_name ? text : bare;
}

/// How much a row is like a header: by its keys, then by what could be misspelt ones.
std::pair<int, int> likeness(Scene& scene, const SheetReader& reader) {
  std::pair<int, int> score;
  for (const std::string_view cell : reader.cells()) {
    if (looks_like_key(cell)) {
      const std::string key = key_in(scene, cell);
      score.first += is_key(scene, key) ? 1 : 0;
      score.second += key.find(' ') == key.npos ? 1 : 0;
    }
  }
  // Spaces also part the words of a title, so they count only if they part nothing but keys.
  const auto words = std::ranges::count_if(
      reader.cells(), [](std::string_view cell) { return !cell.empty() && cell != "#"; });
  return reader.separator() == ' ' && score.second < words ? std::pair(0, 0) : score;
}

SheetReader find_header(Scene& scene, std::string_view text, std::string_view file) {
  // Excel's way to name the separator. It quotes the line when it saves the file again.
  const std::string_view first = text.substr(text.starts_with('"') ? 1 : 0, 5);
  const bool declared =
      first.size() == 5 && (first.starts_with("sep=") || first.starts_with("SEP="));
  std::optional<SheetReader> best;
  std::pair<int, int> best_score;
  for (const char separator : declared ? first.substr(4) : separators) {
    SheetReader reader(text, separator);
    for (int row = 0; row <= most_rows_above && reader.next(); ++row) {
      const std::pair<int, int> score = likeness(scene, reader);
      if (score > best_score || (best && score == best_score && reader.line() > best->line())) {
        best = reader;
        best_score = score;
      }
    }
  }
  if (!best) {
    const std::string_view name = !scene.bodies.empty()          ? scene.bodies[0].name
                                  : !scene.articulations.empty() ? scene.articulations[0].name
                                                                 : std::string_view("fluid");
    refuse(fmt::format("{}:1", file),
           fmt::format("no line names the columns; each heading is a name, a dot and a field, such "
                       "as {}.density",
                       name));
  }
  return *best;
}

/// What stands above the header is passed over as a title, which a table or a setting must not be.
void check_rows_above(Scene& scene, std::string_view text, const SheetReader& header,
                      std::string_view file) {
  std::map<std::size_t, std::int64_t> key_lines;  // By column.
  for (SheetReader reader(text, header.separator());
       reader.next() && reader.line() < header.line();) {
    const std::vector<std::string_view>& cells = reader.cells();
    for (std::size_t index = 0; index < cells.size(); ++index) {
      if (key_lines.contains(index) && read_sheet_number(cells[index])) {
        refuse(fmt::format("{}:{}", file, header.line()),
               fmt::format("this is a second header, after that of line {}; put all rows under one",
                           key_lines[index]));
      }
      const std::string key = key_in(scene, cells[index]);
      if (!is_key(scene, key)) {
        continue;
      }
      if (index + 1 < cells.size() && read_sheet_number(cells[index + 1])) {
        scene.warnings.push_back(
            fmt::format("{}:{}: {} is above the header, so its value is ignored; use --set", file,
                        reader.line(), key));
      } else {
        key_lines[index] = reader.line();
      }
    }
  }
}

ParamsColumn column_for(Scene& scene, std::size_t index, const std::string& key,
                        const std::string& place) {
  if (key.size() > longest_key) {
    refuse(place, "this heading is too long for a key");
  }
  const Target target = find_varied_target(scene, {key, Variation::Kind::column, {}, place});
  if (target.count > 1) {
    refuse(place, fmt::format("{0} has several components; give each a column, as in {0}.x", key));
  }
  return {index, key, place, target};
}

}  // namespace

std::string cell_place(std::string_view file, std::int64_t line, std::size_t column) {
  return fmt::format("{}:{}: column {}", file, line, column + 1);
}

ParamsHeader read_params_header(Scene& scene, std::string_view text, std::string_view file) {
  ParamsHeader header{find_header(scene, text, file)};
  check_rows_above(scene, text, header.reader, file);
  std::vector<std::string_view> cells = header.reader.cells();
  if (header.reader.separator() == ' ' && cells.front() == "#") {
    cells.erase(cells.begin());
  }
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::string key = key_in(scene, cells[index]);
    // pandas and R number their rows in a first column without a heading.
    header.named.push_back(!key.empty() || index == 0);
    if (key.empty() || std::ranges::count(outcomes, key) > 0) {
      continue;
    }
    if (key.find('.') == key.npos) {
      header.remarks.emplace_back(index, key.substr(0, longest_key));
      continue;
    }
    ParamsColumn column =
        column_for(scene, index, key, cell_place(file, header.reader.line(), index));
    for (const ParamsColumn& earlier : header.columns) {
      if (earlier.key == key) {
        refuse(column.place, fmt::format("{} is in column {} already", key, earlier.index + 1));
      }
    }
    header.columns.push_back(std::move(column));
  }
  if (header.columns.empty()) {
    refuse(fmt::format("{}:{}", file, header.reader.line()), "no heading is a key");
  }
  return header;
}

}  // namespace undula
