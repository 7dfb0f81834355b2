// Patterns of access whose counts are known. Each runs as two blocks of two warps.

#include "tests/cuda_emulator/cases/case.cuh"

namespace undula::cuda {
namespace {

constexpr int threads = 128;
constexpr int words = 32 * threads;

struct Triple {
  int x, y, z;
};

struct alignas(16) Quad {
  int x, y, z, w;
};

template <class T>
__global__ void copy_whole(const T* in, T* out) {
  out[global_rank()] = in[global_rank()];
}

__global__ void sum_triple(const Triple* in, int* out) {
  const Triple& own = in[global_rank()];
  out[global_rank()] = own.z + own.x + own.y;
}

__global__ void sum_quad(const Quad* in, int* out) {
  const Quad& own = in[global_rank()];
  out[global_rank()] = own.w + own.x + own.z + own.y;
}

__device__ int word_at(const int* in, int index) {
  return in[index];
}

__global__ void sum_triple_by_calls(const int* in, int* out) {
  const int first = 3 * global_rank();
  out[global_rank()] = word_at(in, first) + word_at(in, first + 1) + word_at(in, first + 2);
}

/// Both branches use one function, but not together.
__global__ void call_by_half(const int* in, int* out) {
  if (threadIdx.x % warpSize < 16) {
    out[global_rank()] = word_at(in, global_rank());
  } else {
    atomicOr(&out[global_rank()], word_at(in, threads + global_rank()));
  }
}

template <int stride, int offset>
__global__ void pick(const int* in, int* out) {
  out[global_rank()] = in[stride * global_rank() + offset];
}

__global__ void sum_own_row(const int* in, int* out) {
  int total = 0;
  for (int i = 0; i < 8; ++i) {
    total += in[8 * global_rank() + i];
  }
  out[global_rank()] = total;
}

__global__ void branch_by_half(const int* in, int* out) {
  if (threadIdx.x % warpSize < 16) {
    out[global_rank()] = 1;
  } else {
    atomicAdd(&out[global_rank()], in[global_rank()]);
  }
}

/// Lane i goes round i + 1 times.
__global__ void loop_by_lane(const int* in, int* out) {
  int total = 0;
  for (unsigned i = 0; i <= threadIdx.x % warpSize; ++i) {
    total += in[i * threads + global_rank()];
  }
  out[global_rank()] = total;
}

/// One lane at a time, with a meeting in between.
__global__ void take_turns(const int* /*in*/, int* out) {
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    if (threadIdx.x % warpSize == lane) {
      out[global_rank()] = 1;
    }
    __syncwarp();
  }
}

__global__ void update_thrice(const int* in, int* out) {
  for (int i = 0; i < 3; ++i) {
    out[global_rank()] += in[global_rank()];
    __syncthreads();
  }
}

__global__ void reverse_in_shared(const int* in, int* out) {
  __shared__ int staged[threads / 2];
  staged[threadIdx.x] = in[global_rank()];
  __syncthreads();
  out[global_rank()] = staged[blockDim.x - 1 - threadIdx.x];
}

template <class In, class Out>
void run(void (*kernel)(const In*, Out*), cudaStream_t stream) {
  const DeviceBuffer<int> in = zeros(words, stream);
  const DeviceBuffer<int> out = zeros(words, stream);
  launch(kernel, cover(threads, threads / 2), stream, reinterpret_cast<const In*>(in.data()),
         reinterpret_cast<Out*>(out.data()));
  wait(stream);
}

UNDULA_CASE(patterns_of_access) {
  run(copy_whole<Triple>, stream);
  run(copy_whole<Quad>, stream);
  run(sum_triple, stream);
  run(sum_quad, stream);
  for (const auto kernel : {pick<1, 0>, pick<1, 1>, pick<2, 0>, pick<32, 0>, pick<0, 0>, pick<0, 0>,
                            sum_triple_by_calls, call_by_half, sum_own_row, branch_by_half,
                            loop_by_lane, take_turns, update_thrice, reverse_in_shared}) {
    run(kernel, stream);
  }
  return true;
}

}  // namespace
}  // namespace undula::cuda
