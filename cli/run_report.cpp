#include "cli/run_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

void print_fluid(const RunResult& result, const Fluid& fluid) {
  const auto cells = [&](int axis) { return std::llround(fluid.size[axis] / fluid.cell); };
  print_row("Fluid",
            fmt::format("{} x {} x {} cells; substeps per step: {:.3g}; iterations per "
                        "pressure solve: {:.3g}",
                        cells(0), cells(1), cells(2), result.substeps, result.pressure_iterations));
  if (!result.body_names().empty()) {
    const std::string sampled = fmt::format(", {:.0f} of them sampled", result.sampled_faces);
    print_row("Coupling", fmt::format("{:.0f} couple faces{} (mean per world)", result.couple_faces,
                                      fluid.coupling == FluidCoupling::sampled ? sampled : ""));
  }
}

}  // namespace

void print_report(const RunResult& result) {
  const Simulation& simulation = result.scene.simulation;
  const std::int64_t bodies = std::ssize(result.body_names());
  const std::string contents =
      bodies == 0 ? "fluid"
                  : counted(bodies, "body", "bodies") + (result.scene.fluid ? " in a fluid" : "");
  print_row("Simulated", fmt::format("{} of {} for {} s ({} of {:.6g} ms)",
                                     counted(simulation.worlds, "world", "worlds"), contents,
                                     simulation.duration, counted(result.steps, "step", "steps"),
                                     simulation.dt * 1e3));
  print_row("Device", fmt::format("{}: {}, {} precision", result.device.backend, result.device.name,
                                  result.precision == Precision::float32 ? "single" : "double"));
  if (result.ranks > 1) {
    print_row("Ranks", std::to_string(result.ranks));
  }
  if (result.resumed_worlds > 0) {
    print_row("Resumed",
              counted(result.resumed_worlds, "world was", "worlds were") + " finished already");
  }
  if (result.device.emulated) {
    print_row("Time", "not reported, because the device is emulated");
  } else {
    print_row("Time", fmt::format("{:.2f} s to set up, {:.2f} s to step, {:.2f} s to write",
                                  result.seconds.setup, result.seconds.step, result.seconds.write));
  }
  if (const std::optional<double> rate = result.body_steps_per_second()) {
    print_row("Speed", *rate < 1e6
                           ? fmt::format("{:.0f} body-steps per second", *rate)
                           : fmt::format("{:.2f} million body-steps per second", *rate / 1e6));
  }
  print_row("Failed", result.failed_worlds == 0 ? "none"
                                                : counted(result.failed_worlds, "world", "worlds") +
                                                      "; summary.csv gives each world's status");
  if (result.failed_worlds < simulation.worlds) {
    if (result.scene.fluid) {
      print_fluid(result, *result.scene.fluid);
    }
    if (result.max_strain > 0 || (!result.scene.fluid && result.figures.empty())) {
      print_row("Strain", fmt::format("{:.3g} at most (the linear range ends at {})",
                                      result.max_strain, linear_strain_limit));
    }
    if (bodies > 0) {
      print_row("Penetration", fmt::format("{:.3f} mm at most", result.max_penetration * 1e3));
    }
    print_row("Energy", fmt::format("{:.4g} J at the start, {:.4g} J at the end (mean per world)",
                                    result.mean_first_energy, result.mean_last_energy));
  }
  print_row("Results", result.folder.string());
  if (std::ranges::find(result.files, "view.html") != result.files.end()) {
    print_row("View", (result.folder / "view.html").string());
  }
}

}  // namespace undula::cli
