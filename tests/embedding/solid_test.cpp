// Which solid a surface stands for, and how its vertices follow the grid.

#include <cmath>

#include <gmock/gmock.h>

#include <undula/modes.hpp>
#include <undula/surface.hpp>

#include "core/embedding/embed.hpp"
#include "tests/embedding/surfaces.hpp"
#include "tests/geometry/meshes.hpp"

namespace undula::test {
namespace {

using namespace geometry;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// What the mass must be good to where it is sampled.
constexpr double mass_tolerance = 0.005;

ModalBasis rigid(const SurfaceMesh& surface, int resolution = 8) {
  return compute_embedded_modes(surface, {.count = 0, .resolution = resolution});
}

std::string refusal_of(const SurfaceMesh& surface, const ModalOptions& options = {},
                       std::string_view fix = {}) {
  return refusal([&] { embedding::embed(surface, options, fix); });
}

TEST(EmbeddedMass, IsExactForAClosedSurfaceFarFromTheOriginWhicheverWayItFaces) {
  const SurfaceMesh box = box_surface({1, 2, 3}, {1e3, -2e3, 5});
  for (const ModalBasis& basis : {rigid(box, 0), rigid(inside_out(box))}) {
    EXPECT_NEAR(basis.volume, 6, 1e-10);
    EXPECT_LT(norm(difference(basis.centre_of_mass, {1e3, -2e3, 5})), 1e-10);
    EXPECT_THAT(basis.inertia, testing::Pointwise(testing::DoubleNear(1e-9),
                                                  {6.5, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 2.5}));
    EXPECT_EQ(basis.surface.vertices, box.vertices);
    EXPECT_THAT(basis.warnings, IsEmpty());
  }
}

TEST(EmbeddedMass, CountsAnOverlapOnceAndLeavesOutACavity) {
  const SurfaceMesh cube = box_surface({1, 1, 1});
  const ModalBasis overlap = rigid(together(cube, box_surface({1, 1, 1}, {0.5, 0.5, 0})));
  EXPECT_NEAR(overlap.volume / 1.75, 1, mass_tolerance);
  EXPECT_LT(norm(difference(overlap.centre_of_mass, {0.25, 0.25, 0})), mass_tolerance);
  const SurfaceMesh core = box_surface({0.5, 0.5, 0.5});
  EXPECT_NEAR(rigid(together(cube, inside_out(core))).volume, 0.875, 1e-12);
  EXPECT_NEAR(rigid(together(cube, core)).volume, 1, mass_tolerance);
  EXPECT_NEAR(rigid(together(cube, cube)).volume, 1, mass_tolerance);
}

TEST(EmbeddedMass, AddsUpPartsThatShareAnEdgeOrFaceOppositeWays) {
  const SurfaceMesh cube = box_surface({1, 1, 1});
  EXPECT_NEAR(rigid(together(cube, box_surface({1, 1, 1}, {1, 1, 0}))).volume, 2, 1e-12);
  const SurfaceMesh reversed = inside_out(box_surface({1, 1, 1}, {1.5, 0, 0}));
  EXPECT_NEAR(rigid(together(cube, reversed), 16).volume / 2, 1, mass_tolerance);
}

TEST(EmbeddedMass, IgnoresWallsBetweenLayersButNotACavity) {
  // Each layer but the first has the top of the one below as its bottom.
  SurfaceMesh stack = together(box_surface({1, 1, 0.25}), inside_out(box_surface({0.5, 0.5, 0.1})));
  for (const double height : {0.25, 0.5, 0.75}) {
    stack =
        together(stack, without(box_surface({1, 1, 0.25}, {0, 0, height}),
                                [&](auto, const Vector3& at) { return at[2] < height - 0.12; }));
  }
  const ModalBasis basis = rigid(stack);
  EXPECT_NEAR(basis.volume, 0.975, 1e-12);
  EXPECT_THAT(basis.warnings, IsEmpty());
}

TEST(EmbeddedMass, ClosesAMissingFaceAndSaysSo) {
  const ModalBasis basis = rigid(without(
      box_surface({1, 1, 1}), [](auto, const Vector3& centre) { return centre[2] > 0.49; }));
  EXPECT_NEAR(basis.volume, 1, mass_tolerance);
  EXPECT_THAT(basis.warnings, ElementsAre(HasSubstr("holes count as closed")));
}

TEST(EmbeddedMass, NeedsNoTrianglesToMeet) {
  const SurfaceMesh ball = sphere_surface(1, 4);
  SurfaceMesh soup;
  for (const auto& corners : ball.triangles) {
    const auto first = static_cast<std::int32_t>(soup.vertices.size());
    for (const std::int32_t corner : corners) {
      soup.vertices.push_back(sum(ball.vertices[corner], {1e-7 * first, 0, 0}));
    }
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  EXPECT_NEAR(rigid(soup, 4).volume / enclosed_volume(ball), 1, mass_tolerance);
}

TEST(EmbeddedVertices, FollowAnyLinearFieldEvenOnPartsThatTheGridMisses) {
  const SurfaceMesh speck = box_surface({0.01, 0.01, 0.01}, {0, 2, 0});
  const SurfaceMesh whisker = box_surface({1, 0.002, 0.002}, {0.9, 0, 0}, 20);
  const SurfaceMesh surface = together(box_surface({1, 1, 1}), together(speck, whisker));
  for (const int order : {1, 2}) {
    const fem::Discretisation body = embedding::embed(surface, {.order = order, .resolution = 8});
    EXPECT_EQ(body.parts.count, 1);
    EXPECT_THAT(body.warnings, ElementsAre(HasSubstr("too slender")));
    fem::Matrix places(3 * std::ssize(body.mesh.nodes), 1);
    for (std::int64_t row = 0; row < places.rows; ++row) {
      places(row, 0) = body.mesh.nodes[row / 3][row % 3];
    }
    const fem::Matrix vertices = body.vertices.apply(places);
    for (std::int64_t row = 0; row < vertices.rows; ++row) {
      ASSERT_NEAR(vertices(row, 0), surface.vertices[row / 3][row % 3], 1e-12);
    }
  }
}

TEST(EmbeddedParts, StayApartAcrossAGapOfAFifthOfACell) {
  const SurfaceMesh pair = together(box_surface({1, 1, 1}), box_surface({1, 1, 1}, {1.1, 0, 0}));
  const fem::Discretisation body = embedding::embed(pair, {.resolution = 4});
  EXPECT_EQ(body.parts.count, 2);
  EXPECT_THAT(body.warnings, ElementsAre(HasSubstr("2 disconnected parts")));
}

TEST(EmbeddedWall, IsRefusedOrWarnedOfWhereTheGridIsTooCoarseButMayBeRigid) {
  const SurfaceMesh plate = box_surface({1, 1, 0.02});
  EXPECT_THAT(refusal_of(plate, {.resolution = 5}), HasSubstr("too thin for modes"));
  EXPECT_THAT(embedding::embed(plate, {.resolution = 14}).warnings,
              ElementsAre(HasSubstr("inaccurate or missing")));
  EXPECT_NEAR(rigid(plate, 5).volume, 0.02, 1e-12);
}

TEST(EmbeddedSurface, ThatEnclosesNothingIsRefused) {
  const SurfaceMesh sheet{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  EXPECT_THAT(refusal_of(sheet), HasSubstr("encloses no volume: it is an open sheet"));
  EXPECT_THAT(refusal_of(together(sheet, inside_out(sheet))), HasSubstr("cancel"));
  EXPECT_THAT(refusal_of({sheet.vertices, {{0, 0, 1}}}), HasSubstr("encloses no volume"));
  EXPECT_THAT(refusal_of({sheet.vertices, {}}), HasSubstr("no triangles"));
}

TEST(EmbeddedSurface, WithBadNumbersIsRefused) {
  SurfaceMesh cube = box_surface({1, 1, 1});
  EXPECT_THAT(refusal_of(cube, {.resolution = 100000}), HasSubstr("the limit is 36"));
  EXPECT_THAT(refusal_of(cube, {.resolution = 2}, "x<-1"), HasSubstr("selects nothing"));
  EXPECT_THAT(refusal_of(cube, {.resolution = 2}, "x<1"), HasSubstr("the whole body"));
  cube.triangles[3][1] = 99;
  EXPECT_THAT(refusal_of(cube), HasSubstr("triangle 3 names vertex 99"));
  cube.vertices[2][0] = std::nan("");
  EXPECT_THAT(refusal_of(cube), HasSubstr("vertex 2"));
}

}  // namespace
}  // namespace undula::test
