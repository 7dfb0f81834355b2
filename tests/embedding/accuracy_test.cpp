// Modes from a surface alone, against closed forms and conforming meshes.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <sstream>

#include <gmock/gmock.h>

#include <undula/modes.hpp>
#include <undula/surface.hpp>

#include "tests/embedding/surfaces.hpp"
#include "tests/geometry/meshes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using namespace geometry;
using std::numbers::pi;
using testing::IsEmpty;

ModalBasis embedded(const SurfaceMesh& surface, int count, int resolution = 0,
                    const std::string& fix = "") {
  return compute_embedded_modes(
      surface, {.count = count, .use_cache = false, .resolution = resolution}, {.fix = fix});
}

double displacement(const ModalBasis& basis, std::size_t vertex, int axis, int mode) {
  return basis.surface_modes[(3 * vertex + axis) * basis.mode_count() + mode];
}

/// Lamb's first roots at a Poisson's ratio of 0.3: omega R / c, with c the speed of shear waves.
void expect_lamb(const ModalBasis& basis, double tolerance) {
  const double radius = std::cbrt(3 * basis.volume / (4 * pi));
  for (int mode = 0; mode < 13; ++mode) {
    const double root = mode < 5 ? 2.50113 : mode < 10 ? 2.64622 : 3.52999;
    EXPECT_NEAR(std::sqrt(basis.eigenvalues[mode] * 2.6) * radius / root, 1, tolerance) << mode;
  }
}

TEST(EmbeddedSphere, MatchesLambInFrequencyShapeAndStrain) {
  const ModalBasis basis = embedded(sphere_surface(1), 13, 5);
  expect_lamb(basis, 0.01);
  // The five torsional modes only shear the surface. With j the spherical Bessel function of order
  // 2, their squares add up to 5 j(x)^2 / (4 pi int j(x r)^2 r^2 dr) = 10 / (4 pi (1 - 4 / x^2)).
  const double total = 10 / (4 * pi * (1 - 4 / (2.50113 * 2.50113)));
  for (std::size_t vertex = 0; vertex < basis.surface.vertices.size(); ++vertex) {
    double squares = 0;
    for (int entry = 0; entry < 15; ++entry) {
      squares += std::pow(displacement(basis, vertex, entry % 3, entry / 3), 2);
    }
    ASSERT_NEAR(std::sqrt(squares / total), 1, 0.03) << vertex;
  }
  // A sliver's extrapolated strain would stand out. The probes lie at other places than those of
  // the conforming mesh, on grids of five and four cells.
  const auto peak = [](const ModalBasis& each) {
    double most = 0;
    for (std::size_t first = 0; first < each.strain_probes.size(); first += 6 * 13) {
      double squares = 0;
      for (int entry = 0; entry < 6 * 13; ++entry) {
        squares += (entry < 3 * 13 ? 1 : 2) * std::pow(each.strain_probes[first + entry], 2);
      }
      most = std::max(most, std::sqrt(squares));
    }
    return most;
  };
  EXPECT_NEAR(peak(basis) / peak(compute_modes(make_sphere(1, 4), {.count = 13})), 1, 0.1);
}

TEST(EmbeddedSphere, KeepsItsModesWithThreeTrianglesInAHundredMissing) {
  const SurfaceMesh ball = sphere_surface(1);
  const ModalBasis basis =
      embedded(without(ball, [](std::size_t index, auto) { return index % 33 == 0; }), 13, 5);
  EXPECT_NEAR(basis.volume / enclosed_volume(ball), 1, 0.005);
  expect_lamb(basis, 0.01);
}

