#pragma once

#include <span>

#include "core/scene/target.hpp"

// From WorldValues and keys to the rows of core/host/values.hpp.
namespace undula {

void flatten(const WorldValues& values, std::span<double> row);

/// With `automatic`, it includes the negative numbers that leave such a key to be chosen.
Bounds bounds_of(const Key& key, bool automatic);

/// `values` is any world's.
Slots slots_of(const Scene& scene, const Target& target, WorldValues& values);

}  // namespace undula
