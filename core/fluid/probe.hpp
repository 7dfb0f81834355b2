#pragma once

#include "core/fluid/faces.hpp"
#include "core/fluid/figure_faces.hpp"

// A world's couple faces as plain numbers, so that backends can be compared stage by stage.
namespace undula::tank {

/// The numbers of one face.
enum FaceValue : std::int32_t {
  face_cell,
  face_shape,
  face_side,
  face_area,
  face_is_sampled,
  face_velocity,  ///< Along its normal; interpolated, if the coupling is sampled.
  values_per_face
};

/// Writes `capacity.faces` faces, for the figures as they are placed. Those not in use are zeros.
template <class Gang, class Real>
UNDULA_TEAM_CALL void probe_faces(Gang& gang, const FluidWorld<Real>& fluid, const Figures& figures,
                                  double* out) {
  const FluidSpace<Real>& space = *fluid.space;
  Substep substep = substep_of(*fluid.model, figures, 0);
  figure::deform(gang, figures);
  const int count = find_geometry(gang, fluid, substep) ? substep.face_count : 0;
  if (count > 0) {
    find_face_velocities(gang, fluid, substep, figures.twists, figures.state.velocities,
                         space.face_values);
  }
  gang.for_each(fluid.model->capacity.faces, [&](int f) {
    double* values = out + std::int64_t{values_per_face} * f;
    const CoupleFace face = f < count ? space.faces[f] : CoupleFace{};
    const std::int32_t* before = space.sampling.before_face;
    values[face_cell] = face.cell;
    values[face_shape] = face.shape;
    values[face_side] = face.side;
    values[face_area] = face.area;
    values[face_is_sampled] = f < count && (fluid.model->sampled == 0 || before[f + 1] > before[f]);
    values[face_velocity] = f < count ? space.face_values[f] : 0;
  });
}

}  // namespace undula::tank
