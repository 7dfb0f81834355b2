// Runs the fluid's checks against closed forms and published results, on the backend that `auto`
// chooses. Prints a Markdown table, and exits with 1 if a check misses its bar. With a file name,
// it also writes the curves there, as rows of name, abscissa and value.
#include <algorithm>
#include <cmath>
#include <fstream>

#include <fmt/core.h>

#include "tests/fluid/flows.hpp"

namespace undula::test {
namespace {

class Report {
 public:
  explicit Report(const char* path) {
    if (path != nullptr) {
      curves_.open(path);
    }
    fmt::print("| Check | Reference | Measured | Error | Bar |\n|---|---|---|---|---|\n");
  }

  void relative(const std::string& name, double expected, double found, double bar) {
    const double error = found / expected - 1;
    row(name, fmt::format("{:.4g}", expected), fmt::format("{:.4g}", found),
        fmt::format("{:+.2f}%", 100 * error), fmt::format("{:g}%", 100 * bar),
        std::abs(error) <= bar);
  }

  void absolute(const std::string& name, const std::string& reference, double error, double bar) {
    row(name, reference, "", fmt::format("{:.2g}", error), fmt::format("{:g}", bar),
        std::abs(error) <= bar);
  }

  void row(const std::string& name, const std::string& reference, const std::string& found,
           const std::string& error, const std::string& bar, bool met) {
    fmt::print("| {} | {} | {} | {} | {}{} |\n", name, reference, found, error, bar,
               met ? "" : " MISSED");
    passed = passed && met;
  }

  void curve(const std::string& name, const Curve& samples) {
    for (const Sample& sample : samples) {
      curves_ << fmt::format("{},{},{}\n", name, sample.at, sample.value);
    }
  }

  bool passed = true;

 private:
  std::ofstream curves_;
};

void check_flows(Report& report) {
  report.absolute("Taylor-Green vortex, 64², energy at t = 2", "exp(-4 ν t)",
                  taylor_green_error({}, 64, 2), 2e-4);
  const Centrelines lines = steady_centrelines({});
  for (const int line : {0, 1}) {
    const std::string name = line == 0 ? "u" : "v";
    report.absolute(fmt::format("Cavity at Re 100, 64², {} on the centreline", name), "Ghia et al.",
                    largest_miss(lines[line], ghia_centrelines()[line]), 0.012);
    report.curve("cavity " + name, lines[line]);
    report.curve("ghia " + name, ghia_centrelines()[line]);
  }
  report.relative("Torque on a turning sphere, D = 8 h, over 8 π μ R³ ω", 1, spin_torque_ratio({}),
                  0.06);
}

void check_spheres(Report& report, FluidBoundary boundary) {
  const bool voxel = boundary == FluidBoundary::voxel;
  const std::string kind = voxel ? "voxel" : "cut-cell";
  for (const double ratio : {0.1, 2.0, 10.0}) {
    const double acceleration = first_acceleration({}, boundary, ratio);
    if (ratio < 1) {
      report.relative(fmt::format("Added mass, D = 16 h, {}", kind), boxed_added_mass,
                      gravity * (1 - ratio) / acceleration - ratio, voxel ? 0.08 : 0.015);
    }
    report.relative(fmt::format("First acceleration, m/s², density ratio {}, {}", ratio, kind),
                    gravity * (1 - ratio) / (ratio + boxed_added_mass), acceleration,
                    voxel ? 0.07 : 0.015);
  }
  Batch neutral(sphere_in_cube(24, 0.24, 0.06, 1, 1e-3, boundary));
  neutral.step(200);
  report.absolute(fmt::format("Neutral sphere, m/s after 1 s, {}", kind), "0",
                  neutral.read(Field::velocity)[2], 1e-12);
  const Curve rising = rising_speeds({}, boundary);
  report.row(fmt::format("Rising through water, m/s, density ratio 0.1, D = 6 h, {}", kind),
             "0.69 to 1.33", fmt::format("{:.3g}", rising.back().value), "", "bounded",
             peak_of(rising) < 1.33 && rising.back().value > 0.69);
  report.curve("rising " + kind, rising);
  for (const Oil& oil : oils) {
    const Curve speeds = settling_speeds({}, boundary, oil, 1.6);
    report.relative(fmt::format("Peak settling speed, m/s, at {} Pa s, {}", oil.viscosity, kind),
                    oil.peak_speed, peak_of(speeds), voxel ? 0.15 : 0.05);
    report.curve(fmt::format("settling {} {}", kind, oil.viscosity), speeds);
    report.curve(fmt::format("peak {} {}", kind, oil.viscosity), {{0, oil.peak_speed}});
  }
}

}  // namespace
}  // namespace undula::test

int main(int count, char** arguments) try {
  undula::test::Report report(count > 1 ? arguments[1] : nullptr);
  check_flows(report);
  check_spheres(report, undula::FluidBoundary::cut_cell);
  check_spheres(report, undula::FluidBoundary::voxel);
  return report.passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
