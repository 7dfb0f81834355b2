#pragma once

#include <filesystem>

#include "core/view/replay.hpp"

// Each takes a replay through the world that its batch has begun, and lists the files to open.
namespace undula::view {

/// Binary if the name ends in .glb.
void export_gltf(Replay& replay, Batch& batch, const std::filesystem::path& path);

void export_vtk(Replay& replay, Batch& batch, const std::filesystem::path& folder);

}  // namespace undula::view
