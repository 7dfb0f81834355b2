// Makes the columns of a table of parameters part of a scene.

#include <undula/params.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include <fmt/core.h>

#include "core/scene/copies.hpp"
#include "core/scene/names.hpp"
#include "core/scene/params_table.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// Stops a device that was named by mistake.
constexpr std::size_t max_file_bytes = std::size_t{4} << 30;

/// What an override changes.
struct Setting {
  std::string text;
  Target target;
};

std::string_view unquoted(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\"");
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\"") - first + 1);
}

std::vector<Setting> settings_of(Scene& scene, const std::vector<std::string>& overrides) {
  std::vector<Setting> settings;
  for (const std::string& text : overrides) {
    std::string_view key = unquoted(std::string_view(text).substr(0, end_of_key(text)));
    if (constexpr std::string_view vary = "vary."; key.starts_with(vary)) {
      key = unquoted(key.substr(vary.size()));
    }
    const std::string_view field = key.substr(key.find('.') + 1);
    if (std::ranges::count(lattice_keys, field.substr(0, field.find('.'))) == 0) {
      settings.push_back({text, find_target(scene, key, "--set " + text)});
    }
  }
  return settings;
}

bool is_varied(Scene& scene, const Target& target) {
  return std::ranges::any_of(scene.variations, [&](const Variation& variation) {
    const Target varied = find_varied_target(scene, variation);
    return varied.overlaps(target) && varied.group == target.group;
  });
}

/// Whether an override takes the column's place. One for a single copy exempts only that copy.
bool gives_way(Scene& scene, const ParamsColumn& column, const std::vector<Setting>& settings) {
  for (const Setting& setting : settings) {
    if (!setting.target.overlaps(column.target)) {
      continue;
    }
    scene.warnings.push_back(
        fmt::format("{}: --set {} takes the place of {}", column.place, setting.text, column.key));
    if (setting.target.group || !column.target.group) {
      return true;
    }
    const Object copy = setting.target.object;
    const std::string key =
        std::string(name_of(scene, copy)) + column.key.substr(column.key.find('.'));
    if (const Target own = find_target(scene, key, column.place); !is_varied(scene, own)) {
      const double value = reals_in(own.key->slot(scene, copy.index))[own.first];
      scene.variations.push_back({key, Variation::Kind::axis, {value}, "--set " + setting.text});
    }
  }
  return false;
}

/// Drops the rules whose every component now has a column.
void drop_replaced_rules(Scene& scene, const std::vector<ParamsColumn>& columns,
                         std::string_view file) {
  std::vector<Variation> kept;
  for (const Variation& variation : scene.variations) {
    const Target varied = find_varied_target(scene, variation);
    const auto covered = std::ranges::count_if(columns, [&](const ParamsColumn& column) {
      return column.target.overlaps(varied) && column.target.group == varied.group;
    });
    if (static_cast<std::size_t>(covered) < varied.count) {
      kept.push_back(variation);
    } else {
      scene.warnings.push_back(
          fmt::format("{} takes the place of \"{}\" in [vary]", file, variation.key));
    }
  }
  scene.variations = std::move(kept);
}

}  // namespace

void parse_params(Scene& scene, std::string_view bytes, const std::filesystem::path& path,
                  const std::vector<std::string>& overrides) {
  const std::string file = path.string();
  Scene changed = scene;
  std::string converted;
  ParamsHeader header = read_params_header(changed, sheet_text(bytes, converted, file), file);
  read_params_rows(header, file);
  for (const auto& [index, heading] : header.remarks) {
    changed.warnings.push_back(
        fmt::format("{}: the column '{}' is no key, and is ignored", file, heading));
  }

  const std::vector<Setting> settings = settings_of(changed, overrides);
  const auto sets_worlds = [](const Setting& setting) {
    return setting.target.key->name == "worlds";
  };
  if (std::ranges::none_of(settings, sets_worlds)) {
    changed.simulation.worlds = std::ssize(header.columns.at(0).rows);
  }
  std::erase_if(header.columns,
                [&](const ParamsColumn& column) { return gives_way(changed, column, settings); });
  drop_replaced_rules(changed, header.columns, file);
  for (ParamsColumn& column : header.columns) {
    column.rows.shrink_to_fit();
    changed.variations.push_back(
        {column.key,
         Variation::Kind::column,
         {},
         column.place,
         std::make_shared<const std::vector<double>>(std::move(column.rows))});
  }
  check_scene(changed);
  scene = std::move(changed);
}

void load_params(Scene& scene, const std::filesystem::path& path,
                 const std::vector<std::string>& overrides) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::error_code unknown;
  if (const std::uintmax_t size = file_size(path, unknown); size <= max_file_bytes) {
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> block{};
  while (file && bytes.size() <= max_file_bytes) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
  }
  if (!file.eof()) {
    const std::string cause = file ? "it is too large" : std::generic_category().message(errno);
    refuse(path.string(), "cannot read the table of parameters: " + cause);
  }
  parse_params(scene, bytes, path, overrides);
}

}  // namespace undula
