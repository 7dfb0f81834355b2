#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "core/embedding/grid.hpp"

namespace undula::embedding {

/// What a sample holds. Any positive value is material that can move.
inline constexpr std::int16_t empty_sample = 0;
inline constexpr std::int16_t free_sample = 1;
inline constexpr std::int16_t fixed_sample = -1;

struct Cell {
  std::array<std::int16_t, cell_samples> samples{};

  /// Once the pieces are found, a free sample holds 1 plus its piece's number, counted from this.
  std::int32_t first_piece = 0;
};

/// The samples of the cells that have any material.
struct Occupancy {
  std::map<Index3, Cell> cells;

  /// Null for an empty cell.
  const Cell* find(const Index3& cell) const;

  std::int16_t at(const Simplex& sample) const;

  enum class Wanted { any_material, free_material };

  /// The sample whose centroid is nearest to a point, in the cubes up to `reach` steps from its
  /// own.
  std::optional<Simplex> nearest(const Vector3& point, int reach, Wanted wanted) const;

  /// Calls `visit(sample, neighbour, cell, neighbour's cell)` for each free sample and each of its
  /// neighbours that is not empty.
  template <class Visit>
  void for_each_face(Visit visit) const {
    for (const auto& [index, cell] : cells) {
      for (int slot = 0; slot < cell_samples; ++slot) {
        if (cell.samples[slot] < free_sample) {
          continue;
        }
        const Simplex sample = sample_at(index, slot);
        for (const Simplex& neighbour : sample.neighbours()) {
          const Index3 across = cell_of(neighbour.cube);
          const Cell* other = across == index ? &cell : find(across);
          if (other != nullptr && other->samples[slot_of(neighbour)] != empty_sample) {
            visit(sample, neighbour, cell, *other);
          }
        }
      }
    }
  }
};

}  // namespace undula::embedding
