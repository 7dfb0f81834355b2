#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <undula/benchmark.hpp>
#include <undula/scene.hpp>

#include "core/batch/backend.hpp"
#include "core/benchmark/meter.hpp"

namespace undula::bench {

/// What the jobs of one benchmark share.
struct Context {
  BenchmarkOptions options;  ///< Its backend is never `automatic`.
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Memory> memory;
  std::unique_ptr<Meter> meter;
  std::map<std::string, Scene> solved_scenes{};  ///< With their modes, by their text.

  bool is_single() const { return options.precision == Precision::float32; }
  double real_bytes() const { return is_single() ? sizeof(float) : sizeof(double); }
  ElementType real_type() const {
    return is_single() ? ElementType::float32 : ElementType::float64;
  }
};

struct Check {
  double error;
  double tolerance;
  const char* measure;

  bool passed() const { return error <= tolerance; }
};

/// Of one run.
struct Counts {
  double items;
  double bytes;
  double operations;
};

/// One job at one size, with its inputs on the device.
class Workload {
 public:
  virtual ~Workload() = default;

  /// Runs the work, and compares its result with one that was found another way.
  virtual Check check() = 0;

  /// What is timed. On a GPU it queues work on stream().
  virtual void run() = 0;
  virtual StreamHandle stream() = 0;

  /// Comes before each run, untimed. Returns false if runs can follow each other without it.
  virtual bool restart() { return false; }

  /// After a run: throws Error if it did not do what it is meant to measure.
  virtual void check_end() {}

  /// After a run.
  virtual Counts counts() = 0;
};

/// Numbers on the device. Whoever queued work on them waits for it before they are read or freed.
class DeviceArray {
 public:
  /// Zeros.
  DeviceArray(const Context& context, ElementType type, std::int64_t size)
      : memory_(context.backend->create_memory()),
        array_{memory_->allocate(size * size_of(type)), size, type, Location::device} {
    memory_->wait();
  }

  template <class T>
  DeviceArray(const Context& context, const std::vector<T>& values)
      : DeviceArray(context, element_type_of<T>(), std::ssize(values)) {
    upload(*memory_, static_cast<T*>(array_.data), values);
  }

  /// In the benchmark's precision.
  static DeviceArray of_reals(const Context& context, const std::vector<double>& values) {
    return context.is_single()
               ? DeviceArray(context, std::vector<float>(values.begin(), values.end()))
               : DeviceArray(context, values);
  }

  const Array& array() const { return array_; }

  template <class T>
  std::vector<T> read(std::int64_t first, std::int64_t count) const {
    return download(*memory_, static_cast<const T*>(array_.data) + first, count);
  }

  std::vector<double> read_reals(std::int64_t first, std::int64_t count) const {
    if (array_.type == ElementType::float64) {
      return read<double>(first, count);
    }
    const std::vector<float> values = read<float>(first, count);
    return {values.begin(), values.end()};
  }

 private:
  std::unique_ptr<Memory> memory_;
  Array array_;
};

/// The index-th of a fixed sequence that spreads evenly over [-1, 1).
inline double scattered(std::int64_t index) {
  constexpr std::uint64_t golden_step = 0x9E3779B97F4A7C15;
  return static_cast<double>(golden_step * static_cast<std::uint64_t>(index + 1) >> 11) * 0x1p-52 -
         1;
}

/// The first `count` of them, times `amplitude`.
inline std::vector<double> scattered_values(std::int64_t count, double amplitude) {
  std::vector<double> values(count);
  for (std::int64_t i = 0; i < count; ++i) {
    values[i] = amplitude * scattered(i);
  }
  return values;
}

}  // namespace undula::bench
