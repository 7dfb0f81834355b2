// Frequencies against closed forms and against other programs' results.

#include <cmath>
#include <numbers>
#include <sstream>

#include <gtest/gtest.h>

#include <undula/modes.hpp>

#include "core/fem/assembly.hpp"
#include "core/geometry/tet_topology.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using std::numbers::pi;

ModalBasis modes(const TetMesh& mesh, int count, double poisson = 0.3, int order = 2) {
  return compute_modes(mesh,
                       {.poisson = poisson, .count = count, .order = order, .use_cache = false});
}

/// Lamb's roots are omega R / c, with c the speed of shear waves.
void expect_lamb(const TetMesh& sphere, double poisson, const std::vector<double>& roots) {
  const double young = 1e6;
  const double density = 1000;
  const double radius = 0.1;
  const double shear_speed = std::sqrt(young / (2 * (1 + poisson)) / density);
  const std::vector<double> hertz =
      frequencies_hz(modes(sphere, static_cast<int>(roots.size()), poisson), young, density);
  for (std::size_t mode = 0; mode < roots.size(); ++mode) {
    EXPECT_NEAR(2 * pi * hertz[mode] * radius / shear_speed / roots[mode], 1, 0.01) << mode;
  }
}

std::vector<double> repeated(std::initializer_list<std::pair<int, double>> counts_and_values) {
  std::vector<double> values;
  for (const auto& [count, value] : counts_and_values) {
    values.insert(values.end(), count, value);
  }
  return values;
}

TEST(BuiltInSphere, MatchesLambWithinOnePercentMultiplicitiesIncluded) {
  expect_lamb(make_sphere(0.1), 0.3,
              repeated({{5, 2.50113},
                        {5, 2.64622},
                        {3, 3.52999},
                        {7, 3.86470},
                        {7, 3.93740},
                        {1, 4.99551},
                        {4, 5.00696}}));
}

TEST(BuiltInSphere, DoesNotLockWhenNearlyIncompressible) {
  // The torsional root does not depend on Poisson's ratio; the next has all but settled at 2.665.
  expect_lamb(make_sphere(0.1), 0.499, repeated({{5, 2.50113}, {5, 2.665}}));
}

TEST(FreeBar, BendsTwistsAndStretchesAsBeamTheorySays) {
  const double side = 0.05;
  const std::vector<double> values = modes(make_box({1, side, side}), 10).eigenvalues;
  // Euler and Bernoulli's first mode, with Timoshenko's first-order correction for rotary inertia
  // and shear, whose next term is under 0.1% here. The shear coefficient is 0.85.
  const double gyration = side / std::sqrt(12.0);
  const double correction = 1 + gyration * gyration * (49.48 + 12.30 * 2.6 / 0.85);
  const double bending = 22.3733 * gyration / std::sqrt(correction);
  EXPECT_NEAR(std::sqrt(values[0]) / bending, 1, 0.002);
  EXPECT_NEAR(std::sqrt(values[1]) / bending, 1, 0.002);
  // Saint-Venant's constant is 0.1406 side^4. Two cells across resolve the warping only roughly.
  EXPECT_NEAR(std::sqrt(values[6]) / (pi * std::sqrt(6 * 0.1406 / 2.6)), 1, 0.02);
  // Lateral inertia lowers the rod's pi by 0.02%.
  EXPECT_NEAR(std::sqrt(values[9]) / pi, 1, 0.0005);
}

TEST(FreeBar, AThousandTimesLongerThanThickStillMatchesEulerAndBernoulli) {
  const ModalBasis basis = modes(make_box({1, 0.001, 0.001}), 2);
  EXPECT_NEAR(std::sqrt(basis.eigenvalues[0]) / (22.3733 * 0.001 / std::sqrt(12.0)), 1, 0.002);
}

TEST(FreeCube, HasLamesExactMode) {
  // u = (sin pi x cos pi y, -cos pi x sin pi y, 0) is free of traction; omega is sqrt(2) pi c.
  const std::vector<double> values = modes(make_box({1, 1, 1}), 10).eigenvalues;
  for (const int mode : {8, 9}) {
    EXPECT_NEAR(std::sqrt(values[mode]) / (pi * std::sqrt(2 / 2.6)), 1, 0.001);
  }
}

