#pragma once

#include <undula/scene.hpp>

#include "core/tank/meshes.hpp"

// What stands still in a world of figures, and the room for what touches it.
namespace undula::tank {

/// The tank, the planes and the sides of box containers, before any figure. The tank hides the
/// walls that do not reach into it.
void add_walls(const Scene& scene, figure::FigureTables& tables);

/// The other fixtures, after all figures, and then the walls that meshes or the fluid must see.
void add_obstacles(const Scene& scene, const Model& meshes, MeshLibrary& library,
                   figure::FigureTables& tables);

/// How many shapes the fluid sees: all but the tank's own walls, which come last.
int wet_shapes(const figure::FigureTables& tables);

void make_room_for_contacts(const Scene& scene, figure::FigureTables& tables);

}  // namespace undula::tank
