#include "core/io/tet_repairs.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "core/geometry/disjoint_sets.hpp"
#include "core/geometry/points.hpp"
#include "core/geometry/tet_element.hpp"
#include "core/geometry/tet_topology.hpp"

namespace undula::io {
namespace {

using geometry::tet_nodes;

/// Nodes coincide within this share of the mesh's size, which allows only for rounding.
constexpr double weld_tolerance = 1e-12;

/// Each face's corners, then the nodes on its edges.
constexpr std::array<std::array<int, 6>, 4> face_nodes{
    {{0, 1, 2, 4, 5, 6}, {0, 1, 3, 4, 7, 8}, {1, 2, 3, 5, 8, 9}, {0, 2, 3, 6, 7, 9}}};

/// Nodes or sites in ascending order, and the tet or face that has them.
using Keyed = std::pair<std::array<std::int32_t, 4>, std::int32_t>;

std::span<std::int32_t> nodes_to_change(TetMesh& mesh, std::int64_t tet) {
  return std::span(mesh.tets).subspan(tet * mesh.nodes_per_tet, mesh.nodes_per_tet);
}

/// [node] One node, the same for all that coincide. Empty if none do.
std::vector<std::int32_t> find_sites(const std::vector<Vector3>& nodes) {
  // Nodes that coincide are neighbours in a sort along a direction that no lattice has.
  constexpr Vector3 direction{0.5377397, 0.6180340, 0.5734718};
  constexpr std::size_t most_neighbours = 16;
  double size = 0;
  std::vector<std::pair<double, std::int32_t>> order;
  order.reserve(nodes.size());
  for (const Vector3& node : nodes) {
    const Vector3 offset = geometry::difference(node, nodes.front());
    size = std::max(size, geometry::norm(offset));
    order.emplace_back(geometry::dot(offset, direction), order.size());
  }
  std::ranges::sort(order);
  std::vector<std::int32_t> sites(nodes.size());
  bool any = false;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const auto [height, node] = order[rank];
    sites[node] = node;
    for (std::size_t back = 1; back <= std::min(rank, most_neighbours); ++back) {
      const auto [other_height, other] = order[rank - back];
      if (height - other_height > weld_tolerance * size) {
        break;
      }
      if (geometry::norm(geometry::difference(nodes[node], nodes[other])) <=
          weld_tolerance * size) {
        sites[node] = sites[other];
        any = true;
        break;
      }
    }
  }
  return any ? sites : std::vector<std::int32_t>();
}

std::vector<Keyed> faces_by_sites(const TetMesh& mesh, const std::vector<std::int32_t>& sites) {
  std::vector<Keyed> faces(4 * mesh.tet_count());
  for (std::int32_t face = 0; face < std::ssize(faces); ++face) {
    for (int corner = 0; corner < 3; ++corner) {
      faces[face].first[corner] = sites[tet_nodes(mesh, face / 4)[face_nodes[face % 4][corner]]];
    }
    std::ranges::sort(faces[face].first);
    faces[face].second = face;
  }
  std::ranges::sort(faces);
  return faces;
}

}  // namespace

std::int64_t order_edge_nodes(TetMesh& mesh) {
  if (mesh.nodes_per_tet == 4) {
    return 0;
  }
  std::array<std::array<double, 6>, 6> distance{};  // [edge][slot], summed over the tets.
  std::int64_t quadratic = 0;
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    const auto nodes = tet_nodes(mesh, tet);
    if (nodes[4] == geometry::no_node) {
      continue;
    }
    ++quadratic;
    for (int edge = 0; edge < 6; ++edge) {
      const auto [a, b] = geometry::tet_edges[edge];
      const Vector3 middle =
          geometry::scaled(geometry::sum(mesh.nodes[nodes[a]], mesh.nodes[nodes[b]]), 0.5);
      for (int slot = 0; slot < 6; ++slot) {
        distance[edge][slot] +=
            geometry::norm(geometry::difference(mesh.nodes[nodes[4 + slot]], middle));
      }
    }
  }
  constexpr std::array own_slots{0, 1, 2, 3, 4, 5};
  std::array slots = own_slots;
  for (int edge = 0; edge < 6; ++edge) {
    const auto nearest = std::ranges::min_element(distance[edge]);
    if (2 * *nearest < distance[edge][edge]) {
      slots[edge] = static_cast<int>(nearest - distance[edge].begin());
    }
  }
  if (slots == own_slots || !std::ranges::is_permutation(slots, own_slots)) {
    return 0;
  }
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    const auto edge_nodes = nodes_to_change(mesh, tet).subspan(4);
    std::array<std::int32_t, 6> ordered{};
    std::ranges::transform(slots, ordered.begin(), [&](int slot) { return edge_nodes[slot]; });
    std::ranges::copy(ordered, edge_nodes.begin());
  }
  return quadratic;
}

std::int64_t weld_touching_faces(TetMesh& mesh) {
  const std::vector<std::int32_t> sites = find_sites(mesh.nodes);
  if (sites.empty()) {
    return 0;
  }
  geometry::DisjointSets welded(sites.size());
  const auto root = [&](std::int32_t node) { return welded.find(node); };
  const std::vector<Keyed> faces = faces_by_sites(mesh, sites);
  const int per_face = mesh.nodes_per_tet == 4 ? 3 : 6;
  const auto node_of = [&](const Keyed& face, int local) {
    return root(tet_nodes(mesh, face.second / 4)[face_nodes[face.second % 4][local]]);
  };
  std::int64_t merged = 0;
  for (std::size_t face = 1; face < faces.size(); ++face) {
    if (faces[face].first != faces[face - 1].first) {
      continue;
    }
    for (int pair = 0; pair < per_face * per_face; ++pair) {
      const std::int32_t a = node_of(faces[face - 1], pair / per_face);
      const std::int32_t b = node_of(faces[face], pair % per_face);
      if (a != b && sites[a] == sites[b]) {
        welded.join(a, b);
        ++merged;
      }
    }
  }
  std::ranges::transform(mesh.tets, mesh.tets.begin(), root);
  return merged;
}

std::int64_t remove_repeated_tets(TetMesh& mesh, std::vector<RawLabel>& labels) {
  std::vector<Keyed> tets(labels.size());
  for (std::int32_t tet = 0; tet < std::ssize(tets); ++tet) {
    std::ranges::copy(tet_nodes(mesh, tet).first(4), tets[tet].first.begin());
    std::ranges::sort(tets[tet].first);
    tets[tet].second = tet;
  }
  std::ranges::sort(tets);
  std::vector<bool> repeated(tets.size());
  for (std::size_t rank = 1; rank < tets.size(); ++rank) {
    repeated[tets[rank].second] = tets[rank].first == tets[rank - 1].first;
  }
  std::int64_t kept = 0;
  for (std::int64_t tet = 0; tet < std::ssize(tets); ++tet) {
    if (!repeated[tet] && kept++ < tet) {
      std::ranges::copy(tet_nodes(mesh, tet), nodes_to_change(mesh, kept - 1).begin());
      labels[kept - 1] = labels[tet];
    }
  }
  labels.resize(kept);
  mesh.tets.resize(kept * mesh.nodes_per_tet);
  return std::ssize(tets) - kept;
}

std::int64_t orient_tets(TetMesh& mesh) {
  std::int64_t inverted = 0;
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    if (geometry::TetElement(mesh, tet).fullness() < 0) {
      geometry::flip_tet(nodes_to_change(mesh, tet));
      ++inverted;
    }
  }
  return inverted;
}

}  // namespace undula::io
