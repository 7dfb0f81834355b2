#pragma once

#include "core/figure/substep.hpp"
#include "core/fluid/by_shape.hpp"
#include "core/sampling/phases.hpp"

// Between the couple faces and the rigid shapes that own them. Exact coupling evaluates every face.
// Sampled coupling evaluates the samples and interpolates the rest, and passes forces back through
// the transpose, so that the operator stays symmetric and keeps linear momentum.
namespace undula::tank {

UNDULA_HOST_DEVICE std::array<double, 6> wrench_of(const PlacedShape& shape,
                                                   const Vec3<double>& point,
                                                   const Vec3<double>& force) {
  const Vec3<double> torque = cross(point - shape.centre, force);
  return {force.x, force.y, force.z, torque.x, torque.y, torque.z};
}

/// Leaves in `wrenches` what impulses along the faces' normals give each shape.
template <class Gang, class Real>
UNDULA_TEAM_CALL void push_shapes(Gang& gang, const FluidWorld<Real>& fluid, const Substep& substep,
                                  const double* impulses) {
  const FluidSpace<Real>& space = *fluid.space;
  const CoupleFace* faces = space.faces;
  const PlacedShape* shapes = substep.shapes;
  if (fluid.model->sampled != 0) {
    Vec3<double>* at_faces = space.face_vectors;
    Vec3<double>* at_samples = space.sample_vectors;
    const std::int32_t* samples = space.sampling.samples;
    gang.for_each(substep.face_count,
                  [=](int f) { at_faces[f] = impulses[f] * normal_of(faces[f].side); });
    gather_forces(gang, space.sampling, substep.sample_count, at_faces, at_samples);
    add_up_pieces(gang, fluid, space.sample_ranges, [=](int sample) {
      const CoupleFace& face = faces[samples[sample]];
      return wrench_of(shapes[face.shape], face.centre, at_samples[sample]);
    });
  } else {
    add_up_pieces(gang, fluid, space.face_ranges, [=](int f) {
      const CoupleFace& face = faces[f];
      return wrench_of(shapes[face.shape], face.centre, impulses[f] * normal_of(face.side));
    });
  }
  gang.for_each(fluid.model->shape_count,
                [&](int shape) { space.wrenches[shape] = total_wrench(fluid, shape); });
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void find_face_velocities(Gang& gang, const FluidWorld<Real>& fluid,
                                           const Substep& substep, const Twist* twists,
                                           double* velocities) {
  const FluidSpace<Real>& space = *fluid.space;
  const CoupleFace* faces = space.faces;
  const auto velocity_of = [twists, shapes = substep.shapes](const CoupleFace& face) {
    return velocity_at(shapes[face.shape], twists[face.shape], face.centre);
  };
  if (fluid.model->sampled == 0) {
    gang.for_each(substep.face_count, [=](int f) {
      velocities[f] = dot(normal_of(faces[f].side), velocity_of(faces[f]));
    });
    return;
  }
  Vec3<double>* at_faces = space.face_vectors;
  Vec3<double>* at_samples = space.sample_vectors;
  const std::int32_t* samples = space.sampling.samples;
  gang.for_each(substep.sample_count,
                [=](int sample) { at_samples[sample] = velocity_of(faces[samples[sample]]); });
  interpolate(gang, space.sampling, substep.face_count, at_samples, at_faces);
  gang.for_each(substep.face_count,
                [=](int f) { velocities[f] = dot(normal_of(faces[f].side), at_faces[f]); });
}

/// A world's figures as the pressure solve sees them: see coupling.hpp.
template <class Real>
struct FigureFaces {
  const FluidWorld<Real>& fluid;
  const Substep& substep;
  const Figures& figures;

  template <class Gang>
  UNDULA_TEAM void predict(Gang& gang, double* velocities) const {
    find_face_velocities(gang, fluid, substep, figures.twists, velocities);
  }

  template <class Gang>
  UNDULA_TEAM void respond(Gang& gang, double* values) const {
    push_shapes(gang, fluid, substep, values);
    tank::respond(gang, figures, fluid.space->wrenches, fluid.space->changes);
    find_face_velocities(gang, fluid, substep, fluid.space->changes, values);
  }
};

}  // namespace undula::tank
