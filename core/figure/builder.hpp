#pragma once

#include <string>
#include <vector>

#include <undula/articulation.hpp>
#include <undula/mesh.hpp>

#include "core/figure/model.hpp"

// From articulated models to the tables of a world's figures, on the host.
namespace undula::tank::figure {

template <class T>
int size_of(const std::vector<T>& list) {
  return static_cast<int>(list.size());
}

template <class T>
using List = std::vector<T>;

/// The names of one figure's parts. A free root is no joint.
struct Names {
  std::vector<std::string> links;
  std::vector<std::string> joints;
  std::vector<int> joint_indices;  ///< Into the tables' joints.
  std::vector<std::string> targets;
};

struct FigureTables : Tables<List> {
  double dt = 0;
  int positions = 0;
  int fixtures = 0;
  int drives = 0;
  int bodies = 0;
  int obstacles = 0;  ///< The shapes without a link.
  int skin_vertices = 0;
  int skin_boxes = 0;
  int substeps = 0;
  ContactRoom room{};
  std::vector<double> rest_positions;  ///< Of the pose as drawn, at scale 1.
  std::vector<Names> names;

  Counts counts() const {
    int max_chain = 0;
    for (const DofModel& dof : dofs) {
      max_chain = max(max_chain, dof.depth + 1);
    }
    const auto size = [](const auto& list) { return static_cast<int>(list.size()); };
    return {dt,
            size(figures),
            size(trees),
            size(links),
            size(joints),
            positions,
            size(dofs),
            size(chains),
            max_chain,
            size(shapes) - obstacles,
            size(constraints),
            fixtures,
            drives,
            size(motors),
            size(pushes),
            bodies,
            size(shapes),
            size(meshes),
            size(elastics),
            size(modes),
            skin_vertices,
            skin_boxes,
            substeps,
            room};
  }

  /// Good until the tables change.
  FigureModel view() const {
    FigureModel model{};
    for_each_table([](auto*& pointer, const auto& list) { pointer = list.data(); }, model, *this);
    model.count = counts();
    return model;
  }
};

/// Appends a figure, with its contacts against the walls that the tables already have. Throws
/// InputError if the model is not a set of trees in depth-first order, or moves without any mass.
void add_figure(const ArticulatedModel& model, FigureTables& tables);

SolidModel make_solid(const LinkShape& shape, int link);

/// Gives the last figure its vertices, and returns its shapes' surfaces as drawn, in the model's
/// frame.
SurfaceMesh add_surface(FigureTables& tables);

/// A link's pose as drawn, in its model's frame.
Pose drawn_pose(const FigureTables& tables, int link);

}  // namespace undula::tank::figure
