// The links and joints of a URDF robot.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/articulation/model_builder.hpp"

namespace undula::articulated {
namespace {

using Kind = Primitive::Kind;

enum class Type { revolute, continuous, prismatic, fixed, floating, planar, spherical };

Type type_of(const Element& joint) {
  joint.require("type");
  return static_cast<Type>(joint.choice(
      "type", {"revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical"},
      0));
}

Pose origin_of(const Element& parent) {
  const Element* origin = parent.child("origin");
  if (origin == nullptr) {
    return {};
  }
  const Vector angles = origin->vector("rpy");
  return {origin->vector("xyz"), rotation_about(unit_axes[2], angles.z) *
                                     rotation_about(unit_axes[1], angles.y) *
                                     rotation_about(unit_axes[0], angles.x)};
}

double required_number(const Element& element, std::string_view attribute) {
  element.require(attribute);
  return element.not_negative(attribute, 0);
}

/// Nothing for a mesh, or for a shape of no size, which files use as a placeholder.
std::optional<Primitive> primitive_of(const Element& holder) {
  const Element& geometry = holder.require_child("geometry");
  const Pose pose = origin_of(holder);
  Primitive shape{Kind::sphere, {}, pose};
  if (const Element* sphere = geometry.child("sphere")) {
    shape.size[0] = required_number(*sphere, "radius");
  } else if (const Element* box = geometry.child("box")) {
    box->require("size");
    shape = {Kind::box, to_array(0.5 * box->vector("size")), pose};
    if (std::ranges::min(shape.size) < 0) {
      box->fail("size", "must not be negative");
    }
  }
  for (const Kind kind : {Kind::cylinder, Kind::capsule}) {
    if (const Element* tube = geometry.child(kind == Kind::capsule ? "capsule" : "cylinder")) {
      shape = {
          kind, {required_number(*tube, "radius"), required_number(*tube, "length") / 2}, pose};
    }
  }
  if (shape.kind == Kind::capsule && shape.size[1] == 0) {
    shape.kind = Kind::sphere;
  }
  return shape.has_extent() ? std::optional(shape) : std::nullopt;
}

Mass inertial_of(const Element& link) {
  const Element* inertial = link.child("inertial");
  if (inertial == nullptr) {
    return {};
  }
  Mass body{required_number(inertial->require_child("mass"), "value")};
  if (const Element* inertia = inertial->child("inertia")) {
    std::array<double, 6> entries{};
    std::ranges::transform(std::array{"ixx", "iyy", "izz", "ixy", "ixz", "iyz"}, entries.begin(),
                           [&](const char* name) { return inertia->number(name, 0); });
    body.inertia = inertia_tensor(entries);
  }
  return origin_of(*inertial) * body;
}

struct Node {
  const Element* link = nullptr;
  const Element* joint = nullptr;  ///< To its parent.
  std::vector<Node*> children;
  int parent_index = -1;  ///< In the model.
  bool reached = false;
};

class Reader {
 public:
  Reader(const Element& robot, ModelBuilder& builder) : builder_(builder) {
    for (const Element* link : robot.all("link")) {
      const auto [entry, added] =
          nodes_.try_emplace(link->require("name"), Node{link, nullptr, {}});
      if (!added) {
        link->fail(fmt::format("duplicate name '{}'; each <link> needs its own", entry->first));
      }
      in_order_.push_back(&entry->second);
      has_masses_ = has_masses_ || inertial_of(*link).mass > 0;
    }
    for (const Element* joint : robot.all("joint")) {
      Node& child = find(joint->require_child("child"));
      if (child.joint != nullptr) {
        joint->fail(
            fmt::format("'{}' is already the child of the joint at {}; links must form a "
                        "tree, without loops",
                        child.link->text("name"), child.joint->place));
      }
      child.joint = joint;
      find(joint->require_child("parent")).children.push_back(&child);
    }
  }

  void read() {
    const Node* first_root = nullptr;
    for (Node* node : in_order_) {
      if (node->joint != nullptr) {
        continue;
      }
      // An unused link named world is harmless.
      if (is_world(*node) && node->children.empty()) {
        read_tree(*node);
        continue;
      }
      if (first_root != nullptr) {
        node->link->fail(fmt::format("no joint connects '{}' with '{}'; a robot has one root",
                                     node->link->text("name"), first_root->link->text("name")));
      }
      first_root = node;
      read_tree(*node);
    }
    for (const Node* node : in_order_) {
      if (!node->reached) {
        node->joint->fail(fmt::format("'{}' leads to no root, because its joints form a cycle",
                                      node->link->text("name")));
      }
    }
  }

 private:
  Node& find(const Element& reference) {
    const auto found = nodes_.find(reference.require("link"));
    if (found == nodes_.end()) {
      reference.fail("link", fmt::format("is '{}', which names no <link>", reference.text("link")));
    }
    return found->second;
  }

  /// A root without mass from which the robot floats stands for the world too, under any name.
  static bool is_world(const Node& root) {
    return root.link->text("name") == "world" ||
           (root.children.size() == 1 && type_of(*root.children[0]->joint) == Type::floating &&
            inertial_of(*root.link).mass == 0);
  }

  /// Depth first, without recursion: a chain may be long.
  void read_tree(Node& root) {
    for (std::vector<Node*> pending{&root}; !pending.empty();) {
      Node& node = *pending.back();
      pending.pop_back();
      node.reached = true;
      const int index = &node == &root && is_world(root) ? read_world(*root.link) : read_link(node);
      for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
        (*child)->parent_index = index;
        pending.push_back(*child);
      }
    }
  }

