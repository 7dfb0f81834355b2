#include "core/embedding/winding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace undula::embedding {
namespace {

/// A group is a dipole beyond this many of its radii.
constexpr double dipole_radii = 2;

/// Van Oosterom and Strackee's formula.
double solid_angle(const Triangle& triangle, const Vector3& point) {
  const Vector3 a = difference(triangle[0], point);
  const Vector3 b = difference(triangle[1], point);
  const Vector3 c = difference(triangle[2], point);
  const Vector3 lengths{norm(a), norm(b), norm(c)};
  return 2 * std::atan2(dot(a, cross(b, c)), lengths[0] * lengths[1] * lengths[2] +
                                                 dot(a, b) * lengths[2] + dot(b, c) * lengths[0] +
                                                 dot(c, a) * lengths[1]);
}

/// The ray passes all three edges on the same side, and runs towards the plane.
bool meets(const Triangle& triangle, const Vector3& from, const Vector3& direction) {
  const Vector3 a = difference(triangle[0], from);
  const Vector3 b = difference(triangle[1], from);
  const Vector3 c = difference(triangle[2], from);
  const double side = dot(a, area_of(triangle));
  const auto passes = [&](const Vector3& start, const Vector3& end) {
    return std::copysign(1.0, side) * dot(direction, cross(start, end)) >= 0;
  };
  return side != 0 && passes(a, b) && passes(b, c) && passes(c, a);
}

}  // namespace

WindingTree::WindingTree(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  if (!triangles_.empty()) {
    add_node(triangles_);
  }
}

void WindingTree::add_node(std::span<Triangle> group) {
  Node node{{}, {}, 0, static_cast<std::size_t>(group.data() - triangles_.data()), group.size()};
  Vector3 moment{};
  double total = 0;
  for (const Triangle& triangle : group) {
    const Vector3 area = area_of(triangle);
    node.area = sum(node.area, area);
    moment = sum(moment, scaled(centre_of(triangle), norm(area)));
    total += norm(area);
  }
  node.centre = total > 0 ? scaled(moment, 1 / total) : centre_of(group[0]);
  Vector3 spread{};
  for (const Triangle& triangle : group) {
    for (const Vector3& corner : triangle) {
      const Vector3 arm = difference(corner, node.centre);
      node.radius = std::max(node.radius, norm(arm));
      spread = sum(spread, {arm[0] * arm[0], arm[1] * arm[1], arm[2] * arm[2]});
    }
  }
  nodes_.push_back(node);
  if (group.size() > 1) {
    const auto axis = std::ranges::max_element(spread) - spread.begin();
    std::ranges::nth_element(
        group, group.begin() + std::ssize(group) / 2, {},
        [&](const Triangle& t) { return t[0][axis] + t[1][axis] + t[2][axis]; });
    add_node(group.first(group.size() / 2));
    add_node(group.subspan(group.size() / 2));
  }
}

double WindingTree::at(const Vector3& point) const {
  double angle = 0;
  for (std::size_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    const Vector3 arm = difference(node.centre, point);
    const double squared = dot(arm, arm);
    if (squared > std::pow(dipole_radii * node.radius, 2)) {
      angle += dot(node.area, arm) / (squared * std::sqrt(squared));
      index += 2 * node.count - 1;
      continue;
    }
    if (node.count == 1) {
      angle += solid_angle(triangles_[node.first], point);
    }
    ++index;
  }
  return angle / (4 * std::numbers::pi);
}

bool WindingTree::is_near(const Vector3& point, double distance) const {
  for (std::size_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    const Vector3 arm = difference(node.centre, point);
    const bool reached = dot(arm, arm) <= std::pow(node.radius + distance, 2);
    if (reached && node.count == 1 && std::abs(dot(node.area, arm)) < distance * norm(node.area)) {
      return true;
    }
    index += reached ? 1 : 2 * node.count - 1;
  }
  return false;
}

bool WindingTree::blocks(const Vector3& from, const Vector3& direction) const {
  for (std::size_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    const Vector3 arm = difference(node.centre, from);
    const Vector3 miss = difference(arm, scaled(direction, std::max(0.0, dot(arm, direction))));
    const bool reached = norm(miss) <= node.radius;
    if (reached && node.count == 1 && meets(triangles_[node.first], from, direction)) {
      return true;
    }
    index += reached ? 1 : 2 * node.count - 1;
  }
  return false;
}

}  // namespace undula::embedding
