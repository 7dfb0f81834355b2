#include "cuda/sampling.hpp"

#include "core/sampling/stranded.hpp"
#include "core/sampling/transfer.hpp"
#include "cuda/gang.cuh"
#include "cuda/records.cuh"
#include "cuda/scan.hpp"

// The phases of core/sampling/phases.hpp, a kernel each. Unless a kernel says otherwise, a thread
// owns a face. The host does not know the number of samples, so the faces bound those grids.
namespace undula::cuda {
namespace {

using tank::SamplingSpace;

constexpr int block_size = 256;

__device__ inline int item() {
  return static_cast<int>(thread_in_grid());
}

/// A thread owns an array cell.
__global__ void __launch_bounds__(block_size)
    clear_arrays(SamplingInput input, SamplingSpace space) {
  if (item() < input.cell_count) {
    clear_cell(space, item());
  }
  if (item() == 0) {
    clear_totals(space, input.face_count, input.cell_count);
  }
}

__global__ void __launch_bounds__(block_size) map_faces(SamplingInput input, SamplingSpace space) {
  if (item() < input.face_count) {
    const SamplingFace face = input.faces[item()];
    tank::map_face<Gang>(space, input.rule, input.shapes, face.link,
                         {face.centre[0], face.centre[1], face.centre[2]}, item());
  }
}

__global__ void __launch_bounds__(block_size)
    elect_faces(SamplingInput input, SamplingSpace space) {
  if (item() < input.face_count) {
    tank::elect_face<Gang>(space, input.rule, item());
  }
}

__global__ void __launch_bounds__(block_size)
    mark_samples(SamplingInput input, SamplingSpace space) {
  if (item() < input.face_count) {
    mark_face(space, input.rule, item());
  }
}

/// A thread owns a link.
__global__ void __launch_bounds__(block_size)
    ensure_samples(SamplingInput input, SamplingSpace space) {
  if (item() < input.shape_count) {
    ensure_sample(space, item());
  }
}

__global__ void __launch_bounds__(block_size)
    list_samples(SamplingInput input, SamplingSpace space) {
  if (item() < input.face_count) {
    list_face(space, item());
  }
}

__global__ void __launch_bounds__(block_size)
    choose_donors(SamplingInput input, SamplingSpace space) {
  if (item() < input.face_count) {
    tank::find_donors<Gang>(space, input.rule, item());
  }
}

/// A thread owns a leaf of the tree.
__global__ void __launch_bounds__(block_size)
    bound_sample_leaves(SamplingInput input, SamplingSpace space, int leaves) {
  if (item() < leaves && *space.stranded > 0) {
    bound_leaf(space, leaves, space.before_face[input.face_count], item());
  }
}

/// A thread owns a node of the level that has `width` of them. A block goes on upwards, as far as
/// its nodes have ancestors of their own.
__global__ void __launch_bounds__(block_size) bound_sample_nodes(SamplingSpace space, int width) {
  if (*space.stranded == 0) {
    return;
  }
  for (unsigned share = width / gridDim.x; share > 0; share /= 2) {
    if (threadIdx.x < share) {
      bound_node(space, static_cast<int>((gridDim.x + blockIdx.x) * share + threadIdx.x));
    }
    __syncthreads();
  }
}

__global__ void __launch_bounds__(block_size)
    rescue_faces(SamplingInput input, SamplingSpace space, int leaves) {
  if (item() < input.face_count && *space.stranded > 0) {
    tank::rescue_face<Gang>(space, leaves, item());
  }
}

__global__ void __launch_bounds__(block_size)
    enlist_takers(SamplingInput input, SamplingSpace space) {
  if (item() < input.face_count) {
    tank::enlist_taker<Gang>(space, item());
  }
}

/// A thread owns a sample.
__global__ void __launch_bounds__(block_size)
    order_takers(SamplingInput input, SamplingSpace space) {
  if (item() < space.before_face[input.face_count]) {
    settle_takers(space, item());
  }
}

__global__ void __launch_bounds__(block_size)
    pack_given_faces(FaceArrays arrays, std::int32_t* first_bad) {
  const int first = item() - item() % lane_count;
  const int count = min(int{lane_count}, arrays.face_count - first);
  if (count <= 0) {
    return;
  }
  const auto centre = read_records<Vec3<double>, block_size>(
      count, [&](int k) { return arrays.centres[std::int64_t{3} * first + k]; });
  const std::int32_t link = arrays.links[min(item(), first + count - 1)];
  struct Words {
    Vec3<double> centre;
    std::int32_t link;
    std::int32_t padding;
  };
  static_assert(sizeof(Words) == sizeof(SamplingFace) &&
                offsetof(Words, link) == offsetof(SamplingFace, link));
  write_records<std::uint64_t, block_size>(reinterpret_cast<Words*>(arrays.faces + first), count,
                                           Words{centre, link, 0});
  if (item() < arrays.face_count && !can_sample(arrays, centre, link)) {
    atomicMin(first_bad, item());
  }
}

/// A thread owns a sample.
__global__ void __launch_bounds__(block_size)
    copy_sample_list(SamplingSpace space, std::int32_t* to, std::int64_t count) {
  if (item() < count) {
    to[item()] = space.samples[item()];
  }
}

__device__ inline void transfer_own_component(const SamplingSpace& space,
                                              const Transfer& transfer) {
  if (const std::int64_t i = thread_in_grid(); i < transfer.count * transfer.components) {
    transfer_component(space, transfer, static_cast<int>(i / transfer.components),
                       static_cast<int>(i % transfer.components));
  }
}

/// A thread owns one component of a face.
__global__ void __launch_bounds__(block_size)
    interpolate_faces(SamplingSpace space, Transfer transfer) {
  transfer.gathering = false;
  transfer_own_component(space, transfer);
}

/// A thread owns one component of a sample.
__global__ void __launch_bounds__(block_size)
    gather_at_samples(SamplingSpace space, Transfer transfer) {
  transfer.gathering = true;
  transfer_own_component(space, transfer);
}

void queue_rescue(const SamplingInput& input, const SamplingSpace& space, cudaStream_t stream) {
  const int leaves = tank::tree_leaves(input.face_count);
  launch(bound_sample_leaves, cover(leaves, block_size), stream, input, space, leaves);
  for (int width = leaves / 2; width > 0; width /= 2 * block_size) {
    launch(bound_sample_nodes, cover(width, block_size), stream, space, width);
  }
  launch(rescue_faces, cover(input.face_count, block_size), stream, input, space, leaves);
}

}  // namespace

void queue_sampling(const SamplingInput& input, const SamplingSpace& space, std::int32_t* storage,
                    cudaStream_t stream) {
  const LaunchShape faces = cover(input.face_count, block_size);
  launch(clear_arrays, cover(input.cell_count, block_size), stream, input, space);
  launch(map_faces, faces, stream, input, space);
  launch(elect_faces, faces, stream, input, space);
  launch(mark_samples, faces, stream, input, space);
  if (!input.rule.edge_rule) {
    launch(ensure_samples, cover(input.shape_count, block_size), stream, input, space);
  }
  queue_scan(space.before_cell, input.cell_count + 1, storage, stream);
  queue_scan(space.before_face, input.face_count + 1, storage, stream);
  launch(list_samples, faces, stream, input, space);
  launch(choose_donors, faces, stream, input, space);
  queue_rescue(input, space, stream);
  queue_scan(space.taker_starts, input.face_count + 1, storage, stream);
  launch(enlist_takers, faces, stream, input, space);
  launch(order_takers, faces, stream, input, space);
}

void queue_packing(const FaceArrays& arrays, std::int32_t* first_bad, cudaStream_t stream) {
  launch(pack_given_faces, cover(arrays.face_count, block_size), stream, arrays, first_bad);
}

void queue_sample_copy(const SamplingSpace& space, std::int32_t* to, std::int64_t count,
                       cudaStream_t stream) {
  launch(copy_sample_list, cover(count, block_size), stream, space, to, count);
}

void queue_transfer(const SamplingSpace& space, const Transfer& transfer, cudaStream_t stream) {
  launch(transfer.gathering ? gather_at_samples : interpolate_faces,
         cover(transfer.count * transfer.components, block_size), stream, space, transfer);
}

}  // namespace undula::cuda
