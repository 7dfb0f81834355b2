#pragma once

#include "core/figure/substep.hpp"
#include "core/fluid/by_shape.hpp"
#include "core/fluid/mode_faces.hpp"
#include "core/sampling/phases.hpp"
#include "core/sampling/sharpening.hpp"

// Between the couple faces and the shapes that own them. Exact coupling evaluates every face.
// Sampled coupling evaluates the samples and interpolates the rest, and passes forces back through
// the transpose, so that the operator stays symmetric and keeps linear momentum.
namespace undula::tank {

UNDULA_HOST_DEVICE std::array<double, 6> wrench_of(const PlacedShape& shape,
                                                   const Vec3<double>& point,
                                                   const Vec3<double>& force) {
  const Vec3<double> torque = cross(point - shape.centre, force);
  return {force.x, force.y, force.z, torque.x, torque.y, torque.z};
}

/// The total of `term(face)` over the couple faces that an elastic shape has in one cell, over
/// their area. Those faces share their mean interpolated velocity, for the reason given at
/// point_of().
template <class Real, class Term>
UNDULA_HOST_DEVICE Vec3<double> per_area_of_cell(const FluidSpace<Real>& space,
                                                 const CoupleFace& face, Term term) {
  Vec3<double> total{};
  double area = 0;
  for (const int other : space.band[space.band_of[face.cell]].faces) {
    if (other >= 0 && space.faces[other].shape == face.shape) {
      total += term(other);
      area += space.faces[other].area;
    }
  }
  return (1 / area) * total;
}

template <class Real>
UNDULA_HOST_DEVICE SampledPart elastic_part(const FluidWorld<Real>& fluid) {
  const int shapes = fluid.model->elastic_shapes;
  return {fluid.space->sample_ranges.shapes[shapes], fluid.space->face_ranges.shapes[shapes]};
}

/// Leaves in `wrenches` what impulses along the faces' normals give each shape, and in the
/// skins what they give each mode.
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
    const auto impulse_on = [=](int f) { return impulses[f] * normal_of(faces[f].side); };
    gang.for_each(substep.face_count, [&](int f) {
      at_faces[f] = vibrates(shapes[faces[f].shape].skin)
                        ? faces[f].area * per_area_of_cell(space, faces[f], impulse_on)
                        : impulse_on(f);
    });
    gather_forces(gang, space.sampling, substep.sample_count, at_faces, at_samples);
    if (fluid.model->elastic_shapes > 0) {
      sharpen_forces(gang, space.sampling, elastic_part(fluid), at_samples, at_faces);
    }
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
  if (fluid.model->elastic_shapes > 0) {
    push_modes(gang, fluid, substep, impulses);
  }
}

/// `rates` are the velocities of the freedoms that go with the twists.
template <class Gang, class Real>
UNDULA_TEAM_CALL void find_face_velocities(Gang& gang, const FluidWorld<Real>& fluid,
                                           const Substep& substep, const Twist* twists,
                                           const double* rates, double* velocities) {
  const FluidSpace<Real>& space = *fluid.space;
  const CoupleFace* faces = space.faces;
  const auto velocity_of = [twists, shapes = substep.shapes](const CoupleFace& face) {
    return velocity_at(shapes[face.shape], twists[face.shape], face.centre);
  };
  const bool elastic = fluid.model->elastic_shapes > 0;
  if (fluid.model->sampled == 0) {
    gang.for_each(substep.face_count, [=](int f) {
      velocities[f] = dot(normal_of(faces[f].side), velocity_of(faces[f]));
    });
    if (elastic) {
      add_vibration(gang, fluid, substep, rates, velocities);
    }
    return;
  }
  Vec3<double>* at_faces = space.face_vectors;
  Vec3<double>* at_samples = space.sample_vectors;
  const std::int32_t* samples = space.sampling.samples;
  gang.for_each(substep.sample_count,
                [=](int sample) { at_samples[sample] = velocity_of(faces[samples[sample]]); });
  if (elastic) {
    add_vibration(gang, fluid, substep, rates, velocities);
    sharpen(gang, space.sampling, elastic_part(fluid), at_samples, at_faces);
  }
  interpolate(gang, space.sampling, substep.face_count, at_samples, at_faces);
  gang.for_each(substep.face_count, [&](int f) {
    const auto weighted = [=](int other) { return faces[other].area * at_faces[other]; };
    const bool shared = elastic && vibrates(substep.shapes[faces[f].shape].skin);
    velocities[f] = dot(normal_of(faces[f].side),
                        shared ? per_area_of_cell(space, faces[f], weighted) : at_faces[f]);
  });
}

UNDULA_HOST_DEVICE Substep substep_of(const FluidModel& model, const Figures& figures, double h) {
  const int obstacles = model.shape_count > figures.shape_count ? 1 : 0;
  return {figures.shapes, figures.figure_count + obstacles, h};
}

/// A world's figures as the pressure solve sees them: see coupling.hpp.
template <class Real>
struct FigureFaces {
  const FluidWorld<Real>& fluid;
  const Substep& substep;
  const Figures& figures;

  template <class Gang>
  UNDULA_TEAM void predict(Gang& gang, double* velocities) const {
    find_face_velocities(gang, fluid, substep, figures.twists, figures.space.unloaded, velocities);
  }

  template <class Gang>
  UNDULA_TEAM void respond(Gang& gang, double* values) const {
    push_shapes(gang, fluid, substep, values);
    tank::respond(gang, figures, fluid.space->wrenches, fluid.space->changes);
    find_face_velocities(gang, fluid, substep, fluid.space->changes, figures.space.expected,
                         values);
  }
};

}  // namespace undula::tank
