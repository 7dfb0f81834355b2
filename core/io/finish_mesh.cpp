#include "core/io/finish_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "core/geometry/mesh_checks.hpp"
#include "core/geometry/polygon.hpp"
#include "core/geometry/tet_topology.hpp"
#include "core/io/tet_repairs.hpp"

namespace undula::io {
namespace {

/// From a file's tags to positions in a list of its nodes. It is sorted and not hashed, so that no
/// choice of tags makes it slow.
class NodeIndex {
 public:
  /// A tag may come twice with one position, as in a file of several partitions.
  NodeIndex(const std::deque<RawNode>& nodes, const MeshSources& sources,
            std::vector<Vector3>& positions)
      : sources_(sources) {
    entries_.reserve(nodes.size());
    for (const RawNode& node : nodes) {
      check_position(node);
      entries_.push_back(
          {node.label.tag, node.label.scope, static_cast<std::int32_t>(entries_.size())});
    }
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
      return std::tuple(entry.scope, entry.tag, entry.node);
    });
    std::vector<std::int32_t> renumbered(nodes.size());
    for (std::size_t i = 1; i < entries_.size(); ++i) {
      if (key(entries_[i]) == key(entries_[i - 1])) {
        const RawNode& repeat = nodes[entries_[i].node];
        if (repeat.position != nodes[entries_[i - 1].node].position) {
          sources.fail_at(repeat.label.place,
                          fmt::format("node {} is defined twice", repeat.label.tag));
        }
        renumbered[entries_[i].node] = geometry::no_node;
      }
    }
    positions.reserve(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      if (renumbered[node] != geometry::no_node) {
        renumbered[node] = static_cast<std::int32_t>(positions.size());
        positions.push_back(nodes[node].position);
      }
    }
    for (Entry& entry : entries_) {
      entry.node = renumbered[entry.node];
    }
  }

  std::int32_t find(std::int64_t tag, std::string_view kind, const RawLabel& cell) const {
    const std::pair wanted(cell.scope, tag);
    const auto entry = std::ranges::lower_bound(entries_, wanted, {}, key);
    if (entry == entries_.end() || key(*entry) != wanted) {
      sources_.fail_at(cell.place, fmt::format("{} {} uses node {}, which the file does not define",
                                               kind, cell.tag, tag));
    }
    return entry->node;
  }

 private:
  struct Entry {
    std::int64_t tag;
    std::int32_t scope;
    std::int32_t node;
  };

  static std::pair<std::int32_t, std::int64_t> key(const Entry& entry) {
    return {entry.scope, entry.tag};
  }

  void check_position(const RawNode& node) const {
    for (const double value : node.position) {
      if (!(std::abs(value) <= geometry::largest_coordinate)) {
        sources_.fail_at(
            node.label.place,
            fmt::format("node {} has the coordinate {}, which is not {}", node.label.tag, value,
                        std::isfinite(value) ? "a plausible size" : "a finite number"));
      }
    }
  }

  const MeshSources& sources_;
  std::vector<Entry> entries_;
};

/// Returns the label of each tet. Empties `raw` as it goes, to spare memory.
std::vector<RawLabel> take_tets(RawMesh& raw, const MeshSources& sources, TetMesh& mesh) {
  raw.faces.clear();
  raw.face_node_tags.clear();
  const NodeIndex index(raw.nodes, sources, mesh.nodes);
  raw.nodes.clear();
  std::vector<RawLabel> labels;
  labels.reserve(raw.tets.size());
  mesh.tets.reserve(raw.tets.size() * mesh.nodes_per_tet);
  for (; !raw.tets.empty(); raw.tets.pop_front()) {
    const RawTet& tet = raw.tets.front();
    labels.push_back(tet.label);
    for (int local = 0; local < mesh.nodes_per_tet; ++local) {
      mesh.tets.push_back(local < tet.node_count
                              ? index.find(tet.node_tags[local], "tet", tet.label)
                              : geometry::no_node);
    }
  }
  return labels;
}

