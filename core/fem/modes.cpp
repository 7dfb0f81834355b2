#include <algorithm>
#include <cmath>
#include <mutex>
#include <new>
#include <numbers>

#include <fmt/core.h>

#include <undula/error.hpp>
#include <undula/modes.hpp>

#include "core/fem/basis_cache.hpp"
#include "core/fem/fixed_region.hpp"
#include "core/fem/modal_basis.hpp"
#include "core/fem/resources.hpp"

namespace undula {
namespace {

void check_positive(std::string_view name, double value) {
  if (!(value > 0 && std::isfinite(value))) {
    throw InputError(fmt::format("{} must be positive and finite, not {}", name, value));
  }
}

void solve(const fem::Discretisation& body, const ModalOptions& options, const ModalExtras& extras,
           ModalBasis& basis) {
  // MUMPS and METIS keep global state, so solves take turns.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  const fem::Resources resources = fem::resources_for(options, extras);
  try {
    const fem::EigenPairs modes = fem::solve_modes(resources, body, options.poisson, options.count);
    fem::add_modes(resources, body, modes, basis);
  } catch (const std::bad_alloc&) {
    throw Error(fmt::format(
        "not enough memory for {} modes of {} unknowns; use a coarser mesh, order 1 or fewer modes",
        options.count, basis.unknowns));
  }
}

}  // namespace

void fem::check_options(const ModalOptions& options) {
  if (!(options.poisson > -1 && options.poisson < 0.5)) {
    throw InputError(
        fmt::format("Poisson's ratio must be above -1 and below 0.5, not {}", options.poisson));
  }
  if (options.count < 0) {
    throw InputError(fmt::format("the number of modes must not be negative: {}", options.count));
  }
  if (options.order != 1 && options.order != 2) {
    throw InputError(fmt::format("the element order must be 1 or 2, not {}", options.order));
  }
  if (options.threads < 0) {
    throw InputError(fmt::format("the thread count must not be negative: {}", options.threads));
  }
  if (options.resolution < 0) {
    throw InputError(fmt::format("the resolution must not be negative: {}", options.resolution));
  }
  check_backend(options);
}

ModalBasis fem::analyse(const Discretisation& body, const ModalOptions& options,
                        const ModalExtras& extras) {
  ModalBasis basis = fem::rigid_basis(body);
  basis.fixed = !extras.fix.empty();
  if (basis.fixed && !body.mesh.tets.empty()) {
    check_part_count(body);
    check_held(body, extras.fix);
  }
  if (options.count == 0) {
    return basis;
  }
  if (!fem::uses_cache(options)) {
    solve(body, options, extras, basis);
  } else if (const fem::CacheEntry entry(body, options); !entry.load(basis)) {
    solve(body, options, extras, basis);
    entry.store(basis);
  }
  return basis;
}

ModalBasis compute_modes(const TetMesh& mesh, const ModalOptions& options) {
  return compute_modes_with(mesh, options, {});
}

ModalBasis compute_modes_with(const TetMesh& mesh, const ModalOptions& options,
                              const ModalExtras& extras) {
  fem::check_options(options);
  fem::Discretisation body = fem::discretise(mesh, options.order);
  if (!extras.fix.empty()) {
    body.fixed_nodes = fem::nodes_in_region(body.mesh, extras.fix);
  }
  return fem::analyse(body, options, extras);
}

std::vector<double> frequencies_hz(const ModalBasis& basis, double young, double density,
                                   double scale) {
  check_positive("Young's modulus", young);
  check_positive("the density", density);
  check_positive("the scale", scale);
  std::vector<double> frequencies = basis.eigenvalues;
  for (double& value : frequencies) {
    value = std::sqrt(value * young / density) / (2 * std::numbers::pi * scale);
  }
  return frequencies;
}

}  // namespace undula
