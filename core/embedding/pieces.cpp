#include "core/embedding/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/geometry/disjoint_sets.hpp"

namespace undula::embedding {
namespace {

/// A part with less than this share of the largest one's volume gets no tets.
constexpr double least_part_share = 0.005;

/// Gives `label` to all the unlabelled samples of the seed's element that hang together with it.
Piece flood(const Index3& index, int seed, std::int16_t label, Cell& cell,
            std::array<bool, cell_samples>& labelled) {
  Piece piece{{index, element_order(seed)}};
  std::vector<int> front{seed};
  labelled[seed] = true;
  while (!front.empty()) {
    const Simplex sample = sample_at(index, front.back());
    cell.samples[front.back()] = label;
    front.pop_back();
    piece.centroid = sum(piece.centroid, sample.centroid());
    ++piece.sample_count;
    for (const Simplex& neighbour : sample.neighbours()) {
      const int slot = slot_of(neighbour);
      if (!labelled[slot] && cell.samples[slot] >= free_sample &&
          cell_of(neighbour.cube) == index && element_order(slot) == piece.element.order) {
        labelled[slot] = true;
        front.push_back(slot);
      }
    }
  }
  piece.centroid = scaled(piece.centroid, 1.0 / piece.sample_count);
  return piece;
}

std::vector<Piece> label_pieces(Occupancy& occupancy) {
  std::vector<Piece> pieces;
  for (auto& [index, cell] : occupancy.cells) {
    cell.first_piece = static_cast<std::int32_t>(pieces.size());
    std::array<bool, cell_samples> labelled{};
    std::int16_t label = free_sample;
    for (int slot = 0; slot < cell_samples; ++slot) {
      if (cell.samples[slot] >= free_sample && !labelled[slot]) {
        pieces.push_back(flood(index, slot, label++, cell, labelled));
      }
    }
  }
  return pieces;
}

/// Fills in the links and the parts. Returns for each part whether it touches a fixed sample.
std::vector<bool> link_pieces(const Occupancy& occupancy, Pieces& pieces) {
  std::vector<std::vector<std::int32_t>> later(pieces.all.size());
  std::vector<bool> held(pieces.all.size());
  DisjointSets sets(pieces.all.size());
  occupancy.for_each_face(
      [&](const Simplex& sample, const Simplex& neighbour, const Cell& cell, const Cell& other) {
        const std::int32_t piece = piece_of(cell, sample);
        if (other.samples[slot_of(neighbour)] == fixed_sample) {
          held[piece] = true;
        } else if (const std::int32_t next = piece_of(other, neighbour);
                   next > piece && std::ranges::count(later[piece], next) == 0) {
          later[piece].push_back(next);
          pieces.links.emplace_back(piece, next);
          sets.join(piece, next);
        }
      });
  std::vector<bool> held_parts;
  for (std::int32_t piece = 0; piece < std::ssize(pieces.all); ++piece) {
    const std::int32_t root = sets.find(piece);
    const std::int32_t part = root == piece ? pieces.parts.count++ : pieces.parts.of_tet[root];
    pieces.parts.of_tet.push_back(part);
    held_parts.resize(pieces.parts.count);
    held_parts[part] = held_parts[part] || held[piece];
  }
  return held_parts;
}

/// Takes the samples of tiny parts away, and renumbers the rest.
void drop_tiny_parts(const std::vector<bool>& held_parts, Occupancy& occupancy, Pieces& pieces) {
  std::vector<double> volumes(pieces.parts.count);
  for (std::size_t piece = 0; piece < pieces.all.size(); ++piece) {
    volumes[pieces.parts.of_tet[piece]] += pieces.all[piece].sample_count;
  }
  const double least = least_part_share * std::ranges::max(volumes);
  Pieces kept;
  std::vector<std::int32_t> new_parts(volumes.size(), -1);
  double total = 0;
  double dropped = 0;
  for (std::size_t part = 0; part < volumes.size(); ++part) {
    total += volumes[part];
    if (volumes[part] >= least) {
      new_parts[part] = kept.parts.count++;
    } else {
      dropped += volumes[part];
    }
  }
  // A dropped piece has the number of the next one that is kept.
  std::vector<std::int32_t> new_pieces;
  for (std::size_t piece = 0; piece < pieces.all.size(); ++piece) {
    new_pieces.push_back(static_cast<std::int32_t>(kept.all.size()));
    if (const std::int32_t part = new_parts[pieces.parts.of_tet[piece]]; part >= 0) {
      kept.all.push_back(pieces.all[piece]);
      kept.parts.of_tet.push_back(part);
    }
  }
  new_pieces.push_back(static_cast<std::int32_t>(kept.all.size()));
  for (const auto& [first, second] : pieces.links) {
    if (new_parts[pieces.parts.of_tet[first]] >= 0) {
      kept.links.emplace_back(new_pieces[first], new_pieces[second]);
    }
  }
  for (auto& [index, cell] : occupancy.cells) {
    const std::int32_t first = new_pieces[cell.first_piece];
    for (std::int16_t& sample : cell.samples) {
      if (sample >= free_sample) {
        const std::int32_t piece = cell.first_piece + sample - free_sample;
        const std::int32_t part = pieces.parts.of_tet[piece];
        const std::int16_t gone = held_parts[part] ? fixed_sample : empty_sample;
        sample = new_parts[part] < 0
                     ? gone
                     : static_cast<std::int16_t>(new_pieces[piece] - first + free_sample);
      }
    }
    cell.first_piece = first;
  }
  kept.dropped_share = dropped / total;
  pieces = std::move(kept);
}

/// In steps, which are whole numbers at every node.
std::array<Vector3, 10> nodes_of(const Simplex& element) {
  std::array<Vector3, 10> nodes{};
  std::ranges::transform(element.corners(), nodes.begin(),
                         [](const Vector3& corner) { return scaled(corner, cell_steps); });
  for (int edge = 0; edge < 6; ++edge) {
    nodes[4 + edge] = scaled(sum(nodes[tet_edges[edge][0]], nodes[tet_edges[edge][1]]), 0.5);
  }
  return nodes;
}

/// [slot] Each sample's share of its element's weights.
std::vector<fem::CutWeights> sample_weights() {
  std::vector<fem::CutWeights> weights;
  weights.reserve(cell_samples);
  for (int slot = 0; slot < cell_samples; ++slot) {
    const Simplex element{{}, element_order(slot)};
    std::array<Barycentric, 4> corners{};
    std::ranges::transform(sample_at({}, slot).corners(), corners.begin(), [&](const Vector3& at) {
      return element.coordinates_of(scaled(at, 1.0 / cell_steps));
    });
    weights.push_back(lattice_weights(corners, 1.0 / cell_samples));
  }
  return weights;
}

}  // namespace

Pieces find_pieces(Occupancy& occupancy) {
  Pieces pieces;
  pieces.all = label_pieces(occupancy);
  const std::vector<bool> held_parts = link_pieces(occupancy, pieces);
  if (pieces.parts.count > 1) {
    drop_tiny_parts(held_parts, occupancy, pieces);
  }
  return pieces;
}

TetMesh make_mesh(const Grid& grid, const Pieces& pieces, int nodes_per_tet) {
  DisjointSets shared(pieces.all.size() * nodes_per_tet);
  for (const auto& [first, second] : pieces.links) {
    const auto first_nodes = nodes_of(pieces.all[first].element);
    const auto second_nodes = nodes_of(pieces.all[second].element);
    for (int a = 0; a < nodes_per_tet; ++a) {
      for (int b = 0; b < nodes_per_tet; ++b) {
        if (first_nodes[a] == second_nodes[b]) {
          shared.join(first * nodes_per_tet + a, second * nodes_per_tet + b);
        }
      }
    }
  }
  TetMesh mesh;
  mesh.nodes_per_tet = nodes_per_tet;
  for (const Piece& piece : pieces.all) {
    const auto nodes = nodes_of(piece.element);
    for (const Vector3& node : std::span(nodes).first(nodes_per_tet)) {
      const auto use = static_cast<std::int32_t>(mesh.tets.size());
      if (const std::int32_t first_use = shared.find(use); first_use < use) {
        mesh.tets.push_back(mesh.tets[first_use]);
      } else {
        mesh.tets.push_back(static_cast<std::int32_t>(mesh.nodes.size()));
        mesh.nodes.push_back(grid.to_surface(node));
      }
    }
  }
  return mesh;
}

std::vector<fem::CutWeights> cut_weights(const Occupancy& occupancy, const Pieces& pieces) {
  static const std::vector<fem::CutWeights> shares = sample_weights();
  std::vector<fem::CutWeights> weights(pieces.all.size());
  for (const auto& [index, cell] : occupancy.cells) {
    for (int slot = 0; slot < cell_samples; ++slot) {
      if (cell.samples[slot] >= free_sample) {
        fem::CutWeights& total = weights[cell.first_piece + cell.samples[slot] - free_sample];
        std::ranges::transform(total, shares[slot], total.begin(), std::plus());
      }
    }
  }
  return weights;
}

}  // namespace undula::embedding
