#pragma once

#include <cstdint>

#include "core/sampling/mapping.hpp"

namespace undula::tank {

inline constexpr int quadrants = 4;
inline constexpr std::int32_t no_face = 0x7fffffff;

struct MappedFace {
  ArrayPoint point;
  std::int32_t shape;
  std::int32_t cell;  ///< Among the cells of all arrays.
};

struct ArrayCell {
  std::uint64_t off_centre;  ///< The least of its faces'.
  std::int32_t face;         ///< Its representative, or no_face.
};

/// The ends of what is occupied in a row or a column. Both are found as a minimum.
struct LineEnds {
  std::int32_t first;
  std::int32_t minus_last;
};

struct ListedSample {
  ArrayPoint point;
  std::int32_t sample;
};

/// A slot that is not in use has weight 0 and repeats one that is, so that reading needs no branch.
/// A sample is its own donor.
struct Donors {
  std::int32_t sample[quadrants];
  double weight[quadrants];
};

/// Around the ArrayPoint::local of some listed samples.
struct SampleBox {
  Vec3<double> low;
  Vec3<double> high;
};

inline constexpr int samples_per_leaf = 8;

/// The leaves of the tree of SampleBoxes: a power of two.
UNDULA_HOST_DEVICE int tree_leaves(int samples) {
  int leaves = 1;
  while (leaves * samples_per_leaf < samples) {
    leaves *= 2;
  }
  return leaves;
}

/// What a SamplingSpace has room for.
struct SamplingCapacity {
  int faces;  ///< Below 2^29.
  int shapes;
  int cells;  ///< The total of most_array_cells() over the shapes.
};

/// The arrays that sampling fills. None needs a value beforehand.
struct SamplingSpace {
  std::int32_t* samples;        ///< [sample] Its face, ascending.
  std::int32_t* sample_starts;  ///< [shape + 1] Samples of earlier shapes.
  Donors* donors;               ///< [face]

  SamplingArray* arrays;      ///< [shape]
  MappedFace* faces;          ///< [face]
  ArrayCell* cells;           ///< [cell]
  LineEnds* lines;            ///< From an array's first_cell on: its rows, then its columns.
  std::int32_t* before_face;  ///< [face + 1] Whether it is sampled, then the samples before it.
  std::int32_t* before_cell;  ///< [cell + 1] The same.
  ListedSample* listed;       ///< The samples in the order of their cells.
  std::int32_t* stranded;     ///< [1] How many faces have no sample in their window.
  SampleBox* tree;            ///< Over `listed`. Node n >= 1 has the children 2 n and 2 n + 1.

  std::int32_t* taker_starts;  ///< [sample + 1]
  std::int32_t* taker_counts;  ///< [sample]
  std::int32_t* takers;        ///< Each sample's quadrants * face + slot, ascending.
  double* taker_weights;       ///< Copied beside `takers`, so that a gather reads them in order.
};

/// Calls `visit(pointer, entries)` for every array.
template <class Visit>
void for_each_array(SamplingSpace& space, const SamplingCapacity& capacity, Visit visit) {
  const std::int64_t faces = capacity.faces;
  const std::int64_t shapes = capacity.shapes;
  const std::int64_t cells = capacity.cells;
  visit(space.samples, faces);
  visit(space.sample_starts, shapes + 1);
  visit(space.donors, faces);
  visit(space.arrays, shapes);
  visit(space.faces, faces);
  visit(space.cells, cells);
  visit(space.lines, cells);
  visit(space.before_face, faces + 1);
  visit(space.before_cell, cells + 1);
  visit(space.listed, faces);
  visit(space.stranded, std::int64_t{1});
  visit(space.tree, std::int64_t{2} * tree_leaves(capacity.faces));
  visit(space.taker_starts, faces + 1);
  visit(space.taker_counts, faces);
  visit(space.takers, quadrants * faces);
  visit(space.taker_weights, quadrants * faces);
}

}  // namespace undula::tank
