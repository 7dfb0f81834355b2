#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <undula/batch.hpp>

// Modes that one rank solves for and all use, so that they need no common cache, and agree to the
// last bit.
namespace undula {

/// Solves for the modes of each shape among the bodies, and packs them. Adds to `warnings` what a
/// batch would have.
std::string solve_modes_to_share(const Scene& scene, int threads, const ModalCallback& on_progress,
                                 std::vector<std::string>& warnings);

/// The scene with those modes in place of its bodies' meshes.
Scene with_shared_modes(Scene scene, std::string_view packed);

}  // namespace undula
