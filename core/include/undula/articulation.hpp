#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include <undula/scene.hpp>
#include <undula/types.hpp>

namespace undula {

/// A sphere, a capsule along z, or a box, in its link's frame.
struct LinkShape {
  Shape shape = Shape::sphere;
  double radius = 0;  ///< Sphere, capsule.
  double length = 0;  ///< Capsule: the cylinder between the caps.
  Vector3 size{};     ///< Box: full edge lengths.
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
};

enum class JointKind { free, ball, hinge, slide };

/// One freedom of a link against its parent, or three, or six. Units are SI, and angles radians.
struct Joint {
  std::string name;
  JointKind kind = JointKind::hinge;
  Vector3 position{};     ///< In the link's frame.
  Vector3 axis{0, 0, 1};  ///< Hinge, slide: of unit length, in the link's frame.
  double reference = 0;   ///< Hinge, slide: its value in the pose that the model is drawn in.
  bool limited = false;
  std::array<double, 2> range{};  ///< A ball joint has only the second: its largest angle.
  double damping = 0;
  double armature = 0;
  double stiffness = 0;
  double spring_reference = 0;  ///< Hinge, slide: where the spring is at rest.
};

struct ArticulatedLink {
  std::string name;
  int parent = -1;     ///< An earlier link, or -1 for the model's origin.
  Vector3 position{};  ///< Of its frame, in its parent's, in the pose that the model is drawn in.
  Quaternion orientation{1, 0, 0, 0};
  std::vector<Joint> joints;  ///< Applied in order. Without any, it is welded to its parent.
  double mass = 0;
  Vector3 centre_of_mass{};         ///< In its frame.
  std::array<double, 9> inertia{};  ///< About the centre of mass, in its axes.
  std::vector<LinkShape> shapes;
};

/// A tree of rigid links. Only a link without a parent can have a free joint, and then no other.
struct ArticulatedModel {
  std::vector<ArticulatedLink> links;
  std::vector<std::string> warnings;  ///< Whatever in the file is ignored.

  double mass() const;
  int dofs() const;
};

/// Reads an MJCF or URDF file. Throws InputError.
ArticulatedModel read_articulation(const std::filesystem::path& path);

/// Whether the name is that of an articulated model: .xml, .mjcf or .urdf, in any case.
bool is_articulation_file(const std::filesystem::path& path);

}  // namespace undula
