#include "core/fem/strain_probes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "core/fem/modal_basis.hpp"
#include "core/fem/probe_cover.hpp"
#include "core/geometry/points.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using namespace fem;
using namespace geometry;

TEST(PrincipalStrain, IsTheLargestEigenvalueInMagnitude) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::array<double, 6> e{};
    // Small integers often give repeated and zero eigenvalues.
    std::ranges::generate(e, [&] { return static_cast<double>(random() % 5) - 2; });
    Matrix tensor(3, 3);
    tensor.values = {e[0], e[5], e[4], e[5], e[1], e[3], e[4], e[3], e[2]};
    const std::vector<double> values = symmetric_eigen({}, tensor).values;
    // A double root costs the closed form half its digits.
    ASSERT_NEAR(largest_principal_strain(e.data()), std::max(-values[0], values[2]), 1e-7);
  }
}

TEST(CentroidStrains, AreExactForALinearFieldOnCurvedTets) {
  const TetMesh mesh = make_sphere(1, 2);
  Matrix field(3 * std::ssize(mesh.nodes), 1);
  for (std::int64_t node = 0; node < std::ssize(mesh.nodes); ++node) {
    const auto [x, y, z] = mesh.nodes[node];
    std::ranges::copy(std::array{x + 12 * y, 2 * y + 8 * z, 3 * z + 10 * x}, &field(3 * node, 0));
  }
  const Matrix strains = centroid_strains({}, mesh, std::array{0, 7}, field);
  for (int row = 0; row < 12; ++row) {
    EXPECT_NEAR(strains(row, 0), 1 + row % 6, 1e-12);
  }
}

enum class Load { normal_force, oblique_force, single_mode, mixture };

/// Unlike the loads that choose the probes, forces act inside faces and the draws are Gaussian.
Matrix draw_loads(const ModalBasis& basis, Load kind) {
  std::mt19937 random(2);
  std::normal_distribution<double> gaussian;
  const int count = basis.mode_count();
  Matrix loads(count, kind == Load::single_mode ? count : 200);
  for (int load = 0; load < loads.columns; ++load) {
    const auto corners = basis.surface.triangles[random() % basis.surface.triangles.size()];
    const auto at = [&](int corner) { return basis.surface.vertices[corners[corner]]; };
    const Vector3 weights{std::exp(gaussian(random)), std::exp(gaussian(random)), 1};
    const Vector3 force = kind == Load::normal_force
                              ? cross(difference(at(1), at(0)), difference(at(2), at(0)))
                              : Vector3{gaussian(random), gaussian(random), gaussian(random)};
    for (int mode = 0; mode < count; ++mode) {
      double& amplitude = loads(mode, load);
      if (kind == Load::single_mode) {
        amplitude = mode == load ? 1 : 0;
      } else if (kind == Load::mixture) {
        amplitude = gaussian(random) / std::sqrt(basis.eigenvalues[mode]);
      } else {
        for (int entry = 0; entry < 9; ++entry) {
          amplitude += weights[entry / 3] * force[entry % 3] / basis.eigenvalues[mode] *
                       basis.surface_modes[(3 * corners[entry / 3] + entry % 3) * count + mode];
        }
      }
    }
  }
  return loads;
}

double peak_strain(std::span<const double> field) {
  double peak = 0;
  for (std::size_t first = 0; first < field.size(); first += 6) {
    peak = std::max(peak, largest_principal_strain(&field[first]));
  }
  return peak;
}

/// Prints the figures that docs/modes.md quotes.
void expect_probes_see_peaks(const TetMesh& mesh, int order = 2, int count = 32) {
  const Resources resources{load_native_libraries()};
  const Discretisation body = discretise(mesh, order);
  const EigenPairs modes = solve_modes(resources, body, 0.3, count);
  ModalBasis basis = rigid_basis(body);
  add_modes(resources, body, modes, basis);

  Matrix probes(std::ssize(basis.strain_probes) / count, count);
  for (std::int64_t index = 0; index < std::ssize(basis.strain_probes); ++index) {
    probes(index / count, index % count) = basis.strain_probes[index];
  }
  std::printf("%d probes; mean and worst share of the peak:", static_cast<int>(probes.rows / 6));
  EXPECT_LE(probes.rows / 6, count <= 32 ? 128 : 256);
  std::vector<std::int32_t> tets(mesh.tet_count());
  std::iota(tets.begin(), tets.end(), 0);
  const Matrix everywhere = centroid_strains(resources, body.mesh, tets, modes.vectors);

  for (const Load kind :
       {Load::normal_force, Load::oblique_force, Load::single_mode, Load::mixture}) {
    const Matrix loads = draw_loads(basis, kind);
    const Matrix seen = product(resources, probes, loads);
    const Matrix actual = product(resources, everywhere, loads);
    std::vector<double> shares(loads.columns);
    for (int load = 0; load < loads.columns; ++load) {
      shares[load] = peak_strain(seen.column(load)) / peak_strain(actual.column(load));
    }
    const double mean = std::reduce(shares.begin(), shares.end()) / std::ssize(shares);
    std::printf(" %.2f / %.2f,", mean, std::ranges::min(shares));
    // The aim is 90%. No place below 60% of a peak counts as seeing it.
    EXPECT_GT(mean, 0.9);
    EXPECT_GT(std::ranges::min(shares), 0.6);
    EXPECT_LT(std::ranges::max(shares), 1 + 1e-7);
  }
  std::printf("\n");
}

TEST(StrainProbes, SeeThePeaksOfUnseenLoadsOnASphere) {
  expect_probes_see_peaks(make_sphere(0.1));
}

TEST(StrainProbes, SeeThePeaksOfUnseenLoadsOnATorus) {
  expect_probes_see_peaks(make_torus(0.1, 0.03));
}

TEST(StrainProbes, SeeThePeaksOfUnseenLoadsWhenOnlySomeTetsAreCandidates) {
  expect_probes_see_peaks(make_box({1, 0.1, 0.1}, 50), 1, 8);  // 10,800 tets.
}

TEST(SlowStrainProbes, SeeThePeaksOfUnseenLoadsOnACubeABarAndACapsule) {
  expect_probes_see_peaks(make_box({1, 1, 1}));
  expect_probes_see_peaks(make_box({1, 0.05, 0.05}));
  expect_probes_see_peaks(make_capsule(0.05, 0.1));
}

TEST(SlowStrainProbes, SeeThePeaksOfUnseenLoadsOnPublicMeshes) {
  if (data_file("meshes").empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  const TetMesh sphere = read_mesh(data_file("meshes/sphere_r0.1_v464.msh")).mesh;
  expect_probes_see_peaks(sphere);
  expect_probes_see_peaks(sphere, 2, 128);
  expect_probes_see_peaks(read_mesh(data_file("meshes/brain_mni152_tet.msh")).mesh, 1);
}

}  // namespace
}  // namespace undula::test
