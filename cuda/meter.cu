#include "core/benchmark/meter.hpp"
#include "cuda/launch.cuh"
#include "cuda/memory.hpp"

namespace undula::cuda {
namespace {

using bench::Chains;
using bench::CopyBlock;

constexpr int block_size = 256;
constexpr int chain_count = 8;

/// Blocks of the arithmetic kernel for each multiprocessor: four times what any holds at once.
constexpr int blocks_each = 32;

/// A thread owns 16 bytes.
__global__ void __launch_bounds__(block_size)
    copy_blocks(const CopyBlock* __restrict__ from, CopyBlock* __restrict__ to,
                std::int64_t count) {
  if (const std::int64_t i = thread_in_grid(); i < count) {
    to[i] = from[i];
  }
}

/// A thread owns `chain_count` chains, in registers.
template <class Real>
__global__ void __launch_bounds__(block_size)
    multiply_and_add(Real factor, Real addend, int rounds, double* sums) {
  Real values[chain_count];
#pragma unroll
  for (int k = 0; k < chain_count; ++k) {
    values[k] = static_cast<Real>(k);
  }
  for (int done = 0; done < rounds; done += bench::unrolled_rounds) {
#pragma unroll
    for (int round = 0; round < bench::unrolled_rounds; ++round) {
#pragma unroll
      for (int k = 0; k < chain_count; ++k) {
        values[k] = values[k] * factor + addend;
      }
    }
  }
  double sum = 0;
#pragma unroll
  for (int k = 0; k < chain_count; ++k) {
    sum += values[k];
  }
  sums[thread_in_grid()] = sum;
}

/// An event on the current device that keeps the time.
class TimedEvent {
 public:
  TimedEvent() { check(cudaEventCreateWithFlags(&event_, cudaEventDefault), "creating an event"); }
  TimedEvent(const TimedEvent&) = delete;
  TimedEvent& operator=(const TimedEvent&) = delete;
  ~TimedEvent() { cudaEventDestroy(event_); }

  void record(StreamHandle stream) {
    check(cudaEventRecord(event_, static_cast<cudaStream_t>(stream)), "recording an event");
  }

  double seconds_since(const TimedEvent& earlier) const {
    check(cudaEventSynchronize(event_), "waiting for timed work");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, earlier.event_, event_), "reading the time");
    return 1e-3 * milliseconds;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

class CudaMeter final : public bench::Meter {
 public:
  /// The memory's device is current.
  explicit CudaMeter(const DeviceMemory& memory) : memory_(memory) {
    check(
        cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, memory.device()),
        "counting the multiprocessors");
  }

  void start(StreamHandle stream) override {
    const DeviceScope scope(memory_.device());
    started_.record(stream);
  }

  double stop(StreamHandle stream) override {
    const DeviceScope scope(memory_.device());
    stopped_.record(stream);
    return stopped_.seconds_since(started_);
  }

  int threads() const override { return multiprocessors_ * blocks_each * block_size; }
  int chains_per_thread(Precision) const override { return chain_count; }

  void copy(const CopyBlock* from, CopyBlock* to, std::int64_t count) override {
    const DeviceScope scope(memory_.device());
    launch(copy_blocks, cover(count, block_size), memory_.stream(), from, to, count);
  }

  void multiply_add(const Chains& chains) override {
    if (chains.precision == Precision::float32) {
      queue<float>(chains);
    } else {
      queue<double>(chains);
    }
  }

 private:
  template <class Real>
  void queue(const Chains& chains) {
    const DeviceScope scope(memory_.device());
    launch(multiply_and_add<Real>, cover(threads(), block_size), memory_.stream(),
           static_cast<Real>(chains.factor), static_cast<Real>(chains.addend), chains.rounds,
           chains.sums);
  }

  const DeviceMemory& memory_;
  int multiprocessors_ = 0;
  TimedEvent started_;
  TimedEvent stopped_;
};

std::unique_ptr<bench::Meter> open_meter(Memory& memory) {
  const auto& own = static_cast<const DeviceMemory&>(memory);
  const DeviceScope scope(own.device());
  return std::make_unique<CudaMeter>(own);
}

}  // namespace
}  // namespace undula::cuda

extern "C" [[gnu::visibility("default")]] const undula::bench::MeterPlugin*
undula_cuda_meter_plugin() {
  static constexpr undula::bench::MeterPlugin table{undula::bench::meter_plugin_version,
                                                    undula::cuda::open_meter};
  return &table;
}
