#pragma once

#include <span>
#include <vector>

#include <undula/sampling.hpp>

#include "core/sampling/space.hpp"

namespace undula::cpu {

/// The paper's interpolation, as a baseline. Faces are filled row by row of their array, and each
/// becomes a donor of those that follow, so none of it can run in parallel.
class SequentialFill {
 public:
  /// `faces` are those that `sampler` was last given.
  SequentialFill(const Sampler& sampler, std::span<const SamplingFace> faces);

  /// As Sampler::interpolate(), but nothing is checked.
  void interpolate(std::span<const double> at_samples, std::span<double> at_faces,
                   int components = 1) const;

 private:
  struct Step {
    std::int32_t face;
    tank::Donors donors;  ///< These are faces.
  };

  std::vector<std::int32_t> samples_;
  std::vector<Step> steps_;
};

}  // namespace undula::cpu
