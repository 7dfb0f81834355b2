#include "core/articulation/model_builder.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace undula::articulated {
namespace {

constexpr int rigid_freedoms = 6;

void claim(std::set<std::string>& taken, const std::string& name, const Element& source) {
  if (!name.empty() && !taken.insert(name).second) {
    source.fail(fmt::format("duplicate name '{}'; each <{}> needs its own", name, source.name));
  }
}

void name_if_nameless(std::string& name, std::string wanted, std::set<std::string>& taken) {
  if (name.empty()) {
    while (!taken.insert(wanted).second) {
      wanted += '_';
    }
    name = std::move(wanted);
  }
}

}  // namespace

int dofs_of(JointKind kind) {
  return kind == JointKind::free ? rigid_freedoms : kind == JointKind::ball ? 3 : 1;
}

int ModelBuilder::add_link(const Element& source, const std::string& name, int parent,
                           const Pose& pose) {
  if (model_.links.size() == max_links) {
    source.fail(fmt::format("the model has more than {} links", max_links));
  }
  claim(link_names_, name, source);
  ArticulatedLink& link = model_.links.emplace_back();
  link.name = name;
  link.parent = parent;
  link.position = to_array(pose.position);
  link.orientation = to_array(pose.rotation);
  sources_.push_back(&source);
  dropped_.push_back(false);
  return static_cast<int>(model_.links.size()) - 1;
}

void ModelBuilder::add_joint(const Element& source, int link, Joint joint) {
  claim(joint_names_, joint.name, source);
  ArticulatedLink& owner = model_.links[link];
  if (joint.kind == JointKind::free && owner.parent >= 0) {
    source.fail("only a body directly under <worldbody> can have a free joint");
  }
  int dofs = dofs_of(joint.kind);
  for (const Joint& earlier : owner.joints) {
    dofs += dofs_of(earlier.kind);
    if (earlier.kind == JointKind::ball && joint.kind != JointKind::slide) {
      source.fail("this joint follows a ball joint of the same body, which has all its rotations");
    }
  }
  if (dofs > rigid_freedoms) {
    source.fail(
        fmt::format("this joint gives its body {} freedoms, but a body has at most 6", dofs));
  }
  owner.joints.push_back(std::move(joint));
}

void ModelBuilder::add_shape(const Element& source, int link, const Primitive& primitive) {
  if (++shapes_ > max_shapes) {
    source.fail(fmt::format("the model has more than {} shapes", max_shapes));
  }
  if (!primitive.is_supported()) {
    note(Topic::stand_ins, link);
  }
  model_.links[link].shapes.push_back(primitive.link_shape());
}

void ModelBuilder::set_mass(const Element& source, int link, const Mass& mass) {
  const PrincipalAxes principal(mass.inertia);
  if (principal.has_negative_moment()) {
    source.fail(fmt::format("the inertia has a negative principal moment, {:.3g}",
                            std::ranges::min(principal.moments)));
  }
  if (!principal.obeys_triangle_inequality()) {
    note(Topic::impossible_inertias, link);
  }
  ArticulatedLink& owner = model_.links[link];
  const auto& [x, y, z] = mass.inertia;
  owner.mass = mass.mass;
  owner.centre_of_mass = to_array(mass.centre);
  owner.inertia = {x.x, x.y, x.z, x.y, y.y, y.z, x.z, y.z, z.z};
}

void ModelBuilder::set_total_mass(double total) {
  const double present = model_.mass();
  if (present <= 0) {
    return;  // check_masses has the better message.
  }
  for (ArticulatedLink& link : model_.links) {
    link.mass *= total / present;
    for (double& entry : link.inertia) {
      entry *= total / present;
    }
  }
}

void ModelBuilder::drop_furniture() {
  const std::vector<ArticulatedLink>& links = model_.links;
  std::vector<std::size_t> roots;
  std::set<std::size_t> jointed;
  for (const ArticulatedLink& link : links) {
    roots.push_back(link.parent < 0 ? roots.size() : roots[link.parent]);
    if (!link.joints.empty()) {
      jointed.insert(roots.back());
    }
  }
  for (std::size_t link = 0; link < links.size(); ++link) {
    dropped_[link] = !jointed.empty() && !jointed.contains(roots[link]);
  }
}

void ModelBuilder::name_the_nameless() {
  int links = 0;
  int joints = 0;
  for (ArticulatedLink& link : model_.links) {
    name_if_nameless(link.name, fmt::format("link{}", links++), link_names_);
    for (Joint& joint : link.joints) {
      name_if_nameless(joint.name,
                       joint.kind == JointKind::free ? "root" : fmt::format("joint{}", joints++),
                       joint_names_);
    }
  }
}

void ModelBuilder::check_masses() const {
  std::vector<double> carried(model_.links.size());
  for (std::size_t index = carried.size(); index-- > 0;) {
    const ArticulatedLink& link = model_.links[index];
    carried[index] += link.mass;
    if (!link.joints.empty() && carried[index] <= 0) {
      sources_[index]->fail(
          fmt::format("'{}' can move, but neither it nor any link beyond it has a mass; give it an "
                      "<inertial> (meshes are ignored, so they have no mass)",
                      link.name));
    }
    if (!std::ranges::all_of(link.inertia, [](double entry) { return std::isfinite(entry); }) ||
        !std::isfinite(carried[index])) {
      sources_[index]->fail(fmt::format("the mass or inertia of '{}' overflows", link.name));
    }
    if (link.parent >= 0) {
      carried[link.parent] += carried[index];
    }
  }
}

ArticulatedModel ModelBuilder::finish(const Element& root, const std::string& file) {
  name_the_nameless();
  check_masses();
  for (const auto& [topic, link] : link_notes_) {
    if (!dropped_[link]) {
      notes.add(topic, model_.links[link].name);
    }
  }
  ArticulatedModel kept;
  std::vector<int> new_indices;
  for (ArticulatedLink& link : model_.links) {
    const bool dropped = dropped_[new_indices.size()];
    new_indices.push_back(static_cast<int>(kept.links.size()));
    if (!dropped) {
      link.parent = link.parent < 0 ? -1 : new_indices[link.parent];
      kept.links.push_back(std::move(link));
    } else if (link.parent < 0) {
      notes.add(Topic::world_geometry, fmt::format("body '{}'", link.name));
    }
  }
  notes.add_unread(root);
  kept.warnings = notes.warnings(file);
  if (kept.links.empty()) {
    std::string cause = "the model has no links";
    for (const std::string& warning : kept.warnings) {
      cause += ";" + warning.substr(file.size() + 1);
    }
    root.fail(cause);
  }
  return kept;
}

}  // namespace undula::articulated