TEST(EmbeddedBasis, IsTheSameForAnyThreadCountFromTheCacheAndWithoutModes) {
  const SurfaceMesh surface =
      together(box_surface({1, 1, 1}), box_surface({1, 1, 1}, {0.3, 0.4, 0}));
  ModalOptions options{.count = 4, .threads = 1, .use_cache = false, .resolution = 3};
  const ModalBasis fresh = compute_embedded_modes(surface, options);
  options.threads = 3;
  options.use_cache = true;
  for (int run = 0; run < 2; ++run) {
    const ModalBasis basis = compute_embedded_modes(surface, options);
    EXPECT_EQ(basis.eigenvalues, fresh.eigenvalues);
    EXPECT_EQ(basis.surface_modes, fresh.surface_modes);
    EXPECT_EQ(basis.strain_probes, fresh.strain_probes);
  }
  options.count = 0;
  const ModalBasis rigid = compute_embedded_modes(surface, options);
  EXPECT_EQ(rigid.volume, fresh.volume);
  EXPECT_EQ(rigid.centre_of_mass, fresh.centre_of_mass);
  EXPECT_EQ(rigid.inertia, fresh.inertia);
  options.count = 4;
  options.resolution = 2;
  EXPECT_NE(compute_embedded_modes(surface, options).eigenvalues, fresh.eigenvalues);
}

TEST(EmbeddedFork, HasProngsThatSwingApartAcrossAGapOfAThirdOfACell) {
  // Cubes of 1, of which one row is then squeezed into the gap.
  const TetMesh prong = make_box({24, 2, 2}, 24);
  TetMesh fork = joined(joined(moved(prong, {0, -2, 0}), moved(prong, {0, 2, 0})),
                        moved(make_box({2, 2, 2}, 2), {-11, 0, 0}));
  for (Vector3& node : fork.nodes) {
    node[1] -= std::clamp(node[1], -1.0, 1.0) * 0.875;
  }
  const ModalBasis conforming = compute_modes(fork, {.count = 4});
  const ModalBasis basis = embedded(conforming.surface, 4);
  for (int mode = 0; mode < 4; ++mode) {
    // The slot loses up to a cell at its end. Fused prongs would be out by a factor of two.
    EXPECT_NEAR(std::sqrt(basis.eigenvalues[mode] / conforming.eigenvalues[mode]), 1, 0.05);
  }
  // A vertex that followed the other prong would be wrong by twice its displacement.
  const double largest = std::ranges::max(conforming.surface_modes);
  const auto product = [](const ModalBasis& each, std::size_t vertex, int axis) {
    return displacement(each, vertex, axis, 0) * displacement(each, 0, 1, 0);
  };
  for (std::size_t row = 0; row < 3 * basis.surface.vertices.size(); ++row) {
    const int axis = static_cast<int>(row % 3);
    ASSERT_NEAR(product(basis, row / 3, axis), product(conforming, row / 3, axis),
                0.05 * largest * std::abs(displacement(conforming, 0, 1, 0)));
  }
}

TEST(EmbeddedCantilever, MatchesBeamTheoryHeldByAFaceOrByAVolume) {
  const double side = 0.05;
  const double theory = 3.51602 * side / std::sqrt(12.0);
  const SurfaceMesh beam = box_surface({1.2, side, side}, {0.4, 0, 0}, 12);
  const ModalBasis clamped = embedded(beam, 2, 40, "x<=0");
  const ModalBasis glued = embedded(box_surface({1, side, side}, {0.5, 0, 0}), 2, 33, "x=0");
  for (const ModalBasis& basis : {clamped, glued}) {
    for (const double value : basis.eigenvalues) {
      EXPECT_NEAR(std::sqrt(value) / theory, 1, 0.01);
    }
  }
  for (std::size_t vertex = 0; vertex < beam.vertices.size(); ++vertex) {
    // At unit mass, the tip of the first mode moves by 2 over the root of the volume.
    const double swing =
        side * std::hypot(displacement(clamped, vertex, 1, 0), displacement(clamped, vertex, 2, 0));
    if (beam.vertices[vertex][0] <= 0) {
      EXPECT_EQ(swing, 0);
    } else if (beam.vertices[vertex][0] > 0.99) {
      EXPECT_NEAR(swing, 2, 0.02);
    }
  }
}

