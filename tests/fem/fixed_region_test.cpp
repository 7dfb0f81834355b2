#include <cmath>
#include <numbers>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <undula/modes.hpp>

#include "tests/geometry/meshes.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::HasSubstr;

/// Of a steel beam of 1 x 0.05 x 0.05 m, by Euler and Bernoulli.
constexpr double beam_hertz = 40.769;

TetMesh beam(int resolution) {
  return moved(make_box({1, 0.05, 0.05}, resolution), {0.5, 0, 0});
}

ModalBasis held(const TetMesh& mesh, const std::string& fix, int count = 2, int order = 2) {
  return compute_modes_with(mesh, {.count = count, .order = order, .use_cache = false},
                            {.fix = fix});
}

std::vector<double> steel_hertz(const ModalBasis& basis) {
  return frequencies_hz(basis, 200e9, 7850);
}

TEST(FixedRegion, ACantileverMatchesBeamTheory) {
  const ModalBasis basis = held(beam(0), "x<0.001");
  for (const double hertz : steel_hertz(basis)) {
    EXPECT_NEAR(hertz / beam_hertz, 1, 0.005);
  }
  // The first mode's mean is 0.783 of its root mean square, across the beam in some direction.
  const std::vector<double>& integrals = basis.mode_integrals;
  ASSERT_EQ(integrals.size(), 6U);
  EXPECT_NEAR(std::hypot(integrals[2], integrals[4]) / std::sqrt(basis.volume), 0.783, 0.004);
  EXPECT_NEAR(integrals[0], 0, 1e-9);
  for (std::size_t row = 0; row < basis.surface_modes.size(); row += 6) {
    const bool still = std::all_of(&basis.surface_modes[row], &basis.surface_modes[row] + 6,
                                   [](double value) { return value == 0; });
    EXPECT_EQ(still, basis.surface.vertices[row / 6][0] < 0.001);
  }
}

TEST(FixedRegion, ABeamHeldAtBothEndsMatchesBeamTheory) {
  // Shear and rotary inertia lower it by 1.6% at this slenderness (Timoshenko).
  const double expected = beam_hertz * std::pow(4.73004 / 1.87510, 2) * 0.984;
  EXPECT_NEAR(steel_hertz(held(beam(0), "x=0 or x=1"))[0] / expected, 1, 0.01);
}

TEST(FixedRegion, TheCantileverMatchesOtherProgramsAtBothOrders) {
  const std::filesystem::path table = data_file("meshes/cantilever.tsv");
  if (table.empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  const TetMesh mesh = read_mesh(data_file("meshes/cantilever.msh")).mesh;
  const std::vector<double> linear = steel_hertz(held(mesh, "x<0.001", 6, 1));
  const std::vector<double> quadratic = steel_hertz(held(mesh, "x<0.001", 6, 2));
  EXPECT_NEAR(quadratic[0] / beam_hertz, 1, 0.005);
  std::istringstream rows(read_text(table));
  int compared = 0;
  for (std::string row; std::getline(rows, row);) {
    if (row.find("cantilever.msh") != row.npos) {
      std::istringstream numbers(row.substr(row.rfind('\t')));
      for (const double hertz : row.find("tet4") != row.npos ? linear : quadratic) {
        double expected = 0;
        numbers >> expected;
        EXPECT_NEAR(hertz / expected, 1, 1e-5) << row;  // The table has six digits.
      }
      ++compared;
    }
  }
  EXPECT_EQ(compared, 3);
}

TEST(FixedRegion, OneFreeNodeHasThreeModes) {
  // Only the corner on the z axis moves: its stiffnesses are mu / 6, twice, and (lambda + 2 mu) /
  // 6, and its mass is 1 / 60.
  const ModalBasis basis = held(unit_tet(), "z=0", 3, 1);
  EXPECT_EQ(basis.unknowns, 3);
  EXPECT_THAT(basis.eigenvalues, testing::Pointwise(testing::DoubleNear(1e-12),
                                                    {10 / 2.6, 10 / 2.6, 7 / (1.3 * 0.4)}));
  EXPECT_THAT(refusal([] { held(unit_tet(), "z=0", 4, 1); }), HasSubstr("has only 3;"));
}

TEST(FixedRegion, ARegionThatCannotHoldTheBodyIsRefusedEvenWithoutModes) {
  const TetMesh bar = beam(4);
  const auto refusal_of = [](const TetMesh& mesh, const std::string& fix) {
    return refusal([&] { held(mesh, fix, 0); });
  };
  EXPECT_EQ(refusal_of(bar, "x<-1"),
            "fix 'x<-1' selects no node; before any scale, the mesh spans x 0 to 1, y -0.025 to "
            "0.025 and z -0.025 to 0.025");
  EXPECT_THAT(refusal_of(bar, "x<2"), HasSubstr("selects every node"));
  EXPECT_THAT(refusal_of(bar, "x=0 and y=0 and z=0"), HasSubstr("turn about that point"));
  EXPECT_THAT(refusal_of(bar, "x=0 and y=0"), HasSubstr("turn about that line"));
  EXPECT_THAT(refusal_of(bar, "x<"), HasSubstr("expected a number at the end"));

  const TetMesh pair = joined(bar, moved(bar, {0, 5, 0}));
  EXPECT_THAT(refusal_of(pair, "x=0 and y<1"), HasSubstr("not hold all 2 disconnected parts"));
  EXPECT_THAT(refusal_of(pair, "x=0 and y<1"), testing::ContainsRegex("the one at .*, [45][.,]"));
  const std::vector<double> both = held(pair, "x=0", 4).eigenvalues;
  EXPECT_NEAR(both[3] / held(bar, "x=0").eigenvalues[1], 1, 1e-7);
}

}  // namespace
}  // namespace undula::test
