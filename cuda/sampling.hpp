#pragma once

#include <cuda_runtime_api.h>

#include "core/sampling/backend.hpp"

// The sampling array as kernels over the whole grid. Every pointer is to device memory and every
// count at least 1. Nothing here allocates or waits.
namespace undula::cuda {

struct SamplingInput {
  tank::SamplingRule rule;
  const tank::PlacedShape* shapes;
  const SamplingFace* faces;
  int shape_count;
  int face_count;
  int cell_count;
};

/// `space.arrays` must be filled. The number of samples ends up in `space.before_face[face_count]`.
/// `storage` is that of queue_scan, for one more than the faces or the cells.
void queue_sampling(const SamplingInput& input, const tank::SamplingSpace& space,
                    std::int32_t* storage, cudaStream_t stream);

/// Lowers `first_bad` to the first face that cannot be sampled.
void queue_packing(const FaceArrays& arrays, std::int32_t* first_bad, cudaStream_t stream);

void queue_sample_copy(const tank::SamplingSpace& space, std::int32_t* to, std::int64_t count,
                       cudaStream_t stream);

void queue_transfer(const tank::SamplingSpace& space, const Transfer& transfer,
                    cudaStream_t stream);

}  // namespace undula::cuda
