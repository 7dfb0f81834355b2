// Inputs that have broken other libraries' trees. All are small enough for the checked emulator.

#include <cmath>

#include "core/batch/backends.hpp"
#include "tests/collision/integer_triangles.hpp"
#include "tests/collision/soups.hpp"
#include "tests/conformance/fixture.hpp"

namespace undula::test {
namespace {

constexpr std::array<MeshPair, 2> both_ways{{{0, 1}, {1, 0}}};

class Trees : public Conformance {
 protected:
  static std::size_t check(const Meshes& before, const Meshes& after) {
    return check_collision_stages(GetParam().backend, before, after, both_ways);
  }

  /// Builds from these, and refits to them from a heap of triangles at one point.
  static std::size_t check(const Meshes& meshes) {
    Meshes collapsed = meshes;
    for (SurfaceMesh& mesh : collapsed) {
      const double place = &mesh == collapsed.data() ? 1 : 2;
      std::ranges::fill(mesh.vertices, Vector3{place, 0, 0});
    }
    return check(collapsed, meshes);
  }
};

// Precision has no bearing on a collider.
INSTANTIATE_TEST_SUITE_P(, Trees, testing::Values(targets[0], targets[2]), target_name);

int depth_of(const std::vector<TreeNode>& nodes, std::int32_t index = 0) {
  const TreeNode& node = nodes[index];
  return is_leaf(node) ? 0 : 1 + max(depth_of(nodes, node.left), depth_of(nodes, node.right));
}

TEST_P(Trees, EqualMortonCodesLoseNoTriangle) {
  // Every box is centred on the origin, and every triangle of one mesh is parallel to the others.
  Meshes meshes(2);
  for (int i = 1; i <= 300; ++i) {
    const double r = i;
    add_triangle(meshes[0], {{{-r, -r, r}, {r, -r, -r}, {-r, r, -r}}});
  }
  add_triangle(meshes[1], {{{0, 0, -10.5}, {0, 0, -20.5}, {0.25, 0, -15}}});
  EXPECT_EQ(check(meshes), 2 * 10);  // The planes x + y + z = -11 to -20.
}

TEST_P(Trees, OfNoneOneAndTwoLeavesAreBuiltAndRefitted) {
  EXPECT_EQ(check_random_soups(GetParam().backend, {}, 9, 1), 0);
  EXPECT_EQ(check_random_soups(GetParam().backend, {0, 0}, 9, 1), 0);
  EXPECT_EQ(check_random_soups(GetParam().backend, {1}, 9, 1), 1);
  EXPECT_GE(check_random_soups(GetParam().backend, {2}, 9, 1), 2);
  EXPECT_GT(check_random_soups(GetParam().backend, {0, 1, 2, 0, 0, 3, 1, 2, 0}, 9, 1), 9);
}

// The CPU keeps subtrees of up to four triangles as one leaf.
TEST_P(Trees, OfAFewLeavesFindEachPairOnce) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    EXPECT_GT(check_random_soups(GetParam().backend, {3, 4, 5, 8, 9}, 2, seed), 29);
  }
}

TEST_P(Trees, BoundsMayBeAPlaneALineOrAPoint) {
  std::mt19937 random(2);
  Meshes meshes{random_soup(random, 20, 0.5), random_soup(random, 25, 0.5)};
  std::size_t count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (SurfaceMesh& mesh : meshes) {
      for (Vector3& vertex : mesh.vertices) {
        vertex[axis] = 0.3;
      }
    }
    count = check(meshes);
    EXPECT_GT(count, 0);
  }
  EXPECT_EQ(count, 2 * 20 * 25);
}

TEST_P(Trees, OneThatUsesEveryBitOfTheCodeAndThenTiesFitsTheStack) {
  // Each leaf splits off at another bit, and the deep side is the one that is searched first.
  Meshes meshes(2);
  const auto add_point = [&](const Vector3& point) {
    add_triangle(meshes[0], {point, point, point});
  };
  for (int axis = 0; axis < 3; ++axis) {
    for (int level = 0; level < 120; ++level) {
      Vector3 point{};
      point[axis] = std::ldexp(1.0, -level);
      add_point(point);
    }
  }
  add_triangle(meshes[1], {{{-1, -1, 0}, {4, -1, 0}, {-1, 4, 0}}});
  add_triangle(meshes[1], {{{0, 0, 0}, {0, 0, 1}, {1, 1, 1}}});
  EXPECT_EQ(check(meshes), 2 * 360);
  meshes.pop_back();
  const auto backend = choose_backend(GetParam().backend, 0).backend;
  const int depth = depth_of(backend->create_collider(join_meshes(meshes), {})->read_nodes());
  EXPECT_EQ(depth, morton_bits + 9);  // 327 leaves share code 0.
}

