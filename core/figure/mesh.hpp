#pragma once

#include <cstdint>

#include "core/math/vec3.hpp"

// A shape that is a surface of triangles, rigid or elastic.
namespace undula::tank {

/// Mode shapes are stored and added up in blocks of this many.
inline constexpr int mode_block = 8;

struct Corners {
  std::int32_t at[3];
};

struct Bounds {
  Vec3<double> low;
  Vec3<double> high;
};

/// What all worlds share of one mesh, at scale 1. The `first_` members are places in the tables.
///
/// Its tree of boxes is complete: node n has the children 2n and 2n + 1, the root is node 1, and
/// the 2^depth leaves share the triangles evenly and in order.
///
/// Mode shapes have a mean square of 1, so a modal coordinate is in metres and its mass is the
/// body's.
struct MeshModel {
  int first_vertex;
  int vertex_count;
  int first_triangle;
  int triangle_count;
  int first_edge;  ///< Only those edges that stand out between their vertices are listed.
  int edge_count;
  int first_box;
  int depth;
  bool sheet;  ///< It is open, so it encloses nothing and has two sides.

  double area;
  double volume;
  double curvature;  ///< The mean curvature's integral, where that is positive.
  double thickness;  ///< The diameter of the largest ball inside.

  int mode_count;
  int stride;  ///< mode_count, padded to whole blocks.
  int probe_count;
  std::int64_t first_shape;  ///< Of [vertex][3][stride] displacements.
  std::int64_t first_probe;  ///< Of [probe][xx, yy, zz, yz, xz, xy][mode] strains.
  double strain_gain;        ///< See ShapeView.
  double likeness;  ///< The largest eigenvalue of the modes' correlations over the surface.
};

/// A mesh in one world, in its shape's frame and at scale 1.
struct Skin {
  const MeshModel* mesh;
  double scale;
  const Corners* triangles;
  const Vec3<double>* vertices;  ///< Those of an elastic body are as of the last deform().
  const Bounds* boxes;

  // Only with modes.
  const double* modes;
  const Vec3<double>* velocities;  ///< m/s, of the vertices in that frame.
  int first_freedom;

  // What a fluid leaves for each mode: as the Wrench of pressure, and the load and Drag of
  // viscosity, do for the rigid motion.
  double* impulses;
  double* loads;
  double* drags;
};

/// A point of a mesh. The first corner has the weight that the other two leave.
struct MeshPoint {
  Corners corners{{-1, -1, -1}};
  float weights[2]{};
};

UNDULA_HOST_DEVICE double weight_of(const MeshPoint& point, int corner) {
  return corner > 0 ? point.weights[corner - 1] : 1.0 - point.weights[0] - point.weights[1];
}

UNDULA_HOST_DEVICE bool vibrates(const Skin* skin) {
  return skin != nullptr && skin->modes != nullptr;
}

/// The first triangle of a leaf, counted from 0.
UNDULA_HOST_DEVICE int leaf_start(const MeshModel& mesh, int leaf) {
  return static_cast<int>(std::int64_t{mesh.triangle_count} * leaf >> mesh.depth);
}

UNDULA_HOST_DEVICE Bounds node_bounds(const MeshModel& mesh, const Corners* triangles,
                                      const Vec3<double>* vertices, const Bounds* boxes, int node) {
  const int leaf = node - (1 << mesh.depth);
  if (leaf < 0) {
    const Bounds* children = boxes + std::int64_t{2} * node;
    return {smaller(children[0].low, children[1].low), larger(children[0].high, children[1].high)};
  }
  const Vec3<double> first = vertices[triangles[leaf_start(mesh, leaf)].at[0]];
  Bounds box{first, first};
  for (int triangle = leaf_start(mesh, leaf); triangle < leaf_start(mesh, leaf + 1); ++triangle) {
    for (const int corner : triangles[triangle].at) {
      box = {smaller(box.low, vertices[corner]), larger(box.high, vertices[corner])};
    }
  }
  return box;
}

/// The mode shapes' x components at a vertex. Their y and z follow, each a stride further on.
UNDULA_HOST_DEVICE const double* shapes_at(const Skin& skin, int vertex) {
  return skin.modes + std::int64_t{3} * vertex * skin.mesh->stride;
}

UNDULA_HOST_DEVICE Vec3<double> mode_shape(const Skin& skin, int vertex, int mode) {
  const std::int64_t stride = skin.mesh->stride;
  const double* at = shapes_at(skin, vertex) + mode;
  return {at[0], at[stride], at[2 * stride]};
}

UNDULA_HOST_DEVICE Vec3<double> mode_shape(const Skin& skin, const MeshPoint& point, int mode) {
  Vec3<double> total{};
  for (int i = 0; i < 3; ++i) {
    total += weight_of(point, i) * mode_shape(skin, point.corners.at[i], mode);
  }
  return total;
}

/// How far modal coordinates move a vertex, or how fast their rates do.
UNDULA_HOST_DEVICE Vec3<double> superposed(const Skin& skin, int vertex, const double* values) {
  Vec3<double> total{};
  for (int mode = 0; mode < skin.mesh->mode_count; ++mode) {
    total += values[mode] * mode_shape(skin, vertex, mode);
  }
  return total;
}

/// The velocity that the modes give a point, in the shape's frame.
UNDULA_HOST_DEVICE Vec3<double> vibration_at(const Skin* skin, const MeshPoint& point) {
  Vec3<double> total{};
  for (int i = 0; i < 3 && point.corners.at[0] >= 0 && vibrates(skin); ++i) {
    total += weight_of(point, i) * skin->velocities[point.corners.at[i]];
  }
  return total;
}

}  // namespace undula::tank
