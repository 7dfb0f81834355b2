#include "core/embedding/occupancy.hpp"

#include <limits>

namespace undula::embedding {

const Cell* Occupancy::find(const Index3& cell) const {
  const auto entry = cells.find(cell);
  return entry == cells.end() ? nullptr : &entry->second;
}

std::int16_t Occupancy::at(const Simplex& sample) const {
  const Cell* cell = find(cell_of(sample.cube));
  return cell == nullptr ? empty_sample : cell->samples[slot_of(sample)];
}

std::optional<Simplex> Occupancy::nearest(const Vector3& point, int reach, Wanted wanted) const {
  // A vertex that no triangle uses may be anywhere.
  constexpr double farthest = 1e9;
  if (!(norm(point) < farthest)) {
    return std::nullopt;
  }
  const Index3 home = Simplex::around(point).cube;
  const int side = 2 * reach + 1;
  std::optional<Simplex> best;
  double least = std::numeric_limits<double>::max();
  Index3 index = cell_of(home);
  const Cell* cell = find(index);
  for (int count = 0; count < side * side * side; ++count) {
    const Index3 cube{home[0] - reach + count % side, home[1] - reach + count / side % side,
                      home[2] - reach + count / (side * side)};
    if (cell_of(cube) != index) {
      index = cell_of(cube);
      cell = find(index);
    }
    for (int order = 0; cell != nullptr && order < cube_tets; ++order) {
      const Simplex sample{cube, order};
      const std::int16_t value = cell->samples[slot_of(sample)];
      if (wanted == Wanted::free_material ? value < free_sample : value == empty_sample) {
        continue;
      }
      if (const Vector3 arm = difference(sample.centroid(), point); dot(arm, arm) < least) {
        least = dot(arm, arm);
        best = sample;
      }
    }
  }
  return best;
}

}  // namespace undula::embedding
