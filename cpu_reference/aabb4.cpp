#include "cpu_reference/aabb4.hpp"

#include <algorithm>

namespace undula::cpu {
namespace {

/// Splits about the median of the longest side, so the depth is logarithmic whatever the input.
/// The first part is a multiple of `unit`, which fills the nodes at the bottom.
template <class Item>
std::array<std::span<Item>, 2> halve(std::span<Item> items, std::size_t unit) {
  if (items.size() <= unit) {
    return {items, {}};
  }
  QuadBox bounds{items[0].centre, items[0].centre};
  for (const Item& item : items) {
    bounds = merged(bounds, {item.centre, item.centre});
  }
  const Quad sides = bounds.high - bounds.low;
  const int wider = sides[1] > sides[0] ? 1 : 0;
  const int axis = sides[2] > sides[wider] ? 2 : wider;
  const std::size_t middle = (items.size() + 2 * unit - 1) / (2 * unit) * unit;
  std::ranges::nth_element(items, items.begin() + middle, {},
                           [axis](const Item& item) { return item.centre[axis]; });
  return {items.first(middle), items.subspan(middle)};
}

/// Turns four points into their x, y and z.
void transpose(Quad a, Quad b, Quad c, Quad d, Quad (&out)[3]) {
  const Quad xy_front = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Quad xy_back = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Quad z_front = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Quad z_back = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  out[0] = __builtin_shufflevector(xy_front, xy_back, 0, 1, 4, 5);
  out[1] = __builtin_shufflevector(xy_front, xy_back, 2, 3, 6, 7);
  out[2] = __builtin_shufflevector(z_front, z_back, 0, 1, 4, 5);
}

}  // namespace

void Aabb4::build() {
  if (mesh_.triangles.empty()) {
    return;
  }
  std::vector<Item> items(mesh_.triangles.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const QuadBox box = mesh_.box_of(mesh_.triangles[i]);
    items[i] = {0.5F * box.low + 0.5F * box.high, static_cast<std::int32_t>(i)};
  }
  links_.clear();
  corners_.clear();
  const std::int32_t root = add_node(items);
  links_.push_back({{root, root, root, root}, 1});
  nodes_.resize(links_.size());
  unions_.resize(links_.size());
  refit();
}

std::int32_t Aabb4::add_node(std::span<Item> items) {
  Links links{};
  int count = 0;
  if (items.size() <= width) {
    for (const Item& item : items) {
      links.child[count++] = ~item.triangle;
    }
    for (int slot = 0; slot < width; ++slot) {
      corners_.push_back(mesh_.triangles[items[slot < count ? slot : 0].triangle]);
    }
  } else {
    const std::size_t unit = items.size() > width * width ? width * width : width;
    for (const std::span<Item> half : halve(items, unit)) {
      for (const std::span<Item> quarter : halve(half, unit)) {
        if (!quarter.empty()) {
          links.child[count++] = add_node(quarter);
        }
      }
    }
  }
  std::fill(links.child.begin() + count, links.child.end(), links.child[0]);
  links.used = (1 << count) - 1;
  links_.push_back(links);
  return static_cast<std::int32_t>(links_.size()) - 1;
}

void Aabb4::refit() {
  const Corners* corners = corners_.data();
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    const Links& links = links_[node];
    std::array<QuadBox, width> box{};
    if (links.child[0] < 0) {
      for (QuadBox& each : box) {
        each = mesh_.box_of(*corners++);
      }
    } else {
      for (int slot = 0; slot < width; ++slot) {
        box[slot] = unions_[links.child[slot]];
      }
    }
    unions_[node] = merged(merged(box[0], box[1]), merged(box[2], box[3]));
    transpose(box[0].low, box[1].low, box[2].low, box[3].low, nodes_[node].low);
    transpose(box[0].high, box[1].high, box[2].high, box[3].high, nodes_[node].high);
  }
}

/// A bit for each slot of `node` whose box touches that of a slot of the other tree.
int Aabb4::overlapping_slots(std::int32_t node, const Aabb4& other, std::int32_t slot) const {
  const Node& four = nodes_[node];
  const Node& one = other.nodes_[slot / width];
  QuadMask apart{};
  for (int axis = 0; axis < 3; ++axis) {
    apart |= (four.low[axis] > one.high[axis][slot % width]) |
             (four.high[axis] < one.low[axis][slot % width]);
  }
  return ~bits_of(apart) & links_[node].used;
}

float Aabb4::girth_of(std::int32_t slot) const {
  return girth(unions_[child_of(slot)]);
}

void Aabb4::intersect(const Aabb4& other, std::int32_t pair, PairSearch& search) const {
  const auto root_slot = [](const Aabb4& tree) {
    return width * (static_cast<std::int32_t>(tree.nodes_.size()) - 1);
  };
  search.start(pair, mesh_, other.mesh_, {root_slot(*this), root_slot(other)});
  std::array<IndexPair, PairSearch::round_size> candidates{};
  for (auto round = search.take_round(); !round.empty(); round = search.take_round()) {
    std::size_t candidate_count = 0;
    IndexPair* top = search.top();
    for (const auto [slot_a, slot_b] : round) {
      const std::int32_t a = child_of(slot_a);
      const std::int32_t b = other.child_of(slot_b);
      if (a < 0 && b < 0) {
        candidates[candidate_count++] = {~a, ~b};
      } else if (b < 0 || (a >= 0 && girth_of(slot_a) >= other.girth_of(slot_b))) {
        const int hits = overlapping_slots(a, other, slot_b);
        for (int lane = 0; lane < width; ++lane) {
          *top = {width * a + lane, slot_b};
          top += hits >> lane & 1;
        }
      } else {
        const int hits = other.overlapping_slots(b, *this, slot_a);
        for (int lane = 0; lane < width; ++lane) {
          *top = {slot_a, width * b + lane};
          top += hits >> lane & 1;
        }
      }
    }
    search.put_back(top);
    for (std::size_t i = 0; i < candidate_count; ++i) {
      search.test(candidates[i]);
    }
  }
}

}  // namespace undula::cpu
