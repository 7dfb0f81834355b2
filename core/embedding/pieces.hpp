#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/embedding/occupancy.hpp"
#include "core/fem/discretisation.hpp"

namespace undula::embedding {

/// The free samples of one element that hang together. Each piece becomes a tet of its own, so
/// limbs that pass through the same element do not fuse.
struct Piece {
  Simplex element;
  Vector3 centroid{};  ///< In steps.
  int sample_count = 0;
};

/// The pieces, in the order of the tets that they become.
struct Pieces {
  std::vector<Piece> all;
  std::vector<std::pair<std::int32_t, std::int32_t>> links;  ///< Those whose samples share a face.
  Parts parts;
  double dropped_share = 0;  ///< Of the free samples, in parts that were too small to keep.
};

/// Labels the free samples with their pieces. Those of tiny parts are emptied, or fixed if they
/// touch fixed ones.
Pieces find_pieces(Occupancy& occupancy);

/// Of a free sample.
inline std::int32_t piece_of(const Cell& cell, const Simplex& sample) {
  return cell.first_piece + cell.samples[slot_of(sample)] - free_sample;
}

inline std::int32_t piece_of(const Occupancy& occupancy, const Simplex& sample) {
  return piece_of(*occupancy.find(cell_of(sample.cube)), sample);
}

/// Tets share nodes only where their pieces are linked.
TetMesh make_mesh(const Grid& grid, const Pieces& pieces, int nodes_per_tet);

std::vector<fem::CutWeights> cut_weights(const Occupancy& occupancy, const Pieces& pieces);

}  // namespace undula::embedding
