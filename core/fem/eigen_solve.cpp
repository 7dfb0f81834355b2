// Block Lanczos on (stiffness - shift x mass)^-1 mass, with full reorthogonalisation. One vector at
// a time would find one member of a repeated mode; a block finds as many as it is wide, and turns
// the solves and the orthogonalisation into products of matrices. Those are the backend's work.

#include "core/fem/eigen_solve.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/fem/mixing.hpp"
#include "core/fem/modal_space.hpp"
#include "core/fem/orthonormalise.hpp"

namespace undula::fem {
namespace {

/// Relative residual of the inverted problem at which a pair has converged.
constexpr double convergence = 1e-9;

/// Eigenvalues closer than this, relatively, count as one repeated value. It is well above
/// `convergence`: a member that the block cannot see either delays convergence or fills a cluster.
constexpr double cluster_width = 1e-7;

/// Relative residual of the original problem above which the result is refused.
constexpr double accepted_residual = 1e-5;

// The iteration gives up at this many vectors, and so many more for each mode. About four for each
// are usual; the spare ones are for the close modes of many parts that are nearly alike.
constexpr std::int64_t spare_vectors = 4000;
constexpr std::int64_t most_vectors_each = 10;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Far above the rounding error in the rigid modes' energy, which would make the matrix singular,
/// and below the first elastic eigenvalue of all but the most slender bodies.
double choose_shift(const NodeMatrices& matrices) {
  double stiffness = 0;
  double mass = 0;
  for (std::int64_t unknown = 0; unknown < matrices.unknowns(); ++unknown) {
    stiffness += matrices.stiffness_diagonal(unknown);
    mass += matrices.mass_diagonal(unknown);
  }
  return -1e-10 * stiffness / mass;
}

/// Factorises the shifted matrix, and returns the shift that it took. A part that is far smaller
/// than the rest has rigid modes whose rounding error the first choice does not cover.
double factorise(ModalSpace& space, const NodeMatrices& matrices) {
  for (const double boost : {1.0, 1e2, 1e4, 1e6}) {
    if (const double shift = boost * choose_shift(matrices); space.factorise(shift)) {
      return shift;
    }
  }
  throw InputError(
      "modal analysis: rounding error leaves the stiffness matrix indefinite; some tets are too "
      "flat or too small");
}

/// The first `count` columns of the identity.
Matrix leading_columns(std::int64_t size, std::int64_t count) {
  Matrix selection(size, count);
  for (std::int64_t column = 0; column < count; ++column) {
    selection(column, column) = 1;
  }
  return selection;
}

class Lanczos {
 public:
  Lanczos(const Resources& resources, ModalSpace& space, double shift, Matrix rigid)
      : resources_(resources), space_(space), shift_(shift), rigid_(space.put(std::move(rigid))) {
    orthonormalise(space_, *no_vectors(), rigid_);
  }

  std::int64_t elastic_count() const { return space_.unknowns() - rigid_->count(); }

  /// Converged approximations of the first `count` modes and of those that repeat the last.
  Block iterate(int count, std::int64_t width) {
    basis_ = no_vectors();
    space_.append(*basis_, *rigid_);
    shares_.clear();
    Matrix start(space_.unknowns(), width);
    std::ranges::generate(start.values, Noise());
    Block block = space_.put(std::move(start));
    std::int64_t next_check = 3 * count + 4 * width;
    for (std::int64_t size = 0; size < spare_vectors + most_vectors_each * (count + width);) {
      resources_.report({"iterating", found_, count});
      const std::int64_t room = elastic_count() - size;
      if (room < block->count()) {
        block = space_.product(*block, leading_columns(block->count(), room));
      }
      orthonormalise(space_, *basis_, block);
      space_.append(*basis_, *block);
      apply_inverse(block);
      shares_.push_back(space_.inner_products(*basis_, *space_.mass_times(*block)));
      space_.subtract_product(*basis_, shares_.back(), *block);

      size += block->count();
      if (size >= next_check || size == elastic_count()) {
        if (const std::optional<Matrix> weights = converged_weights(count, *block)) {
          return space_.product(*basis_, *weights);
        }
        next_check = size + size / 10;  // A check costs the cube of the size.
      }
    }
    throw Error(fmt::format(
        "modal analysis did not converge: it found {} of {} modes with {} vectors; the body may be "
        "too slender, or some tets too flat",
        found_, count, basis_->count()));
  }

