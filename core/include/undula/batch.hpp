#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <undula/array.hpp>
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

/// The field's name in this API, such as "angular_velocity".
std::string_view field_name(Field field);

/// Throws InputError, with a suggestion, if no field has the name.
Field field_named(std::string_view name);

/// Whether a field belongs to the one body that a call names.
bool is_of_one_body(Field field);

/// Where read_contacts() puts the first `capacity` contacts of each world. Places beyond a world's
/// count get -1 and 0. All three arrays are in the same location.
struct ContactArrays {
  int capacity = 0;
  Array counts;  ///< [W] int32. All that the world has, which may be more than `capacity`.
  /// [W, capacity, 2] int32: a body, and what it touches. That is a body or, counted on after the
  /// bodies, a container, an obstacle or the fluid's tank, in this order.
  Array members;
  /// [W, capacity, 9] real: the point, the normal towards the first member, and the force on that
  /// member in the last substep.
  Array values;
};

/// The state of many independent worlds of one scene, on one device.
///
/// Use a batch from one thread at a time. A call that throws InputError has changed nothing. With
/// arrays on a GPU, a call only queues work on the batch's stream; with arrays on the host it
/// waits.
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

  /// Sets a field of consecutive worlds, from `first` on, as write_array() does. Here a number that
  /// is not finite throws InputError.
  void write(Field field, std::span<const double> values, int body = 0, std::int64_t first = 0);

  /// A field of all worlds. Real fields take float32 or float64, whatever the batch's precision.
  void read_array(Field field, const Array& out, int body = 0);

  /// Sets a field in all worlds, or in those where `mask`, of W uint8, is not zero. A number that
  /// is not finite fails its world alone. A world that has failed stays frozen until it is reset.
  /// Writing what was read changes nothing.
  void write_array(Field field, const ConstArray& values, int body = 0,
                   const ConstArray& mask = {});

  /// A field of all worlds, on the device, in the batch's precision. For as long as the caller
  /// keeps it, every step, write, reset and restore brings it up to date. It is only for reading,
  /// and may outlive the batch.
  Buffer view(Field field, int body = 0);

  /// The type of that view.
  ElementType element_type(Field field) const;

  void read_contacts(const ContactArrays& out);

  /// A parameter is any key that `[vary]` takes, such as "ball.young" or "ball.velocity". The
  /// shape, for one world, has an axis for a body's copies and one for a vector's components.
  std::vector<std::int64_t> parameter_shape(std::string_view key) const;
  void read_parameter(std::string_view key, const Array& out);

  /// Acts at once, except that a starting position, orientation or velocity waits for a reset. A
  /// value out of range throws InputError if it is on the host, and otherwise fails its world.
  void write_parameter(std::string_view key, const ConstArray& values, const ConstArray& mask = {});

  /// Puts worlds back at time 0, exactly as new ones with the same parameters. With `redraw` each
  /// begins its next episode, which has new values for the draws of `[vary]`.
  void reset(std::span<const std::int64_t> worlds, bool redraw = false);

  /// The same where `mask`, of W uint8, is not zero; or everywhere, without a mask.
  void reset_where(const ConstArray& mask = {}, bool redraw = false);

  /// All that determines the worlds' future. docs/snapshots.md gives the format.
  std::vector<std::byte> snapshot();

  /// Takes a snapshot from either backend and precision. Throws InputError, with the reason, if it
  /// is damaged, or belongs to another scene or number of worlds.
  void restore(std::span<const std::byte> snapshot);

  /// Waits, and queues all later work on the host's stream, which must outlive its use.
  void set_stream(StreamHandle stream);
  StreamHandle stream() const;  ///< Null on the CPU.

  /// Makes the batch's later work wait for what is now queued on `other`. The host does not wait.
  void follow(StreamHandle other);

  /// Makes later work on `other` wait for what the batch has queued.
  void precede(StreamHandle other);

  /// Throws InputError if any of these worlds of the scene draws a bad value or starts in a wall.
  void check_worlds(std::int64_t first_world, std::int64_t count);

  /// Makes this a new batch of those worlds, without reading meshes or modes again. Its views and
  /// captured graphs no longer follow it.
  void load_worlds(std::int64_t first_world, std::int64_t count);

  /// How many worlds load_worlds() has room for.
  std::int64_t fitting_worlds() const;

  /// What happened so far in consecutive worlds, from `first` on.
  void read(std::span<WorldReport> out, std::int64_t first = 0);
  std::vector<WorldReport> reports();

  std::int64_t worlds() const;
  std::int64_t first_world() const;
  std::int64_t steps_taken() const;  ///< By calls of step(). Each world has its own `time`.
  Precision precision() const;
  const Scene& scene() const;

  /// A body's surface at rest and at scale 1, about its centre of mass, in the order of `vertices`.
  const SurfaceMesh& surface(int body) const;

  /// A figure's joints in the order of `joints`, and its links in that of `link_poses`. Both are
  /// empty in a scene of elastic bodies.
  std::vector<std::string> joint_names(int body) const;
  std::vector<std::string> link_names(int body) const;

  /// The joints of `joint_targets`, and the containers and obstacles of `fixture_poses`.
  std::vector<std::string> target_names(int body) const;
  std::vector<std::string> driven_fixture_names() const;

  /// The bodies, then the articulations.
  std::vector<std::string> body_names() const;

  /// Throws InputError, with a suggestion, if no body has the name.
  int body_index(std::string_view name) const;

  const Device& device() const;
  const std::string& device_reason() const;  ///< Why this device was chosen.
  std::int64_t bytes_per_world() const;
  const std::vector<std::string>& warnings() const;

 private:
  friend struct BatchParts;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula
