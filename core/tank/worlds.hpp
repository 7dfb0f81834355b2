#pragma once

#include <memory>

#include <undula/validate.hpp>

#include "core/batch/worlds.hpp"

// What the rest of core needs of scenes with figures or a fluid.
namespace undula::tank {

std::unique_ptr<Worlds> make_tank_worlds(const Scene& scene, const BatchOptions& options);

/// `options` must give the number of worlds.
Validation validate_tank(const Scene& scene, const BatchOptions& options);

}  // namespace undula::tank
