#include "core/benchmark/ceilings.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/benchmark/timing.hpp"

namespace undula::bench {
namespace {

class Copy final : public Workload {
 public:
  Copy(Context& context, std::int64_t blocks)
      : context_(context),
        blocks_(blocks),
        from_(context, numbered(words())),
        to_(context, ElementType::int32, words()) {}

  Check check() override {
    run();
    context_.memory->wait();
    constexpr std::int64_t piece = 1 << 20;
    double wrong = 0;
    for (std::int64_t first = 0; first < words(); first += piece) {
      std::int64_t expected = first;
      for (const std::int32_t word : to_.read<std::int32_t>(first, min(piece, words() - first))) {
        wrong += word == ++expected ? 0 : 1;
      }
    }
    return {wrong, 0, "words of a copy that differ"};
  }

  void run() override {
    context_.meter->copy(static_cast<const CopyBlock*>(from_.array().data),
                         static_cast<CopyBlock*>(to_.array().data), blocks_);
  }

  StreamHandle stream() override { return context_.memory->stream_handle(); }
  Counts counts() override { return {2 * static_cast<double>(blocks_ * sizeof(CopyBlock)), 0, 0}; }

 private:
  static std::vector<std::int32_t> numbered(std::int64_t count) {
    std::vector<std::int32_t> values(count);
    std::iota(values.begin(), values.end(), 1);
    return values;
  }

  std::int64_t words() const { return blocks_ * std::ssize(CopyBlock{}.words); }

  Context& context_;
  std::int64_t blocks_;
  DeviceArray from_;
  DeviceArray to_;
};

/// Each round adds 1, so every chain stays a whole number that a float holds exactly.
class MultiplyAdd final : public Workload {
 public:
  MultiplyAdd(Context& context, Precision precision, int rounds)
      : context_(context),
        sums_(context, ElementType::float64, context.meter->threads()),
        chains_{precision, rounds, 1, 1, static_cast<double*>(sums_.array().data)},
        each_(context.meter->chains_per_thread(precision)) {}

  Check check() override {
    run();
    context_.memory->wait();
    const double expected = each_ * ((each_ - 1) / 2 + chains_.rounds);
    const std::vector<double> sums = sums_.read_reals(0, sums_.array().size);
    return {static_cast<double>(std::ssize(sums) - std::ranges::count(sums, expected)), 0,
            "threads whose multiply-adds are wrong"};
  }

  void run() override { context_.meter->multiply_add(chains_); }
  StreamHandle stream() override { return context_.memory->stream_handle(); }
  Counts counts() override {
    return {2 * each_ * chains_.rounds * context_.meter->threads(), 0, 0};
  }

 private:
  Context& context_;
  DeviceArray sums_;
  Chains chains_;
  double each_;
};

double best_rate(const Context& context, Workload&& workload) {
  if (const Check check = workload.check(); !check.passed()) {
    throw Error(fmt::format("the device is faulty: {} {}", check.error, check.measure));
  }
  if (context.options.check_only) {
    return 0;
  }
  return workload.counts().items / std::ranges::min(time_workload(context, workload));
}

}  // namespace

Ceilings measure_ceilings(Context& context) {
  // Each of the copy's two arrays is ten times an H100's cache. A small device gives what it can.
  constexpr std::int64_t copy_bytes = std::int64_t{512} << 20;
  constexpr std::int64_t checked_blocks = 1000;
  constexpr int cpu_rounds = 1 << 22;
  constexpr int gpu_rounds = 1 << 13;
  const bool check_only = context.options.check_only;
  const std::int64_t blocks =
      min(copy_bytes, context.backend->free_bytes() / 4) / std::int64_t{sizeof(CopyBlock)};
  const int rounds = check_only                  ? unrolled_rounds
                     : context.memory->is_host() ? cpu_rounds
                                                 : gpu_rounds;
  Ceilings ceilings;
  ceilings.copy_bytes_per_second =
      best_rate(context, Copy(context, check_only ? checked_blocks : max(blocks, checked_blocks)));
  ceilings.single_operations_per_second =
      best_rate(context, MultiplyAdd(context, Precision::float32, rounds));
  ceilings.double_operations_per_second =
      best_rate(context, MultiplyAdd(context, Precision::float64, rounds));
  return ceilings;
}

}  // namespace undula::bench
