#pragma once

#include <memory>

#include <undula/validate.hpp>

#include "core/batch/worlds.hpp"

// What the rest of core needs of scenes with figures or a fluid.
namespace undula::tank {

std::unique_ptr<Worlds> make_tank_worlds(const Scene& scene, const BatchOptions& options,
                                         const ModalCallback& on_progress);

struct TankModel;

/// Null for elastic bodies.
const TankModel* tank_model_of(Batch& batch);

/// The solid part of a grid face, beside a wet cell.
struct ShownFace {
  Vector3 centre;  ///< Of the whole grid face.
  double area;
  int side;  ///< Its normal, out of the figure: +x, -x, +y, -y, +z, -z.
  int body;  ///< -1 for an obstacle.
  int link;  ///< Among the body's.
  bool sampled;
};

/// Of one world of the batch, as its figures stand now. Empty without a fluid.
std::vector<ShownFace> couple_faces(Batch& batch, std::int64_t world);

/// `options` must give the number of worlds.
Validation validate_tank(const Scene& scene, const BatchOptions& options);

}  // namespace undula::tank
