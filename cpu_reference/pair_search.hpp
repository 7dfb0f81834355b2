#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/backend.hpp"
#include "cpu_reference/quad.hpp"

namespace undula::cpu {

/// One mesh's triangles, and the vertices of all meshes.
struct MeshView {
  std::span<const Corners> triangles;
  const Quad* rounded;  ///< To floats.

  QuadBox box_of(const Corners& corners) const {
    return box_around(rounded[corners.a], rounded[corners.b], rounded[corners.c]);
  }
};

/// A node or a triangle of each of two meshes.
struct IndexPair {
  std::int32_t first;
  std::int32_t second;
};

/// One thread's search of a pair of trees. A tree takes overlapping pairs of nodes from the stack a
/// round at a time and puts back their overlapping children. The pairs of a round do not depend on
/// each other, so the processor overlaps their loads, and they can be handled without branches.
class PairSearch {
 public:
  static constexpr int round_size = 64;

  /// Each pair taken may put back this many.
  static constexpr int most_children = 4;

  /// Forgets what was found. `vertices` is null if the meshes' rounded ones are exact.
  void reset(const Vector3* vertices);

  void start(std::int32_t pair, const MeshView& first, const MeshView& second, IndexPair roots);

  /// Empty when the search is over. The stack grows as needed, so no tree is too deep.
  std::span<const IndexPair> take_round();

  /// Where the round's children go; then call put_back() with the place after the last.
  IndexPair* top() { return stack_.data() + stack_size_; }
  void put_back(const IndexPair* end) { stack_size_ = end - stack_.data(); }

  /// Keeps these two triangles if they intersect.
  void test(IndexPair triangles);

  /// Of every search since the reset.
  std::vector<Intersection> found;

 private:
  const Vector3* vertices_ = nullptr;
  std::int32_t pair_ = 0;
  MeshView first_{};
  MeshView second_{};
  std::vector<IndexPair> stack_;
  std::size_t stack_size_ = 0;
  std::array<IndexPair, round_size> round_{};
};

}  // namespace undula::cpu
