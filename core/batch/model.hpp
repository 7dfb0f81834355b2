#pragma once

#include <vector>

#include <undula/modes.hpp>
#include <undula/scene.hpp>

#include "core/batch/views.hpp"

// The model: what all worlds share, as immutable flat arrays on the host, in double precision.
namespace undula {

/// See SurfaceView. The backend builds the tree over `patch_boxes`.
struct SurfaceModel {
  std::vector<Aabb> patch_boxes;
  std::vector<Patch> patches;
  std::vector<Vec3<float>> normals;
  std::vector<std::int32_t> neighbour_starts;
  std::vector<std::int32_t> neighbours;
  float thickness = 0;
};

/// See ShapeView for the meaning of each array.
struct ShapeModel {
  int mode_count = 0;
  int point_count = 0;
  bool fixed = false;
  double volume = 0;
  double lowest_eigenvalue = 0;  ///< At unit modulus, density and scale.
  double radius = 0;
  double substep_travel = 0;
  double gain = 0;
  double strain_gain = 0;
  Vec3<double> centre{};  ///< Of mass, in the mesh's coordinates.
  Mat3<double> inertia{};
  SurfaceMesh surface;  ///< About the centre of mass.

  std::vector<double> stiffness_ratios;
  std::vector<Cluster<double>> clusters;
  std::vector<PointTile<double>> tiles;
  std::vector<double> point_modes;
  std::vector<double> centre_modes;
  std::vector<double> probes;
  std::vector<int> vertex_points;
  SurfaceModel patches;
};

/// See WallsView. The backend builds the tree over `triangle_boxes`.
struct WallsModel {
  Vec3<double> origin{};
  float rounding = 0;
  std::vector<Interior> interiors;
  std::vector<Wall> walls;
  std::vector<Mat3<double>> frames;
  std::vector<int> triangle_walls;
  std::vector<Aabb> triangle_boxes;
};

struct Model {
  double dt = 0;
  int substeps = 0;
  int total_modes = 0;  ///< Padded.
  std::vector<ShapeModel> shapes;
  std::vector<BodyLayout> bodies;
  std::vector<ForceTarget> force_targets;
  int friction_count = 0;
  int driven_count = 0;
  int max_pairs = 0;
  int max_manifolds = 0;
  std::vector<FixtureView> fixtures;  ///< The first stands for `walls`.
  WallsModel walls;                   ///< Those that are fixed.
  std::vector<WallsModel> moving_walls;

  /// Whether a world needs more than one body against fixed walls.
  bool has_crowds() const { return max_pairs > 0; }

  const ShapeModel& shape_of(int body) const { return shapes[bodies[body].shape]; }
};

ShapeModel make_shape(const ModalBasis& basis);

/// A fixture's shape: a surface about its own origin, with no mass and no modes.
ShapeModel make_shape(SurfaceMesh surface);

/// Cuts a body's surface into patches.
SurfaceModel make_body_patches(const ShapeModel& shape);

/// The same for a fixture, whose patches are also cut until they are no thicker than `thickness`.
SurfaceModel make_fixture_patches(const ShapeModel& shape, double thickness);

/// A box's or sphere's triangles in its own axes.
SurfaceMesh container_mesh(const Geometry& geometry);

/// Adds a plane, or a box or sphere that is a container. `index` is its place among the fixtures.
void add_walls(const Fixture& fixture, int index, WallsModel& model);

}  // namespace undula
