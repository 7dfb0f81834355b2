#include <undula/articulation.hpp>

#include <fmt/core.h>
#include <undula/scene_assets.hpp>

#include "core/articulation/model_builder.hpp"
#include "core/articulation/xml_file.hpp"
#include "core/io/contents.hpp"
#include "core/io/scanner.hpp"

namespace undula {
namespace {

ArticulatedModel to_model(const articulated::Element& root, const std::filesystem::path& path) {
  articulated::ModelBuilder builder;
  if (root.name == "mujoco") {
    read_mjcf(root, builder);
  } else if (root.name == "robot") {
    read_urdf(root, builder);
  } else {
    root.fail(fmt::format("the root element is <{}>, but MJCF has <mujoco> and URDF <robot>",
                          io::excerpt(root.name)));
  }
  return builder.finish(root, path.string());
}

}  // namespace

double ArticulatedModel::mass() const {
  double total = 0;
  for (const ArticulatedLink& link : links) {
    total += link.mass;
  }
  return total;
}

int ArticulatedModel::dofs() const {
  int total = 0;
  for (const ArticulatedLink& link : links) {
    for (const Joint& joint : link.joints) {
      total += articulated::dofs_of(joint.kind);
    }
  }
  return total;
}

ArticulatedModel read_articulation(const std::filesystem::path& path) {
  return to_model(articulated::read_xml(path), path);
}

ArticulatedModel read_articulation_of(const Articulation& articulation) {
  if (articulation.text.empty()) {
    return read_articulation(articulation.model);
  }
  const std::filesystem::path name =
      articulation.model.empty() ? "the model in memory" : articulation.model;
  return to_model(articulated::parse_xml(articulation.text, name), name);
}

bool is_articulation_file(const std::filesystem::path& path) {
  const std::string extension = io::lower_case_extension(path);
  return extension == ".xml" || extension == ".mjcf" || extension == ".urdf";
}

}  // namespace undula
