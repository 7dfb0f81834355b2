#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <undula/types.hpp>

#include "core/io/scanner.hpp"

namespace undula::io {

// These keep what is read from a file of the largest size, and the file, within 2 GB.
inline constexpr std::int64_t most_nodes = 5'000'000;
inline constexpr std::int64_t most_tets = 3'000'000;
inline constexpr std::int64_t most_other_cells = 3'000'000;
inline constexpr std::int64_t most_face_nodes = 4 * most_other_cells;  ///< Of all faces together.
inline constexpr std::int64_t most_cell_nodes = 10'000;                ///< Of one polygon or line.

/// What a file calls a node or a cell, and where.
struct RawLabel {
  RawLabel(std::int64_t number = 0, std::size_t where = 0)
      : tag(number), place(static_cast<std::uint32_t>(where)) {}

  std::int64_t tag;
  std::uint32_t place;
  std::int32_t scope = 0;
};

struct RawNode {
  RawLabel label;
  Vector3 position{};
};

struct RawTet {
  RawLabel label;
  int node_count = 4;
  std::array<std::int64_t, 10> node_tags{};  ///< In TetMesh's order.
};

struct RawFace {
  RawLabel label;
  std::int16_t corners = 3;
  std::int16_t node_count = 3;  ///< Twice `corners` if a node on each edge follows them.
};

/// What a format's reader finds, unchecked and with the file's own numbering. It grows only by
/// what has been read, and fails through `file` at a limit.
struct RawMesh {
  std::deque<RawNode> nodes;
  std::deque<RawTet> tets;
  std::deque<RawFace> faces;
  std::deque<std::int64_t> face_node_tags;  ///< Of each face in turn.
  std::int64_t left_out = 0;                ///< Cells that are neither: points, lines, springs.
  std::vector<std::string> warnings;

  /// Given to all that is added. A cell's nodes are those of its own scope, since each piece of a
  /// VTU file and each instance of an Abaqus part numbers them afresh.
  std::int32_t scope = 0;

  void add_node(const Scanner& file, RawLabel label, const Vector3& position);
  void add_tet(const Scanner& file, RawLabel label, std::span<const std::int64_t> node_tags);

  /// The corners come first. A second-order face keeps its edge nodes, and a higher one does not.
  void add_face(const Scanner& file, RawLabel label, std::span<const std::int64_t> node_tags,
                std::size_t corners);

  void leave_out(const Scanner& file, std::int64_t count = 1);

  /// Call after a number that may be a file's last, in a format that has no closing mark.
  void warn_of_open_end(const Scanner& file);

  std::int64_t other_cells() const { return left_out + std::ssize(faces); }
};

/// Nothing is allocated on the word of a count, but an impossible one deserves its own message.
std::int64_t checked_count(const Scanner& file, std::int64_t count, std::string_view things);

/// Fails unless `count` is from 0 to `limit`.
std::int64_t limited_count(const Scanner& file, std::int64_t count, std::int64_t limit,
                           std::string_view things);

/// As in "`type` is `shape`": "cell type 12 is the hexahedron".
[[noreturn]] void refuse_cell(const Scanner& file, std::string_view type, std::string_view shape);

}  // namespace undula::io
