#include "core/articulation/mjcf_settings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace undula::articulated {
namespace {

using Kind = Primitive::Kind;

Switch read_switch(const Element& element, std::string_view attribute, Switch otherwise) {
  return static_cast<Switch>(
      element.choice(attribute, {"false", "true", "auto"}, static_cast<int>(otherwise)));
}

/// The rotation that takes x and y to two perpendicular unit vectors.
Rotation rotation_to_axes(const Vector& x, const Vector& y) {
  const Pose tilt{{}, rotation_from_z(cross(x, y))};
  const double twist = std::atan2(dot(x, tilt.turn(unit_axes[1])), dot(x, tilt.turn(unit_axes[0])));
  return tilt.rotation * rotation_about(unit_axes[2], twist);
}

/// The linear coefficient of a spring or a damper. Sets `polynomial` if higher ones follow.
double read_coefficient(const Element& element, std::string_view attribute, double otherwise,
                        bool& polynomial) {
  Vector3 terms{otherwise, 0, 0};
  element.numbers(attribute, terms, 1);
  polynomial = polynomial || terms[1] != 0 || terms[2] != 0;
  if (terms[0] < 0) {
    element.fail(attribute, fmt::format("must be 0 or more, not {}", terms[0]));
  }
  return terms[0];
}

}  // namespace

void Compiler::read(const Element& element) {
  if (element.choice("coordinate", {"local", "global"}, 0) == 1) {
    element.fail("coordinate",
                 "is 'global', which MuJoCo no longer reads either; load and save "
                 "the model in MuJoCo 2.3.3 to convert it");
  }
  if (const int unit = element.choice("angle", {"radian", "degree"}, -1); unit >= 0) {
    angle_unit = unit == 0 ? 1 : pi / 180;
  }
  euler_sequence = element.text("eulerseq", euler_sequence);
  if (euler_sequence.size() != 3 ||
      euler_sequence.find_first_not_of("xyzXYZ") != std::string::npos) {
    element.fail("eulerseq", "must be three of the letters x, y, z, X, Y and Z");
  }
  inertia_from_geoms = read_switch(element, "inertiafromgeom", inertia_from_geoms);
  element.numbers("inertiagrouprange", inertia_groups, 2);
  automatic_limits = element.flag("autolimits", automatic_limits);
  balance_inertia = element.flag("balanceinertia", balance_inertia);
  least_mass = element.not_negative("boundmass", least_mass);
  least_inertia = element.not_negative("boundinertia", least_inertia);
  total_mass = element.number("settotalmass", total_mass);
}

Rotation Compiler::from_euler(const Vector& angles) const {
  Rotation whole = no_rotation;
  for (std::size_t i = 0; i < 3; ++i) {
    // A small letter is an axis that turns with the frame, a capital one an axis of the parent.
    const char letter = euler_sequence[i];
    const bool turning = letter >= 'x';
    const Rotation turn =
        rotation_about(unit_axes[letter - (turning ? 'x' : 'X')], angle_unit * to_array(angles)[i]);
    whole = turning ? whole * turn : turn * whole;
  }
  return whole;
}

void Placement::read(const Element& element, const Compiler& compiler) {
  position = element.vector("pos", position);
  int forms = 0;
  std::array<double, 6> n{};
  const auto given = [&](std::string_view attribute, std::size_t count) {
    const bool found = element.numbers(attribute, std::span(n).first(count), count);
    if (found && ++forms > 1) {
      element.fail(attribute, "is a second orientation; give only one");
    }
    return found;
  };
  if (given("quat", 4)) {
    if (std::hypot(n[0], length(Vector{n[1], n[2], n[3]})) < shortest_direction) {
      element.fail("quat", "must not be zero; no rotation is \"1 0 0 0\"");
    }
    quaternion = normalised(Rotation{n[0], {n[1], n[2], n[3]}});
  }
  if (given("axisangle", 4)) {
    alternative =
        rotation_about(element.unit("axisangle", {n[0], n[1], n[2]}), compiler.angle_unit * n[3]);
  }
  if (given("euler", 3)) {
    alternative = compiler.from_euler({n[0], n[1], n[2]});
  }
  if (given("xyaxes", 6)) {
    const Vector x = element.unit("xyaxes", {n[0], n[1], n[2]});
    const Vector y{n[3], n[4], n[5]};
    alternative = rotation_to_axes(x, element.unit("xyaxes", y - dot(x, y) * x));
  }
  if (given("zaxis", 3)) {
    alternative = rotation_from_z(element.unit("zaxis", {n[0], n[1], n[2]}));
  }
}