  /// One more inversion damps the stiff components, which dominate the true residual; then the best
  /// pairs in that span are taken from the original matrices.
  EigenPairs refine(Block vectors) {
    apply_inverse(vectors);
    orthonormalise(space_, *rigid_, vectors);
    EigenPairs pairs =
        space_.symmetric_eigen(space_.inner_products(*vectors, *space_.stiffness_times(*vectors)));
    pairs.vectors = space_.take(space_.product(*vectors, pairs.vectors));
    return pairs;
  }

 private:
  Block no_vectors() { return space_.put(Matrix(space_.unknowns(), 0)); }

  void apply_inverse(Block& vectors) {
    vectors = space_.mass_times(*vectors);
    space_.solve(*vectors);
  }

  /// Minus the upper triangle of the inverted operator in the basis, so that low modes come first.
  Matrix projected_operator() const {
    const std::int64_t size = basis_->count() - rigid_->count();
    Matrix projected(size, size);
    std::int64_t column = 0;
    for (const Matrix& shares : shares_) {
      for (std::int64_t local = 0; local < shares.columns; ++local, ++column) {
        for (std::int64_t row = 0; row <= column; ++row) {
          projected(row, column) = -shares(rigid_->count() + row, local);
        }
      }
    }
    return projected;
  }

  /// `remainder` is the part of the operator's image of the last block that is outside the basis.
  /// A Ritz vector's residual is the remainder times the vector's weights on that block.
  std::optional<Matrix> converged_weights(int count, const Vectors& remainder) {
    const EigenPairs ritz = space_.symmetric_eigen(projected_operator());
    const std::int64_t size = ritz.vectors.rows;
    std::vector<double> eigenvalues(size);
    std::ranges::transform(ritz.values, eigenvalues.begin(),
                           [&](double value) { return shift_ - 1 / value; });
    const std::int64_t wanted = cluster_end(eigenvalues, count - 1);

    const Matrix gram = space_.inner_products(remainder, *space_.mass_times(remainder));
    const std::int64_t last_block = size - gram.rows;
    // One pair beyond the cluster must converge too, or it might yet join the cluster.
    for (std::int64_t pair = 0; pair <= wanted && size < elastic_count(); ++pair) {
      found_ = std::max(found_, static_cast<int>(std::min<std::int64_t>(pair, count)));
      if (pair == size) {
        return std::nullopt;
      }
      double squared = 0;
      for (std::int64_t i = 0; i < gram.rows; ++i) {
        for (std::int64_t j = 0; j < gram.rows; ++j) {
          squared +=
              ritz.vectors(last_block + i, pair) * gram(i, j) * ritz.vectors(last_block + j, pair);
        }
      }
      if (squared > std::pow(convergence * ritz.values[pair], 2)) {
        return std::nullopt;
      }
    }
    Matrix weights(basis_->count(), wanted);
    for (std::int64_t pair = 0; pair < wanted; ++pair) {
      std::ranges::copy(ritz.vectors.column(pair), &weights(rigid_->count(), pair));
    }
    return weights;
  }