TEST(ThinRing, BendsInItsPlaneAsHoppeFound) {
  // Modes 0 and 1 leave the plane. The theory omits terms of order (tube / ring)^2.
  const double tube = 0.05;
  const std::vector<double> values = modes(make_torus(1, tube), 4).eigenvalues;
  for (const int mode : {2, 3}) {
    EXPECT_NEAR(std::sqrt(values[mode]) / (tube / 2 * 6 / std::sqrt(5.0)), 1, 0.01);
  }
}

TEST(PatchTest, AUniformStrainHasItsExactEnergyAndLoadsNoInnerNode) {
  const TetMesh curved = make_sphere(1, 4);
  const TetMesh linear = geometry::to_linear(curved);
  for (const TetMesh& mesh : {linear, geometry::to_quadratic(linear), curved}) {
    const fem::NodeMatrices matrices = fem::assemble({}, mesh, 0.25);  // Both Lame constants 0.4.
    fem::Matrix field(matrices.unknowns(), 1);
    for (std::int64_t node = 0; node < matrices.node_count(); ++node) {
      const auto [x, y, z] = mesh.nodes[node];
      std::ranges::copy(std::array{x + 2 * y, 3 * z - y, 4 * z + 5}, &field(3 * node, 0));
    }
    fem::Matrix forces = matrices.stiffness_times({}, field);
    const double trace = 4;
    const double squares = 1 + 1 + 16 + 2 * (1 + 1.5 * 1.5);
    EXPECT_NEAR(fem::inner_products({}, field, forces)(0, 0) / volume(mesh),
                0.4 * trace * trace + 0.8 * squares, 1e-11);  // Rounding.
    for (const std::int32_t node : geometry::find_boundary(mesh).nodes) {
      std::fill_n(&forces(3 * node, 0), 3, 0.0);
    }
    EXPECT_LT(fem::inner_products({}, forces, forces)(0, 0), 1e-24);
  }
}

#define UNDULA_REQUIRE_DATA()                      \
  if (data_file("meshes").empty()) {               \
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set"; \
  }

TEST(PublicMeshes, TheSphereMatchesLambWithinOnePercentForThirteenModes) {
  UNDULA_REQUIRE_DATA();
  std::istringstream table(read_text(data_file("meshes/lamb_analytic.tsv")));
  std::vector<double> roots;
  for (std::string poisson, name, count, root; table >> poisson >> name >> count >> root;) {
    if (poisson == "0.3") {
      roots.insert(roots.end(), std::stoi(count), std::stod(root));
    }
  }
  roots.resize(13);
  const TetMesh mesh = read_mesh(data_file("meshes/sphere_r0.1_v464.msh")).mesh;
  expect_lamb(mesh, 0.3, roots);
  EXPECT_EQ(modes(mesh, 0).surface.vertices.size(), 309U);
}

TEST(PublicMeshes, GmshsCurvedSphereMatchesLambWithinOnePercent) {
  UNDULA_REQUIRE_DATA();
  TetMesh mesh = read_mesh(data_file("meshes/sphere_tet10_41.msh")).mesh;
  for (Vector3& node : mesh.nodes) {
    node = {node[0] / 5, node[1] / 5, node[2] / 5};
  }
  expect_lamb(mesh, 0.3, repeated({{5, 2.50113}, {5, 2.64622}, {3, 3.52999}}));
}

/// Compares with every row for `element` that has consistent mass. Returns how many there are.
int expect_table(const std::string& element, int order) {
  std::istringstream table(read_text(data_file("meshes/frequencies.tsv")));
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    std::string file;
    std::string listed_element;
    double young = 0;
    double poisson = 0;
    double density = 0;
    row >> file >> listed_element >> young >> poisson >> density;
    if (listed_element != element || line.find("exact consistent") == std::string::npos) {
      continue;
    }
    const TetMesh mesh = read_mesh(data_file("meshes/" + file)).mesh;
    for (const double hertz : frequencies_hz(modes(mesh, 10, poisson, order), young, density)) {
      double listed = 0;
      row >> listed;
      EXPECT_NEAR(hertz / listed, 1, 1e-6) << line;  // The same equations, to seven digits.
    }
    ++rows;
  }
  return rows;
}

TEST(PublicMeshes, MatchTheTableWithLinearTets) {
  UNDULA_REQUIRE_DATA();
  EXPECT_EQ(expect_table("tet4", 1), 4);
}

TEST(SlowPublicMeshes, MatchTheTableWithQuadraticTets) {
  UNDULA_REQUIRE_DATA();
  EXPECT_EQ(expect_table("tet10", 2), 4);
}

}  // namespace
}  // namespace undula::test
