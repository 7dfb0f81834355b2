#pragma once

#include <string>

#include <undula/types.hpp>

namespace undula {

/// Why cubic cells of this edge length cannot fill the tank, and what would fit, as the rest of a
/// sentence about `fluid.cell`. Empty if they can.
std::string grid_problem(const Vector3& size, double cell);

}  // namespace undula
