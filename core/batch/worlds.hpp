#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <undula/batch.hpp>

#include "core/batch/backends.hpp"
#include "core/host/backend_worlds.hpp"

namespace undula {

/// What a scene of either kind needs for a batch, apart from its model.
struct Preparation {
  ChosenBackend chosen;
  BatchSize size;
  std::int64_t first_world = 0;
  std::int64_t bytes_per_world = 0;  ///< With its values.
  std::int64_t working_bytes = 0;    ///< Of one crew or gang, the least that a backend needs.
  std::vector<std::string> warnings{};
};

/// Checks the scene and the options, and opens the backend. Throws InputError.
Preparation begin_preparation(const Scene& scene, const BatchOptions& options);

/// Records the memory that the model's worlds need, and throws OutOfMemory unless they fit.
void size_preparation(Preparation& preparation, const Scene& scene, std::int64_t state_bytes,
                      std::int64_t working_bytes);

/// How many worlds fit in the free memory and `freed_bytes` more.
std::int64_t worlds_that_fit(const Preparation& preparation, std::int64_t freed_bytes = 0);

/// Throws OutOfMemory if that is fewer than `worlds`.
void check_fit(const Preparation& preparation, std::int64_t worlds, std::int64_t freed_bytes = 0);

/// What stands behind a Batch: the model of elastic bodies, or of figures and fluid.
class Worlds {
 public:
  virtual ~Worlds() = default;

  virtual const Preparation& preparation() const = 0;

  /// Throws InputError if one of these worlds of the scene cannot start.
  virtual void check_starts(const Scene& scene, std::int64_t first, std::int64_t count,
                            std::vector<std::string>& warnings) const = 0;

  /// Memory for that many worlds, which have not been started.
  virtual std::unique_ptr<BackendWorlds> create(std::int64_t worlds) const = 0;

  /// Of one world. Throws InputError for a field or a body that the scene lacks. It is not asked
  /// about `normals`, `time`, `status` and `episode`.
  virtual std::vector<std::int64_t> shape(Field field, int body) const = 0;

  /// Throws InputError for finite values on the host that cannot be written, from world `first` on.
  virtual void check_values(Field /*field*/, int /*body*/, std::span<const double> /*values*/,
                            std::int64_t /*first*/) const {}

  // The body exists.
  virtual const SurfaceMesh& surface(int body) const = 0;
  virtual std::vector<std::string> joint_names(int /*body*/) const { return {}; }
  virtual std::vector<std::string> link_names(int /*body*/) const { return {}; }
  virtual std::vector<std::string> target_names(int /*body*/) const { return {}; }

  /// Null for figures and fluid.
  virtual const Model* elastic_model() const { return nullptr; }
};

std::unique_ptr<Worlds> make_elastic_worlds(const Scene& scene, const BatchOptions& options,
                                            const ModalCallback& on_progress);

std::int64_t values_in(const std::vector<std::int64_t>& shape);

/// Throws InputError unless `body` is one of `bodies`.
void check_body(int body, std::int64_t bodies);

/// Starts a backend's batch as the prepared worlds, for callers that never reset it.
void start_once(BackendWorlds& batch, const Scene& scene, const Preparation& preparation);

/// A field of `each` numbers in each of the first `worlds`, for callers without a Batch.
std::vector<double> read_once(BackendWorlds& batch, Field field, int body, std::int64_t worlds,
                              std::int64_t each);

}  // namespace undula
