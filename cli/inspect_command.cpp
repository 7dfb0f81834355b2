// `undula inspect`.

#include <algorithm>
#include <cmath>

#include <undula/articulation.hpp>
#include <undula/inspect.hpp>
#include <undula/modes_file.hpp>
#include <undula/surface.hpp>

#include "cli/commands.hpp"
#include "cli/inspect_model.hpp"
#include "cli/json.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

void add_size_warning(const std::string& name, const SurfaceMesh& surface,
                      std::vector<std::string>& warnings) {
  if (const std::optional<std::string> warning = size_warning(surface)) {
    warnings.push_back(fmt::format("{}: {}", name, *warning));
  }
}

void print_measures(const SurfaceMesh& surface, double enclosed) {
  print_row("Size", fmt::format("{:.6g}", fmt::join(bounding_size(surface), " x ")));
  print_row("Volume", fmt::format("{:.6g}", enclosed));
}

void inspect_surface(const Arguments& arguments) {
  SurfaceFile file = read_surface(arguments.file);
  const int faces = file.face_of_triangle.back() + 1;
  const std::size_t triangles = file.mesh.triangles.size();
  SolidFile solid = repair_surface(std::move(file), arguments.file);
  const SurfaceMesh& surface = solid.surface;
  const double enclosed = std::abs(enclosed_volume(surface));
  const bool closed = open_edge_count(surface) == 0;
  add_size_warning(arguments.file, surface, solid.warnings);
  std::ranges::for_each(solid.warnings, print_warning);
  if (arguments.json) {
    Json json;
    json["tets"] = 0;
    json["nodes"] = surface.vertices.size();
    json["faces"] = faces;
    json["triangles"] = triangles;
    json["kept_triangles"] = surface.triangles.size();
    json["closed"] = closed;
    json["volume"] = enclosed;
    json["size"] = bounding_size(surface);
    json["warnings"] = solid.warnings;
    print_json(json);
    return;
  }
  print_row("Tets", closed ? "0, a closed surface" : "0, an open surface");
  print_row("Nodes", std::to_string(surface.vertices.size()));
  const std::size_t kept = surface.triangles.size();
  print_row("Triangles", fmt::format("{} from {}{}", triangles, counted(faces, "face", "faces"),
                                     kept < triangles ? fmt::format("; {} kept", kept) : ""));
  print_measures(surface, enclosed);
}

void inspect_tets(const Arguments& arguments) {
  auto [mesh, surface, warnings] = read_solid(arguments.file);
  if (mesh.tets.empty()) {  // A file of a volume format may have only faces.
    inspect_surface(arguments);
    return;
  }
  // Elsewhere, modal analysis says this.
  if (const int parts = part_count(mesh); parts > 1) {
    warnings.push_back(fmt::format(
        "{}: kept {} disconnected parts, which share no face, as one body", arguments.file, parts));
  }
  add_size_warning(arguments.file, surface, warnings);
  std::ranges::for_each(warnings, print_warning);
  const bool quadratic = mesh.nodes_per_tet == 10;
  if (arguments.json) {
    Json json;
    json["tets"] = mesh.tet_count();
    json["order"] = quadratic ? 2 : 1;
    json["nodes"] = mesh.nodes.size();
    json["triangles"] = surface.triangles.size();
    json["volume"] = volume(mesh);
    json["size"] = bounding_size(surface);
    json["warnings"] = warnings;
    print_json(json);
    return;
  }
  print_row("Tets", fmt::format("{}, {}", mesh.tet_count(), quadratic ? "quadratic" : "linear"));
  print_row("Nodes", std::to_string(mesh.nodes.size()));
  print_row("Triangles", fmt::format("{} on the surface", surface.triangles.size()));
  print_measures(surface, volume(mesh));
}

void inspect_modes(const Arguments& arguments) {
  const ModesFile file = read_modes_file(arguments.file);
  const ModalBasis& basis = file.basis;
  if (arguments.json) {
    Json json;
    json["tets"] = 0;
    json["nodes"] = basis.surface.vertices.size();
    json["triangles"] = basis.surface.triangles.size();
    json["volume"] = basis.volume;
    json["size"] = bounding_size(basis.surface);
    json["modes"] = basis.mode_count();
    json["poisson"] = file.poisson;
    json["order"] = file.order;
    json["resolution"] = file.resolution;
    json["fix"] = file.fix;
    json["young"] = file.young;
    json["density"] = file.density;
    json["scale"] = file.scale;
    json["warnings"] = Json::array();
    print_json(json);
    return;
  }
  print_row("Modes", fmt::format("{}, at Poisson's ratio {} and order {}", basis.mode_count(),
                                 file.poisson, file.order));
  print_row("Fixed", basis.fixed ? file.fix : "nowhere");
  print_row("Defaults", fmt::format("young = {:g}, density = {:g}, scale = {:g}", file.young,
                                    file.density, file.scale));
  print_row("Triangles", fmt::format("{} on the surface", basis.surface.triangles.size()));
  print_measures(basis.surface, basis.volume);
}

}  // namespace

Exit inspect_command(const Arguments& arguments) {
  if (is_modes_file(arguments.file)) {
    inspect_modes(arguments);
  } else if (is_articulation_file(arguments.file)) {
    inspect_model(arguments);
  } else if (is_surface_file(arguments.file)) {
    inspect_surface(arguments);
  } else {
    inspect_tets(arguments);
  }
  return Exit::done;
}

}  // namespace undula::cli