void GeomSettings::read(const Element& element, const Compiler& compiler) {
  // The first are in the order of Kind.
  const int type = element.choice(
      "type",
      {"sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "sdf", "plane", "hfield"}, -1);
  if (type >= 0) {
    kind =
        type <= static_cast<int>(Kind::box) ? std::optional(static_cast<Kind>(type)) : std::nullopt;
  }
  fitted = fitted || !element.text("mesh").empty();
  element.numbers("size", size, 0);
  if (std::array<double, 6> points{}; element.numbers("fromto", points, points.size())) {
    ends = points;
  }
  placement.read(element, compiler);
  if (element.find("mass") != nullptr) {
    mass = element.not_negative("mass", 0);
  }
  density = element.not_negative("density", density);
  group = element.number("group", group);
  shell = element.flag("shellinertia", shell);
}

std::optional<Primitive> GeomSettings::primitive(const Element& source) const {
  if (!kind || fitted) {
    return std::nullopt;
  }
  Primitive shape{*kind, size, placement.pose()};
  if (ends) {
    if (shape.kind == Kind::sphere) {
      source.fail("fromto", "needs a capsule, cylinder, box or ellipsoid, but the type is sphere");
    }
    const Vector from{(*ends)[0], (*ends)[1], (*ends)[2]};
    const Vector to{(*ends)[3], (*ends)[4], (*ends)[5]};
    shape.pose = {0.5 * (from + to), rotation_from_z(source.unit("fromto", from - to))};
    shape.size[1] = size[0];
    shape.size[shape.dimensions() - 1] = length(from - to) / 2;
  }
  if (!shape.has_extent()) {
    source.fail("size", ends || shape.dimensions() == 1
                            ? "needs a number above 0"
                            : fmt::format("needs {} numbers above 0", shape.dimensions()));
  }
  return shape;
}

Mass GeomSettings::mass_of(const Primitive& primitive) const {
  const Mass unit = shell ? primitive.shell() : primitive.solid();
  return (mass ? *mass / unit.mass : density) * unit;
}

void JointSettings::read(const Element& element) {
  joint.kind = static_cast<JointKind>(
      element.choice("type", {"free", "ball", "hinge", "slide"}, static_cast<int>(joint.kind)));
  position = element.vector("pos", position);
  axis = element.vector("axis", axis);
  limited = read_switch(element, "limited", limited);
  element.numbers("range", joint.range, 2, true);
  joint.reference = element.number("ref", joint.reference);
  joint.spring_reference = element.number("springref", joint.spring_reference);
  joint.stiffness = read_coefficient(element, "stiffness", joint.stiffness, polynomial);
  joint.damping = read_coefficient(element, "damping", joint.damping, polynomial);
  joint.armature = element.not_negative("armature", joint.armature);
}

Defaults::Defaults(const Element& root, const Compiler& compiler) {
  DefaultClass& top = classes_["main"];
  for (const Element* element : root.all("default")) {
    read(*element, top, compiler);
    // Older files give the top class a name of their own.
    classes_.try_emplace(element->text("class", "main"), top);
  }
}

void Defaults::read(const Element& element, DefaultClass& settings, const Compiler& compiler) {
  for (const Element* geom : element.all("geom")) {
    settings.geom.read(*geom, compiler);
  }
  for (const Element* joint : element.all("joint")) {
    settings.joint.read(*joint);
  }
  for (const Element* nested : element.all("default")) {
    const auto [entry, added] = classes_.try_emplace(nested->require("class"), settings);
    if (!added) {
      nested->fail(fmt::format("duplicate class '{}'", entry->first));
    }
    read(*nested, entry->second, compiler);
  }
}

const DefaultClass* Defaults::find(const Element& element, std::string_view attribute,
                                   const DefaultClass* otherwise) const {
  const std::string name = element.text(attribute);
  if (name.empty()) {
    return otherwise;
  }
  const auto found = classes_.find(name);
  if (found == classes_.end()) {
    element.fail(attribute, fmt::format("is '{}', which no <default> defines", name));
  }
  return &found->second;
}

}  // namespace undula::articulated
