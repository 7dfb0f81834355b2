#include "core/figure/builder.hpp"

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/math/arrays.hpp"

namespace undula::tank::figure {
namespace {

/// Appends a joint to the last link.
void add_freedoms(const Joint& source, Freedom kind, const Vector& axis, FigureTables& tables) {
  LinkModel& link = tables.links.back();
  const bool ball = kind == Freedom::ball;
  const bool free = source.kind == JointKind::free;
  const double reference = ball || free ? 0 : source.reference;
  const JointModel joint{kind,
                         tables.positions,
                         size_of(tables.dofs),
                         free ? Vector{} : to_vec3(source.position),
                         axis,
                         reference,
                         ball || free ? 0 : source.spring_reference,
                         source.damping,
                         source.armature,
                         source.stiffness};
  for (const double value : ball ? std::vector{1.0, 0.0, 0.0, 0.0} : std::vector{reference}) {
    if (!free) {
      tables.shown_positions.push_back(tables.positions);
    }
    tables.rest_positions.push_back(value);
    ++tables.positions;
  }
  for (int dof = joint.dof; dof < joint.dof + dofs_of(joint); ++dof) {
    const int row = size_of(tables.chains);
    const int depth = link.last_dof < 0 ? 0 : tables.dofs[link.last_dof].depth + 1;
    for (int i = 0; i < depth; ++i) {
      const int above = tables.chains[tables.dofs[link.last_dof].row + i];
      tables.chains.push_back(above);
      tables.dofs[above].end = dof + 1;
    }
    tables.chains.push_back(dof);
    tables.dofs.push_back({size_of(tables.joints), size_of(tables.links) - 1, depth, row, dof + 1});
    link.last_dof = dof;
    if (!free) {
      tables.shown_dofs.push_back(dof);
    }
  }
  tables.joints.push_back(joint);
  link.joints.end = size_of(tables.joints);
}

void add_joint(const Joint& joint, FigureTables& tables) {
  if (joint.kind == JointKind::free) {
    for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
      add_freedoms(joint, Freedom::slide, axis, tables);
    }
    add_freedoms(joint, Freedom::ball, {}, tables);
    tables.trees.back().free = true;
    return;
  }
  const int index = size_of(tables.joints);
  tables.names.back().joints.push_back(joint.name);
  tables.names.back().joint_indices.push_back(index);
  const Freedom kind = joint.kind == JointKind::ball    ? Freedom::ball
                       : joint.kind == JointKind::slide ? Freedom::slide
                                                        : Freedom::hinge;
  add_freedoms(joint, kind, kind == Freedom::ball ? Vector{} : normalised(to_vec3(joint.axis)),
               tables);
  if (!joint.limited) {
    return;
  }
  const int link = size_of(tables.links) - 1;
  const int last_dof = tables.links.back().last_dof;
  if (kind != Freedom::ball) {
    tables.constraints.push_back({link, last_dof, index, 1, {}, joint.range[0], 1});
  }
  tables.constraints.push_back({link, last_dof, index, -1, {}, joint.range[1], 1});
}

/// A box touches a wall with a corner, and any other shape with a ball at an end of its axis.
void add_contacts(const SolidModel& shape, FigureTables& tables) {
  const int last_dof = tables.links[shape.link].last_dof;
  const bool box = shape.kind == ShapeKind::box;
  const int points = box ? 8 : (shape.kind == ShapeKind::capsule ? 2 : 1);
  for (int point = 0; point < points && last_dof >= 0; ++point) {
    const auto side = [&](int bit) { return (point >> bit & 1) != 0 ? 1.0 : -1.0; };
    const Vector local{box ? side(1) * shape.half.x : 0, box ? side(2) * shape.half.y : 0,
                       side(0) * shape.half.z};
    for (int wall = 0; wall < size_of(tables.walls); ++wall) {
      tables.constraints.push_back({shape.link, last_dof, -1, wall, carried(shape.frame, local),
                                    box ? 0 : shape.half.x, shape.radius});
    }
  }
}

void check_link(const ArticulatedModel& model, int index) {
  const ArticulatedLink& link = model.links[index];
  int open = index - 1;
  while (open > link.parent && open >= 0) {
    open = model.links[open].parent;
  }
  if (open != link.parent) {
    throw InputError(fmt::format("link '{}' is not in depth-first order", link.name));
  }
  for (const Joint& joint : link.joints) {
    if (joint.kind == JointKind::free && (link.parent >= 0 || link.joints.size() > 1)) {
      throw InputError(
          fmt::format("link '{}' has a free joint, and a parent or another joint", link.name));
    }
  }
}

void add_link(const ArticulatedLink& source, int first_link, FigureTables& tables) {
  const int index = size_of(tables.links);
  const int parent = source.parent < 0 ? -1 : first_link + source.parent;
  if (parent < 0) {
    tables.trees.push_back(
        {index, {size_of(tables.dofs), 0}, {size_of(tables.constraints), 0}, false, 0, 0, 0, 0});
  }
  const std::array<double, 9>& i = source.inertia;
  tables.links.push_back({size_of(tables.figures),
                          size_of(tables.trees) - 1,
                          parent,
                          index + 1,
                          parent < 0 ? -1 : tables.links[parent].last_dof,
                          {size_of(tables.joints), size_of(tables.joints)},
                          {size_of(tables.shapes), size_of(tables.shapes) + size_of(source.shapes)},
                          {to_vec3(source.position), to_quat(source.orientation)},
                          source.mass,
                          to_vec3(source.centre_of_mass),
                          {{i[0], i[1], i[2]}, {i[3], i[4], i[5]}, {i[6], i[7], i[8]}}});
  for (int above = parent; above >= 0; above = tables.links[above].parent) {
    tables.links[above].end = index + 1;
  }
  tables.names.back().links.push_back(source.name);
  for (const Joint& joint : source.joints) {
    add_joint(joint, tables);
  }

  TreeModel& tree = tables.trees.back();
  const LinkModel& link = tables.links.back();
  const Pose pose = drawn_pose(tables, index);
  const auto reach_to = [&](const Vector& point, double radius) {
    const Vector arm = carried(pose, point) - tables.links[tree.root].frame.position;
    tree.reach = max(tree.reach, length(arm) + radius);
  };
  reach_to(link.centre, link.mass > 0 ? root((i[0] + i[4] + i[8]) / link.mass) : 0);
  for (const LinkShape& shape : source.shapes) {
    const SolidModel& solid = tables.shapes.emplace_back(make_solid(shape, index));
    add_contacts(solid, tables);
    reach_to(solid.frame.position, solid.radius);
    tree.volume += solid.volume;
  }
  tree.mass += link.mass;
  tree.dofs.end = size_of(tables.dofs);
  tree.constraints.end = size_of(tables.constraints);
}

void finish_tree(TreeModel& tree, const std::string& root_name, FigureTables& tables) {
  if (tree.dofs.end > tree.dofs.first && !(tree.mass > 0)) {
    throw InputError(
        fmt::format("link '{}' and those below it can move, but have no mass", root_name));
  }
  tree.reach = tree.reach > 0 ? tree.reach : 1;  // Any length serves for a point.
  const LinkModel& root_link = tables.links[tree.root];
  const int root_dofs = root_link.last_dof + 1 - tree.dofs.first;
  if (root_link.last_dof >= 0 && root_dofs <= max_base_dofs &&
      tables.joints[root_link.joints.first].kind == Freedom::slide) {
    tree.base_dofs = root_dofs;
  }
  for (int index = tree.constraints.first; index < tree.constraints.end; ++index) {
    ConstraintModel& constraint = tables.constraints[index];
    if (constraint.joint >= 0 && tables.joints[constraint.joint].kind == Freedom::slide) {
      constraint.size = tree.reach;
    }
  }
}

}  // namespace

