#pragma once

#include "core/sampling/space.hpp"

// Which faces are sampled. Each function is one item of a phase, and they come in the phases'
// order. `Atomics` has a gang's lower() and add(). Faces may be in any order.
namespace undula::tank {

UNDULA_HOST_DEVICE void clear_cell(const SamplingSpace& space, int cell) {
  space.cells[cell] = {~std::uint64_t{0}, no_face};
  space.lines[cell] = {no_face, no_face};
  space.before_cell[cell] = 0;
}

template <class Atomics>
UNDULA_TEAM void map_face(const SamplingSpace& space, const SamplingRule& rule,
                          const PlacedShape* shapes, int shape, const Vec3<double>& centre,
                          int face) {
  const SamplingArray array = space.arrays[shape];
  const ArrayPoint point = map_point(shapes[shape], array, rule.cell, centre);
  const int cell = array.first_cell + row_of(point, array) * array.width + column_of(point);
  space.faces[face] = {point, shape, cell};
  Atomics::lower(space.cells[cell].off_centre, off_centre(point, array));
}

/// A cell's representative is the first of the faces that are nearest its centre.
template <class Atomics>
UNDULA_TEAM void elect_face(const SamplingSpace& space, const SamplingRule& rule, int face) {
  const MappedFace& mapped = space.faces[face];
  const SamplingArray array = space.arrays[mapped.shape];
  if (off_centre(mapped.point, array) != space.cells[mapped.cell].off_centre) {
    return;
  }
  Atomics::lower(space.cells[mapped.cell].face, face);
  if (rule.edge_rule) {
    const int column = column_of(mapped.point);
    const int row = row_of(mapped.point, array);
    LineEnds* lines = space.lines + array.first_cell;
    Atomics::lower(lines[row].first, column);
    Atomics::lower(lines[row].minus_last, -column);
    Atomics::lower(lines[array.height + column].first, row);
    Atomics::lower(lines[array.height + column].minus_last, -row);
  }
}

UNDULA_HOST_DEVICE bool is_end(const LineEnds& line, int place) {
  return place == line.first || place == -line.minus_last;
}

UNDULA_HOST_DEVICE void mark_face(const SamplingSpace& space, const SamplingRule& rule, int face) {
  const MappedFace& mapped = space.faces[face];
  const SamplingArray array = space.arrays[mapped.shape];
  const int column = column_of(mapped.point);
  const int row = row_of(mapped.point, array);
  const LineEnds* lines = space.lines + array.first_cell;
  const bool sampled = space.cells[mapped.cell].face == face &&
                       ((column % rule.stride == 0 && row % rule.stride == 0) ||
                        (rule.edge_rule && (is_end(lines[row], column) ||
                                            is_end(lines[array.height + column], row))));
  space.before_face[face] = sampled ? 1 : 0;
  if (sampled) {
    space.before_cell[mapped.cell] = 1;
  }
}

/// A shape with faces but no sample takes the face nearest a cell's centre. The edge rule leaves
/// no such shape.
UNDULA_HOST_DEVICE void ensure_sample(const SamplingSpace& space, int shape) {
  const SamplingArray array = space.arrays[shape];
  ArrayCell best{~std::uint64_t{0}, no_face};
  for (int i = array.first_cell; i < array.first_cell + array.width * array.height; ++i) {
    if (space.before_cell[i] != 0) {
      return;
    }
    const ArrayCell cell = space.cells[i];
    if (cell.off_centre < best.off_centre ||
        (cell.off_centre == best.off_centre && cell.face < best.face)) {
      best = cell;
    }
  }
  if (best.face != no_face) {
    space.before_face[best.face] = 1;
    space.before_cell[space.faces[best.face].cell] = 1;
  }
}

/// Readies the counts that lie past the last face and cell for their scans.
UNDULA_HOST_DEVICE void clear_totals(const SamplingSpace& space, int face_count, int cell_count) {
  space.before_face[face_count] = 0;
  space.before_cell[cell_count] = 0;
  space.taker_starts[face_count] = 0;
  *space.stranded = 0;
}

/// Once before_face has been scanned.
UNDULA_HOST_DEVICE bool is_sampled(const SamplingSpace& space, int face) {
  return space.before_face[face + 1] > space.before_face[face];
}

/// Once before_face and before_cell have been scanned.
UNDULA_HOST_DEVICE void list_face(const SamplingSpace& space, int face) {
  space.taker_starts[face] = 0;
  space.taker_counts[face] = 0;
  if (is_sampled(space, face)) {
    const int sample = space.before_face[face];
    space.samples[sample] = face;
    space.listed[space.before_cell[space.faces[face].cell]] = {space.faces[face].point, sample};
  }
}

}  // namespace undula::tank
