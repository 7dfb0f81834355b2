// Runs every world of a scene and ranks them by how fast the first figure swims.
//
//     fastest_gait examples/swimmer.toml [KEY=VALUE...]
//
// The speed is the distance that its centre of mass covers in the second half of the run, when it
// has got going, over that time.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include <undula/undula.hpp>

namespace {

std::vector<double> swimming_speeds(const undula::Scene& scene, undula::Batch& batch) {
  const double dt = scene.simulation.dt;
  const std::int64_t half =
      std::max<std::int64_t>(1, std::llround(scene.simulation.duration / dt / 2));
  batch.step(half);
  const std::vector<double> from = batch.read(undula::Field::position);
  batch.step(half);
  const std::vector<double> to = batch.read(undula::Field::position);
  const std::size_t each = to.size() / batch.worlds();
  std::vector<double> speeds;
  for (std::size_t at = 0; at < to.size(); at += each) {
    const double distance =
        std::hypot(to[at] - from[at], to[at + 1] - from[at + 1], to[at + 2] - from[at + 2]);
    speeds.push_back(distance / (static_cast<double>(half) * dt));
  }
  return speeds;
}

void print_gait(const undula::Scene& scene, std::int64_t world, double speed) {
  std::printf("world %3lld  %.4f m/s", static_cast<long long>(world), speed);
  for (const undula::VariedValue& varied : undula::varied_values(scene, world)) {
    std::printf("  %s = %g", varied.key.c_str(), varied.value);
  }
  std::printf("\n");
}

int rank_gaits(const undula::Scene& scene) {
  undula::Batch batch(scene);
  for (const std::string& warning : batch.warnings()) {
    std::fprintf(stderr, "warning: %s\n", warning.c_str());
  }
  const std::vector<double> speeds = swimming_speeds(scene, batch);
  const std::vector<undula::WorldReport> reports = batch.reports();
  std::vector<std::int64_t> ranking;
  for (std::int64_t world = 0; world < std::ssize(speeds); ++world) {
    if (reports[world].status == undula::WorldStatus::ok) {
      ranking.push_back(world);
    } else {
      std::fprintf(stderr, "world %lld failed: %s\n", static_cast<long long>(world),
                   std::string(undula::status_advice(reports[world].status)).c_str());
    }
  }
  std::ranges::stable_sort(ranking, std::greater(),
                           [&](std::int64_t world) { return speeds[world]; });
  for (const std::int64_t world : ranking) {
    print_gait(scene, world, speeds[world]);
  }
  if (ranking.empty()) {
    std::fprintf(stderr, "error: no figure swam\n");
    return 1;
  }
  std::printf("\nThe fastest gait:\n");
  print_gait(scene, ranking[0], speeds[ranking[0]]);
  return ranking.size() == speeds.size() ? 0 : 3;
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) {
    std::fprintf(stderr, "usage: fastest_gait SCENE [KEY=VALUE...]\n");
    return 2;
  }
  try {
    return rank_gaits(undula::load_scene(arguments[1], {arguments + 2, arguments + count}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