// The checked emulator also fails this if a parent reads a child's box without a fence.
TEST_P(Trees, ARefitAcrossManyBlocksLeavesEveryBoxTight) {
  std::mt19937 random(3);
  const auto draw = [&] {
    return Meshes{random_soup(random, 2500, 0.1), random_soup(random, 3, 1)};
  };
  const Meshes before = draw();
  EXPECT_GT(check(before, draw()), 0);
}

TEST_P(Trees, MorePairsThanTheBufferHoldsAreAllFound) {
  // Each triangle of one mesh crosses each of the other. CUDA's buffer starts at 4,096 pairs.
  constexpr int count = 50;
  Meshes meshes(2);
  for (int i = 0; i < count; ++i) {
    const double t = i;
    add_triangle(meshes[0], {{{t, -1, -1}, {t, 200, -1}, {t, -1, 3}}});
    add_triangle(meshes[1], {{{-1, t, -0.5}, {200, t, -0.5}, {-1, t, 2}}});
  }
  EXPECT_EQ(check(meshes), 2 * count * count);
}

TEST_P(Trees, CoplanarDegenerateTinyAndDistantTrianglesAreDecidedExactly) {
  struct Placement {
    double shift;
    double scale;
  };
  std::mt19937 random(4);
  for (const auto [shift, scale] :
       {Placement{0, 1}, {0, 0x1p-140}, {0, 0x1p-1074}, {0x1p50, 1}, {0, 0x1p104}}) {
    Meshes meshes;
    std::vector<MeshPair> pairs;
    std::vector<Intersection> expected;
    for (std::int32_t pair = 0; pair < 8; ++pair) {
      LatticeTriangles lattice(random, std::array{1, 2, 2, 3}[pair % 4], 2, pair < 4 ? 1 : 1 << 18,
                               pair == 6);
      std::array<std::vector<GridTriangle>, 2> triangles;
      for (std::vector<GridTriangle>& side : triangles) {
        SurfaceMesh& mesh = meshes.emplace_back();
        for (int i = 0; i < 6; ++i) {
          std::array<Vector3, 3> corners{};
          std::ranges::transform(side.emplace_back(lattice.next()), corners.begin(),
                                 [&, shift = shift, scale = scale](const GridPoint& grid) {
                                   const Vec3<double> point = convert<double>(grid);
                                   return Vector3{(point.x + shift) * scale,
                                                  (point.y - shift) * scale, point.z * scale};
                                 });
          add_triangle(mesh, corners);
        }
      }
      pairs.push_back({2 * pair, 2 * pair + 1});
      for (std::int32_t i = 0; i < 36; ++i) {
        if (intersect_by_axes(triangles[0][i / 6], triangles[1][i % 6])) {
          expected.push_back({pair, i / 6, i % 6});
        }
      }
    }
    for (const TreeKind tree : trees_of(GetParam().backend)) {
      EXPECT_EQ(Collider(meshes, {.backend = GetParam().backend, .tree = tree}).query(pairs),
                expected)
          << "shift " << shift << ", scale " << scale;
    }
  }
}

TEST_P(Trees, TheLargestCoordinatesOverflowNothing) {
  constexpr double far = largest<float>;
  Meshes meshes(2);
  for (const double side : {-far, far}) {
    add_triangle(meshes[0], {{{side, -far, -far}, {side, far, -far}, {side, 0, far}}});
    add_triangle(meshes[1], {{{side, 0, 0}, {side / 2, 1, 0}, {side / 2, 0, 1}}});
  }
  EXPECT_EQ(check(meshes), 2 * 2);
}

}  // namespace
}  // namespace undula::test
