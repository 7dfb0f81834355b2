#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "core/math/vec3.hpp"

namespace undula::geometry {

using Point = Vec3<double>;

struct Box {
  Point low;
  Point high;

  Box with(const Box& other) const {
    return {{min(low.x, other.low.x), min(low.y, other.low.y), min(low.z, other.low.z)},
            {max(high.x, other.high.x), max(high.y, other.high.y), max(high.z, other.high.z)}};
  }

  UNDULA_HOST_DEVICE double distance_squared(const Point& point) const {
    return square(point.x - max(low.x, min(high.x, point.x))) +
           square(point.y - max(low.y, min(high.y, point.y))) +
           square(point.z - max(low.z, min(high.z, point.z)));
  }
};

UNDULA_HOST_DEVICE bool ray_meets(const Box& box, const Point& from, const Point& direction) {
  double enter = 0;
  double leave = largest<double>;
  const auto passes = [&](double below, double above, double rate) {
    if (rate == 0) {
      return below <= 0 && above >= 0;
    }
    enter = max(enter, min(below / rate, above / rate));
    leave = min(leave, max(below / rate, above / rate));
    return enter <= leave;
  };
  const Point below = box.low - from;
  const Point above = box.high - from;
  return passes(below.x, above.x, direction.x) && passes(below.y, above.y, direction.y) &&
         passes(below.z, above.z, direction.z);
}

/// A tree of boxes in double precision, split at medians, for queries during set-up.
class BoxTree {
 public:
  /// A node is followed by all that lie below it.
  struct Node {
    Box box;
    std::size_t leaves;
    std::size_t item;
  };

  /// Reuses the memory of the last tree.
  void build(std::span<const Box> boxes) {
    order_.resize(boxes.size());
    std::iota(order_.begin(), order_.end(), 0);
    nodes_.clear();
    if (!boxes.empty()) {
      add_node(boxes, order_);
    }
  }

  /// Calls `visit` with the index of each box that passes `reaches`, as do the boxes around it.
  template <class Reaches, class Visit>
  void search(const Reaches& reaches, const Visit& visit) const {
    search(nodes_.data(), nodes_.size(), reaches, visit);
  }

  const std::vector<Node>& nodes() const { return nodes_; }

  /// The same in a copy of them.
  template <class Reaches, class Visit>
  static UNDULA_HOST_DEVICE void search(const Node* nodes, std::size_t count,
                                        const Reaches& reaches, const Visit& visit) {
    for (std::size_t index = 0; index < count;) {
      const Node& node = nodes[index];
      const bool reached = reaches(node.box);
      if (reached && node.leaves == 1) {
        visit(node.item);
      }
      index += reached ? 1 : 2 * node.leaves - 1;
    }
  }

 private:
  void add_node(std::span<const Box> boxes, std::span<std::size_t> items) {
    Box box = boxes[items.front()];
    for (const std::size_t item : items) {
      box = box.with(boxes[item]);
    }
    nodes_.push_back({box, items.size(), items.front()});
    if (items.size() == 1) {
      return;
    }
    const Point size = box.high - box.low;
    auto axis = size.x > size.y ? &Point::x : &Point::y;
    axis = size.z > size.*axis ? &Point::z : axis;
    const std::size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {}, [&](std::size_t i) {
      return boxes[i].low.*axis + boxes[i].high.*axis;
    });
    add_node(boxes, items.first(half));
    add_node(boxes, items.subspan(half));
  }

  std::vector<Node> nodes_;
  std::vector<std::size_t> order_;
};

}  // namespace undula::geometry