/// Cuts off each corner at its two edge nodes, which leaves the polygon of those nodes.
void add_second_order_face(SurfaceMesh& mesh, std::span<const std::int32_t> nodes) {
  const std::size_t corners = nodes.size() / 2;
  const std::span<const std::int32_t> edges = nodes.subspan(corners);
  for (std::size_t corner = 0; corner < corners; ++corner) {
    mesh.triangles.push_back(
        {nodes[corner], edges[corner], edges[(corner + corners - 1) % corners]});
  }
  geometry::add_polygon(mesh, edges);
}

void add_warning(std::vector<std::string>& warnings, const MeshSources& sources, std::int64_t count,
                 std::string_view action, std::string_view noun, std::string_view rest) {
  if (count > 0) {
    warnings.push_back(fmt::format("{}: {} {} {}{}{}", sources.name(), action, count, noun,
                                   count == 1 ? "" : "s", rest));
  }
}

}  // namespace

MeshFile finish_mesh(RawMesh raw, const MeshSources& sources) {
  MeshFile result{{}, std::move(raw.warnings)};
  TetMesh& mesh = result.mesh;
  const auto report = [&](std::int64_t count, std::string_view action, std::string_view noun,
                          std::string_view rest = "") {
    add_warning(result.warnings, sources, count, action, noun, rest);
  };
  report(raw.other_cells(), "left out", "cell", " without volume (points, lines or faces)");

  const std::int64_t linear = std::ranges::count(raw.tets, 4, &RawTet::node_count);
  mesh.nodes_per_tet = linear == std::ssize(raw.tets) ? 4 : 10;
  std::vector<RawLabel> labels = take_tets(raw, sources, mesh);
  report(order_edge_nodes(mesh), "reordered the edge nodes of", "tet",
         ", which were not in the format's order");
  if (mesh.nodes_per_tet == 10 && linear > 0) {
    if (std::ssize(mesh.nodes) + linear > most_nodes) {  // There is about an edge to a tet.
      sources.fail_at(labels.back().place,
                      fmt::format("edge nodes for its linear tets would take the mesh past {} "
                                  "nodes, the limit",
                                  most_nodes));
    }
    mesh = geometry::to_quadratic(std::move(mesh));
    report(linear, "gave edge nodes to", "linear tet", " among quadratic ones");
  }
  report(geometry::remove_unused_nodes(mesh), "removed", "unused node");
  report(weld_touching_faces(mesh), "merged", "duplicate node", " on faces that touch");
  report(remove_repeated_tets(mesh, labels), "removed", "repeated tet");
  report(orient_tets(mesh), "reoriented", "inverted tet");
  geometry::remove_unused_nodes(mesh);  // Those that the repairs have freed.

  const auto refuse = [&](std::int64_t tet, std::string_view cause) {
    sources.fail_at(labels[tet].place, fmt::format("tet {} {}", labels[tet].tag, cause));
  };
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    if (const std::string_view defect = geometry::tet_defect(mesh, tet); !defect.empty()) {
      refuse(tet, defect);
    }
  }
  const geometry::Parts parts = geometry::find_parts(mesh);
  if (parts.overlapping_tet) {
    refuse(*parts.overlapping_tet, "overlaps another: it is the third tet on one face");
  }
  return result;
}

SurfaceFile finish_surface(RawMesh raw, const MeshSources& sources) {
  SurfaceFile result{{}, std::move(raw.warnings), {}};
  add_warning(result.warnings, sources, raw.left_out, "left out", "cell",
              " without area (points or lines)");
  const NodeIndex index(raw.nodes, sources, result.mesh.vertices);
  raw.nodes.clear();
  std::vector<std::int32_t> nodes;
  for (std::int32_t number = 0; !raw.faces.empty(); raw.faces.pop_front(), ++number) {
    const RawFace& face = raw.faces.front();
    nodes.clear();
    for (; std::ssize(nodes) < face.node_count; raw.face_node_tags.pop_front()) {
      nodes.push_back(index.find(raw.face_node_tags.front(), "face", face.label));
    }
    if (face.node_count == face.corners) {
      geometry::add_polygon(result.mesh, nodes);
    } else {
      add_second_order_face(result.mesh, nodes);
    }
    result.face_of_triangle.resize(result.mesh.triangles.size(), number);
  }
  return result;
}

}  // namespace undula::io
