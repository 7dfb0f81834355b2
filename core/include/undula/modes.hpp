#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <undula/devices.hpp>
#include <undula/mesh.hpp>
#include <undula/types.hpp>

namespace undula {

struct ModalProgress {
  std::string stage;  ///< Such as "factorising".
  int found = 0;      ///< Modes that have converged.
  int wanted = 0;
};

struct ModalOptions {
  double poisson = 0.3;  ///< Above -1 and below 0.5.
  int count = 32;        ///< Elastic modes; 0 gives only the mass properties and the surface.
  int order = 2;         ///< 1 for linear tets, which drops any edge nodes; 2 for quadratic.
  int threads = 0;       ///< 0 uses every core. The result does not depend on it.
  bool use_cache = true;

  /// For an embedded surface: cells across its longest side; 0 chooses them from its volume.
  int resolution = 0;

  BackendKind backend = BackendKind::cpu;  ///< Where the eigenproblem is solved.
  int device = 0;                          ///< Which GPU.
};

/// The options that own memory. They stand apart so that ModalOptions can be `constexpr`.
struct ModalExtras {
  /// The region that cannot move, in the mesh's own coordinates, such as "x<0.001". Empty leaves
  /// the body free. docs/modes.md gives the grammar.
  std::string fix{};

  /// Optional; called on the caller's thread. An exception from it ends the solve.
  std::function<void(const ModalProgress&)> on_progress{};
};

/// The lowest vibrations of a mesh at unit Young's modulus, density and scale. Other values of
/// those three only rescale it, so one basis serves every world.
struct ModalBasis {
  double volume = 0;
  Vector3 centre_of_mass{};
  std::array<double, 9> inertia{};  ///< About the centre of mass, in the mesh's axes.
  std::int64_t unknowns = 0;        ///< Size of the eigenproblem.

  std::vector<double> eigenvalues;  ///< Squared angular frequencies, ascending.

  /// The mesh's boundary_surface, in its coordinates; at order 1, that of its corner nodes. An
  /// embedded surface stands here as it was given.
  SurfaceMesh surface;

  /// [vertex][3][mode] displacements of `surface`. A mode's square integrates to 1 over the body.
  std::vector<double> surface_modes;

  /// [probe][xx, yy, zz, yz, xz, xy][mode] tensor strain at the few places where it can peak.
  std::vector<double> strain_probes;

  std::vector<std::string> warnings;

  /// Whether a region is fixed. The body then has no rigid motion.
  bool fixed = false;

  /// [3][mode] Each mode's integral over the body, by which gravity drives it. Empty for a free
  /// body, whose integrals are zero.
  std::vector<double> mode_integrals{};

  int mode_count() const { return static_cast<int>(eigenvalues.size()); }
};

/// Solves for the basis, or reads it from the cache. Throws InputError for bad options or a bad
/// mesh. Disconnected parts move as one body, with a warning. Safe to call from several threads.
ModalBasis compute_modes(const TetMesh& mesh, const ModalOptions& options = {});

/// The same with a fixed region, or with reports of progress.
ModalBasis compute_modes_with(const TetMesh& mesh, const ModalOptions& options,
                              const ModalExtras& extras);

/// The same for the solid that a surface encloses, by embedding it in a grid of tets. The surface
/// may be open or non-manifold, and may intersect itself.
ModalBasis compute_embedded_modes(const SurfaceMesh& surface, const ModalOptions& options = {},
                                  const ModalExtras& extras = {});

/// The natural frequencies in Hz for a material (Pa, kg/m^3) and a uniform scale.
std::vector<double> frequencies_hz(const ModalBasis& basis, double young, double density,
                                   double scale = 1);

}  // namespace undula
