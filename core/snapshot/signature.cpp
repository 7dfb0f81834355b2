#include "core/snapshot/signature.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/scene/keys.hpp"

namespace undula::snapshot {
namespace {

/// A longer list of `[vary]` is kept as a digest.
constexpr std::size_t most_listed = 16;

/// Of a key that holds no real numbers.
std::optional<std::string> text_in(const Slot& slot) {
  return std::visit(
      []<class T>(const T* value) -> std::optional<std::string> {
        if constexpr (std::is_enum_v<T>) {
          return fmt::format("'{}'", words_for(*value)[static_cast<std::size_t>(*value)]);
        } else if constexpr (std::is_integral_v<T>) {
          return fmt::format("{}", *value);
        } else if constexpr (std::is_same_v<T, std::string>) {
          return fmt::format("'{}'", *value);
        } else if constexpr (std::is_same_v<T, std::vector<std::string>> ||
                             std::is_same_v<T, std::array<bool, 3>>) {
          return fmt::format("[{}]", fmt::join(*value, ", "));
        } else {
          return std::nullopt;
        }
      },
      slot);
}

bool affects_future(const Key& key, Scene& scene, Object object) {
  if (object.table == Table::simulation) {
    return key.name != "duration" && key.name != "worlds";
  }
  if (key.name == "name") {
    return object.table == Table::body || object.table == Table::articulation;
  }
  // A mesh has no key `shape`, but must not pass for a built-in one.
  return object.table != Table::output &&
         !std::holds_alternative<std::filesystem::path*>(key.slot(scene, object.index)) &&
         (key.name == "shape" || applies(key, scene, object));
}

/// Copies of a body have the facts of the first, and for each key one digest of them all.
void add_copies(Scene& scene, Object first, std::size_t copies, const Key& key,
                const std::string& column, Signature& signature) {
  std::vector<double> numbers;
  for (std::size_t copy = 0; copy < copies; ++copy) {
    const Slot slot = key.slot(scene, first.index + copy);
    const std::span<double> reals = reals_in(slot);
    numbers.insert(numbers.end(), reals.begin(), reals.end());
    for (const unsigned char letter : text_in(slot).value_or("")) {
      numbers.push_back(letter);
    }
  }
  signature.add_digest(column + ".copies",
                       fmt::format("the {} of a copy of '{}'", key.name, group_of(scene, first)),
                       numbers, rounding * largest_magnitude(numbers));
}

void add_object(Scene& scene, Object object, std::size_t copies, Signature& signature) {
  const std::string prefix = fmt::format("{}.{}.", table_name(object.table), object.index);
  const std::string_view group = group_of(scene, object);
  const std::string_view name = group.empty() ? name_of(scene, object) : group;
  if (object.table == Table::body) {
    signature.add_text(prefix + "copies", fmt::format("{}.copies", name), std::to_string(copies));
  }
  for (const Key& key : keys_of(object.table)) {
    if (!affects_future(key, scene, object)) {
      continue;
    }
    const std::string column = prefix + std::string(key.name);
    const std::string label = fmt::format("{}.{}", name, key.name);
    const Slot slot = key.slot(scene, object.index);
    if (std::optional<std::string> text = text_in(slot)) {
      signature.add_text(column, label, std::move(*text));
    } else {
      const std::span<double> reals = reals_in(slot);
      signature.add_numbers(column, label, reals, 0, rounding * largest_magnitude(reals));
    }
    if (copies > 1) {
      add_copies(scene, object, copies, key, column, signature);
    }
  }
}

void add_variations(const Scene& scene, Signature& signature) {
  constexpr std::string_view kinds[] = {"uniform", "log_uniform", "normal", "an axis", "a column"};
  std::vector<std::string> keys;
  std::vector<std::string> axes;
  for (const Variation& variation : scene.variations) {
    keys.push_back(variation.key);
    if (variation.kind == Variation::Kind::axis) {
      axes.push_back(variation.key);
    }
    const std::string column = "vary." + variation.key;
    const std::string label = fmt::format("[vary] \"{}\"", variation.key);
    const std::vector<double>& numbers = variation.rows ? *variation.rows : variation.numbers;
    const double tolerance = rounding * largest_magnitude(numbers);
    signature.add_text(column + ".kind", label,
                       std::string(kinds[static_cast<int>(variation.kind)]));
    signature.add_text(column + ".count", "the length of " + label, std::to_string(numbers.size()));
    if (numbers.size() <= most_listed) {
      signature.add_numbers(column + ".numbers", label, numbers, 0, tolerance);
    } else {
      signature.add_digest(column + ".digest", "a number of " + label, numbers, tolerance);
    }
  }
  std::ranges::sort(keys);
  signature.add_text("varied", "the list of varied keys",
                     fmt::format("[{}]", fmt::join(keys, ", ")));
  signature.add_text("axes", "the order of the axes", fmt::format("[{}]", fmt::join(axes, ", ")));
}

/// The snapshot's own text may be anything.
std::string printable(std::string_view text) {
  constexpr std::size_t most = 200;
  std::string shown(text.substr(0, most));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > most ? shown + "..." : shown;
}

std::string listed(std::span<const double> numbers) {
  const std::string text = fmt::format("{}", fmt::join(numbers, ", "));
  return numbers.empty() ? "not set" : (numbers.size() == 1 ? text : "[" + text + "]");
}

/// Empty if there is none.
std::string difference(const Fact& fact, std::string_view stored) {
  constexpr std::string_view both = "{} is {} here, but {} in the snapshot";
  if (fact.form == Fact::Form::text) {
    return stored == fact.text ? "" : fmt::format(both, fact.label, fact.text, printable(stored));
  }
  std::vector<double> numbers(stored.size() / sizeof(double));
  std::ranges::copy(stored, reinterpret_cast<char*>(numbers.data()));
  const auto agree = [&](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= fact.absolute + fact.relative * std::abs(a);
  };
  if (std::ranges::equal(fact.numbers, numbers, agree)) {
    return "";
  }
  return fact.form == Fact::Form::digest
             ? fact.label + " differs"
             : fmt::format(both, fact.label, listed(fact.numbers), printable(listed(numbers)));
}

}  // namespace

void Signature::add_text(std::string column, std::string label, std::string text) {
  facts.push_back(
      {"scene." + std::move(column), std::move(label), Fact::Form::text, std::move(text)});
}

void Signature::add_numbers(std::string column, std::string label, std::span<const double> numbers,
                            double relative, double absolute) {
  facts.push_back({.column = "scene." + std::move(column),
                   .label = std::move(label),
                   .form = Fact::Form::numbers,
                   .numbers = {numbers.begin(), numbers.end()},
                   .absolute = absolute,
                   .relative = relative});
}

void Signature::add_digest(std::string column, std::string label, std::span<const double> numbers,
                           double tolerance) {
  add_numbers(std::move(column), std::move(label), digest_of(numbers), 0, tolerance);
  facts.back().form = Fact::Form::digest;
}

// Stored snapshots hold its results, so this must never change.
std::array<double, 2> digest_of(std::span<const double> numbers) {
  std::array<double, 2> sums{};
  const double scale = 1 / std::sqrt(static_cast<double>(std::max<std::size_t>(numbers.size(), 1)));
  for (std::size_t which = 0; which < sums.size(); ++which) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const double draw = unit_draw(which, i);
      sums[which] += scale * (draw < 0.5 ? -0.5 - 2 * draw : 2 * draw - 0.5) * numbers[i];
    }
  }
  return sums;
}

