#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <span>

#include "core/dynamics/inspection.hpp"
#include "core/host/access.hpp"
#include "cuda/runtime.hpp"

struct cublasContext;

namespace undula::cuda {

/// Deformed surfaces for many worlds, as one matrix product U = Psi Q for each tile of worlds.
/// cuBLAS may round differently for another matrix shape, so the last tile is padded to full size.
template <class Real>
class VertexReader {
 public:
  /// Queues the work. `shapes` are the host's copies of the bodies'.
  void read(const BatchView<Real>& batch, std::span<const ShapeView<Real>> shapes,
            const Access& reading, cudaStream_t stream);

 private:
  struct Destroy {
    void operator()(cublasContext* handle) const;
  };

  /// Once, with room for any body, as captured graphs keep the addresses.
  void allocate(std::span<const ShapeView<Real>> shapes);
  void multiply(const ShapeView<Real>& shape, int tile, cudaStream_t stream);

  std::unique_ptr<cublasContext, Destroy> handle_;  ///< Made on first use, since that is slow.
  DeviceBuffer<Real> coordinates_;
  DeviceBuffer<Real> displacements_;
};

extern template class VertexReader<float>;
extern template class VertexReader<double>;

}  // namespace undula::cuda
