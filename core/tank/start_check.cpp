#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/tank/compile.hpp"
#include "core/tank/start.hpp"

namespace undula::tank {
namespace {

using namespace figure;

std::string describe_wall(const Scene& scene, std::size_t fixture) {
  if (fixture < scene.containers.size()) {
    return fmt::format("container '{}'", scene.containers[fixture].name);
  }
  fixture -= scene.containers.size();
  return fixture < scene.obstacles.size() ? fmt::format("plane '{}'", scene.obstacles[fixture].name)
                                          : "the fluid's tank";
}

struct StartChecker {
  const Scene& scene;
  const FigureTables& tables;
  std::vector<std::string>& warnings;
  std::set<std::pair<int, int>> warned{};  ///< Figures, each with a joint or a negative topic.

  void check_shape(const Figures& figures, int index, const std::string& world) {
    const PlacedShape& shape = figures.shapes[index];
    const double radius = parameters_of(figures, shape.link).scale * tables.shapes[index].radius;
    const bool fixed = tables.links[shape.link].last_dof < 0;
    for (const HalfSpace& wall : tables.walls) {
      const double depth = depth_through(shape, wall);
      const bool outside = depth > max_initial_overlap * radius;
      if (fixed || depth <= slop * radius ||
          (!outside && !warned.insert({shape.figure, -1}).second)) {
        continue;
      }
      const std::string cause = fmt::format(
          "{}{}: link '{}', at [{:.4g}, {:.4g}, {:.4g}], reaches {:.3g} m through a wall",
          describe_wall(scene, wall.fixture), world,
          tables.names[shape.figure].links[shape.link - tables.figures[shape.figure].links.first],
          shape.centre.x, shape.centre.y, shape.centre.z, depth);
      const std::string who = describe_figure(scene, shape.figure);
      if (outside) {
        throw InputError(fmt::format("{} starts outside {}", who, cause));
      }
      warnings.push_back(fmt::format("{} overlaps {}, and is eased back in", who, cause));
    }
  }

  void check_limit(const Figures& figures, const ConstraintModel& limit) {
    const int figure = tables.links[limit.link].figure;
    if (locate(figures, limit).gap < -slop * size_of(figures, limit) &&
        warned.insert({figure, limit.joint}).second) {
      const Names& names = tables.names[figure];
      const auto at = std::ranges::find(names.joint_indices, limit.joint);
      warnings.push_back(fmt::format(
          "{}: joint '{}' starts outside its range, and is eased into it",
          describe_figure(scene, figure), names.joints[at - names.joint_indices.begin()]));
    }
  }

  void check_properties(const Figures& figures, int figure, const FigureValues& given) {
    if (given.density > 0 && !(volume_of(figures.model, figure) > 0)) {
      throw InputError(fmt::format("{} has no shapes, so it cannot be given a density",
                                   describe_figure(scene, figure)));
    }
    const bool moving = given.motion.linear != Vector{} || given.motion.angular != Vector{};
    if (moving && !tables.trees[tables.figures[figure].trees.first].free &&
        warned.insert({figure, -2}).second) {
      warnings.push_back(
          fmt::format("{}: its root is not free, so its velocity counts only along the freedoms of "
                      "a sliding root",
                      describe_figure(scene, figure)));
    }
  }
};

}  // namespace

void check_tank_starts(const Scene& scene, const TankModel& model, std::int64_t first,
                       std::int64_t count, std::vector<std::string>& warnings) {
  const WorldSampler sampler(scene);
  const bool varied = !scene.variations.empty();
  const HostFigures host(model.figures);
  HostArrays arrays;
  State state{};
  for_each_record(state, host.model.count, arrays);
  StartChecker checker{scene, model.figures, warnings};
  const Figures figures(host.model, state, host.space);
  HostGang gang;
  WorldValues values;
  std::vector<double> row(sampler.layout().count);
  const WorldRow given{sampler.layout(), row.data()};
  for (std::int64_t world = first; world < first + (varied ? count : 1); ++world) {
    sampler.draw(world, values);  // For its checks.
    sampler.draw_rows(world, row);
    pose_figures(gang, figures, given);
    const std::string in_world = varied ? fmt::format(" in world {}", world) : "";
    for (int figure = 0; figure < figures.figure_count; ++figure) {
      checker.check_properties(figures, figure, values_of_figure(given, figure));
    }
    for (int shape = 0; shape < figures.shape_count; ++shape) {
      checker.check_shape(figures, shape, in_world);
    }
    for (const ConstraintModel& constraint : model.figures.constraints) {
      if (!is_contact(constraint)) {
        checker.check_limit(figures, constraint);
      }
    }
  }
}

}  // namespace undula::tank
