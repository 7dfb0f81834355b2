// `undula modes`.

#include <strings.h>

#include <algorithm>
#include <utility>

#include <undula/error.hpp>
#include <undula/inspect.hpp>
#include <undula/modes_file.hpp>
#include <undula/surface.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

bool is_other_mesh(const std::filesystem::path& path) {
  std::error_code ignored;
  return (is_surface_file(path) || is_tet_mesh_file(path)) && exists(path, ignored) &&
         !is_modes_file(path);
}

bool has_vtu_extension(const std::filesystem::path& path) {
  return strcasecmp(path.extension().c_str(), ".vtu") == 0;
}

/// Refuses a name that cannot be written before the solve, and not after it.
void check_outputs(const Arguments& arguments) {
  std::vector<std::filesystem::path> taken;
  const auto take = [&](const std::string& name) {
    std::error_code ignored;
    const auto path = weakly_canonical(std::filesystem::absolute(name, ignored), ignored);
    if (std::ranges::count(taken, path) > 0) {
      throw InputError(
          fmt::format("{}: the mesh, --out and --shapes must be different files", name));
    }
    taken.push_back(path);
  };
  take(arguments.file);
  for (const std::optional<std::string>& name : {arguments.out, arguments.shapes}) {
    if (name) {
      take(*name);
      prepare_output_file(*name);
    }
  }
  // It might be the other half of a TetGen pair, or a file that the mesh includes.
  if (const std::filesystem::path out = arguments.out.value_or(""); is_other_mesh(out)) {
    throw InputError(
        fmt::format("{}: --out would replace this mesh; name another file", out.string()));
  }
  if (arguments.shapes && !has_vtu_extension(*arguments.shapes)) {
    throw InputError(
        fmt::format("{}: --shapes writes a VTU file, which ParaView knows by the extension .vtu",
                    *arguments.shapes));
  }
}

ModesFile solve(const Arguments& arguments, std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& warning) {
    print_warning(warning);
    warnings.push_back(warning);
  };
  const SolidFile solid = read_solid(arguments.file);
  const bool embedded = solid.mesh.tets.empty();
  const BodyProperties& material = arguments.material;
  std::ranges::for_each(solid.warnings, warn);
  if (const std::optional<std::string> warning = size_warning(solid.surface, material.scale)) {
    warn(fmt::format("{}: {}", arguments.file, *warning));
  }
  ModalOptions options = arguments.modal;
  if (!embedded && std::exchange(options.resolution, 0) > 0) {
    warn(fmt::format("{} has its own tets, so --resolution is ignored", arguments.file));
  }
  check_outputs(arguments);

  StatusLine status;
  SolveMeter meter(status);
  options.backend = arguments.batch.backend;
  ModalExtras extras{.fix = arguments.fix};
  extras.on_progress = [&](const ModalProgress& progress) { meter.show(arguments.file, progress); };
  status.show("Solving for the modes");
  ModesFile file{{},         options.poisson, options.order,    options.resolution,
                 extras.fix, material.young,  material.density, material.scale};
  try {
    file.basis = embedded ? compute_embedded_modes(solid.surface, options, extras)
                          : compute_modes_with(solid.mesh, options, extras);
    if (embedded && file.basis.unknowns == 0) {  // Without modes, it has built no tets.
      file.basis.unknowns = embedded_unknown_count(solid.surface, options);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", arguments.file, error.what()));
  }
  status.clear();
  std::ranges::for_each(file.basis.warnings, warn);
  return file;
}

/// As in a scene, the file supplies what the options leave out.
ModesFile recall(const Arguments& arguments) {
  ModesFile file = read_modes_file(arguments.file);
  const ModalOptions& asked = arguments.modal;
  check_modal_backend({.backend = arguments.batch.backend});
  const auto require = [&](const std::string& option, bool agrees, const auto& saved) {
    if (arguments.given.contains(option) && !agrees) {
      throw InputError(
          fmt::format("{}: this modes file was made with {} {}; to change that, start "
                      "from its mesh",
                      arguments.file, option, saved));
    }
  };
  require("--poisson", asked.poisson == file.poisson, file.poisson);
  require("--order", asked.order == file.order, file.order);
  require("--resolution", asked.resolution == file.resolution, file.resolution);
  require("--fix", is_same_fix(arguments.fix, file.fix), fmt::format("'{}'", file.fix));
  require("--count", asked.count <= file.basis.mode_count(), file.basis.mode_count());
  check_outputs(arguments);

  if (arguments.given.contains("--count")) {
    file.basis = first_modes(file.basis, asked.count);
  }
  const BodyProperties& material = arguments.material;
  file.young = arguments.given.contains("--young") ? material.young : file.young;
  file.density = arguments.given.contains("--density") ? material.density : file.density;
  file.scale = arguments.given.contains("--scale") ? material.scale : file.scale;
  return file;
}

void report(const Arguments& arguments, const ModesFile& file,
            const std::vector<std::string>& warnings) {
  const ModalBasis& basis = file.basis;
  const std::vector<double> frequencies =
      frequencies_hz(basis, file.young, file.density, file.scale);
  const double body_volume = basis.volume * file.scale * file.scale * file.scale;
  const double mass = body_volume * file.density;
  if (arguments.json) {
    Json json;
    json["frequencies_hz"] = frequencies;
    json["mass"] = mass;
    json["volume"] = body_volume;
    json["unknowns"] = basis.unknowns;
    json["warnings"] = warnings;
    print_json(json);
    return;
  }
  print_row("Material", fmt::format("Young's modulus {:g} Pa, Poisson's ratio {}, {:g} kg/m^3",
                                    file.young, file.poisson, file.density));
  print_row("Mass", fmt::format("{:.6g} kg", mass));
  if (basis.fixed) {
    print_row("Fixed", file.fix);
  }
  print_row("Unknowns", std::to_string(basis.unknowns));
  for (std::size_t mode = 0; mode < frequencies.size(); ++mode) {
    print_row(fmt::format("Mode {}", mode + 1), fmt::format("{:#.6g} Hz", frequencies[mode]));
  }
  if (arguments.out) {
    print_row("Modes file", *arguments.out);
  }
  if (arguments.shapes) {
    print_row("Shapes", *arguments.shapes);
  }
}

}  // namespace

Exit modes_command(const Arguments& arguments) {
  std::vector<std::string> warnings;
  const ModesFile file =
      is_modes_file(arguments.file) ? recall(arguments) : solve(arguments, warnings);
  if (arguments.out) {
    write_modes_file(*arguments.out, file);
  }
  if (arguments.shapes) {
    write_mode_shapes(*arguments.shapes, file);
  }
  report(arguments, file, warnings);
  return Exit::done;
}

}  // namespace undula::cli
