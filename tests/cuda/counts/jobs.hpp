// Small fixed jobs that between them launch every kernel.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <undula/array.hpp>

#include "tests/cuda_emulator/counts/counts.hpp"

namespace undula::test {

enum class JobKind {
  step,   ///< What a host repeats on the device. It may neither wait nor allocate.
  query,  ///< The host needs its result.
  rest,   ///< Only there for the kernels that no earlier job gives work to.
};

struct Job {
  std::string name;
  JobKind kind;
  std::int64_t host_waits = 0;
  std::int64_t allocations = 0;
  emulator::Counts counts{};
};

/// Counts `work`, after a run to warm up unless it is `rest`. `wait` waits for its kernels.
Job count_job(const std::string& name, JobKind kind, const std::function<void()>& work,
              const std::function<void()>& wait);

template <class Object>
  requires requires(Object object) { object.wait(); }
Job count_job(const std::string& name, JobKind kind, Object& object,
              const std::function<void()>& work) {
  return count_job(name, kind, work, [&] { object.wait(); });
}

template <class T>
Buffer on_device(const Device& device, const std::vector<T>& values) {
  Buffer buffer(device, element_type_of<T>(), {std::ssize(values)});
  buffer.upload(host_array(values));
  return buffer;
}

void count_worlds(std::vector<Job>& jobs);
void count_services(std::vector<Job>& jobs);
void count_validation(std::vector<Job>& jobs);

}  // namespace undula::test
