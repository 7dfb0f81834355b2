#pragma once

#include <span>

#include <undula/scene.hpp>

#include "core/fluid/views.hpp"

// From a scene's fluid to the solver's model, on the host.
namespace undula::tank {

/// `largest_shapes` has each shape at the largest scale that any world gives it; poses do not
/// matter. Throws InputError if the grid is too large to index.
FluidModel make_fluid_model(const Fluid& fluid, std::span<const PlacedShape> largest_shapes);

}  // namespace undula::tank
