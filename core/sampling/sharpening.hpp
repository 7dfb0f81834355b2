#pragma once

#include "core/sampling/phases.hpp"

// Interpolation, W, averages over donors and so flattens a curved field, such as a mode. Going to
// the faces and back, D^-1 W^T W with D the sum of each sample's weights, flattens it twice as
// much. Adding half of what that takes away therefore cancels the flattening of W, to leading
// order, and leaves a constant as it is.
namespace undula::tank {

/// The samples and faces of the first few shapes.
struct SampledPart {
  int samples;
  int faces;
};

UNDULA_HOST_DEVICE double total_weight(const SamplingSpace& space, int sample) {
  double total = 0;
  for (int i = space.taker_starts[sample], end = space.taker_starts[sample + 1]; i < end; ++i) {
    total += space.taker_weights[i];
  }
  return total;
}

/// Before interpolate(). Overwrites the part's `at_faces`.
template <class Gang>
UNDULA_TEAM_CALL void sharpen(Gang& gang, const SamplingSpace& space, const SampledPart& part,
                              Vec3<double>* at_samples, Vec3<double>* at_faces) {
  interpolate(gang, space, part.faces, at_samples, at_faces);
  gang.for_each(part.samples, [&](int sample) {
    at_samples[sample] = 1.5 * at_samples[sample] -
                         (0.5 / total_weight(space, sample)) * gathered(space, sample, at_faces);
  });
}

/// The transpose of sharpen(), which is D sharpen D^-1. After gather_forces().
template <class Gang>
UNDULA_TEAM_CALL void sharpen_forces(Gang& gang, const SamplingSpace& space,
                                     const SampledPart& part, Vec3<double>* at_samples,
                                     Vec3<double>* at_faces) {
  gang.for_each(part.samples, [&](int sample) {
    at_samples[sample] = (1 / total_weight(space, sample)) * at_samples[sample];
  });
  sharpen(gang, space, part, at_samples, at_faces);
  gang.for_each(part.samples, [&](int sample) {
    at_samples[sample] = total_weight(space, sample) * at_samples[sample];
  });
}

}  // namespace undula::tank