  int read_world(const Element& link) {
    if (!link.children.empty()) {
      builder_.notes.add(Topic::world_geometry, fmt::format("link '{}'", link.text("name")));
    }
    link.skip();
    return -1;
  }

  int read_link(const Node& node) {
    const Element& link = *node.link;
    const Pose pose = node.joint != nullptr ? origin_of(*node.joint) : Pose{};
    const int index = builder_.add_link(link, link.text("name"), node.parent_index, pose);
    const double mass = read_contents(link, index);
    if (node.joint != nullptr) {
      read_joint(*node.joint, index, node.parent_index);
      return index;
    }
    builder_.add_joint(link, index, {.name = "", .kind = JointKind::free});
    if (mass == 0 && node.children.size() == 1 &&
        type_of(*node.children[0]->joint) != Type::fixed) {
      builder_.note(Topic::massless_root, index);
    }
    return index;
  }

  /// Returns the link's mass.
  double read_contents(const Element& link, int index) {
    std::vector<Mass> solids;
    bool meshes = false;
    for (const std::string_view purpose : {"collision", "visual"}) {
      for (const Element* holder : link.all(purpose)) {
        if (const std::optional<Primitive> shape = primitive_of(*holder)) {
          builder_.add_shape(*holder, index, *shape);
          solids.push_back(shape->solid());
        }
        if (const Element* mesh = holder->require_child("geometry").child("mesh")) {
          mesh->skip();
          meshes = true;
        }
      }
      if (!solids.empty()) {
        break;
      }
    }
    if (meshes) {
      builder_.note(Topic::meshes, index);
    }
    Mass mass = inertial_of(link);
    const bool no_inertia = mass.inertia.x.x == 0 && mass.inertia.y.y == 0 && mass.inertia.z.z == 0;
    if (!solids.empty() && (!has_masses_ || (mass.mass > 0 && no_inertia))) {
      const Mass shapes = combined(solids);
      mass = has_masses_ ? Mass{mass.mass, mass.centre, (mass.mass / shapes.mass) * shapes.inertia}
                         : default_density * shapes;
      builder_.note(Topic::estimated_masses, index);
    }
    const Element* inertial = link.child("inertial");
    builder_.set_mass(inertial != nullptr ? *inertial : link, index, mass);
    return mass.mass;
  }

  void read_joint(const Element& element, int link, int parent) {
    const Type type = type_of(element);
    const std::string& name = element.require("name");
    const Element* axis_element = element.child("axis");
    const Vector given =
        axis_element != nullptr ? axis_element->vector("xyz", unit_axes[0]) : unit_axes[0];
    const auto axis = [&] {
      return (axis_element != nullptr ? *axis_element : element).unit("xyz", given);
    };
    Joint joint;
    if (const Element* dynamics = element.child("dynamics")) {
      joint.damping = dynamics->not_negative("damping", 0);
    }
    const auto add = [&](JointKind kind, std::string_view suffix, const Vector& direction) {
      joint.name = name + std::string(suffix);
      joint.kind = kind;
      joint.axis = to_array(direction);
      builder_.add_joint(element, link, joint);
    };
    read_limits(element, type, joint);
    if (type == Type::revolute || type == Type::continuous || type == Type::prismatic) {
      add(type == Type::prismatic ? JointKind::slide : JointKind::hinge, "", axis());
    } else if (type == Type::spherical || (type == Type::floating && parent < 0)) {
      add(type == Type::spherical ? JointKind::ball : JointKind::free, "", unit_axes[2]);
    } else if (type != Type::fixed) {
      const bool planar = type == Type::planar;
      const Pose plane{{}, planar ? rotation_from_z(axis()) : no_rotation};
      add(JointKind::slide, "_x", plane.turn(unit_axes[0]));
      add(JointKind::slide, "_y", plane.turn(unit_axes[1]));
      if (!planar) {
        add(JointKind::slide, "_z", unit_axes[2]);
      }
      add(planar ? JointKind::hinge : JointKind::ball, "_turn", plane.turn(unit_axes[2]));
    }
  }

  void read_limits(const Element& element, Type type, Joint& joint) {
    const Element* limit = element.child("limit");
    if (limit == nullptr || (type != Type::revolute && type != Type::prismatic)) {
      return;
    }
    double lower = 0;
    double upper = 0;
    limit->numbers("lower", {&lower, 1}, 1, true);
    limit->numbers("upper", {&upper, 1}, 1, true);
    if (lower >= upper) {
      builder_.notes.add(Topic::empty_ranges, element.text("name"));
    } else if (lower > -largest_number || upper < largest_number) {
      joint.limited = true;
      joint.range = {lower, upper};
    }
  }

  ModelBuilder& builder_;
  std::map<std::string, Node> nodes_;
  std::vector<Node*> in_order_;
  bool has_masses_ = false;
};

}  // namespace

void read_urdf(const Element& root, ModelBuilder& builder) {
  for (const Element& child : root.children) {
    if (child.name.starts_with("xacro:") && child.name != "xacro:include") {
      child.fail(fmt::format("<{}> is a macro; run xacro on the file first", child.name));
    }
  }
  Reader(root, builder).read();
}

}  // namespace undula::articulated