SolidModel make_solid(const LinkShape& shape, int link) {
  const Pose frame{to_vec3(shape.position), to_quat(shape.orientation)};
  if (shape.shape == Shape::box) {
    const Vector half = 0.5 * to_vec3(shape.size);
    return {ShapeKind::box, link, half, frame, 8 * half.x * half.y * half.z, length(half)};
  }
  const bool capsule = shape.shape == Shape::capsule;
  const double cylinder = capsule ? shape.length : 0;
  return {capsule ? ShapeKind::capsule : ShapeKind::sphere,
          link,
          {shape.radius, shape.radius, cylinder / 2},
          frame,
          pi * square(shape.radius) * (4 * shape.radius / 3 + cylinder),
          shape.radius + cylinder / 2};
}

Pose drawn_pose(const FigureTables& tables, int link) {
  Pose pose = tables.links[link].frame;
  for (int above = tables.links[link].parent; above >= 0; above = tables.links[above].parent) {
    pose = composed(tables.links[above].frame, pose);
  }
  return pose;
}

void add_figure(const ArticulatedModel& model, FigureTables& tables) {
  if (model.links.empty()) {
    throw InputError("the model has no links");
  }
  FigureLayout figure{{size_of(tables.links), 0},
                      {size_of(tables.trees), 0},
                      {size_of(tables.shown_positions), 0},
                      {size_of(tables.shown_dofs), 0},
                      {},
                      {},
                      0,
                      largest<double>};
  tables.names.emplace_back();
  for (int link = 0; link < size_of(model.links); ++link) {
    check_link(model, link);
    add_link(model.links[link], figure.links.first, tables);
  }
  figure.links.end = size_of(tables.links);
  figure.trees.end = size_of(tables.trees);
  figure.positions.end = size_of(tables.shown_positions);
  figure.dofs.end = size_of(tables.shown_dofs);
  for (int index = figure.trees.first; index < figure.trees.end; ++index) {
    TreeModel& tree = tables.trees[index];
    finish_tree(tree, model.links[tree.root - figure.links.first].name, tables);
    figure.mass += tree.mass;
  }
  tables.figures.push_back(figure);
}

}  // namespace undula::tank::figure
