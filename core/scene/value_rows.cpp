#include "core/scene/value_rows.hpp"

#include <cstring>
#include <functional>

namespace undula {
namespace {

/// Calls `visit(first number, how many)` for each part of a world's values, in the order of a row.
template <class Values, class Visitor>
void for_each_part(Values& values, Visitor&& visit) {
  const auto list = [&](auto& items) {
    visit(items.data(), items.size() * sizeof(items[0]) / sizeof(double));
  };
  list(values.gravity);
  list(values.bodies);
  list(values.container_friction);
  list(values.pulses);
  visit(&values.fluid, std::size_t{values_of<FluidProperties>});
  list(values.articulations);
  list(values.drives);
}

}  // namespace

ValueLayout layout_of(const Scene& scene) {
  const auto count = [](const auto& list) { return static_cast<int>(list.size()); };
  ValueLayout layout{};
  layout.bodies = values_of<Vector3>;
  layout.frictions = layout.bodies + count(scene.bodies) * values_of<BodyProperties>;
  layout.pulses = layout.frictions + count(scene.containers) + count(scene.obstacles);
  layout.fluid = layout.pulses + count(scene.forces) * values_of<Pulse>;
  layout.articulations = layout.fluid + values_of<FluidProperties>;
  layout.drives =
      layout.articulations + count(scene.articulations) * values_of<ArticulationProperties>;
  layout.count = layout.drives + count(scene.drives) * values_of<DriveProperties>;
  return layout;
}

void flatten(const WorldValues& values, std::span<double> row) {
  double* next = row.data();
  for_each_part(values, [&](const void* first, std::size_t count) {
    if (count > 0) {
      std::memcpy(next, first, count * sizeof(double));
      next += count;
    }
  });
}

Bounds bounds_of(const Key& key, bool automatic) {
  return {automatic && key.automatic ? Range{}.low : key.range.low, key.range.high, key.range.open};
}

Slots slots_of(const Scene& scene, const Target& target, WorldValues& values) {
  const double* wanted =
      &reals_in(target.key->world_slot(values, world_index(scene, target.object)))[target.first];
  std::ptrdiff_t before = 0;
  std::ptrdiff_t slot = 0;
  for_each_part(values, [&](const void* part, std::size_t count) {
    const auto* first = static_cast<const double*>(part);
    if (!std::less()(wanted, first) && std::less()(wanted, first + count)) {
      slot = before + (wanted - first);
    }
    before += static_cast<std::ptrdiff_t>(count);
  });
  // Only bodies have copies.
  return {static_cast<int>(slot), static_cast<int>(target.count), static_cast<int>(target.objects),
          values_of<BodyProperties>, bounds_of(*target.key, true)};
}

}  // namespace undula
