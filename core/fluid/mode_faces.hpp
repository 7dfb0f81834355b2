#pragma once

#include "core/fluid/band.hpp"

// Between the grid's faces and the modes of elastic bodies. A face has the mode shapes of a near
// point of the deformed surface. Once in a substep they are put into *rows*, with a number for each
// mode: one row for each couple face along its normal, or three for each sample.
namespace undula::tank {

/// The displacements of a block of modes at a point, along a direction in the shape's frame.
UNDULA_HOST_DEVICE void shapes_along(const Skin& skin, const MeshPoint& point,
                                     const Vec3<double>& direction, int first_mode,
                                     double (&out)[mode_block]) {
  const std::int64_t stride = skin.mesh->stride;
  for (double& value : out) {
    value = 0;
  }
  for (int corner = 0; corner < 3 && point.corners.at[0] >= 0; ++corner) {
    const Vec3<double> share = weight_of(point, corner) * direction;
    const double* at = shapes_at(skin, point.corners.at[corner]) + first_mode;
    for (int k = 0; k < mode_block; ++k) {
      out[k] += share.x * at[k] + share.y * at[stride + k] + share.z * at[2 * stride + k];
    }
  }
}

template <class Real>
UNDULA_HOST_DEVICE float* mode_row(const FluidWorld<Real>& fluid, int row) {
  return fluid.space->mode_rows + std::int64_t{row} * fluid.model->mode_stride;
}

/// Where each shape's faces start or, with sampled coupling, its samples.
template <class Real>
UNDULA_HOST_DEVICE const std::int32_t* evaluated_starts(const FluidWorld<Real>& fluid) {
  return (fluid.model->sampled != 0 ? fluid.space->sample_ranges : fluid.space->face_ranges).shapes;
}

/// A cell's couple faces share the point that is nearest to its centre, so that their fluxes add up
/// to that through the surface in it. Points of their own would add the stretching of the solid
/// between them, an error of first order. A face needs its own where two shapes meet, and so does a
/// sample, whose takers' weights are those of its centre.
template <class Real>
UNDULA_HOST_DEVICE const MeshPoint& point_of(const FluidWorld<Real>& fluid,
                                             const CoupleFace& face) {
  const FluidSpace<Real>& space = *fluid.space;
  const Anchor& shared = anchor_of(space, space.band_of[face.cell], centre_anchor);
  const int axis = face.side / 2;
  const int holder = space.band_of[face.cell + face.side % 2 * fluid.model->grid.stride[axis]];
  const MeshPoint& own = anchor_of(space, holder, axis).point;
  const bool is_sample = fluid.model->sampled != 0 && own.corners.at[0] >= 0;
  return shared.shape == face.shape && !is_sample ? shared.point : own;
}

template <class Gang, class Real>
UNDULA_TEAM_CALL void form_mode_rows(Gang& gang, const FluidWorld<Real>& fluid,
                                     const Substep& substep) {
  const FluidModel& model = *fluid.model;
  const FluidSpace<Real>& space = *fluid.space;
  const bool sampled = model.sampled != 0;
  gang.for_each((sampled ? 3 : 1) * evaluated_starts(fluid)[model.elastic_shapes], [&](int row) {
    const CoupleFace& face = space.faces[sampled ? space.sampling.samples[row / 3] : row];
    const PlacedShape& shape = substep.shapes[face.shape];
    if (!vibrates(shape.skin)) {
      return;
    }
    const MeshPoint& point = point_of(fluid, face);
    const Vec3<double> direction =
        (sampled ? unit_vector(row % 3) : normal_of(face.side)) * shape.rotation;
    for (int first = 0; first < shape.skin->mesh->stride; first += mode_block) {
      double values[mode_block];
      shapes_along(*shape.skin, point, direction, first, values);
      for (int k = 0; k < mode_block; ++k) {
        mode_row(fluid, row)[first + k] = static_cast<float>(values[k]);
      }
    }
  });
}

/// What the modes add to a row's velocity, when all freedoms have these `rates`.
template <class Real>
UNDULA_HOST_DEVICE double row_velocity(const FluidWorld<Real>& fluid, const Skin& skin, int row,
                                       const double* rates) {
  const float* values = mode_row(fluid, row);
  const int count = skin.mesh->mode_count;
  rates += skin.first_freedom;
  double parts[mode_block] = {};
  int first = 0;
  for (; first + mode_block <= count; first += mode_block) {
    for (int k = 0; k < mode_block; ++k) {
      parts[k] += values[first + k] * rates[first + k];
    }
  }
  double total = 0;
  for (; first < count; ++first) {
    total += values[first] * rates[first];
  }
  for (const double part : parts) {
    total += part;
  }
  return total;
}

/// Two totals for each mode of a block.
struct ModeTotals {
  double first[mode_block];
  double second[mode_block];
};

/// For each elastic shape and block of its modes, calls `add(shape, item, first mode, totals)` on
/// its items, and then `store(skin, mode, first total, second total)`. The order is fixed.
template <class Gang, class Real, class Add, class Store>
UNDULA_TEAM void add_up_modes(Gang& gang, const FluidWorld<Real>& fluid, const Substep& substep,
                              const std::int32_t* starts, Add add, Store store) {
  const int blocks = fluid.model->mode_stride / mode_block;
  const int stride = fluid.model->mode_stride;
  double* parts = fluid.space->mode_parts;
  gang.for_each(fluid.model->elastic_shapes * mode_pieces * blocks, [&](int task) {
    const int index = task / blocks / mode_pieces;
    const int piece = task / blocks % mode_pieces;
    const int first = task % blocks * mode_block;
    const PlacedShape& shape = substep.shapes[index];
    if (!vibrates(shape.skin) || first >= shape.skin->mesh->stride) {
      return;
    }
    const std::int64_t count = starts[index + 1] - starts[index];
    const int end = starts[index] + static_cast<int>(count * (piece + 1) / mode_pieces);
    ModeTotals totals{};
    for (int i = starts[index] + static_cast<int>(count * piece / mode_pieces); i < end; ++i) {
      add(shape, i, first, totals);
    }
    double* out = parts + std::int64_t{2} * task * mode_block;
    for (int k = 0; k < mode_block; ++k, out += 2) {
      out[0] = totals.first[k];
      out[1] = totals.second[k];
    }
  });
  gang.for_each(fluid.model->elastic_shapes * stride, [&](int task) {
    const Skin* skin = substep.shapes[task / stride].skin;
    const int mode = task % stride;
    if (!vibrates(skin) || mode >= skin->mesh->mode_count) {
      return;
    }
    double totals[2] = {};
    for (int piece = 0; piece < mode_pieces; ++piece) {
      const double* part =
          parts + 2 * ((std::int64_t{task / stride} * mode_pieces + piece) * stride + mode);
      totals[0] += part[0];
      totals[1] += part[1];
    }
    store(*skin, mode, totals[0], totals[1]);
  });
}

/// Leaves in the skins what the faces' impulses give each mode. With sampled coupling they are
/// those in `sample_vectors`.
template <class Gang, class Real>
UNDULA_TEAM_CALL void push_modes(Gang& gang, const FluidWorld<Real>& fluid, const Substep& substep,
                                 const double* impulses) {
  const bool sampled = fluid.model->sampled != 0;
  const Vec3<double>* at_samples = fluid.space->sample_vectors;
  add_up_modes(
      gang, fluid, substep, evaluated_starts(fluid),
      [&](const PlacedShape&, int item, int first, ModeTotals& totals) {
        for (int axis = 0; axis < (sampled ? 3 : 1); ++axis) {
          const float* values = mode_row(fluid, sampled ? 3 * item + axis : item) + first;
          const double impulse = sampled ? component(at_samples[item], axis) : impulses[item];
          for (int k = 0; k < mode_block; ++k) {
            totals.first[k] += impulse * values[k];
          }
        }
      },
      [](const Skin& skin, int mode, double total, double) { skin.impulses[mode] = total; });
}

/// Adds the modes' part to the velocities of the faces, or of the samples in `sample_vectors`.
template <class Gang, class Real>
UNDULA_TEAM_CALL void add_vibration(Gang& gang, const FluidWorld<Real>& fluid,
                                    const Substep& substep, const double* rates,
                                    double* velocities) {
  const FluidSpace<Real>& space = *fluid.space;
  const bool sampled = fluid.model->sampled != 0;
  gang.for_each(evaluated_starts(fluid)[fluid.model->elastic_shapes], [&](int item) {
    const Skin* skin =
        substep.shapes[space.faces[sampled ? space.sampling.samples[item] : item].shape].skin;
    for (int axis = 0; vibrates(skin) && axis < (sampled ? 3 : 1); ++axis) {
      const double speed = row_velocity(fluid, *skin, sampled ? 3 * item + axis : item, rates);
      if (sampled) {
        space.sample_vectors[item] += speed * unit_vector(axis);
      } else {
        velocities[item] += speed;
      }
    }
  });
}

/// Leaves in the skins the viscous load and drag on each mode, from those of the wall nodes.
template <class Gang, class Real>
UNDULA_TEAM_CALL void rub_modes(Gang& gang, const FluidWorld<Real>& fluid, const Substep& substep) {
  const FluidSpace<Real>& space = *fluid.space;
  const double mass = fluid.state->density * fluid.model->cell * square(fluid.model->cell);
  add_up_modes(
      gang, fluid, substep, space.node_ranges.shapes,
      [&](const PlacedShape& shape, int index, int first, ModeTotals& totals) {
        const WallNode& node = space.nodes[index];
        const Anchor& anchor = anchor_of(space, node.band, node.axis);
        double values[mode_block];
        shapes_along(*shape.skin, anchor.point, unit_vector(node.axis) * shape.rotation, first,
                     values);
        for (int k = 0; k < mode_block; ++k) {
          totals.first[k] += anchor.acceleration * values[k];
          totals.second[k] += anchor.drag * square(values[k]);
        }
      },
      [mass](const Skin& skin, int mode, double load, double drag) {
        skin.loads[mode] = mass * load;
        skin.drags[mode] = mass * drag;
      });
}

}  // namespace undula::tank
