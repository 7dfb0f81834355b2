// The eigen-solve on the device, against the CPU's and against closed forms.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <undula/modes.hpp>

#include "core/geometry/tet_topology.hpp"
#include "tests/conformance/fixture.hpp"
#include "tests/cuda/eigen_mesh.hpp"

namespace undula::test {
namespace {

using Shape = std::vector<double>;

double inner(const Shape& a, const Shape& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Shape unit(Shape shape) {
  const double length = std::sqrt(inner(shape, shape));
  std::ranges::for_each(shape, [&](double& value) { value /= length; });
  return shape;
}

Shape shape_of(const ModalBasis& basis, int mode) {
  Shape shape;
  for (std::size_t at = mode; at < basis.surface_modes.size(); at += basis.mode_count()) {
    shape.push_back(basis.surface_modes[at]);
  }
  return shape;
}

/// What is left of `shape` outside the span of the orthonormal `axes`.
Shape outside(Shape shape, const std::vector<Shape>& axes) {
  for (const Shape& axis : axes) {
    const double share = inner(shape, axis);
    std::ranges::transform(shape, axis, shape.begin(),
                           [&](double value, double along) { return value - share * along; });
  }
  return shape;
}

/// The sine of the angle between a mode and the reference's modes of about its frequency.
double angle_to_subspace(const ModalBasis& basis, int mode, const ModalBasis& reference) {
  constexpr double neighbourhood = 1e-3;
  std::vector<Shape> axes;
  for (int other = 0; other < reference.mode_count(); ++other) {
    if (std::abs(reference.eigenvalues[other] / basis.eigenvalues[mode] - 1) < neighbourhood) {
      axes.push_back(unit(outside(shape_of(reference, other), axes)));
    }
  }
  const Shape rest = outside(unit(shape_of(basis, mode)), axes);
  return std::sqrt(inner(rest, rest));
}

ModalBasis solve(const TetMesh& mesh, const ModalOptions& options, const ModalExtras& extras) {
  return compute_modes_with(mesh, options, extras);
}

ModalBasis solve(const SurfaceMesh& surface, const ModalOptions& options,
                 const ModalExtras& extras) {
  return compute_embedded_modes(surface, options, extras);
}

class EigenSolve : public Conformance {
 protected:
  struct Both {
    ModalBasis cpu;
    ModalBasis cuda;
  };

  /// Both converge to a residual of 1e-9. That bounds the eigenvalues' error by rounding, and the
  /// angle by 1e-9 over the neighbourhood's width.
  template <class Mesh>
  static Both expect_agreement(const Mesh& mesh, ModalOptions options,
                               const ModalExtras& extras = {}, double tolerance = 1e-9) {
    options.use_cache = false;
    options.threads = 1;
    Both both{.cpu = solve(mesh, options, extras), .cuda = {}};
    options.backend = BackendKind::cuda;
    both.cuda = solve(mesh, options, extras);
    EXPECT_EQ(both.cuda.mode_count(), options.count);
    for (int mode = 0; mode < both.cuda.mode_count(); ++mode) {
      EXPECT_NEAR(both.cuda.eigenvalues[mode] / both.cpu.eigenvalues[mode], 1, tolerance) << mode;
      EXPECT_LT(angle_to_subspace(both.cuda, mode, both.cpu), 1e-6) << mode;
    }
    return both;
  }
};

using EigenStages = EigenSolve;

// The solve is in double precision whatever a batch uses.
constexpr Target device[] = {{"cuda_double", BackendKind::cuda, Precision::float64}};
INSTANTIATE_TEST_SUITE_P(, EigenSolve, testing::ValuesIn(device), target_name);
INSTANTIATE_TEST_SUITE_P(, EigenStages, testing::ValuesIn(device), target_name);

TEST_P(EigenStages, EveryKernelAgreesWithTheCpu) {
  expect_agreement(bar_and_loose_tets(), {.count = 3, .order = 1});
}

TEST_P(EigenSolve, AFixedBodyHasNoRigidModesToProjectOut) {
  const Both both = expect_agreement(make_box({3, 2, 1}, 2), {.count = 4}, {.fix = "x<-1"});
  for (std::size_t i = 0; i < both.cpu.mode_integrals.size(); ++i) {
    EXPECT_NEAR(both.cuda.mode_integrals.at(i), both.cpu.mode_integrals[i], 1e-6);
  }
}

TEST_P(EigenSolve, ASphereMatchesLambWithinOnePercentMultiplicitiesIncluded) {
  const ModalBasis basis = expect_agreement(make_sphere(1), {.count = 27}).cuda;
  // Lamb's roots for Poisson's ratio 0.3 are omega R / c, with c the speed of shear waves.
  int mode = 0;
  for (const auto& [repeats, root] :
       {std::pair{5, 2.50113}, {5, 2.64622}, {3, 3.52999}, {7, 3.86470}, {7, 3.93740}}) {
    for (const int end = mode + repeats; mode < end; ++mode) {
      EXPECT_NEAR(std::sqrt(basis.eigenvalues[mode] * 2 * (1 + 0.3)) / root, 1, 0.01) << mode;
    }
  }
}

TEST_P(EigenSolve, ChoosesTheCpusVectorsWhereTheCountCutsACluster) {
  // The first two clusters have five members each.
  const auto [cpu, cuda] = expect_agreement(make_sphere(1, 4), {.count = 7});
  for (std::size_t at = 0; at < cpu.surface_modes.size(); ++at) {
    // Entries are of order 1, and converge to 1e-9 over a relative gap of 0.1.
    ASSERT_NEAR(cuda.surface_modes[at], cpu.surface_modes[at], 1e-7);
  }
}

TEST_P(EigenSolve, ANearlyIncompressibleBodyAgrees) {
  for (const double poisson : {0.49, 0.4999}) {
    expect_agreement(make_box({1, 0.8, 0.6}, 3), {.poisson = poisson, .count = 10});
  }
}

TEST_P(EigenSolve, ASlenderClampedBeamAgreesAndBendsAsBeamTheorySays) {
  const double side = 0.01;
  // Rounding grows with the fourth power of the slenderness, to about 1e8 epsilon.
  const ModalBasis basis =
      expect_agreement(make_box({1, side, side}, 40), {.count = 6}, {.fix = "x<-0.4999"}, 1e-7)
          .cuda;
  const double euler_bernoulli = 3.51602 * side / std::sqrt(12.0);
  EXPECT_NEAR(std::sqrt(basis.eigenvalues[0]) / euler_bernoulli, 1, 0.005);
}

TEST_P(EigenSolve, MissesNoneOfAModeThatManyPartsRepeat) {
  TetMesh row = unit_tet();
  for (int copy = 1; copy < 11; ++copy) {
    row = joined(row, moved(unit_tet(), {2.0 * copy, 0, 0}));
  }
  expect_agreement(row, {.count = 25});
}

TEST_P(EigenSolve, PartsJoinedByNothingANodeOrAnEdgeAgree) {
  const TetMesh cube = make_box({1, 1, 1}, 2);
  for (const Vector3& shift : {Vector3{3, 0, 0}, Vector3{1, 1, 1}, Vector3{1, 1, 0}}) {
    expect_agreement(joined(cube, moved(cube, shift)), {.count = 10, .order = 1});
  }
}

/// The speck's rigid modes need a larger shift than the box's.
TEST_P(EigenSolve, ALooseSpeckChangesNoFrequency) {
  const TetMesh box = make_box({1, 0.8, 0.6}, 2);
  const ModalBasis alone = compute_modes(box, {.count = 6, .use_cache = false});
  const ModalBasis specked = compute_modes(joined(box, moved(unit_tet(), {1, 0, 0}, 1e-4)),
                                           {.count = 6, .backend = BackendKind::cuda});
  for (int mode = 0; mode < 6; ++mode) {
    EXPECT_NEAR(specked.eigenvalues[mode] / alone.eigenvalues[mode], 1, 1e-9) << mode;
  }
}

/// The surface cuts most cells, and leaves some nodes only a sliver of material.
TEST_P(EigenSolve, AnEmbeddedBodyAgrees) {
  expect_agreement(boundary_surface(make_torus(1, 0.3)),
                   {.poisson = 0.49, .count = 8, .resolution = 5});
}

TEST_P(EigenSolve, FindsEveryModeOfATinyMesh) {
  expect_agreement(unit_tet(), {.count = 6, .order = 1});
  expect_agreement(unit_tet(), {.count = 3, .order = 1}, {.fix = "z<0.5"});
  // Its edge nodes must be on the surface, because some modes leave every corner at rest.
  expect_agreement(geometry::to_quadratic(unit_tet()), {.count = 24});
  expect_agreement(make_box({1, 1, 1}, 2), {.count = 74, .order = 1});
}

TEST_P(EigenSolve, ReportsItsProgressAndCanBeStoppedByIt) {
  for (const BackendKind backend : {BackendKind::cpu, BackendKind::cuda}) {
    const TetMesh box = make_box({1, 0.8, 0.6}, 2);
    const ModalOptions options{.count = 12, .use_cache = false, .backend = backend};
    ModalExtras extras;
    extras.on_progress = [](const ModalProgress& progress) {
      if (progress.stage == "iterating") {
        throw std::range_error("stop");
      }
    };
    EXPECT_THROW(compute_modes_with(box, options, extras), std::range_error);

    std::vector<ModalProgress> seen;
    extras.on_progress = [&](const ModalProgress& progress) { seen.push_back(progress); };
    compute_modes_with(box, options, extras);
    EXPECT_EQ(std::ranges::count(seen, "factorising", &ModalProgress::stage), 1);
    ASSERT_GT(std::ranges::count(seen, "iterating", &ModalProgress::stage), 2);
    EXPECT_TRUE(std::ranges::is_sorted(seen, {}, &ModalProgress::found));
    EXPECT_EQ(seen.back().found, 12);
    EXPECT_EQ(seen.back().wanted, 12);
  }
}

}  // namespace
}  // namespace undula::test
