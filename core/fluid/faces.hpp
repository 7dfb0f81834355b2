#pragma once

#include "core/fluid/band.hpp"
#include "core/fluid/by_shape.hpp"
#include "core/fluid/mode_faces.hpp"
#include "core/fluid/multigrid.hpp"
#include "core/sampling/phases.hpp"

// From the shapes' poses to the couple faces, their samples and the multigrid levels.
namespace undula::tank {

/// A wet cell has a couple face on each side that is at least partly solid. Returns their number.
template <class Gang, class Real>
UNDULA_TEAM_CALL int list_faces(Gang& gang, const FluidWorld<Real>& fluid, const Substep& substep) {
  const FluidModel& model = *fluid.model;
  const FluidSpace<Real>& space = *fluid.space;
  const auto holder_of = [&](const BandCell& entry, int side) -> const BandCell& {
    return space.band[space.band_of[face_on(model.grid, entry, side)]];
  };
  const auto list = [&](int b, auto emit) {
    BandCell& entry = space.band[b];
    const bool wet = space.levels[0].inverse_diagonal[entry.index] > 0;
    for (int side = 0; side < sides; ++side) {
      entry.faces[side] = -1;
      if (wet && space.solid[side / 2][face_on(model.grid, entry, side)] > 0) {
        emit(holder_of(entry, side).owner[side / 2], side);
      }
    }
  };
  const auto place = [&](int b, int side, int slot) {
    BandCell& entry = space.band[b];
    const BandCell& holder = holder_of(entry, side);
    const int axis = side / 2;
    entry.faces[side] = slot;
    space.faces[slot] = {
        face_centre(model, holder.cell, axis),
        square(model.cell) * space.solid[axis][holder.index] / fluid_settings::fraction_steps,
        entry.index, holder.owner[axis], static_cast<std::int16_t>(side)};
  };
  return sort_by_shape(gang, fluid, substep.band_count, model.capacity.faces, space.face_ranges,
                       list, place);
}

/// What any coupling needs. False if the band or the faces do not fit.
template <class Gang, class Real>
UNDULA_TEAM bool find_faces_and_levels(Gang& gang, const FluidWorld<Real>& fluid,
                                       Substep& substep) {
  const FluidModel& model = *fluid.model;
  const FluidSpace<Real>& space = *fluid.space;
  if (substep.figure_count > 0) {
    mark_band(gang, fluid, substep.shapes);
    substep.band_count = list_band(gang, fluid);
    if (substep.band_count > model.max_band) {
      return false;
    }
    cover_band(gang, fluid, substep);
    close_pockets(gang, fluid, substep);
  }
  weigh_faces(gang, fluid, substep);
  substep.wet_cells = build_levels(gang, fluid);
  if (substep.figure_count == 0) {
    return true;
  }
  substep.face_count = list_faces(gang, fluid, substep);
  return substep.face_count <= model.capacity.faces &&
         space.face_ranges.shapes[model.elastic_shapes] <= model.elastic_faces;
}

/// Fills in `substep` but for its length. False if the band or the faces do not fit.
template <class Gang, class Real>
UNDULA_TEAM bool find_geometry(Gang& gang, const FluidWorld<Real>& fluid, Substep& substep) {
  const FluidModel& model = *fluid.model;
  const FluidSpace<Real>& space = *fluid.space;
  if (!find_faces_and_levels(gang, fluid, substep)) {
    return false;
  }
  substep.sample_count = substep.face_count;
  if (model.sampled != 0 && substep.figure_count > 0) {
    substep.sample_count = sample_faces(gang, substep.shapes, model.shape_count, space.faces,
                                        space.face_ranges.shapes, model.rule, space.sampling);
    cut_into_pieces(gang, model, space.sample_ranges);
  }
  if (model.elastic_shapes > 0) {
    form_mode_rows(gang, fluid, substep);
  }
  return true;
}

}  // namespace undula::tank
