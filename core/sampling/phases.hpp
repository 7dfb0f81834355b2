#pragma once

#include "core/fluid/couple_face.hpp"
#include "core/sampling/stranded.hpp"
#include "core/sampling/transfer.hpp"
#include "core/tank/gang.hpp"

// The sampling array for a gang: all that a simulation needs, with SamplingSpace, SamplingCapacity,
// for_each_array() and most_array_cells().
namespace undula::tank {

/// Fills `space.arrays`, and returns the number of cells.
template <class Gang>
UNDULA_TEAM int lay_out_arrays(Gang& gang, const PlacedShape* shapes, int shape_count,
                               const SamplingRule& rule, const SamplingSpace& space) {
  if (shape_count == 0) {
    return 0;
  }
  gang.once([&] {
    int cells = 0;
    for (int shape = 0; shape < shape_count; ++shape) {
      SamplingArray array = array_for(shapes[shape], rule);
      array.first_cell = cells;
      space.arrays[shape] = array;
      cells += array.width * array.height;
    }
  });
  const SamplingArray last = gang.read(space.arrays[shape_count - 1]);
  return last.first_cell + last.width * last.height;
}

/// From mapped faces to listed samples, whose number it returns.
template <class Gang>
UNDULA_TEAM_CALL int choose_samples(Gang& gang, int shape_count, int face_count, int cell_count,
                                    const SamplingRule& rule, const SamplingSpace& space) {
  gang.once([&] { clear_totals(space, face_count, cell_count); });
  gang.for_each(face_count, [&](int face) { elect_face<Gang>(space, rule, face); });
  gang.for_each(face_count, [&](int face) { mark_face(space, rule, face); });
  if (!rule.edge_rule) {
    gang.for_each(shape_count, [&](int shape) { ensure_sample(space, shape); });
  }
  exclusive_scan(gang, space.before_cell, cell_count + 1);
  const int sample_count = exclusive_scan(gang, space.before_face, face_count + 1);
  gang.for_each(face_count, [&](int face) { list_face(space, face); });
  return sample_count;
}

/// From listed samples to each face's donors and each sample's takers.
template <class Gang>
UNDULA_TEAM_CALL void connect_faces(Gang& gang, int face_count, int sample_count,
                                    const SamplingRule& rule, const SamplingSpace& space) {
  gang.for_each(face_count, [&](int face) { find_donors<Gang>(space, rule, face); });
  if (gang.read(*space.stranded) > 0) {
    const int leaves = tree_leaves(sample_count);
    gang.for_each(leaves, [&](int leaf) { bound_leaf(space, leaves, sample_count, leaf); });
    for (int level = leaves / 2; level > 0; level /= 2) {
      gang.for_each(level, [&](int i) { bound_node(space, level + i); });
    }
    gang.for_each(face_count, [&](int face) { rescue_face<Gang>(space, leaves, face); });
  }
  exclusive_scan(gang, space.taker_starts, sample_count + 1);
  gang.for_each(face_count, [&](int face) { enlist_taker<Gang>(space, face); });
  gang.for_each(sample_count, [&](int sample) { settle_takers(space, sample); });
}

/// Chooses the samples and every face's donors, and returns the number of samples. Shape s has the
/// faces from `face_starts[s]` to `face_starts[s + 1]` - 1, and afterwards the samples from
/// `space.sample_starts[s]` likewise; `space.samples` names their faces.
template <class Gang>
UNDULA_TEAM_CALL int sample_faces(Gang& gang, const PlacedShape* shapes, int shape_count,
                                  const CoupleFace* faces, const std::int32_t* face_starts,
                                  const SamplingRule& rule, const SamplingSpace& space) {
  const int face_count = face_starts[shape_count];
  const int cell_count = lay_out_arrays(gang, shapes, shape_count, rule, space);
  gang.for_each(cell_count, [&](int cell) { clear_cell(space, cell); });
  gang.for_each(face_count, [&](int face) {
    map_face<Gang>(space, rule, shapes, faces[face].shape, faces[face].centre, face);
  });
  const int sample_count = choose_samples(gang, shape_count, face_count, cell_count, rule, space);
  gang.for_each(shape_count + 1, [&](int shape) {
    space.sample_starts[shape] = space.before_face[face_starts[shape]];
  });
  connect_faces(gang, face_count, sample_count, rule, space);
  return sample_count;
}

template <class Gang>
UNDULA_TEAM_CALL void interpolate(Gang& gang, const SamplingSpace& space, int face_count,
                                  const Vec3<double>* at_samples, Vec3<double>* at_faces) {
  gang.for_each(face_count,
                [&](int face) { at_faces[face] = interpolated(space.donors[face], at_samples); });
}

/// The transpose of interpolate(): each face shares its force out among its donors.
template <class Gang>
UNDULA_TEAM_CALL void gather_forces(Gang& gang, const SamplingSpace& space, int sample_count,
                                    const Vec3<double>* at_faces, Vec3<double>* at_samples) {
  gang.for_each(sample_count,
                [&](int sample) { at_samples[sample] = gathered(space, sample, at_faces); });
}

}  // namespace undula::tank
