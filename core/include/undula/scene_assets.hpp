#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <undula/articulation.hpp>
#include <undula/mesh_data.hpp>
#include <undula/scene.hpp>

// Scenes without files, and changes to a scene that exists.
namespace undula {

/// What stands in for files. Each key is the text that a scene gives as `mesh` or `model`; a name
/// that is not here is a file's, as usual.
struct SceneAssets {
  std::map<std::string, std::shared_ptr<const MeshData>> meshes{};
  std::map<std::string, std::string> models{};  ///< MJCF or URDF text.
};

/// As in scene.hpp. The scene shares the meshes, and a Batch checks and repairs them.
Scene parse_scene(std::string_view text, const std::filesystem::path& path,
                  const std::vector<std::string>& overrides, const SceneAssets& assets);
Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                 const SceneAssets& assets);

/// Applies each KEY=VALUE, as `--set` does, to a scene that was loaded or built in code, and checks
/// the result. A file is found from the working folder. The layout of a body's copies can only be
/// set while loading. Throws InputError, and has then changed nothing.
void apply_overrides(Scene& scene, const std::vector<std::string>& overrides,
                     const SceneAssets& assets = {});

/// Throws InputError, which starts with `name`, unless the data holds exactly one of its three
/// kinds, with finite coordinates and indices in range. A Batch does this too.
void check_mesh_data(const MeshData& data, std::string_view name = "mesh");

/// The model in an articulation's `text` or, without that, in its file. Throws InputError.
ArticulatedModel read_articulation_of(const Articulation& articulation);

}  // namespace undula
