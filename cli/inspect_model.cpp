#include "cli/inspect_model.hpp"

#include <algorithm>

#include <undula/articulation.hpp>

#include "cli/json.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

/// In the order of JointKind.
constexpr std::string_view joint_kinds[] = {"free", "ball", "hinge", "slide"};

std::string_view kind_of(const Joint& joint) {
  return joint_kinds[static_cast<int>(joint.kind)];
}

std::string_view kind_of(const LinkShape& shape) {
  return shape.shape == Shape::sphere ? "sphere" : shape.shape == Shape::box ? "box" : "capsule";
}

Json joint_json(const Joint& joint, const ArticulatedLink& link) {
  return {{"name", joint.name},
          {"kind", kind_of(joint)},
          {"link", link.name},
          {"position", joint.position},
          {"axis", joint.axis},
          {"range", joint.limited ? Json(joint.range) : Json()},
          {"reference", joint.reference},
          {"damping", joint.damping},
          {"armature", joint.armature},
          {"stiffness", joint.stiffness},
          {"spring_reference", joint.spring_reference}};
}

Json shape_json(const LinkShape& shape) {
  Json json = {{"shape", kind_of(shape)}};
  if (shape.shape == Shape::box) {
    json["size"] = shape.size;
  } else {
    json["radius"] = shape.radius;
  }
  if (shape.shape == Shape::capsule) {
    json["length"] = shape.length;
  }
  json["position"] = shape.position;
  json["orientation"] = shape.orientation;
  return json;
}

Json model_json(const ArticulatedModel& model) {
  Json links = Json::array();
  Json joints = Json::array();
  for (const ArticulatedLink& link : model.links) {
    Json shapes = Json::array();
    std::ranges::transform(link.shapes, std::back_inserter(shapes), shape_json);
    links.push_back({{"name", link.name},
                     {"parent", link.parent < 0 ? Json() : Json(model.links[link.parent].name)},
                     {"position", link.position},
                     {"orientation", link.orientation},
                     {"mass", link.mass},
                     {"centre_of_mass", link.centre_of_mass},
                     {"inertia", link.inertia},
                     {"shapes", shapes}});
    for (const Joint& joint : link.joints) {
      joints.push_back(joint_json(joint, link));
    }
  }
  return {{"mass", model.mass()},
          {"dofs", model.dofs()},
          {"links", links},
          {"joints", joints},
          {"warnings", model.warnings}};
}

void print_link(const ArticulatedModel& model, const ArticulatedLink& link) {
  std::vector<std::string_view> shapes(link.shapes.size());
  std::ranges::transform(link.shapes, shapes.begin(),
                         [](const LinkShape& s) { return kind_of(s); });
  const std::string parent = link.parent < 0 ? "" : " on " + model.links[link.parent].name;
  print_row("Link", fmt::format("{}{}: {:.6g} kg, {}{}", link.name, parent, link.mass,
                                shapes.empty() ? "no shape" : "", fmt::join(shapes, ", ")));
  for (const Joint& joint : link.joints) {
    const std::string range = fmt::format(", {:.4g} to {:.4g} {}", joint.range[0], joint.range[1],
                                          joint.kind == JointKind::slide ? "m" : "rad");
    print_row("  Joint",
              fmt::format("  {}: {}{}", joint.name, kind_of(joint), joint.limited ? range : ""));
  }
}

}  // namespace

void inspect_model(const Arguments& arguments) {
  const ArticulatedModel model = read_articulation(arguments.file);
  std::ranges::for_each(model.warnings, print_warning);
  if (arguments.json) {
    print_json(model_json(model));
    return;
  }
  print_row("Mass", fmt::format("{:.8g} kg in {}", model.mass(),
                                counted(std::ssize(model.links), "link", "links")));
  print_row("Freedoms", std::to_string(model.dofs()));
  for (const ArticulatedLink& link : model.links) {
    print_link(model, link);
  }
}

}  // namespace undula::cli
