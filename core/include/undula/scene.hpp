#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <undula/types.hpp>

namespace undula {

/// The most worlds that a scene may ask for; sizes in bytes then stay far from overflow.
inline constexpr std::int64_t max_worlds = 1'000'000'000'000;

struct Simulation {
  double dt = 0.002;    ///< s
  double duration = 1;  ///< s
  int substeps = 0;     ///< Per step near another surface; 0 chooses them.
  Vector3 gravity{0, 0, -9.81};
  std::int64_t worlds = 1;
  std::uint64_t seed = 0;
  /// Room for the bodies and obstacles near each body; a quarter of them, on average, may touch it.
  int max_neighbours = 32;
};

enum class Shape { mesh, sphere, box, capsule, torus, plane };

struct MeshData;  // See mesh_data.hpp.

/// A mesh file, or a built-in shape and the dimensions that apply to it, in metres.
struct Geometry {
  Shape shape = Shape::mesh;
  std::filesystem::path mesh;
  Vector3 size{};           ///< Box: full edge lengths.
  double radius = 0;        ///< Sphere, capsule; of a torus, that of the tube's centre line.
  double length = 0;        ///< Capsule: the cylinder between the caps.
  double tube_radius = 0;   ///< Torus.
  int resolution = 0;       ///< Cells across a built-in shape or an embedding; 0 chooses it.
  Vector3 normal{0, 0, 1};  ///< Plane: towards the side that bodies are on.
  /// A mesh in memory. No file is read then, and `mesh` only names it in messages.
  std::shared_ptr<const MeshData> data{};

  bool operator==(const Geometry&) const = default;
};

/// A rigid surface whose motion is prescribed.
struct Fixture {
  std::string name;
  Geometry geometry;
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
  double friction = 0.3;  ///< A pair's friction is the geometric mean.
  std::string source;     ///< Where it was defined, as "file:line", for messages.
  double scale = 1;
  Vector3 velocity{};
  Vector3 angular_velocity{};  ///< rad/s, in the world frame, about the moving `position`.
  bool driven = false;         ///< Whether the host moves it, in each world: see Field.
};

/// A closed surface that every body stays inside.
using Container = Fixture;

/// A surface that bodies stay outside. A mesh may be open, and then both of its sides collide.
using Obstacle = Fixture;

/// The numbers of a body that may differ from world to world.
struct BodyProperties {
  double scale = 1;
  double young = 1e6;               ///< Pa
  double density = 1000;            ///< kg/m^3
  double damping_mass = 0;          ///< Rayleigh, 1/s; damps vibration only.
  double damping_stiffness = 1e-4;  ///< Rayleigh, s.
  double friction = 0.3;
  double restitution = 0.5;  ///< Used only when the body is rigid or too stiff for dt.
  Vector3 position{};        ///< Of the centre of mass.
  Quaternion orientation{1, 0, 0, 0};
  Vector3 velocity{};
  Vector3 angular_velocity{};  ///< rad/s, in the world frame.
};

struct Body {
  std::string name;
  Geometry geometry;
  double poisson = 0.3;
  int modes = 32;  ///< 0 makes the body rigid.
  int order = 2;   ///< 1 for linear tets, 2 for quadratic ones.
  BodyProperties properties;
  std::string source;
  /// The name that it shares with its neighbours in the list, if they are copies of one body. A
  /// Variation of that name reaches them all.
  std::string group;
  Vector3 offset{};   ///< Of a copy, from its group's `position`.
  std::string fix{};  ///< The region that is held in place: see ModalExtras.
};

/// A constant force in the world frame (N), from `start` to `stop` (s).
struct Pulse {
  Vector3 force{};
  double start = 0;
  double stop = 1e300;
};

struct Force {
  std::string name;
  std::string body;
  /// Acts at the surface vertex nearest this point, given in the mesh's own coordinates, before
  /// `scale`. Without it the force acts at the centre of mass.
  std::optional<Vector3> point;
  Pulse pulse;
  std::string source;
};

enum class FluidBoundary { cut_cell, voxel };
enum class FluidCoupling { exact, sampled };

/// The numbers of a fluid that may differ from world to world.
struct FluidProperties {
  double density = 1000;    ///< kg/m^3
  double viscosity = 1e-3;  ///< Pa s
  double friction = 0.3;    ///< Of the tank's walls.
  Vector3 lid_velocity{};   ///< Of the top wall, in its own plane.
};

/// A closed tank, aligned with the axes and full of an incompressible fluid.
struct Fluid {
  Vector3 size{};      ///< Full edge lengths, each a whole number of cells.
  Vector3 position{};  ///< Of its centre.
  double cell = 0;     ///< m
  FluidProperties properties;
  std::array<bool, 3> slip{};  ///< Whether the fluid slides freely on the walls across each axis.
  FluidBoundary boundary = FluidBoundary::cut_cell;
  FluidCoupling coupling = FluidCoupling::exact;
  int stride = 2;            ///< Of the sampling array.
  bool edge_rule = true;     ///< Whether the ends of its rows and columns are sampled too.
  double tolerance = 1e-5;   ///< Of the pressure solve's residual, relative to its right side.
  int max_iterations = 500;  ///< Of that solve; a world that needs more fails.
  std::string source;
};

/// The numbers of an articulation that may differ from world to world.
struct ArticulationProperties {
  double scale = 1;    ///< Of every length. Densities stay.
  double density = 0;  ///< kg/m^3; scales the file's masses to this mean. 0 keeps them.
  double friction = 0.3;
  Vector3 position{};  ///< Of the model's origin.
  Quaternion orientation{1, 0, 0, 0};
  Vector3 velocity{};          ///< Of a free root, at the figure's centre of mass.
  Vector3 angular_velocity{};  ///< rad/s, in the world frame.
};

/// How the first link of an articulation is held.
enum class Root { model, free, fixed };

struct Articulation {
  std::string name;
  std::filesystem::path model;  ///< MJCF or URDF.
  Root root = Root::model;
  ArticulationProperties properties;
  std::string source;
  /// The model itself. No file is read then, and `model` only names it in messages.
  std::string text{};
};

/// The numbers of a drive, all of which may differ from world to world. Its signal is
/// offset + amplitude sin(2 pi frequency t + phase), in rad, m, N m or N.
struct DriveProperties {
  double offset = 0;
  double amplitude = 0;
  double frequency = 0;   ///< Hz
  double phase = 0;       ///< rad
  double phase_step = 0;  ///< rad, added to the phase from each of its joints to the next.
  double ramp = 0;        ///< s over which the signal rises smoothly from nothing.
  double stiffness = -1;  ///< Of a servo; negative chooses it.
  double damping = -1;    ///< The same.
  double max_torque = 1e300;
};

enum class DriveKind { position, torque };

/// A position servo that follows a signal, or a torque that is the signal.
struct Drive {
  std::string name;
  std::string articulation;
  std::vector<std::string> joints;
  DriveKind kind = DriveKind::position;
  Vector3 axis{};  ///< What a ball joint turns about, in its link's axes; zero for other joints.
  DriveProperties properties;
  std::string source;
};

/// How one key, such as "ball.velocity.x", differs from world to world.
struct Variation {
  enum class Kind { uniform, log_uniform, normal, axis, column };

