#pragma once

#include "core/figure/host.hpp"
#include "core/host/backend_worlds.hpp"
#include "core/tank/model.hpp"

// What a backend implements for tank worlds, in the manner of core/batch/backend.hpp.
namespace undula::tank {

/// The state of consecutive worlds on the host, which any backend and precision can take.
struct TankRecords {
  /// All zeros.
  TankRecords(const TankModelView& model, std::int64_t count) : worlds(count) {
    for_each_record(arrays, model,
                    [&](auto*& array, std::int64_t entries) { memory(array, worlds * entries); });
  }

  std::int64_t worlds;
  TankArrays<double> arrays{};
  figure::HostArrays memory;
};

class BackendTankBatch : public BackendWorlds {
 public:
  virtual void write_worlds(std::int64_t first, const TankRecords& records) = 0;
  virtual TankRecords read_worlds(std::int64_t first, std::int64_t count) = 0;

  /// Queues probe_faces() for one world of a fluid with figures. `out` is on the device.
  virtual void probe_faces(std::int64_t world, double* out) = 0;
};

template <class Real>
std::int64_t bytes_per_world(const TankModelView& model) {
  TankArrays<Real> arrays{};
  std::int64_t bytes = 0;
  for_each_record(arrays, model,
                  [&]<class T>(T*, std::int64_t entries) { bytes += entries * sizeof(T); });
  return bytes;
}

/// A gang's share of an array is a multiple of this many entries, so that gangs share no cache
/// line.
inline std::int64_t padded_entries(std::int64_t entries) {
  constexpr std::int64_t multiple = 64;
  return (entries + multiple - 1) / multiple * multiple;
}

template <class Real>
std::int64_t bytes_per_gang(const TankModelView& model) {
  TankSpace<Real> space{};
  std::int64_t bytes = sizeof(space);
  for_each_buffer(space, model, [&]<class T>(T*, std::int64_t entries) {
    bytes += padded_entries(entries) * sizeof(T);
  });
  return bytes;
}

}  // namespace undula::tank
