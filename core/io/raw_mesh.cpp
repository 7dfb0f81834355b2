#include "core/io/raw_mesh.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace undula::io {
namespace {

void check_room(const Scanner& file, std::int64_t count, std::int64_t limit,
                std::string_view things) {
  if (count > limit) {
    file.fail(fmt::format("the mesh has more than {} {}, the limit", limit, things));
  }
}

}  // namespace

void RawMesh::add_node(const Scanner& file, RawLabel label, const Vector3& position) {
  check_room(file, std::ssize(nodes) + 1, most_nodes, "nodes");
  label.scope = scope;
  nodes.push_back({label, position});
}

void RawMesh::add_tet(const Scanner& file, RawLabel label,
                      std::span<const std::int64_t> node_tags) {
  check_room(file, std::ssize(tets) + 1, most_tets, "tets");
  label.scope = scope;
  tets.push_back({label, static_cast<int>(node_tags.size())});
  std::ranges::copy(node_tags, tets.back().node_tags.begin());
}

void RawMesh::add_face(const Scanner& file, RawLabel label, std::span<const std::int64_t> node_tags,
                       std::size_t corners) {
  const bool second_order = node_tags.size() / 2 == corners;  // It may also have a centre node.
  node_tags = node_tags.first(second_order ? 2 * corners : corners);
  check_room(file, other_cells() + 1, most_other_cells, "cells other than tets");
  check_room(file, std::ssize(face_node_tags) + std::ssize(node_tags), most_face_nodes,
             "corners of faces");
  label.scope = scope;
  faces.push_back(
      {label, static_cast<std::int16_t>(corners), static_cast<std::int16_t>(node_tags.size())});
  face_node_tags.insert(face_node_tags.end(), node_tags.begin(), node_tags.end());
}

void RawMesh::leave_out(const Scanner& file, std::int64_t count) {
  left_out += count;
  check_room(file, other_cells(), most_other_cells, "cells other than tets");
}

void RawMesh::warn_of_open_end(const Scanner& file) {
  if (file.remaining() == 0) {
    warnings.push_back(fmt::format(
        "{}: the last line has no line end; if the file was cut short, its last number is wrong",
        file.name()));
  }
}

std::int64_t checked_count(const Scanner& file, std::int64_t count, std::string_view things) {
  if (count >= 0 && std::cmp_greater(count, file.remaining())) {
    file.fail(fmt::format(
        "{} {} cannot fit in the {} bytes left: the file is truncated or the count is wrong", count,
        things, file.remaining()));
  }
  return limited_count(file, count, static_cast<std::int64_t>(file.remaining()), things);
}

std::int64_t limited_count(const Scanner& file, std::int64_t count, std::int64_t limit,
                           std::string_view things) {
  if (count < 0) {
    file.fail(fmt::format("the number of {} is negative: {}", things, count));
  }
  if (count > limit) {
    file.fail(fmt::format("{} {} are past the limit of {}", count, things, limit));
  }
  return count;
}

void refuse_cell(const Scanner& file, std::string_view type, std::string_view shape) {
  file.fail(fmt::format("{} is {}; a body must be made of 4-node or 10-node tets", type, shape));
}

}  // namespace undula::io
