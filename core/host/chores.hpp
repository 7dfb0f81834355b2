#pragma once

#include "core/host/access.hpp"

// *Chores* are the small kernels that are the same for every kind of world.
namespace undula {

/// For each vertex of a surface, the two other corners of each triangle around it, anticlockwise.
struct VertexFans {
  int vertex_count;
  const std::int32_t* starts;   ///< [vertex_count + 1], in triangles.
  const std::int32_t* corners;  ///< [triangle][2]
};

struct Chore {
  enum class Kind : std::int32_t {
    redraw,
    read_values,
    write_values,
    read_episodes,
    write_episodes,
    normals
  };

  Kind kind;
  Access access;  ///< Its worlds, values, mask and table.

  std::int32_t* episodes = nullptr;  ///< Of the whole batch.
  Slots slots{};

  const DrawRule* rules = nullptr;
  int rule_count = 0;
  std::int64_t first_in_scene = 0;  ///< The scene's index of the batch's world 0.

  VertexFans fans{};
  const double* vertices = nullptr;  ///< Of the access's worlds.
};

/// Items are independent. Each is a value of the array, a vertex, or a world that is redrawn.
UNDULA_HOST_DEVICE std::int64_t items_of(const Chore& chore) {
  const std::int64_t each = chore.kind == Chore::Kind::redraw    ? 1
                            : chore.kind == Chore::Kind::normals ? chore.fans.vertex_count
                                                                 : chore.access.values_per_world;
  return chore.access.worlds * each;
}

inline constexpr double out_of_range = std::numeric_limits<double>::quiet_NaN();

UNDULA_HOST_DEVICE void redraw_world(const Chore& chore, std::int64_t world) {
  // Wraps around rather than overflow.
  const auto episode = static_cast<std::uint32_t>(chore.episodes[world]) + 1;
  chore.episodes[world] = static_cast<std::int32_t>(episode);
  double* row = row_of(chore.access.table, world);
  for (int i = 0; i < chore.rule_count; ++i) {
    const DrawRule& rule = chore.rules[i];
    const double number = draw_number(rule, chore.first_in_scene + world, episode);
    row[rule.slot] = within(rule.bounds, number) ? number + rule.offset : out_of_range;
  }
}

/// Weighted by area. Zero for a vertex without any.
UNDULA_HOST_DEVICE Vec3<double> vertex_normal(const VertexFans& fans, const double* vertices,
                                              int vertex) {
  const auto at = [&](std::int64_t index) {
    return Vec3<double>{vertices[3 * index], vertices[3 * index + 1], vertices[3 * index + 2]};
  };
  Vec3<double> area{};
  for (std::int64_t i = fans.starts[vertex]; i < fans.starts[vertex + 1]; ++i) {
    area += cross(at(fans.corners[2 * i]) - at(vertex), at(fans.corners[2 * i + 1]) - at(vertex));
  }
  return length_squared(area) > 0 ? normalised(area) : area;
}

UNDULA_HOST_DEVICE void do_chore(const Chore& chore, std::int64_t item) {
  const Access& access = chore.access;
  const std::int64_t each = items_of(chore) / access.worlds;
  const std::int64_t index = item / each;
  const std::int64_t world = access.first_world + index;
  const auto part = static_cast<int>(item % each);
  if (!selects(access, index)) {
    return;
  }
  const auto value = [&]() -> double& {
    const Slots& slots = chore.slots;
    return row_of(
        access.table,
        world)[slots.first + part / slots.components * slots.stride + part % slots.components];
  };
  switch (chore.kind) {
    case Chore::Kind::redraw:
      return redraw_world(chore, world);
    case Chore::Kind::read_values:
      return put(access.values, item, value());
    case Chore::Kind::write_values:
      if (!holds(access.values, item, value())) {
        const double given = get(access.values, item);
        value() = within(chore.slots.bounds, given) ? given : out_of_range;
      }
      return;
    case Chore::Kind::read_episodes:
      return put(access.values, item, chore.episodes[world]);
    case Chore::Kind::write_episodes:
      chore.episodes[world] = static_cast<std::int32_t>(get(access.values, item));
      return;
    case Chore::Kind::normals:
      return put(access.values, 3 * item,
                 vertex_normal(chore.fans, chore.vertices + 3 * index * each, part));
  }
}

}  // namespace undula