TEST(SlowEmbeddedShell, ThirtyTimesWiderThanThickMatchesMembraneTheory) {
  // Lamb's thin sphere: (omega R)^2 (1 - nu^2) / E is the lower root of
  // x^2 - (7 + 3 nu) x + 4 (1 - nu^2), five times over. Bending adds about 0.2%.
  const double root = (7.9 - std::sqrt(7.9 * 7.9 - 16 * 0.91)) / 2;
  const double half = 1.0 / 30;
  const ModalBasis basis =
      embedded(together(sphere_surface(1 + half, 16), inside_out(sphere_surface(1 - half, 16))), 5);
  EXPECT_THAT(basis.warnings, IsEmpty());
  for (const double value : basis.eigenvalues) {
    std::printf("%+.2f%%\n", 100 * (std::sqrt(value * 0.91 / root) - 1));
    EXPECT_NEAR(std::sqrt(value * 0.91 / root), 1, 0.02);
  }
}

TEST(SlowEmbeddedPlate, FiftyTimesWiderThanThickMatchesKirchhoff) {
  const double thickness = 0.02;
  const ModalBasis basis = embedded(box_surface({1, 1, thickness}), 3);
  EXPECT_THAT(basis.warnings, IsEmpty());
  // The free square plate's omega a^2 sqrt(rho h / D), at a Poisson's ratio of 0.3.
  const std::array roots{13.468, 19.596, 24.270};
  for (int mode = 0; mode < 3; ++mode) {
    const double root = std::sqrt(basis.eigenvalues[mode] * 12 * 0.91) / thickness;
    std::printf("mode %d: %+.2f%%\n", mode + 1, 100 * (root / roots[mode] - 1));
    EXPECT_NEAR(root / roots[mode], 1, 0.05);
  }
}

class SlowEmbeddedMesh : public testing::TestWithParam<std::string> {};

TEST_P(SlowEmbeddedMesh, MatchesTheConformingQuadraticMeshInAnyRotation) {
  const std::filesystem::path table = data_file("meshes/frequencies.tsv");
  if (table.empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  const std::string text = read_text(table);
  const std::string start = GetParam() + "\ttet10\t";
  std::istringstream row(text.substr(text.find(start) + start.size()));
  double young = 0;
  double poisson = 0;
  double density = 0;
  std::array<double, 10> expected{};
  row >> young >> poisson >> density;
  for (double& hertz : expected) {
    ASSERT_TRUE(row >> hertz);
  }
  const TetMesh mesh = read_mesh(data_file("meshes/" + GetParam())).mesh;
  for (const Vector3& turn : {Vector3{}, {pi / 4, 0, 0}, {0.3, -1.1, 0.7}, {-2, 0.4, 1.3}}) {
    const ModalBasis basis =
        compute_embedded_modes(turned(boundary_surface(mesh), turn),
                               {.poisson = poisson, .count = 10, .use_cache = false});
    const std::vector<double> hertz = frequencies_hz(basis, young, density);
    double worst = 0;
    for (std::size_t mode = 0; mode < expected.size(); ++mode) {
      worst = std::max(worst, std::abs(hertz[mode] / expected[mode] - 1));
    }
    const double mass_error = std::abs(basis.volume / volume(mesh) - 1);
    std::printf("%lld unknowns: frequencies within %.2f%%, mass within %.1e\n",
                static_cast<long long>(basis.unknowns), 100 * worst, mass_error);
    EXPECT_LT(worst, 0.05);
    EXPECT_LT(mass_error, 0.005);
    EXPECT_THAT(basis.warnings, IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(Public, SlowEmbeddedMesh,
                         testing::Values("spot.mesh", "torus_bullet.vtk", "brain_mni152_tet.msh"));

}  // namespace
}  // namespace undula::test
