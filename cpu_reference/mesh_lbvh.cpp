#include "cpu_reference/mesh_lbvh.hpp"

#include <bit>

namespace undula::cpu {
namespace {

/// What stands for a node in the next round: its two children, or itself twice.
struct Successors {
  std::int32_t index[2];
  QuadBox box[2];
};

Successors successors(const TreeNode* nodes, std::int32_t node, bool opened) {
  const std::int32_t keep = static_cast<std::int32_t>(opened) - 1;  // A mask, to avoid a branch.
  const std::int32_t left = (node & keep) | (nodes[node].left & ~keep);
  const std::int32_t right = (node & keep) | (nodes[node].right & ~keep);
  return {{left, right}, {load(nodes[left].box), load(nodes[right].box)}};
}

/// Writes the overlapping pairs below `pair`, which is not two leaves, and returns their end.
IndexPair* descend(const TreeNode* first, const TreeNode* second, IndexPair pair, IndexPair* out) {
  const TreeNode& a = first[pair.first];
  const TreeNode& b = second[pair.second];
  // A node that is much smaller than the other waits, or its whole subtree would be visited.
  const float size_a = girth(load(a.box));
  const float size_b = girth(load(b.box));
  const bool inner_a = !is_leaf(a);
  const bool inner_b = !is_leaf(b);
  const bool open_a = inner_a & (is_leaf(b) | (2 * size_a >= size_b));
  const bool open_b = inner_b & (is_leaf(a) | (2 * size_b >= size_a));
  const Successors of_a = successors(first, pair.first, open_a);
  const Successors of_b = successors(second, pair.second, open_b);
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      const bool distinct = (open_a | (i == 0)) & (open_b | (j == 0));
      *out = {of_a.index[i], of_b.index[j]};
      out += static_cast<int>(distinct & overlaps(of_a.box[i], of_b.box[j]));
    }
  }
  return out;
}

/// Gives the nodes of `whole` from `to` down the boxes of those in `upper` from `from` down.
void copy_boxes(std::span<const TreeNode> upper, std::int32_t from, std::span<TreeNode> whole,
                std::int32_t to) {
  whole[to].box = upper[from].box;
  if (!is_leaf(upper[from])) {
    copy_boxes(upper, upper[from].left, whole, whole[to].left);
    copy_boxes(upper, upper[from].right, whole, whole[to].right);
  }
}

}  // namespace

MeshLbvh::MeshLbvh(const MeshView& mesh)
    : mesh_(mesh),
      boxes_(mesh.triangles.size()),
      order_(mesh.triangles.size()),
      tree_(order_.size()),
      bunch_starts_(mesh.triangles.size() + 1) {
  bunches_.reserve(mesh.triangles.size());
}

/// The node that splits at a gap holds the two triangles beside it, and one more for each smaller
/// gap in a row on either side.
std::int32_t MeshLbvh::find_bunches() {
  constexpr int reach = bunch_size - 1;
  std::array<std::uint64_t, 2 * reach + 1> gaps{};  // Around the one after `place`.
  for (int i = 0; i < std::ssize(gaps); ++i) {
    gaps[i] = i < reach ? MortonOrder::no_neighbour : order_.gap_after(i - reach);
  }
  std::int32_t count = 0;
  const std::int32_t last = order_.size() - 1;
  for (std::int32_t place = 0; place < last; ++place) {
    int triangles = 2;
    for (const int side : {-1, 1}) {
      int smaller = 1;
      for (int step = 1; step <= reach; ++step) {
        smaller &= static_cast<int>(gaps[reach + side * step] < gaps[reach]);
        triangles += smaller;
      }
    }
    bunch_starts_[count + 1] = place + 1;
    count += static_cast<int>(triangles > bunch_size);
    for (int i = 0; i < 2 * reach; ++i) {
      gaps[i] = gaps[i + 1];
    }
    gaps.back() = order_.gap_after(place + reach + 1);
  }
  bunch_starts_[++count] = order_.size();
  return count;
}

