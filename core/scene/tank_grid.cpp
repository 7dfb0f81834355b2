#include "core/scene/tank_grid.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

namespace undula {
namespace {

/// A world's cells are indexed with 32 bits.
constexpr double max_cells = 1 << 30;

/// Relative. It lets through a length such as 2 pi / 64 that is written with six digits.
constexpr double rounding = 1e-5;

/// Counts along the shortest edge that are tried, on each side, for a cell to suggest.
constexpr int max_trials = 1000;

Vector3 nearest_counts(const Vector3& size, double cell) {
  Vector3 counts{};
  std::ranges::transform(size, counts.begin(),
                         [&](double edge) { return std::max(1.0, std::round(edge / cell)); });
  return counts;
}

bool is_too_fine(const Vector3& size, double cell) {
  const Vector3 counts = nearest_counts(size, cell);
  return counts[0] * counts[1] * counts[2] > max_cells;
}

bool divides(const Vector3& size, double cell, double tolerance) {
  const Vector3 counts = nearest_counts(size, cell);
  return std::ranges::equal(size, counts, [&](double edge, double count) {
    return std::abs(edge / cell - count) <= tolerance * count;
  });
}

/// A cell that fits, and is near `cell`.
std::optional<double> fitting_cell(const Vector3& size, double cell) {
  const double shortest = std::ranges::min(size);
  const double start = std::max(1.0, std::round(shortest / cell));
  for (int distance = 0; distance < max_trials && distance <= start; ++distance) {
    for (const double count : {start + distance, start - distance}) {
      // The margin is for the digits that the message leaves off.
      if (count >= 1 && divides(size, shortest / count, rounding / 2) &&
          !is_too_fine(size, shortest / count)) {
        return shortest / count;
      }
    }
  }
  return std::nullopt;
}

/// About the smallest cell that keeps the grid within max_cells.
double finest_cell(const Vector3& size) {
  constexpr double growth = 1.01;
  double cell = std::ranges::max(size) / max_cells;
  while (std::isnormal(cell) && is_too_fine(size, cell)) {
    cell *= growth;
  }
  return cell;
}

std::string advice(const Vector3& size, double cell, bool keep_cell) {
  std::string text;
  if (const std::optional<double> fitting = fitting_cell(size, cell)) {
    text = fmt::format("cell = {:.7g}", *fitting);
    if (!keep_cell) {
      return text;
    }
    text += ", or ";
  }
  if (!keep_cell) {
    text = fmt::format("cell = {:.7g} with ", cell);
  }
  const Vector3 counts = nearest_counts(size, cell);
  return text + fmt::format("size = [{:.7g}, {:.7g}, {:.7g}]", counts[0] * cell, counts[1] * cell,
                            counts[2] * cell);
}

}  // namespace

std::string grid_problem(const Vector3& size, double cell) {
  const std::string grid =
      fmt::format("is {}, which makes the tank {:.6g} by {:.6g} by {:.6g} cells", cell,
                  size[0] / cell, size[1] / cell, size[2] / cell);
  if (is_too_fine(size, cell)) {
    return fmt::format("{}, more than 2^30; use a grid no finer than {}", grid,
                       advice(size, finest_cell(size), false));
  }
  if (!divides(size, cell, rounding)) {
    return fmt::format("{}; each must be a whole number, so use {}", grid,
                       advice(size, cell, true));
  }
  return "";
}

}  // namespace undula
