// Reads and checks `[vary]`.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/scene/draft.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// An axis is held in memory and listed in run.json.
constexpr std::int64_t max_linspace_count = 10'000'000;

/// The draws come first, in the order of Variation::Kind.
constexpr std::array<std::string_view, 5> rule_names{"uniform", "log_uniform", "normal", "values",
                                                     "linspace"};

std::vector<double> read_values(const Node& rule, std::size_t width, const std::string& key) {
  if (rule.kind != Node::Kind::array) {
    refuse(rule.place,
           fmt::format("the values of {} must be a list, not {}", key, rule.describe()));
  }
  const std::string label = "each value of " + key;
  std::vector<double> numbers;
  for (const Node& item : rule.items) {
    if (width == 1) {
      numbers.push_back(read_number(item, label));
    } else {
      std::ranges::copy(read_numbers(item, width, label), std::back_inserter(numbers));
    }
  }
  return numbers;
}

std::vector<double> read_linspace(const Node& rule, const std::string& key) {
  const std::string label = fmt::format("the linspace of {} (first, last, count)", key);
  const std::vector<double> given = read_numbers(rule, 3, label);
  const std::int64_t count = read_integer(rule.items[2], "the count in " + label);
  if (count < 1 || count > max_linspace_count) {
    refuse(rule.place, fmt::format("the count in {} must be from 1 to {}, not {}", label,
                                   max_linspace_count, count));
  }
  std::vector<double> numbers(count, given[0]);
  for (std::int64_t i = 1; i < count; ++i) {
    const double spacing = (given[1] - given[0]) / static_cast<double>(count - 1);
    numbers[i] = i + 1 == count ? given[1] : given[0] + static_cast<double>(i) * spacing;
  }
  return numbers;
}

[[noreturn]] void refuse_whole_vector(const Variation& variation) {
  refuse(variation.source,
         fmt::format("{0} has several components; vary each, as in \"{0}.x\", or list whole "
                     "vectors under `values`",
                     variation.key));
}

Variation read_variation(Scene& scene, const Node& entry, const std::string& key) {
  Variation variation{key, Variation::Kind::axis, {}, entry.place};
  const Target target = find_varied_target(scene, variation);
  if (entry.kind != Node::Kind::table || entry.items.size() != 1) {
    refuse(entry.place, fmt::format("{} needs exactly one of {}, as in {{ uniform = [1, 2] }}", key,
                                    fmt::join(rule_names, ", ")));
  }
  const Node& rule = entry.items.front();
  const auto* found = std::ranges::find(rule_names, rule.key);
  if (found == rule_names.end()) {
    refuse(rule.place, fmt::format("unknown key '{}' for {}; {}", rule.key, key,
                                   suggest(rule.key, {rule_names.begin(), rule_names.end()})));
  }
  if (rule.key == "values") {
    variation.numbers = read_values(rule, target.count, key);
  } else if (target.count > 1) {
    refuse_whole_vector(variation);
  } else if (rule.key == "linspace") {
    variation.numbers = read_linspace(rule, key);
  } else {
    variation.kind = static_cast<Variation::Kind>(found - rule_names.begin());
    variation.numbers = read_numbers(rule, 2, fmt::format("{} of {}", rule.key, key));
  }
  return variation;
}

struct Entry {
  std::string key;
  const Node* node;
};

/// A key without quotes arrives as nested tables. The innermost one holds the rule.
void collect_entries(const Node& node, const std::string& key, std::vector<Entry>& entries) {
  const auto is_table = [](const Node& item) { return item.kind == Node::Kind::table; };
  const bool one_word = key.find('.') == key.npos;
  const bool has_rule =
      !node.items.empty() && std::ranges::count(rule_names, node.items[0].key) > 0;
  const bool nested = key.empty() || (is_table(node) && !has_rule &&
                                      (one_word || std::ranges::any_of(node.items, is_table)));
  if (!nested) {
    entries.push_back({key, &node});
    return;
  }
  for (const Node& item : node.items) {
    collect_entries(item, key.empty() ? item.key : key + "." + item.key, entries);
  }
}

void check_variation(const Variation& variation, const Target& target) {
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) {
      refuse(variation.source, fmt::format("{}: {}", variation.key, cause));
    }
  };
  const std::vector<double>& numbers = variation.numbers;
  std::span<const double> possible = numbers;
  if (variation.kind == Variation::Kind::column) {
    require(variation.rows && !variation.rows->empty(), "a column needs at least one row");
    require(variation.rows->size() % target.count == 0, "each row needs all its components");
    possible = *variation.rows;
  } else if (variation.kind == Variation::Kind::axis) {
    require(!numbers.empty(), "an axis needs at least one value");
    require(numbers.size() % target.count == 0, "each value needs all its components");
  } else {
    if (target.count > 1) {
      refuse_whole_vector(variation);
    }
    require(numbers.size() == 2, "a draw needs two numbers");
    require(std::isfinite(numbers[1] - numbers[0]), "a draw needs finite numbers");
    if (variation.kind == Variation::Kind::normal) {
      require(numbers[1] >= 0, "sigma must be 0 or more");
      possible = possible.first(1);
    } else {
      require(numbers[0] <= numbers[1], "the lower end must come first");
      require(variation.kind != Variation::Kind::log_uniform || numbers[0] > 0,
              "log_uniform needs ends above 0");
    }
  }
  for (const double number : possible) {
    if (!target.key->range.contains(number)) {
      refuse(variation.source,
             fmt::format("{} must be {}, not {}", variation.key, target.key->range.words, number));
    }
  }
}

}  // namespace

void read_variations(Draft& draft, const Node& value, const std::string& prefix) {
  std::vector<Entry> entries;
  collect_entries(value, prefix, entries);
  // Nesting groups entries by object, but the axes of the grid follow the lines of the file.
  std::ranges::sort(entries, {}, [](const Entry& entry) { return entry.node->position; });
  for (const Entry& entry : entries) {
    draft.scene.variations.push_back(read_variation(draft.scene, *entry.node, entry.key));
  }
}

void check_variations(Scene& scene) {
  std::vector<Target> targets;
  double cells = 1;
  for (const Variation& variation : scene.variations) {
    const Target target = find_varied_target(scene, variation);
    check_variation(variation, target);
    for (std::size_t earlier = 0; earlier < targets.size(); ++earlier) {
      // The rule of one copy takes the place of its group's.
      if (target.overlaps(targets[earlier]) && target.group == targets[earlier].group) {
        refuse(variation.source, fmt::format("{} is already varied by \"{}\"", variation.key,
                                             scene.variations[earlier].key));
      }
    }
    targets.push_back(target);
    if (variation.kind == Variation::Kind::axis) {
      const std::size_t length = variation.numbers.size() / target.count;
      cells *= static_cast<double>(length);
      if (cells > max_worlds) {
        refuse(variation.source, "the axes of [vary] make a grid of more than 1e12 cells");
      }
    }
  }
}

}  // namespace undula