void MeshLbvh::build() {
  if (mesh_.triangles.empty()) {
    return;
  }
  for (std::size_t i = 0; i < boxes_.size(); ++i) {
    store(boxes_[i], mesh_.box_of(mesh_.triangles[i]));
  }
  order_.sort(boxes_);
  const std::int32_t count = find_bunches();
  bunches_.resize(count);
  for (std::int32_t bunch = 0; bunch < count; ++bunch) {
    for (int slot = 0; slot < bunch_size; ++slot) {
      const std::int32_t place = min(bunch_starts_[bunch] + slot, bunch_starts_[bunch + 1] - 1);
      bunches_[bunch][slot] = mesh_.triangles[order_[place]];
    }
  }
  tree_.link(
      count, [&](std::int32_t bunch) { return order_.gap_after(bunch_starts_[bunch + 1] - 1); },
      [](std::int32_t bunch) { return bunch; });
  refit();
}

void MeshLbvh::refit() {
  tree_.fit([mesh = mesh_, bunches = bunches_.data()](std::int32_t bunch) {
    QuadBox box = mesh.box_of(bunches[bunch][0]);
    for (int slot = 1; slot < bunch_size; ++slot) {
      box = merged(box, mesh.box_of(bunches[bunch][slot]));
    }
    return box;
  });
}

void MeshLbvh::test_bunches(const MeshLbvh& other, IndexPair bunches, PairSearch& search) const {
  const std::int32_t start = bunch_starts_[bunches.first];
  const std::int32_t count = bunch_starts_[bunches.first + 1] - start;
  const std::int32_t their_start = other.bunch_starts_[bunches.second];
  const std::int32_t their_count = other.bunch_starts_[bunches.second + 1] - their_start;
  std::array<QuadBox, bunch_size> theirs{};
  for (int j = 0; j < bunch_size; ++j) {
    theirs[j] = other.mesh_.box_of(other.bunches_[bunches.second][j]);
  }
  unsigned hits = 0;  // A bit for each pair of slots.
  for (int i = 0; i < bunch_size; ++i) {
    const QuadBox ours = mesh_.box_of(bunches_[bunches.first][i]);
    for (int j = 0; j < bunch_size; ++j) {
      const bool in_use = (i < count) & (j < their_count);
      hits |= static_cast<unsigned>(in_use & overlaps(ours, theirs[j])) << (bunch_size * i + j);
    }
  }
  for (; hits != 0; hits &= hits - 1) {
    const int slots = std::countr_zero(hits);
    search.test(
        {order_[start + slots / bunch_size], other.order_[their_start + slots % bunch_size]});
  }
}

void MeshLbvh::intersect(const MeshLbvh& other, std::int32_t pair, PairSearch& search) const {
  const TreeNode* first = tree_.nodes().data();
  const TreeNode* second = other.tree_.nodes().data();
  if (!overlaps(load(first->box), load(second->box))) {
    return;
  }
  search.start(pair, mesh_, other.mesh_, {0, 0});
  std::array<IndexPair, PairSearch::round_size> candidates{};
  std::array<IndexPair, PairSearch::round_size> inner{};
  for (auto round = search.take_round(); !round.empty(); round = search.take_round()) {
    std::size_t candidate_count = 0;
    std::size_t inner_count = 0;
    for (const IndexPair nodes : round) {
      const TreeNode& a = first[nodes.first];
      const TreeNode& b = second[nodes.second];
      const auto both_leaves = static_cast<std::size_t>(is_leaf(a) & is_leaf(b));
      candidates[candidate_count] = {a.left, b.left};
      inner[inner_count] = nodes;
      candidate_count += both_leaves;
      inner_count += 1 - both_leaves;
    }
    IndexPair* top = search.top();
    for (std::size_t i = 0; i < inner_count; ++i) {
      top = descend(first, second, inner[i], top);
    }
    search.put_back(top);
    for (std::size_t i = 0; i < candidate_count; ++i) {
      test_bunches(other, candidates[i], search);
    }
  }
}

std::vector<TreeNode> MeshLbvh::whole_tree() const {
  RadixTree tree(order_.size());
  tree.link(order_);
  tree.fit([&](std::int32_t leaf) { return mesh_.box_of(mesh_.triangles[order_[leaf]]); });
  std::vector<TreeNode> nodes(tree.nodes().begin(), tree.nodes().end());
  if (!nodes.empty()) {
    copy_boxes(tree_.nodes(), 0, nodes, 0);
  }
  return nodes;
}

}  // namespace undula::cpu
