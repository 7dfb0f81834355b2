#include "core/benchmark/meter.hpp"

#include <cstring>

#include "core/run/stopwatch.hpp"
#include "cpu_reference/machine.hpp"
#include "cpu_reference/thread_pool.hpp"

namespace undula::cpu {
namespace {

using bench::Chains;
using bench::CopyBlock;

/// Enough to hide the latency of two or three units, and few enough for sixteen registers.
constexpr int registers = 12;

template <class Real, int bytes>
[[gnu::always_inline]] inline double sum_of_chains(const Chains& chains) {
  using Register [[gnu::vector_size(bytes)]] = Real;
  constexpr int width = bytes / sizeof(Real);
  const Register factor = Register{} + static_cast<Real>(chains.factor);
  const Register addend = Register{} + static_cast<Real>(chains.addend);
  Register lanes{};
  for (int lane = 0; lane < width; ++lane) {
    lanes[lane] = static_cast<Real>(lane);
  }
  Register values[registers];
#pragma GCC unroll 16
  for (int i = 0; i < registers; ++i) {
    values[i] = lanes + static_cast<Real>(i * width);
  }
  for (int round = 0; round < chains.rounds; ++round) {
#pragma GCC unroll 16
    for (Register& value : values) {
      value = value * factor + addend;
    }
  }
  double sum = 0;
#pragma GCC unroll 16
  for (const Register value : values) {
    for (int lane = 0; lane < width; ++lane) {
      sum += value[lane];
    }
  }
  return sum;
}

struct InstructionSet {
  int register_bytes;
  double (*sum)(const Chains& chains);
};

double sum_on_baseline(const Chains& chains) {
  return chains.precision == Precision::float32 ? sum_of_chains<float, 16>(chains)
                                                : sum_of_chains<double, 16>(chains);
}

#ifdef UNDULA_HAVE_AVX2
[[gnu::target("avx2,fma")]] double sum_on_avx2(const Chains& chains) {
  return chains.precision == Precision::float32 ? sum_of_chains<float, 32>(chains)
                                                : sum_of_chains<double, 32>(chains);
}

[[gnu::target("avx512f,fma")]] double sum_on_avx512(const Chains& chains) {
  return chains.precision == Precision::float32 ? sum_of_chains<float, 64>(chains)
                                                : sum_of_chains<double, 64>(chains);
}
#endif

/// That of the backend's kernels.
InstructionSet instruction_set() {
#ifdef UNDULA_HAVE_AVX2
  if (const int bytes = best_kernels().register_bytes; bytes > 16) {
    return {bytes, bytes == 64 ? sum_on_avx512 : sum_on_avx2};
  }
#endif
  return {16, sum_on_baseline};
}

class CpuMeter final : public bench::Meter {
 public:
  explicit CpuMeter(int threads) : pool_(threads > 0 ? threads : usable_cores()) {}

  void start(StreamHandle) override { watch_.lap(); }
  double stop(StreamHandle) override { return watch_.seconds(); }

  int threads() const override { return pool_.size(); }

  int chains_per_thread(Precision precision) const override {
    return registers * set_.register_bytes / (precision == Precision::float32 ? 4 : 8);
  }

  /// In one piece for each thread: the C library bypasses the cache only for large copies.
  void copy(const CopyBlock* from, CopyBlock* to, std::int64_t count) override {
    pool_.run(count, 1 + count / threads(), [=](int, std::int64_t first, std::int64_t last) {
      std::memcpy(to + first, from + first, (last - first) * sizeof(CopyBlock));
    });
  }

  void multiply_add(const Chains& chains) override {
    pool_.run(threads(), 1, [&](int, std::int64_t first, std::int64_t last) {
      for (std::int64_t thread = first; thread < last; ++thread) {
        chains.sums[thread] = set_.sum(chains);
      }
    });
  }

 private:
  InstructionSet set_ = instruction_set();
  Stopwatch watch_;
  ThreadPool pool_;
};

}  // namespace
}  // namespace undula::cpu

std::unique_ptr<undula::bench::Meter> undula::bench::open_cpu_meter(int threads) {
  return std::make_unique<cpu::CpuMeter>(threads);
}
