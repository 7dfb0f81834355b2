#pragma once

#include <string>
#include <vector>

#include <undula/batch.hpp>

#include "core/scene/world_sampler.hpp"
#include "core/tank/backend.hpp"

// From a scene with figures or a fluid to its model.
namespace undula::tank {

/// Reads the articulations and meshes, and solves for the modes. Throws InputError.
TankModel compile_tank(const Scene& scene, std::vector<std::string>& warnings, int threads = 0,
                       const ModalCallback& on_progress = {});

/// Sizes the fluid for the figures of any world and episode, and warns of links that its grid
/// cannot see in these worlds.
void add_fluid(const Scene& scene, const Fluid& fluid, std::int64_t first, std::int64_t count,
               TankModel& model, std::vector<std::string>& warnings);

/// Throws InputError if in any of the worlds a figure starts outside the walls, or a mesh or an
/// obstacle is far inside another shape. Warns of slight overlaps and of joints outside their
/// ranges, which are eased back.
void check_tank_starts(const Scene& scene, const TankModel& model, std::int64_t first,
                       std::int64_t count, std::vector<std::string>& warnings);

const std::string& name_of_figure(const Scene& scene, int figure);

/// "file:line: articulation 'name'", or the same for a body.
std::string describe_figure(const Scene& scene, int figure);

}  // namespace undula::tank
