#pragma once

#include "core/batch/backends.hpp"
#include "core/host/arrays.hpp"
#include "core/sampling/backend.hpp"
#include "core/sampling/checks.hpp"

namespace undula {

struct Sampler::Parts {
  explicit Parts(const SamplerOptions& given) : options(given) {}

  SamplerOptions options;
  ChosenBackend chosen = choose_backend(options.backend, options.device);
  Device device = chosen.backend->device();
  std::unique_ptr<BackendSampler> sampler = chosen.backend->create_sampler(options.threads);
  Memory& memory = sampler->memory();
  tank::SamplingCapacity capacity{};
  PlacedLinks links;
  PlacedLinks next_links;  ///< They replace `links` once all input has been accepted.
  std::size_t face_count = 0;
  std::vector<std::int32_t> samples;

  // On the device, and of no use between calls.
  Staging faces{memory};
  Staging shapes{memory};
  Staging from{memory};
  Staging to{memory};

  tank::SamplingRule rule() const { return {options.cell, options.stride, options.edge_rule}; }

  void forget();
  void make_room(const tank::SamplingCapacity& needed);

  /// Room in `faces`.
  SamplingFace* room_for_faces(int count);

  /// Samples `next_links`, with faces that are on the device and have been checked.
  void sample(const SamplingFace* given, int count);

  /// The arrays have been checked.
  void transfer(const ConstArray& source, const Array& sink, int components, bool gathering);
};

}  // namespace undula
