#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <undula/array.hpp>
#include <undula/devices.hpp>
#include <undula/mesh.hpp>
#include <undula/modes.hpp>
#include <undula/state.hpp>

namespace undula {

struct ModalStepperOptions {
  BackendKind backend = BackendKind::automatic;
  Precision precision = Precision::float32;
  std::int64_t instances = 1;
  int threads = 0;  ///< CPU threads; 0 uses every core, once there is enough work.
  int device = 0;   ///< Which GPU.

  // What every instance starts with. The fields of the same names set them one by one.
  double young = 1e6;               ///< Pa
  double density = 1000;            ///< kg/m^3
  double scale = 1;                 ///< Metres to a unit of the mesh.
  double damping_mass = 0;          ///< 1/s
  double damping_stiffness = 1e-4;  ///< s
};

/// Shapes are per instance, with M modes and V vertices. Vectors are in body axes: the mesh's, with
/// the centre of mass as origin.
enum class ModalField {
  // These can be written as well as read.
  coordinates,        ///< [M] mass-normalised, as a batch's `modal`
  velocities,         ///< [M]
  young,              ///< []
  density,            ///< []
  scale,              ///< []
  damping_mass,       ///< []
  damping_stiffness,  ///< []

  status,             ///< [] int32, a WorldStatus: `ok`, `non_finite` or `invalid`
  frequencies,        ///< [M] Hz, undamped
  energy,             ///< [2] J: kinetic and elastic, of the vibration alone
  mass,               ///< [] kg
  inertia,            ///< [3, 3] kg m^2, at rest
  net_force,          ///< [3] N: the sum of the last step's forces on vertices
  net_torque,         ///< [3] N m: the sum of their moments, with the vertices at rest
  displacements,      ///< [V, 3] m
  vertex_velocities,  ///< [V, 3] m/s, of the vibration alone
  vertices,           ///< [V, 3] m: the scaled surface, displaced
};

/// The field's name in this API, such as "net_force".
std::string_view modal_field_name(ModalField field);

/// Throws InputError, with a suggestion, if no field has the name.
ModalField modal_field_named(std::string_view name);

/// What acts on N instances during one step, in body axes. Any array may be left empty; the effects
/// of the others add up.
struct ModalForces {
  ConstArray vertex_forces{};  ///< [N, V, 3] N

  // A few forces for each instance. Their size decides K.
  ConstArray listed_vertices{};  ///< [N, K] int32; -1 marks a place that is not in use.
  ConstArray listed_forces{};    ///< [N, K, 3] N

  ConstArray modal_forces{};  ///< [N, M], added to the coordinates' accelerations

  /// [N, 3] m/s^2. It bends a body that has a fixed region, and leaves a free one alone.
  ConstArray gravity{};
};

/// The vibration of N instances of one body, under forces that the host computes. The host carries
/// each instance's rigid frame. Instances are independent, and give the same bits however many
/// there are.
///
/// Real arrays may hold float32 or float64, whatever the precision. With arrays on a GPU a call
/// only queues work on the stepper's stream, allocates nothing and can be captured in a graph; with
/// arrays on the host it waits. A call that throws InputError has changed nothing. A number that is
/// not finite fails its instance alone, which is then frozen until it is reset. So does a parameter
/// or a vertex out of range on the device; on the host it throws InputError. Use a stepper from one
/// thread at a time.
class ModalStepper {
 public:
  /// Copies the basis. Every instance starts at rest. Throws InputError for a basis whose arrays do
  /// not fit together, a bad option or a missing backend, and OutOfMemory.
  explicit ModalStepper(const ModalBasis& basis, const ModalStepperOptions& options = {});
  ModalStepper(ModalStepper&&) noexcept;
  ModalStepper& operator=(ModalStepper&&) noexcept;
  ~ModalStepper();

  /// Advances by `dt` seconds with the forces held constant. That is exact for any `dt`.
  void step(double dt, const ModalForces& forces = {});

  /// The shape of a field for one instance.
  std::vector<std::int64_t> shape(ModalField field) const;

  /// A field of all instances.
  void read_array(ModalField field, const Array& out);
  std::vector<double> read(ModalField field);

  /// Sets a field in all instances, or in those where `mask`, of N uint8, is not zero.
  void write_array(ModalField field, const ConstArray& values, const ConstArray& mask = {});

  /// The vertices, [N, V, 3], in the world. `poses`, [N, 7], holds each centre of mass and then its
  /// orientation, which need not be of unit length.
  void read_world_vertices(const ConstArray& poses, const Array& out);

  /// Puts instances at rest and clears their status, where `mask` is not zero or, without a mask,
  /// everywhere. They keep their parameters.
  void reset_where(const ConstArray& mask = {});

  // As those of a Batch.
  void wait();
  void set_stream(StreamHandle stream);
  StreamHandle stream() const;
  void follow(StreamHandle other);
  void precede(StreamHandle other);

  std::int64_t instances() const;
  int mode_count() const;
  Precision precision() const;

  /// At rest and at scale 1, about the centre of mass.
  const SurfaceMesh& surface() const;

  const Device& device() const;
  const std::string& device_reason() const;  ///< Why this device was chosen.

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula
