#pragma once

#include <cstdint>

#include "core/figure/spatial.hpp"

// What all worlds share about their figures, at scale 1. Links are in depth-first order, so all
// that belongs to a link and its descendants is consecutive. A *tree* is a link without a parent
// and its descendants; a figure has one or more. A free root has three slides and a ball joint.
namespace undula::tank::figure {

struct Range {
  int first;
  int end;
};

struct LinkModel {
  int figure;
  int tree;
  int parent;
  int end;       ///< Past its last descendant.
  int last_dof;  ///< The last of the freedoms that move it, or -1.
  Range joints;
  Range shapes;
  Pose frame;  ///< In its parent's.
  double mass;
  Vector centre;
  Mat3<double> inertia;
};

enum class Freedom : std::int32_t { slide, hinge, ball };

struct JointModel {
  Freedom kind;
  int position;  ///< Where its one number, or its quaternion, is among the positions.
  int dof;       ///< Its first.
  Vector anchor;
  Vector axis;
  double reference;
  double spring_reference;
  double damping;
  double armature;
  double stiffness;
};

/// The freedoms that move a link form a *chain*, from the root on. Row k of a joint-space matrix
/// has an entry for each freedom in the chain that ends with k.
struct DofModel {
  int joint;
  int link;
  int depth;  ///< Its own place in a chain.
  int row;    ///< Where its row starts, in a matrix and in `chains`.
  int end;    ///< Past the last freedom whose chain holds it.
};

/// The links' shapes come first. Then come the obstacles and containers, and then the walls as
/// planes; those have no link, their true size, and the world as their frame.
struct SolidModel {
  ShapeKind kind;
  int link;
  Vector half;
  Pose frame;
  double volume;
  double radius;  ///< Of a sphere around it.
  int mesh = -1;
  int elastic = -1;
  int fixture = -1;
  bool hollow = false;
  double scale = 1;  ///< Of a fixture's mesh.
};

struct VertexModel {
  Vector outwards;  ///< The normal at rest; zero on a sheet.
  bool clamped;
};

struct Edge {
  int from;
  int to;
};

/// A body with modes. The last two members are its places in a gang's space.
struct ElasticModel {
  int link;
  int shape;
  Range modes;
  double lowest_eigenvalue;  ///< At unit modulus, density and scale.
  int first_vertex;
  int first_box;
};

struct ModeModel {
  int elastic;
  double stiffness_ratio;  ///< To the body's lowest mode.
  double peak;             ///< The largest displacement of a vertex.
  Vector mean;             ///< Over the volume; zero unless the body is fixed.
};

inline constexpr int max_base_dofs = 6;

struct TreeModel {
  int root;
  Range dofs;
  Range constraints;
  bool free;
  int base_dofs;  ///< Those of a root that starts with a slide; otherwise 0.
  double mass;
  double volume;
  double reach;  ///< From the root's origin, as drawn.
};

struct FigureLayout {
  Range links;
  Range trees;
  Range positions;  ///< In `shown_positions`.
  Range dofs;       ///< In `shown_dofs`.
  Range vertices;
  Range motors;  ///< In `shown_motors`.
  double mass;
  double largest_scale;  ///< That a fluid's lists have room for.
  int elastic = -1;
};

/// One end of a joint's range, or a ball on a link against a wall.
struct ConstraintModel {
  int link;
  int last_dof;
  int joint;     ///< -1 for a contact.
  int wall;      ///< For a limit, the way that it pushes: 1 or -1.
  Vector point;  ///< In the link's frame.
  double bound;  ///< The end of the range, or the ball's radius.
  double size;   ///< The length or angle that overlaps are judged by.
};

struct HalfSpace {
  Mat3<double> axes;  ///< The normal, towards the figures, and two tangents.
  double offset;
  int fixture;  ///< Whose friction it has.
};

/// A drive on one of its joints.
struct MotorModel {
  int drive;
  int order;  ///< Among the drive's joints.
  int joint;
  bool servo;
  Vector axis;  ///< Over the joint's freedoms.
};

struct PushModel {
  int figure;
  int link;  ///< -1 for the figure's centre of mass.
  Vector point;
  int vertex = -1;  ///< Among the figure's.
};

struct LinkPoint {
  int link;
  Vector point;
};

/// What the contacts between shapes have room for. All are 0 if no two shapes can touch.
struct ContactRoom {
  int neighbours;  ///< Of one shape.
  int candidates;  ///< Of one pair.
  int contacts;    ///< With a place for each figure: see Touch.
  int columns;     ///< Of one contact.
  int holds;       ///< 0 without a fluid.
};

struct Counts {
  double dt;
  int figures;
  int trees;
  int links;
  int joints;
  int positions;
  int dofs;
  int entries;    ///< Of a joint-space matrix.
  int max_chain;  ///< Freedoms in the longest.
  int shapes;     ///< Of links.
  int constraints;
  int fixtures;
  int drives;
  int motors;
  int pushes;
  int bodies;  ///< The figures that are a `[[body]]`.
  int solids;  ///< Shapes of any kind.
  int meshes;
  int elastics;
  int modes;
  int skin_vertices;  ///< Of all elastic bodies, as is the next.
  int skin_boxes;
  int substeps;  ///< That the scene fixes, or 0.
  ContactRoom room;
};

/// The modes follow the joints' freedoms in every list of velocities or impulses, and follow their
/// positions too.
UNDULA_HOST_DEVICE int freedoms_of(const Counts& count) {
  return count.dofs + count.modes;
}

/// Vectors on the host, and pointers in a backend.
template <template <class> class Array>
struct Tables {
  Array<FigureLayout> figures;
  Array<TreeModel> trees;
  Array<LinkModel> links;
  Array<JointModel> joints;
  Array<DofModel> dofs;
  Array<int> chains;
  Array<SolidModel> shapes;
  Array<ConstraintModel> constraints;
  Array<HalfSpace> walls;
  Array<MotorModel> motors;
  Array<PushModel> pushes;
  Array<int> shown_positions;  ///< All but those of free roots.
  Array<int> shown_dofs;
  Array<int> shown_motors;    ///< By figure.
  Array<LinkPoint> vertices;  ///< By link.

  Array<ElasticModel> elastics;
  Array<ModeModel> modes;
  Array<MeshModel> meshes;
  Array<Vector> mesh_points;
  Array<VertexModel> mesh_vertices;
  Array<Corners> triangles;
  Array<Edge> edges;
  Array<Bounds> boxes;
  Array<double> mode_values;  ///< Shapes and strain probes.
};

template <class Visitor, class... Sets>
void for_each_table(Visitor&& visit, Sets&... sets) {
  visit(sets.figures...);
  visit(sets.trees...);
  visit(sets.links...);
  visit(sets.joints...);
  visit(sets.dofs...);
  visit(sets.chains...);
  visit(sets.shapes...);
  visit(sets.constraints...);
  visit(sets.walls...);
  visit(sets.motors...);
  visit(sets.pushes...);
  visit(sets.shown_positions...);
  visit(sets.shown_dofs...);
  visit(sets.shown_motors...);
  visit(sets.vertices...);
  visit(sets.elastics...);
  visit(sets.modes...);
  visit(sets.meshes...);
  visit(sets.mesh_points...);
  visit(sets.mesh_vertices...);
  visit(sets.triangles...);
  visit(sets.edges...);
  visit(sets.boxes...);
  visit(sets.mode_values...);
}

template <class T>
using Shared = const T*;

struct FigureModel : Tables<Shared> {
  Counts count;
};

UNDULA_HOST_DEVICE int dofs_of(const JointModel& joint) {
  return joint.kind == Freedom::ball ? 3 : 1;
}

UNDULA_HOST_DEVICE int figure_of(const FigureModel& model, const JointModel& joint) {
  return model.links[model.dofs[joint.dof].link].figure;
}

/// Calls `visit(joint, place)` for each joint of a figure that has a place in Field::joints.
template <class Visitor>
UNDULA_HOST_DEVICE void for_each_shown_joint(const FigureModel& model, int figure,
                                             Visitor&& visit) {
  int place = 0;
  for (int index = model.figures[figure].links.first; index < model.figures[figure].links.end;
       ++index) {
    const LinkModel& link = model.links[index];
    const bool free = link.parent < 0 && model.trees[link.tree].free;
    for (int joint = link.joints.first; joint < link.joints.end && !free; ++joint) {
      visit(model.joints[joint], place);
      place += model.joints[joint].kind == Freedom::ball ? 4 : 1;
    }
  }
}

/// The freedoms from the root to one of them.
struct Chain {
  const int* dofs;
  int length;
};

UNDULA_HOST_DEVICE Chain chain_to(const FigureModel& model, int dof) {
  return dof < 0 ? Chain{} : Chain{model.chains + model.dofs[dof].row, model.dofs[dof].depth + 1};
}

/// The shapes of a link and its descendants.
UNDULA_HOST_DEVICE Range shapes_below(const FigureModel& model, int link) {
  return {model.links[link].shapes.first, model.links[model.links[link].end - 1].shapes.end};
}

}  // namespace undula::tank::figure
