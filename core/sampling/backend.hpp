#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/sampling.hpp>

#include "core/sampling/space.hpp"

// What a backend implements for Sampler, which has checked every argument and makes no call that
// has nothing to do.
namespace undula {

struct SamplingJob {
  tank::SamplingRule rule;
  std::span<const tank::PlacedShape> shapes;
  std::span<const tank::SamplingArray> arrays;
  std::span<const SamplingFace> faces;
  int cell_count;
};

class DeviceSampler;  // See core/sampling/device.hpp.

class BackendSampler {
 public:
  virtual ~BackendSampler() = default;

  /// Replaces the working arrays, and so forgets the samples.
  virtual void reserve(const tank::SamplingCapacity& capacity) = 0;

  virtual void sample(const SamplingJob& job, std::vector<std::int32_t>& samples) = 0;
  virtual void interpolate(std::span<const double> at_samples, std::span<double> at_faces,
                           int components) = 0;
  virtual void gather_forces(std::span<const double> at_faces, std::span<double> at_samples,
                             int components) = 0;

  virtual void read(std::span<tank::MappedFace> faces, std::span<tank::Donors> donors) = 0;

  /// Null if the device is the host.
  virtual DeviceSampler* on_device() { return nullptr; }
};

}  // namespace undula
