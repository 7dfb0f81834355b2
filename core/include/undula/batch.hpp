#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <undula/devices.hpp>
#include <undula/mesh.hpp>
#include <undula/modes.hpp>
#include <undula/scene.hpp>
#include <undula/state.hpp>

namespace undula {

struct BatchOptions {
  BackendKind backend = BackendKind::automatic;
  Precision precision = Precision::float32;
  std::int64_t worlds = 0;       ///< 0 takes the scene's count.
  std::int64_t first_world = 0;  ///< The scene's index of this batch's world 0, for `[vary]`.
  int threads = 0;               ///< CPU threads; 0 uses every core.
  int device = 0;                ///< Which GPU.
};

/// Called on the caller's thread while set-up solves for the named body's modes.
using ModalCallback = std::function<void(const std::string& body, const ModalProgress&)>;

/// "ok", or one word for the failure.
std::string_view status_name(WorldStatus status);

/// What a status means and what to change.
std::string_view status_advice(WorldStatus status);

/// The state of many independent worlds of one scene, on one device.
class Batch {
 public:
  /// Reads the meshes, computes their modes and sets every world to its start. Throws InputError
  /// for a bad scene, a missing backend, a batch that cannot fit or a body outside its container.
  explicit Batch(const Scene& scene, const BatchOptions& options = {});
  Batch(const Scene& scene, const BatchOptions& options, const ModalCallback& on_modal_progress);
  Batch(Batch&&) noexcept;
  Batch& operator=(Batch&&) noexcept;
  ~Batch();

  /// Advances every world by `count` steps. On a GPU this only queues the work.
  void step(std::int64_t count = 1);

  /// Returns when all queued steps are done.
  void wait();

  /// The shape of a field for one world. `body` matters for the fields of one body.
  std::vector<std::int64_t> shape(Field field, int body = 0) const;

  /// Copies a field of consecutive worlds, from `first` on, to the host. The size of `out` decides
  /// how many: it is a whole number of worlds.
  void read(Field field, std::span<float> out, int body = 0, std::int64_t first = 0);
  void read(Field field, std::span<double> out, int body = 0, std::int64_t first = 0);

  /// A field of all worlds.
  std::vector<double> read(Field field, int body = 0);

  /// Sets `joints`, `joint_velocities` or `fluid_velocity` in consecutive worlds, from `first` on.
  /// A figure's root stays as it is, and a world that has failed stays frozen.
  void write(Field field, std::span<const double> values, int body = 0, std::int64_t first = 0);

  /// What happened so far in consecutive worlds, from `first` on.
  void read(std::span<WorldReport> out, std::int64_t first = 0);
  std::vector<WorldReport> reports();

  std::int64_t worlds() const;
  std::int64_t steps_taken() const;

  /// A body's surface at rest and at scale 1, about its centre of mass, in the order of `vertices`.
  const SurfaceMesh& surface(int body) const;

  /// A figure's joints in the order of `joints`, and its links in that of `link_poses`. Both are
  /// empty in a scene of elastic bodies.
  std::vector<std::string> joint_names(int body) const;
  std::vector<std::string> link_names(int body) const;

  const Device& device() const;
  const std::string& device_reason() const;  ///< Why this device was chosen.
  std::int64_t bytes_per_world() const;
  const std::vector<std::string>& warnings() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula
