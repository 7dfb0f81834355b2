#include "core/articulation/notes.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace undula::articulated {
namespace {

/// In the order of Topic.
constexpr std::string_view headings[] = {
    "ignored, as part of the world and not of the figure",
    "meshes are ignored, so walls and fluid do not see them, in",
    "the mass of meshes is left out; give an <inertial> to",
    "cylinders and ellipsoids keep their inertia, but get a simpler shape of equal volume, in",
    "the file gives no inertia, so it is computed from the shapes, for",
    "no real body has such an inertia, as two principal moments sum to less than the third, in",
    "a free root needs a mass; set root = \"fixed\" in the scene, or give one to",
    "the range is empty, so there are no limits, for",
    "ignored, because a scene's [[drive]] tables move the joints",
    "ignored, although they may change the motion",
    "ignored settings and annotations for other programs",
};

/// Most in one warning. Kinds of things are all named, but a list of links may be cut short.
constexpr std::size_t max_kinds = 60;
constexpr std::size_t max_names = 12;

// Names of elements and attributes, each between spaces.
constexpr std::string_view looks =
    " name model version xmlns rgba material texture light camera visual statistic asset skin "
    "mesh group meshdir texturedir assetdir strippath discardvisual ";
constexpr std::string_view actuation =
    " actuator transmission ros2_control motor position velocity general intvelocity damper "
    "cylinder muscle adhesion effort actuatorfrcrange actuatorfrclimited actuatorgravcomp "
    "lengthrange ";
constexpr std::string_view settings =
    " timestep integrator iterations ls_iterations solver tolerance cone jacobian impratio "
    "noslip_iterations collision size sensor site keyframe custom user gazebo calibration "
    "safety_controller condim contype conaffinity priority solref solimp solmix margin gap "
    "solreflimit solimplimit solreffriction solimpfriction contact fusestatic usethread alignfree "
    "align convexhull exactmeshinertia fitaabb saveinertial simple ";

/// At zero, these do nothing in the file's own program either.
constexpr std::string_view off_at_zero =
    " frictionloss friction gravcomp density viscosity wind springdamper margin gap ";

bool is_among(std::string_view names, const std::string& name) {
  return names.find(' ' + name + ' ') != names.npos;
}

Topic topic_of(const std::string& name) {
  return is_among(actuation, name)  ? Topic::actuators
         : is_among(settings, name) ? Topic::settings
                                    : Topic::physics;
}

bool is_worth_naming(const Attribute& attribute) {
  const bool zero = attribute.value.find_first_not_of("0. ") == attribute.value.npos;
  return !is_among(looks, attribute.name) && !(zero && is_among(off_at_zero, attribute.name)) &&
         !attribute.name.starts_with("xmlns:");
}

}  // namespace

void Notes::add(Topic topic, const std::string& item) {
  List& list = lists_[static_cast<int>(topic)];
  if (list.known.insert(item).second) {
    list.items.push_back(item);
  }
}

void Notes::add_unread(const Element& element) {
  for (const Attribute& attribute : element.attributes) {
    if (!attribute.read && is_worth_naming(attribute)) {
      add(topic_of(attribute.name), fmt::format("<{} {}>", element.name, attribute.name));
    }
  }
  for (const Element& child : element.children) {
    if (child.read) {
      add_unread(child);
    } else if (!is_among(looks, child.name) &&
               !(child.attributes.empty() && child.children.empty())) {
      add(topic_of(child.name), fmt::format("<{}>", child.name));
    }
  }
}

std::vector<std::string> Notes::warnings(const std::string& file) const {
  static_assert(std::size(headings) == std::tuple_size_v<decltype(lists_)>);
  std::vector<std::string> lines;
  for (std::size_t topic = 0; topic < lists_.size(); ++topic) {
    const std::span<const std::string> items = lists_[topic].items;
    if (items.empty()) {
      continue;
    }
    const bool kinds = static_cast<Topic>(topic) >= Topic::actuators;
    const std::size_t shown = std::min(items.size(), kinds ? max_kinds : max_names);
    lines.push_back(
        fmt::format("{}: {}: {}", file, headings[topic], fmt::join(items.first(shown), ", ")));
    if (shown < items.size()) {
      lines.back() += fmt::format(" and {} more", items.size() - shown);
    }
  }
  return lines;
}

}  // namespace undula::articulated
