#include "core/fem/orthonormalise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <undula/error.hpp>

#include "core/fem/mixing.hpp"

namespace undula::fem {
namespace {

void fill_empty_columns(ModalSpace& space, const std::vector<double>& lengths, Vectors& block) {
  Matrix noise(space.unknowns(), std::ranges::count(lengths, 0.0));
  std::ranges::generate(noise.values, Noise());
  Matrix places(noise.columns, block.count());
  for (std::int64_t column = 0, used = 0; column < block.count(); ++column) {
    if (lengths[column] == 0) {
      places(used++, column) = -1;
    }
  }
  space.subtract_product(*space.put(std::move(noise)), places, block);
}

/// Stathopoulos and Wu's SVQB step: only products of blocks, and no breakdown, because a direction
/// that has cancelled comes back as amplified rounding error. Returns a lower bound on the squared
/// length that any unit combination of the columns had.
double normalise(ModalSpace& space, Block& block) {
  constexpr double rounding = 1e-16;
  Matrix gram = space.inner_products(*block, *space.mass_times(*block));
  std::vector<double> lengths(gram.columns);
  for (std::int64_t column = 0; column < gram.columns; ++column) {
    lengths[column] = std::sqrt(gram(column, column));
  }
  if (std::ranges::count(lengths, 0.0) > 0) {
    fill_empty_columns(space, lengths, *block);
    return 0;
  }
  for (std::int64_t column = 0; column < gram.columns; ++column) {
    for (std::int64_t row = 0; row < gram.columns; ++row) {
      gram(row, column) /= lengths[row] * lengths[column];
    }
  }
  EigenPairs axes = space.symmetric_eigen(gram);
  for (std::int64_t column = 0; column < gram.columns; ++column) {
    const double length = std::sqrt(std::max(axes.values[column], rounding));
    for (std::int64_t row = 0; row < gram.columns; ++row) {
      axes.vectors(row, column) /= lengths[row] * length;
    }
  }
  block = space.product(*block, axes.vectors);
  return axes.values[0] * std::pow(std::ranges::min(lengths), 2);
}

}  // namespace

void orthonormalise(ModalSpace& space, const Vectors& basis, Block& block) {
  constexpr int most_passes = 12;  // One is usual, and three for a block that has cancelled.
  if (block->count() == 0) {
    return;
  }
  normalise(space, block);
  for (int pass = 0; pass < most_passes; ++pass) {
    const Matrix shares = space.inner_products(basis, *space.mass_times(*block));
    space.subtract_product(basis, shares, *block);
    // A pass in which little cancelled leaves only rounding error along the basis.
    if (normalise(space, block) > 0.25) {
      return;
    }
  }
  throw Error("modal analysis: the vectors could not be made orthogonal");
}

}  // namespace undula::fem
