#include <algorithm>
#include <tuple>

#include <gtest/gtest.h>

#include "core/fluid/grid.hpp"
#include "tests/fluid/sampling_errors.hpp"

namespace undula::test {
namespace {

using tank::CoupleFace;
using Point = Vec3<double>;

struct Solid {
  const char* geom;
  double volume;
};

/// In cells, and at least eight of them thick.
constexpr Solid solids[] = {
    {R"(<geom type="sphere" size="6"/>)", 4 * pi * 216 / 3},
    {R"(<geom type="capsule" size="4 5"/>)", pi * 16 * 10 + 4 * pi * 64 / 3},
    {R"(<geom type="box" size="4.2 5.1 6.3"/>)", 8 * 4.2 * 5.1 * 6.3}};
constexpr int poses = 3;

Setting rigid(const std::string& geoms, FluidBoundary boundary) {
  return {"<mujoco><worldbody><body><freejoint/>" + geoms + "</body></worldbody></mujoco>", 1,
          boundary};
}

/// Five walls, three cells thick, around a cube with this half edge at the origin; and a lid.
std::string casket(double half, bool lid) {
  constexpr double thickness = 3;
  const auto text = [](const Point& p) {
    return std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z);
  };
  std::string geoms;
  for (int side = lid ? 0 : 1; side < 6; ++side) {
    const Point size =
        (half + thickness) * Point{1, 1, 1} - (half + thickness / 2) * tank::unit_vector(side / 2);
    geoms += "<geom type='box' size='" + text(size) + "' pos='" +
             text((half + thickness / 2) * tank::normal_of(side)) + "'/>";
  }
  return geoms;
}

int faces_within(const CoupledWorld& world, double radius) {
  return static_cast<int>(std::ranges::count_if(
      world.faces(), [&](const CoupleFace& face) { return length(face.centre) < radius; }));
}

/// By the divergence theorem along one axis, with each face at `place(face)`.
template <class Place>
double volume_inside(const CoupledWorld& world, int axis, Place place) {
  double volume = 0;
  for (const CoupleFace& face : world.faces()) {
    volume += face.area * tank::component(tank::normal_of(face.side), axis) *
              tank::component(place(face), axis);
  }
  return volume;
}

class CoupleFaces : public testing::TestWithParam<FluidBoundary> {};

INSTANTIATE_TEST_SUITE_P(, CoupleFaces,
                         testing::Values(FluidBoundary::voxel, FluidBoundary::cut_cell),
                         [](const auto& boundary) {
                           return boundary.param == FluidBoundary::voxel ? "voxel" : "cut_cell";
                         });

// Areas are whole 128ths of a unit cell's face, so their sums are exact.
TEST_P(CoupleFaces, CloseAroundEachShape) {
  for (const Solid& solid : solids) {
    for (int pose = 0; pose < poses; ++pose) {
      const CoupledWorld world(rigid(solid.geom, GetParam()), pose);
      ASSERT_FALSE(world.faces().empty());
      Point total{};
      for (const CoupleFace& face : world.faces()) {
        total += face.area * tank::normal_of(face.side);
      }
      EXPECT_EQ(length(total), 0) << solid.geom;
    }
  }
}

TEST_P(CoupleFaces, AreSortedByShapeThenCellThenSide) {
  Setting human = capsule_human(2200);
  human.boundary = GetParam();
  const CoupledWorld world(human, 0);
  const std::span<const CoupleFace> faces = world.faces();
  ASSERT_FALSE(faces.empty());
  EXPECT_EQ(faces.front().shape, 0);
  EXPECT_EQ(faces.back().shape, 14);
  const auto key = [](const CoupleFace& face) {
    return std::tuple(face.shape, face.cell, face.side);
  };
  EXPECT_EQ(std::ranges::adjacent_find(faces, std::ranges::greater_equal{}, key), faces.end());
  for (const CoupleFace& face : faces) {
    const Point to_cell = world.centre_of(face.cell) - face.centre;
    ASSERT_LT(length(to_cell - (human.cell / 2) * tank::normal_of(face.side)), 1e-12);
  }
}

// A cube of 1.6 cells holds no whole cell, but in these poses some cell's centre.
TEST_P(CoupleFaces, LeaveOutAnEnclosedPocket) {
  constexpr double half = 0.8;
  for (int pose = 0; pose < poses; ++pose) {
    const CoupledWorld closed(rigid(casket(half, true), GetParam()), pose);
    const CoupledWorld open(rigid(casket(half, false), GetParam()), pose);
    EXPECT_EQ(faces_within(closed, 3 * half), 0);
    EXPECT_GT(faces_within(open, 3 * half), 0);
    if (GetParam() == FluidBoundary::voxel) {
      EXPECT_GT(closed.cells() - closed.wet_cells(), closed.cell_centres_inside());
    }
  }
}

// Its pressure has a free constant of its own.
TEST_P(CoupleFaces, KeepAnEnclosedChamberOfWholeCellsAndTheSolveConverges) {
  constexpr double half = 3;
  CoupledWorld world(rigid(casket(half, true), GetParam()), 0);
  EXPECT_GT(faces_within(world, half + 1), 0);
  world.apply(Load::flow);
  EXPECT_GT(world.solve(), 0);
}

// A count of cell centres is off by about the root of the cut cells' number: 2% of these shapes.
TEST(VoxelFaces, EncloseTheCellsWhoseCentresAreInside) {
  for (const Solid& solid : solids) {
    for (int pose = 0; pose < poses; ++pose) {
      const CoupledWorld world(rigid(solid.geom, FluidBoundary::voxel), pose);
      for (int axis = 0; axis < 3; ++axis) {
        const double volume =
            volume_inside(world, axis, [](const CoupleFace& face) { return face.centre; });
        EXPECT_NEAR(volume, world.cell_centres_inside(), 1e-9) << solid.geom;
        EXPECT_NEAR(volume / solid.volume, 1, 0.02) << solid.geom;
      }
    }
  }
}

// A face feels its cell's pressure, so this is Archimedes' force in a unit gradient. The bar is
// that of the added mass with cut cells.
TEST(CutCellFaces, EncloseTheShapesVolume) {
  for (const Solid& solid : solids) {
    for (int pose = 0; pose < poses; ++pose) {
      const CoupledWorld world(rigid(solid.geom, FluidBoundary::cut_cell), pose);
      for (int axis = 0; axis < 3; ++axis) {
        const double volume = volume_inside(
            world, axis, [&](const CoupleFace& face) { return world.centre_of(face.cell); });
        EXPECT_NEAR(volume / solid.volume, 1, 0.015) << solid.geom;
      }
    }
  }
}

}  // namespace
}  // namespace undula::test
