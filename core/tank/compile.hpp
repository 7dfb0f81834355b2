#pragma once

#include <string>
#include <vector>

#include "core/scene/world_sampler.hpp"
#include "core/tank/backend.hpp"

// From a scene with figures or a fluid to its model.
namespace undula::tank {

/// Reads the articulations. Throws InputError.
TankModel compile_tank(const Scene& scene, std::vector<std::string>& warnings);

/// Sizes the fluid for the figures of any world and episode, and warns of links that its grid
/// cannot see in these worlds.
void add_fluid(const Scene& scene, const Fluid& fluid, std::int64_t first, std::int64_t count,
               TankModel& model, std::vector<std::string>& warnings);

/// Throws InputError if a figure starts outside the walls in any of the worlds. Warns of slight
/// overlaps and of joints outside their ranges, which are eased back.
void check_tank_starts(const Scene& scene, const TankModel& model, std::int64_t first,
                       std::int64_t count, std::vector<std::string>& warnings);

/// "file:line: articulation 'name'", or the same for a body.
std::string describe_figure(const Scene& scene, int figure);

}  // namespace undula::tank
