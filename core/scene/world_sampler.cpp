#include "core/scene/world_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/scene/suggest.hpp"
#include "core/scene/target.hpp"
#include "core/scene/value_rows.hpp"

namespace undula {
namespace {

// Stored results are reproduced from their seed, so this must never change.
std::uint64_t stream_of(std::uint64_t seed, std::string_view key) {
  std::uint64_t state = split_mix(seed, 0);
  for (const unsigned char letter : key) {
    state = split_mix(state, letter);
  }
  return state;
}

struct Rule {
  Variation variation;
  Target target;
  std::size_t column = 0;
  /// One for each copy if they draw separately, otherwise one in all.
  std::vector<std::uint64_t> streams;
  std::int64_t length = 1;  ///< Of an axis.
  std::int64_t stride = 1;  ///< Worlds from one value of an axis to the next.
  Slots slots{};

  bool is_draw() const {
    return variation.kind != Variation::Kind::axis && variation.kind != Variation::Kind::column;
  }

  bool draws_for_each_copy() const { return target.group && !target.moves_group() && is_draw(); }

  /// Without its slot and offset.
  DrawRule draw_rule(std::size_t copy) const {
    return {variation.kind,
            0,
            variation.numbers[0],
            variation.numbers[1],
            0,
            bounds_of(*target.key, false),
            streams[draws_for_each_copy() ? copy : 0]};
  }
};

/// A copy draws under its own name, so it gets what it would get if it were written out.
std::vector<std::uint64_t> streams_of(const Scene& scene, const Rule& rule) {
  const std::string& key = rule.variation.key;
  if (!rule.draws_for_each_copy()) {
    return {stream_of(scene.simulation.seed, key)};
  }
  std::vector<std::uint64_t> streams;
  streams.reserve(rule.target.objects);
  for (std::size_t copy = 0; copy < rule.target.objects; ++copy) {
    const std::string& name = scene.bodies[rule.target.object.index + copy].name;
    streams.push_back(stream_of(scene.simulation.seed, name + key.substr(key.find('.'))));
  }
  return streams;
}

std::span<double> numbers_of(const Scene& scene, const Target& target, std::size_t copy,
                             WorldValues& values) {
  return reals_in(target.key->world_slot(values, world_index(scene, target.object_at(copy))))
      .subspan(target.first, target.count);
}

double draw_in_range(const Rule& rule, std::size_t copy, std::int64_t world, std::int64_t episode) {
  const double number = draw_number(rule.draw_rule(copy), world, episode);
  if (const Range& range = rule.target.key->range; !range.contains(number)) {
    refuse(rule.variation.source,
           fmt::format("{} must be {}, but world {} draws {}; use a smaller sigma or a draw with "
                       "ends",
                       rule.variation.key, range.words, world, number));
  }
  return number;
}

/// `numbers_at(copy)` says where the rule's numbers go.
template <class Place>
void apply_rule(const Scene& scene, const Rule& rule, std::int64_t world, std::int64_t episode,
                std::span<double> varied, const Place& numbers_at) {
  const Target& target = rule.target;
  const std::span<double> columns = varied.subspan(rule.column, target.count);
  if (rule.draws_for_each_copy()) {
    for (std::size_t copy = 0; copy < target.objects; ++copy) {
      const double number = draw_in_range(rule, copy, world, episode);
      numbers_at(copy)[0] = number;
      columns[0] += number / static_cast<double>(target.objects);
    }
    return;
  }
  if (!rule.is_draw()) {
    const std::vector<double>& listed =
        rule.variation.rows ? *rule.variation.rows : rule.variation.numbers;
    const std::size_t index = world / rule.stride % rule.length;
    std::copy_n(&listed[index * target.count], target.count, columns.begin());
  } else {
    columns[0] = draw_in_range(rule, 0, world, episode);
  }
  for (std::size_t copy = 0; copy < target.objects; ++copy) {
    const std::span<double> numbers = numbers_at(copy);
    for (std::size_t i = 0; i < target.count; ++i) {
      numbers[i] = columns[i];
    }
    if (target.moves_group()) {
      for (std::size_t i = 0; i < target.count; ++i) {
        numbers[i] += scene.bodies[target.object.index + copy].offset[target.first + i];
      }
    }
  }
}

WorldValues shared_values(const Scene& scene) {
  WorldValues values;
  values.gravity = scene.simulation.gravity;
  for (const Body& body : scene.bodies) {
    values.bodies.push_back(body.properties);
  }
  for (const Container& container : scene.containers) {
    values.container_friction.push_back(container.friction);
  }
  for (const Obstacle& obstacle : scene.obstacles) {
    values.container_friction.push_back(obstacle.friction);
  }
  for (const Force& force : scene.forces) {
    values.pulses.push_back(force.pulse);
  }
  if (scene.fluid) {
    values.fluid = scene.fluid->properties;
  }
  for (const Articulation& articulation : scene.articulations) {
    values.articulations.push_back(articulation.properties);
  }
  for (const Drive& drive : scene.drives) {
    values.drives.push_back(drive.properties);
  }
  return values;
}

}  // namespace

bool normalise(Quaternion& orientation) {
  double largest = 0;
  for (const double component : orientation) {
    largest = std::max(largest, std::abs(component));
  }
  if (largest == 0) {
    return false;
  }
  double square = 0;
  for (double& component : orientation) {
    component /= largest;  // Keeps the squares from overflowing or vanishing.
    square += component * component;
  }
  for (double& component : orientation) {
    component /= std::sqrt(square);
  }
  return true;
}

struct WorldSampler::Parts {
  Scene scene;
  WorldValues shared;
  std::vector<Rule> rules;
  std::vector<std::string> columns;
  std::vector<CopyKey> copy_keys;
  std::vector<Target> copy_targets;
  std::int64_t grid_size = 1;

