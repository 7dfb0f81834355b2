// `undula modes`.

#include <algorithm>
#include <cmath>

#include <undula/error.hpp>
#include <undula/surface.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

ModalBasis solve(const TetMesh& mesh, const Arguments& arguments) {
  StatusLine status;
  status.show("Solving for the modes");
  try {
    return compute_modes(mesh, arguments.modal);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", arguments.file, error.what()));
  }
}

}  // namespace

Exit modes_command(const Arguments& arguments) {
  if (arguments.batch.backend == BackendKind::cuda) {
    throw InputError("this version does not support modes on the cuda backend; use --backend cpu");
  }
  MeshFile file = read_mesh(arguments.file);
  std::ranges::for_each(file.warnings, print_warning);
  const ModalBasis basis = solve(file.mesh, arguments);
  std::ranges::for_each(basis.warnings, print_warning);
  file.warnings.insert(file.warnings.end(), basis.warnings.begin(), basis.warnings.end());

  const BodyProperties& material = arguments.material;
  const std::vector<double> frequencies =
      frequencies_hz(basis, material.young, material.density, material.scale);
  const double body_volume = basis.volume * material.scale * material.scale * material.scale;
  const double mass = body_volume * material.density;
  if (arguments.json) {
    Json json;
    json["frequencies_hz"] = frequencies;
    json["mass"] = mass;
    json["volume"] = body_volume;
    json["unknowns"] = basis.unknowns;
    json["warnings"] = file.warnings;
    print_json(json);
    return Exit::done;
  }
  print_row("Material", fmt::format("Young's modulus {:g} Pa, Poisson's ratio {}, {:g} kg/m^3",
                                    material.young, arguments.modal.poisson, material.density));
  print_row("Mass", fmt::format("{:.6g} kg", mass));
  print_row("Unknowns", std::to_string(basis.unknowns));
  for (std::size_t mode = 0; mode < frequencies.size(); ++mode) {
    print_row(fmt::format("Mode {}", mode + 1), fmt::format("{:#.6g} Hz", frequencies[mode]));
  }
  return Exit::done;
}

}  // namespace undula::cli