  const Resources& resources_;
  ModalSpace& space_;
  double shift_;
  int found_ = 0;  ///< The most modes that any check has seen converged.
  Block rigid_;
  Block basis_;                 ///< The rigid modes, then the blocks; orthonormal.
  std::vector<Matrix> shares_;  ///< For each block, its image's components along the basis.
};

std::unique_ptr<ModalSpace> open_space(const Resources& resources, const NodeMatrices& matrices,
                                       std::int64_t rigid_count, std::int64_t count) {
  if (resources.plugin == nullptr) {
    return open_host_space(resources, matrices);
  }
  // The basis, the copies of the result in `refine`, the first blocks, and the rigid modes twice.
  const std::int64_t vectors = 7 * count + 100 + 2 * rigid_count;
  return resources.plugin->open(resources.device, matrices, plan_fronts(matrices), vectors);
}

std::int64_t largest_cluster(std::span<const double> values) {
  std::int64_t largest = 0;
  for (std::int64_t first = 0; first < std::ssize(values); first = cluster_end(values, first)) {
    largest = std::max(largest, cluster_end(values, first) - first);
  }
  return largest;
}

}  // namespace

std::int64_t cluster_end(std::span<const double> values, std::int64_t index) {
  std::int64_t end = index + 1;
  while (end < std::ssize(values) &&
         std::abs(values[end] - values[end - 1]) <= cluster_width * values[end - 1]) {
    ++end;
  }
  return end;
}

EigenPairs lowest_modes(const Resources& resources, const NodeMatrices& matrices, Matrix rigid,
                        int count) {
  resources.report({"factorising", 0, count});
  const std::unique_ptr<ModalSpace> space = open_space(resources, matrices, rigid.columns, count);
  Lanczos lanczos(resources, *space, factorise(*space, matrices), std::move(rigid));
  // One symmetric part repeats a mode at most five times. Wider blocks need more vectors in all.
  for (std::int64_t width = count <= 256 ? 8 : 16;; width *= 2) {
    EigenPairs modes = lanczos.refine(lanczos.iterate(count, width));
    // A cluster that fills the block may have more members, as those of identical parts do.
    if (largest_cluster(modes.values) < width || width >= lanczos.elastic_count()) {
      resources.report({"iterating", count, count});
      return modes;
    }
  }
}

void check_residuals(const Resources& resources, const NodeMatrices& matrices,
                     const EigenPairs& modes) {
  const Matrix elastic = matrices.stiffness_times(resources, modes.vectors);
  const Matrix inertial = matrices.mass_times(resources, modes.vectors);
  std::vector<double> diagonal(matrices.unknowns());
  for (std::int64_t unknown = 0; unknown < matrices.unknowns(); ++unknown) {
    diagonal[unknown] = matrices.stiffness_diagonal(unknown);
  }
  for (std::int64_t mode = 0; mode < modes.vectors.columns; ++mode) {
    const double value = modes.values[mode];
    double residual = 0;
    double force = 0;
    // The sizes of the terms that cancel in the force and in the energy.
    double gross_force = 0;
    double gross_energy = 0;
    for (std::int64_t unknown = 0; unknown < matrices.unknowns(); ++unknown) {
      const double displacement = modes.vectors(unknown, mode);
      const double balance = value * inertial(unknown, mode);
      residual += std::pow(elastic(unknown, mode) - balance, 2);
      force += balance * balance;
      gross_force += std::pow(diagonal[unknown] * displacement, 2);
      gross_energy += diagonal[unknown] * displacement * displacement;
    }
    // At worst, rounding may then move the frequency by 1%; it usually averages out to far less.
    if (!(epsilon * gross_energy < 0.02 * value)) {
      throw InputError(fmt::format(
          "modal analysis: mode {} is lost in rounding error; the body is too slender, some tets "
          "are too flat, or Poisson's ratio is too near its limit",
          mode + 1));
    }
    const double rounding = 1000 * epsilon * std::sqrt(gross_force);
    if (!(std::sqrt(residual) <= accepted_residual * std::sqrt(force) + rounding)) {
      throw Error(fmt::format("modal analysis: mode {} has a relative residual of {:.1e}", mode + 1,
                              std::sqrt(residual / force)));
    }
  }
}

}  // namespace undula::fem
