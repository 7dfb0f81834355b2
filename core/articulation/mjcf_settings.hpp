#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/articulation/element.hpp"
#include "core/articulation/primitive.hpp"

// What the elements of an MJCF file inherit: the compiler's settings and the default classes.

namespace undula::articulated {

/// In the order of "false", "true", "auto".
enum class Switch { off, on, automatic };

struct Compiler {
  double angle_unit = pi / 180;  ///< rad
  std::string euler_sequence = "xyz";
  Switch inertia_from_geoms = Switch::automatic;
  std::array<double, 2> inertia_groups{0, 5};
  bool automatic_limits = true;
  bool balance_inertia = false;
  double least_mass = 0;
  double least_inertia = 0;
  double total_mass = -1;  ///< Applies if above 0.

  void read(const Element& element);

  Rotation from_euler(const Vector& angles) const;
};

/// `pos`, and any one way to give an orientation.
struct Placement {
  Vector position{};
  Rotation quaternion = no_rotation;
  /// From any other attribute. As in MuJoCo, even an inherited one outranks `quat`.
  std::optional<Rotation> alternative;

  void read(const Element& element, const Compiler& compiler);
  Pose pose() const { return {position, alternative.value_or(quaternion)}; }
};

/// Each read() overwrites only what the element gives.
struct GeomSettings {
  /// Nothing for a plane, a height field, a mesh or a distance field.
  std::optional<Primitive::Kind> kind = Primitive::Kind::sphere;
  bool fitted = false;  ///< Whether it takes its size from a mesh.
  Vector3 size{};
  std::optional<std::array<double, 6>> ends;
  Placement placement;
  std::optional<double> mass;
  double density = default_density;
  double group = 0;
  bool shell = false;

  void read(const Element& element, const Compiler& compiler);

  /// Nothing for what has no simple shape.
  std::optional<Primitive> primitive(const Element& source) const;
  Mass mass_of(const Primitive& primitive) const;
};

struct JointSettings {
  Joint joint;  ///< With angles in the file's unit.
  Switch limited = Switch::automatic;
  Vector position{};
  Vector axis{0, 0, 1};
  bool polynomial = false;  ///< Whether its spring or damper has terms beyond the linear one.

  void read(const Element& element);
};

struct DefaultClass {
  GeomSettings geom;
  JointSettings joint;
};

class Defaults {
 public:
  Defaults(const Element& root, const Compiler& compiler);

  const DefaultClass& main() const { return classes_.at("main"); }

  /// The class that an element names in this attribute, if it does.
  const DefaultClass* find(const Element& element, std::string_view attribute,
                           const DefaultClass* otherwise) const;

 private:
  void read(const Element& element, DefaultClass& settings, const Compiler& compiler);

  std::map<std::string, DefaultClass> classes_;
};

}  // namespace undula::articulated