  std::string key;
  Kind kind = Kind::uniform;
  /// Draws: the two ends, or mean and sigma. An axis: its values, one after another, each with as
  /// many numbers as the key has components.
  std::vector<double> numbers;
  std::string source;
  /// A column: as an axis's numbers, but world i takes value i, cyclically, whatever the grid.
  /// They are shared because there may be millions.
  std::shared_ptr<const std::vector<double>> rows{};
};

struct Output {
  double every = 0.01;  ///< s between frames.
  std::vector<std::string> fields{"position", "velocity", "energy"};
};

/// Everything that describes a batch. docs/scenes.md gives the file format.
struct Scene {
  Simulation simulation;
  std::vector<Container> containers;
  std::vector<Body> bodies;
  std::vector<Force> forces;
  std::vector<Variation> variations;
  Output output;
  std::vector<std::string> warnings;  ///< What loading found odd but could accept.
  std::vector<Obstacle> obstacles;
  std::optional<Fluid> fluid{};
  std::vector<Articulation> articulations{};  ///< They follow `bodies` in every result.
  std::vector<Drive> drives{};
};

/// Reads and checks a scene file. Each override has the form KEY=VALUE. Throws InputError.
Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

/// The same from text. `path` names it in messages, and meshes are found relative to it.
Scene parse_scene(std::string_view text, const std::filesystem::path& path = "scene.toml",
                  const std::vector<std::string>& overrides = {});

/// Throws InputError if a scene, loaded or built in code, is not valid. Reads no mesh.
void check_scene(const Scene& scene);

}  // namespace undula
