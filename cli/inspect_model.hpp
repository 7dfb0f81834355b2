#pragma once

#include "cli/commands.hpp"

namespace undula::cli {

/// `undula inspect` for an MJCF or URDF file.
void inspect_model(const Arguments& arguments);

}  // namespace undula::cli
