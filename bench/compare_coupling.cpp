// undula_compare_coupling
//
// Prints the tables of docs/sampling.md: the error of sampled coupling, and the time and error of
// dense, sampled and exact coupling in the same pressure solve. Times are this thread's CPU time.
#include <algorithm>
#include <cstdio>
#include <iostream>

#include <fmt/core.h>
#include <undula/undula.hpp>

#include "bench/thread_time.hpp"
#include "tests/fluid/sampling_errors.hpp"

namespace undula::bench {
namespace {

using namespace test;

std::string percent(double share) {
  const int decimals = share < 0.0995 ? 1 : 0;
  return fmt::format("{:.{}f}%", 100 * share, decimals);
}

std::string median_and_worst(const std::vector<double>& shares) {
  return percent(median_of(shares)) + ", " + percent(std::ranges::max(shares));
}

void print_errors(const std::string& name, int poses, const Errors& errors) {
  fmt::print("| {} | {} | {:.0f} | {} | {} | {} | {} |\n", name, poses, median_of(errors.faces),
             median_and_worst(errors.sampled_share), median_and_worst(errors.force),
             median_and_worst(errors.face_acceleration),
             median_and_worst(errors.body_acceleration));
  std::fflush(stdout);
}

void print_accuracy() {
  constexpr int poses = 20;
  constexpr int fine_poses = 5;
  const auto print_sampled = [](const std::string& name, const Setting& setting, int count) {
    print_errors(name, count, measure_errors(setting, {Coupling::sampled}, count)[0]);
  };
  fmt::print(
      "Relative error against exact coupling: median, worst.\n\n"
      "| Figure | Poses | Faces | Sampled | Force | Face acceleration | Body acceleration |\n"
      "|---|---|---|---|---|---|---|\n");
  print_sampled("3 capsules", three_links(), poses);
  Setting human = capsule_human(2200);
  const std::vector<Errors> errors = measure_errors(
      human, {Coupling::sampled, Coupling::without_edge_rule, Coupling::scalar}, poses);
  print_errors("15 round links", poses, errors[0]);
  print_errors("The same without the edge rule", poses, errors[1]);
  print_errors("The same with normal parts for vectors", poses, errors[2]);
  print_sampled("15 round links, finer", capsule_human(8900), fine_poses);
  human.boundary = FluidBoundary::cut_cell;
  print_sampled("15 round links, cut cells", human, poses);
  print_sampled("`examples/models/human.xml`", example_human(), poses);
  for (const int modes : {32, 256}) {
    print_sampled(fmt::format("Elastic ball, {} modes, cut cells", modes), elastic_ball(modes),
                  fine_poses);
  }
}

/// The best of at least two runs, since the first may have to allocate.
template <class Work>
double milliseconds_for(const Work& work) {
  constexpr double least_total = 30;
  double best = largest<double>;
  const double start = thread_milliseconds();
  double now = start;
  for (int run = 0; run < 2 || now - start < least_total; ++run) {
    const double before = now;
    work();
    now = thread_milliseconds();
    best = min(best, now - before);
  }
  return best;
}

/// With an entry for each pose.
struct Costs {
  const char* name;
  Coupling coupling;
  std::vector<double> set_up{};
  std::vector<double> application{};
  std::vector<double> iterations{};
  std::vector<double> solve{};
  Errors errors{};
};

void print_costs(const Setting& setting, int poses) {
  std::vector<Costs> rows{{"Exact", Coupling::exact},
                          {"Sampled", Coupling::sampled},
                          {"Dense", Coupling::dense},
                          {"Dense over the samples", Coupling::dense_sampled}};
  // The paper's matrices are those of rigid links.
  rows.erase(rows.end() - (setting.modes > 0 ? 2 : 0), rows.end());
  const std::string modes = setting.modes > 0 ? fmt::format(", {} modes", setting.modes) : "";
  std::vector<double> cells;
  for (int pose = 0; pose < poses; ++pose) {
    CoupledWorld world(setting, pose);
    cells.push_back(world.cells());
    world.apply(Load::torques);
    world.solve();
    const Outcome exact = world.outcome();
    for (Costs& row : rows) {
      int iterations = 0;
      row.set_up.push_back(milliseconds_for([&] {
        world.find_faces();
        world.use(row.coupling);
      }));
      row.solve.push_back(milliseconds_for([&] { iterations = world.solve(); }));
      row.iterations.push_back(iterations);
      row.errors.add(world, world.outcome(), exact);
      row.application.push_back(milliseconds_for([&] { world.apply_coupling(); }));
    }
  }
  for (const Costs& row : rows) {
    fmt::print("| {:.0f}, {:.0f} | {}{} | {:.1f} | {:.2f} | {:.1f} | {:.0f} | {:.2g}% |\n",
               median_of(row.errors.faces), median_of(cells), row.name, modes,
               median_of(row.set_up), median_of(row.application), median_of(row.solve),
               median_of(row.iterations), 100 * median_of(row.errors.body_acceleration));
  }
  std::fflush(stdout);
}

}  // namespace
}  // namespace undula::bench

int main(int argc, char**) {
  using namespace undula::bench;
  if (argc > 1) {
    std::cerr << "undula_compare_coupling takes no arguments\n";
    return 2;
  }
  try {
    print_accuracy();
    fmt::print(
        "\nMedians over the poses, in double, on one thread of {}.\n\n"
        "| Faces, cells | Coupling | Set-up, ms | Application, ms | Solve, ms | Iterations | Error "
        "|\n"
        "|---|---|---|---|---|---|---|\n",
        undula::list_devices().devices[0].name);
    print_costs(capsule_human(2200), 5);
    print_costs(capsule_human(8900), 3);
    print_costs(elastic_ball(32), 5);
    print_costs(elastic_ball(256), 5);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
