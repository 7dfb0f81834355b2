#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <vector>

#include "core/dynamics/inspection.hpp"
#include "core/host/access.hpp"
#include "cuda/memory.hpp"

struct cublasContext;

namespace undula::cuda {

/// Deformed surfaces for many worlds. A shape with few modes takes one kernel (expansion.cuh). One
/// with many takes a product U = Psi Q in cuBLAS for each tile of worlds; cuBLAS may round
/// differently for another matrix shape, so the last tile is padded to full size.
template <class Real>
class VertexReader {
 public:
  /// `shapes` are the host's copies of the model's.
  VertexReader(DeviceMemory& memory, std::vector<ShapeView<Real>> shapes);

  /// Queues the work, for a body of that shape.
  void read(const BatchView<Real>& batch, int shape_index, const Access& reading,
            cudaStream_t stream);

 private:
  struct Destroy {
    void operator()(cublasContext* handle) const;
  };

  /// Once, with room for any body, as captured graphs keep the addresses.
  void start_cublas();
  void multiply(const ShapeView<Real>& shape, const Real* table, int tile, cudaStream_t stream);

  std::vector<ShapeView<Real>> shapes_;
  std::vector<const Real*> tables_;                 ///< [shape][rest, then each mode][3 x vertex]
  std::unique_ptr<cublasContext, Destroy> handle_;  ///< Made on first use, since that is slow.
  DeviceBuffer<Real> coordinates_;
  DeviceBuffer<Real> displacements_;
};

extern template class VertexReader<float>;
extern template class VertexReader<double>;

}  // namespace undula::cuda
