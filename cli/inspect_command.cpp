// `undula inspect`.

#include <algorithm>
#include <cmath>

#include <undula/surface.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/terminal.hpp"
#include "core/geometry/enclosure.hpp"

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
  const SurfaceMesh& mesh = file.mesh;
  const geometry::Enclosure enclosure = geometry::measure_enclosure(mesh);
  if (enclosure.open_edges > 0) {
    file.warnings.push_back(fmt::format(
        "{}: the surface is open, or its faces wind both ways, at {}; its volume is approximate",
        arguments.file, counted(enclosure.open_edges, "edge", "edges")));
  } else if (enclosure.volume < 0) {
    file.warnings.push_back(fmt::format("{}: the faces point inwards", arguments.file));
  }
  add_size_warning(arguments.file, mesh, file.warnings);
  std::ranges::for_each(file.warnings, print_warning);
  const int faces = file.face_of_triangle.back() + 1;
  if (arguments.json) {
    Json json;
    json["tets"] = 0;
    json["nodes"] = mesh.vertices.size();
    json["faces"] = faces;
    json["triangles"] = mesh.triangles.size();
    json["closed"] = enclosure.open_edges == 0;
    json["volume"] = std::abs(enclosure.volume);
    json["size"] = bounding_size(mesh);
    json["warnings"] = file.warnings;
    print_json(json);
    return;
  }
  print_row("Tets", enclosure.open_edges == 0 ? "0, a closed surface" : "0, an open surface");
  print_row("Nodes", std::to_string(mesh.vertices.size()));
  print_row("Triangles",
            fmt::format("{} from {}", mesh.triangles.size(), counted(faces, "face", "faces")));
  print_measures(mesh, std::abs(enclosure.volume));
}

void inspect_tets(const Arguments& arguments) {
  auto [mesh, surface, warnings] = read_solid(arguments.file);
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

}  // namespace

Exit inspect_command(const Arguments& arguments) {
  if (is_surface_file(arguments.file)) {
    inspect_surface(arguments);
  } else {
    inspect_tets(arguments);
  }
  return Exit::done;
}

}  // namespace undula::cli