  /// Groups go first, so that the rule of one copy takes the place of its group's.
  template <class Function>
  void for_each_rule(Function&& function) const {
    for (const bool groups : {true, false}) {
      for (const Rule& rule : rules) {
        if (rule.target.group == groups) {
          function(rule);
        }
      }
    }
  }
};

WorldSampler::WorldSampler(const Scene& scene) : parts_(std::make_unique<Parts>()) {
  check_scene(scene);
  Parts& parts = *parts_;
  parts.scene = scene;
  parts.shared = shared_values(scene);
  for (const Variation& variation : scene.variations) {
    const Target target = find_varied_target(parts.scene, variation);
    Rule& rule = parts.rules.emplace_back(Rule{variation, target, parts.columns.size(), {}});
    rule.streams = streams_of(scene, rule);
    rule.slots = slots_of(scene, target, parts.shared);
    if (rule.draws_for_each_copy()) {
      parts.copy_keys.push_back({variation.key, std::ssize(rule.streams)});
      parts.copy_targets.push_back(target);
    }
    if (target.count == 1) {
      parts.columns.push_back(variation.key);
      continue;
    }
    for (const char letter : components_of(target.key->slot(parts.scene, target.object.index))) {
      parts.columns.push_back(variation.key + '.' + letter);
    }
  }
  parts.shared.varied.resize(parts.columns.size());
  // The last axis changes fastest, so that results reshape to the grid in C order.
  for (auto rule = parts.rules.rbegin(); rule != parts.rules.rend(); ++rule) {
    if (rule->variation.kind == Variation::Kind::axis) {
      rule->length = static_cast<std::int64_t>(rule->variation.numbers.size() / rule->target.count);
      rule->stride = parts.grid_size;
      parts.grid_size *= rule->length;
    } else if (rule->variation.rows) {
      rule->length = static_cast<std::int64_t>(rule->variation.rows->size() / rule->target.count);
    }
  }
}

WorldSampler::~WorldSampler() = default;

const std::vector<std::string>& WorldSampler::columns() const {
  return parts_->columns;
}

const std::vector<CopyKey>& WorldSampler::copy_keys() const {
  return parts_->copy_keys;
}

void WorldSampler::append_copy_values(std::size_t key, WorldValues& values,
                                      std::vector<double>& numbers) const {
  const Target& target = parts_->copy_targets[key];
  for (std::size_t copy = 0; copy < target.objects; ++copy) {
    numbers.push_back(numbers_of(parts_->scene, target, copy, values)[0]);
  }
}

bool WorldSampler::varies_placement() const {
  return std::ranges::any_of(parts_->rules, [](const Rule& rule) {
    const std::string_view key = rule.target.key->name;
    return key == "position" || key == "orientation" || key == "scale";
  });
}

std::int64_t WorldSampler::grid_size() const {
  return parts_->grid_size;
}

void WorldSampler::draw(std::int64_t world, WorldValues& values, std::int64_t episode) const {
  if (world < 0) {
    refuse("", fmt::format("a world's index must be 0 or more, not {}", world));
  }
  values = parts_->shared;
  const Scene& scene = parts_->scene;
  parts_->for_each_rule([&](const Rule& rule) {
    apply_rule(scene, rule, world, episode, values.varied,
               [&](std::size_t copy) { return numbers_of(scene, rule.target, copy, values); });
  });
  for (std::size_t i = 0; i < values.bodies.size(); ++i) {
    if (!normalise(values.bodies[i].orientation)) {
      refuse(scene.bodies[i].source,
             fmt::format("{}.orientation is zero in world {}", scene.bodies[i].name, world));
    }
  }
  for (std::size_t i = 0; i < values.articulations.size(); ++i) {
    if (!normalise(values.articulations[i].orientation)) {
      refuse(scene.articulations[i].source,
             fmt::format("{}.orientation is zero in world {}", scene.articulations[i].name, world));
    }
  }
  for (std::size_t i = 0; i < values.pulses.size(); ++i) {
    if (const Pulse& pulse = values.pulses[i]; pulse.stop < pulse.start) {
      refuse(scene.forces[i].source,
             fmt::format("{}.stop is {} in world {}, before the start, {}", scene.forces[i].name,
                         pulse.stop, world, pulse.start));
    }
  }
}

ValueLayout WorldSampler::layout() const {
  return layout_of(parts_->scene);
}

void WorldSampler::draw_rows(std::int64_t first, std::span<double> rows) const {
  const std::size_t each = layout().count;
  std::vector<double> shared(each);
  flatten(parts_->shared, shared);
  std::vector<double> varied(parts_->columns.size());
  for (std::int64_t world = first; !rows.empty(); ++world, rows = rows.subspan(each)) {
    std::ranges::copy(shared, rows.begin());
    parts_->for_each_rule([&](const Rule& rule) {
      apply_rule(parts_->scene, rule, world, 0, varied, [&](std::size_t copy) {
        return rows.subspan(rule.slots.first + copy * rule.slots.stride, rule.slots.components);
      });
    });
  }
}

std::vector<DrawRule> WorldSampler::draw_rules() const {
  const Scene& scene = parts_->scene;
  std::map<int, DrawRule> by_slot;
  parts_->for_each_rule([&](const Rule& rule) {
    const Target& target = rule.target;
    const Slots& slots = rule.slots;
    for (int copy = 0; copy < slots.copies; ++copy) {
      const int slot = slots.first + copy * slots.stride;
      if (!rule.is_draw()) {
        by_slot.erase(by_slot.lower_bound(slot), by_slot.lower_bound(slot + slots.components));
        continue;
      }
      DrawRule& draw = by_slot[slot] = rule.draw_rule(copy);
      draw.slot = slot;
      if (target.moves_group()) {
        draw.offset = scene.bodies[target.object.index + copy].offset[target.first];
      }
    }
  });
  std::vector<DrawRule> rules;
  rules.reserve(by_slot.size());
  for (const auto& [slot, rule] : by_slot) {
    rules.push_back(rule);
  }
  return rules;
}

Parameter WorldSampler::find_parameter(std::string_view key) const {
  const Target target = find_varied_target(parts_->scene, {std::string(key), {}, {}, {}});
  const Scene& scene = parts_->scene;
  const bool moves = target.key->name == "velocity" || target.key->name == "angular_velocity";
  if (moves && target.object.table == Table::body &&
      !scene.bodies[target.object.index].fix.empty()) {
    refuse("", fmt::format("{} is zero in every world, because `fix` holds the body", key));
  }
  return {slots_of(scene, target, parts_->shared), target.group, target.key->range.words};
}

}  // namespace undula
