#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include <undula/modes.hpp>
#include <undula/surface.hpp>

// What a tool asks about meshes, options and files before it spends time on them.
namespace undula {

/// Whether the name is that of a format that can hold tets. Case does not matter.
bool is_tet_mesh_file(const std::filesystem::path& path);

/// Repairs a surface as read_solid() does. `name` begins each warning. Throws InputError if nothing
/// of it is left.
SolidFile repair_surface(SurfaceFile file, const std::string& name);

/// Edges that the faces do not run along equally often each way; 0 for a closed surface. Vertices
/// at one place count as one.
std::int64_t open_edge_count(const SurfaceMesh& surface);

/// The sets of tets that shared faces hold together.
int part_count(const TetMesh& mesh);

/// The size of the eigenproblem that compute_embedded_modes() solves for the free body.
std::int64_t embedded_unknown_count(const SurfaceMesh& surface, const ModalOptions& options);

/// Whether two values of ModalExtras::fix are written alike, but for spaces.
bool is_same_fix(const std::string& first, const std::string& second);

/// Throws InputError if the options ask for a backend or device that cannot be had.
void check_modal_backend(const ModalOptions& options);

/// Makes the file's folder if need be. Throws InputError if no file of that name can be written.
void prepare_output_file(const std::filesystem::path& path);

}  // namespace undula
