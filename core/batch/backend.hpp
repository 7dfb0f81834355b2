#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <undula/devices.hpp>

#include "core/batch/model.hpp"
#include "core/collision/backend.hpp"
#include "core/collision/backend_tree.hpp"
#include "core/dynamics/inspection.hpp"
#include "core/host/backend_worlds.hpp"

// What a backend implements. Every call covers many worlds, and reports failure by throwing Error.
// Work may be queued; calls that give data to the host wait for it.
namespace undula {

namespace tank {
struct TankModel;
class BackendTankBatch;
}  // namespace tank

/// All that determines the future of consecutive worlds, in a form that any backend and precision
/// can take. See BatchView for the layouts.
struct WorldRecords {
  std::vector<WorldStatus> status;
  std::vector<std::int64_t> clock;
  std::vector<Vec3<double>> gravity;
  std::vector<double> container_friction;
  std::vector<TimedForce> forces;
  std::vector<BodyParameters<double>> parameters;
  std::vector<BodyState<double>> states;
  std::vector<double> modes;
  std::vector<StoredContact<double>> contacts;  ///< These three may be empty if none is in use.
  std::vector<Pair<double>> pairs;
  std::vector<StoredManifold<double>> manifolds;
  std::vector<HostLoad<double>> host_loads;
  std::vector<DrivenFixture> driven;
  std::vector<double> modal_loads;  ///< Empty until a batch has had vertex forces.
};

class BackendBatch : public BackendWorlds {
 public:
  virtual void write_worlds(std::int64_t first, const WorldRecords& records) = 0;
  virtual WorldRecords read_worlds(std::int64_t first, std::int64_t count) = 0;

  /// Collision detection alone, for one body of the first `out.size()` worlds, moved by `offset`.
  virtual void detect(int body, const Vec3<double>& offset, std::span<Detection> out) = 0;
};

class BackendSampler;  // See core/sampling/backend.hpp.

struct BatchSize {
  std::int64_t worlds;
  Precision precision;
  int threads;  ///< 0 for every core.
};

/// One device. What it creates may outlive it.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Device device() const = 0;
  virtual std::int64_t free_bytes() const = 0;
  virtual std::unique_ptr<Memory> create_memory() = 0;
  virtual std::unique_ptr<BackendBatch> create_batch(const Model& model, const BatchSize& size) = 0;
  virtual std::unique_ptr<tank::BackendTankBatch> create_tank_batch(const tank::TankModel& model,
                                                                    const BatchSize& size) = 0;
  virtual std::unique_ptr<BackendTree> create_tree(std::span<const Aabb> boxes) = 0;
  virtual std::unique_ptr<BackendCollider> create_collider(MeshSet&& meshes,
                                                           const ColliderOptions& options) = 0;
  virtual std::unique_ptr<BackendSampler> create_sampler(int threads) = 0;
};

std::unique_ptr<Backend> open_cpu_backend();

/// Raise this with any change to a type that this header or core/tank/backend.hpp reaches: the
/// plug-in shares them all.
inline constexpr int plugin_version = 9;

/// What the CUDA plug-in's one exported function returns.
struct PluginTable {
  int version;
  int (*device_count)();
  std::unique_ptr<Backend> (*open)(int device);
};

inline constexpr const char* plugin_entry_name = "undula_cuda_plugin";

}  // namespace undula