double largest_magnitude(std::span<const double> numbers) {
  double most = 0;
  for (const double number : numbers) {
    most = std::max(most, std::abs(number));
  }
  return most;
}

Signature sign_scene(const Scene& given) {
  Scene scene = given;  // Keys give access only to a scene that they may change.
  Signature signature;
  const std::vector<Object> objects = objects_of(scene);
  for (const Table table : all_tables) {
    if (table != Table::simulation && table != Table::output) {
      signature.add_text(fmt::format("{}.count", table_name(table)),
                         fmt::format("the {} count", table_name(table)),
                         std::to_string(std::ranges::count(objects, table, &Object::table)));
    }
  }
  for (std::size_t first = 0, end = 1; first < objects.size(); first = end++) {
    const std::string_view group = group_of(scene, objects[first]);
    while (!group.empty() && end < objects.size() && group_of(scene, objects[end]) == group) {
      ++end;
    }
    add_object(scene, objects[first], end - first, signature);
  }
  add_variations(scene, signature);
  return signature;
}

void write_signature(const Signature& signature, Writer& writer) {
  for (const Fact& fact : signature.facts) {
    if (fact.form == Fact::Form::text) {
      writer.put(fact.column, Type::uint8, fact.text);
    } else {
      writer.put(fact.column, Type::float64,
                 {reinterpret_cast<const char*>(fact.numbers.data()),
                  fact.numbers.size() * sizeof(double)});
    }
  }
}

void check_signature(const Signature& signature, const Reader& reader) {
  for (const Fact& fact : signature.facts) {
    const std::optional<std::string_view> stored =
        reader.find(fact.column, fact.form == Fact::Form::text ? Type::uint8 : Type::float64);
    if (const std::string found = stored ? difference(fact, *stored) : ""; !found.empty()) {
      throw InputError("the snapshot belongs to another scene: " + found);
    }
  }
}

}  // namespace undula::snapshot
