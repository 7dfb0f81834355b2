#include <undula/articulation.hpp>

#include <fmt/core.h>

#include "core/articulation/model_builder.hpp"
#include "core/articulation/xml_file.hpp"
#include "core/io/contents.hpp"
#include "core/io/scanner.hpp"

namespace undula {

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
  const articulated::Element root = articulated::read_xml(path);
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

bool is_articulation_file(const std::filesystem::path& path) {
  const std::string extension = io::lower_case_extension(path);
  return extension == ".xml" || extension == ".mjcf" || extension == ".urdf";
}

}  // namespace undula
