#include <algorithm>
#include <set>
#include <span>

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
  if (fixture >= scene.obstacles.size()) {
    return "the fluid's tank";
  }
  const Fixture& obstacle = scene.obstacles[fixture];
  return fmt::format("{} '{}'", obstacle.geometry.shape == Shape::plane ? "plane" : "obstacle",
                     obstacle.name);
}

/// As many as there is room for: a body that is too large for its tank has more.
int first_contacts(HostGang& gang, const Figures& figures) {
  figures.space.tallies->contacts = 0;
  find_contacts(gang, figures, 0, false);
  return min(figures.model.count.room.contacts, figures.space.tallies->contacts);
}

struct StartChecker {
  const Scene& scene;
  const FigureTables& tables;
  std::vector<std::string>& warnings;
  std::set<std::pair<int, int>> warned{};  ///< Figures, each with a joint or a negative topic.

  void check_shape(const Figures& figures, int index, const std::string& world) {
    const PlacedShape& shape = figures.shapes[index];
    const double radius = parameters_of(figures, shape.link).scale * tables.shapes[index].radius;
    const bool exempt = tables.links[shape.link].last_dof < 0 || shape.skin != nullptr;
    for (const HalfSpace& wall : tables.walls) {
      const double depth = depth_through(shape, wall);
      const bool outside = depth > max_initial_overlap * radius;
      if (exempt || depth <= slop * radius ||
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

  void check_overlap(const Figures& figures, int first, int second, const Intrusion& overlap,
                     const std::string& world) {
    // A curved surface is its facets, so shapes that were meant to touch may overlap this much.
    constexpr double unremarkable = 0.01;
    const int figure = figures.shapes[first].figure;
    const SolidModel& other = tables.shapes[second];
    const bool inside = starts_inside(figures, first, second, overlap.depth, 0);
    if (overlap.depth <= unremarkable * pair_size(figures, first, second) ||
        (!inside && !warned.insert({figure, -1}).second)) {
      return;
    }
    const std::string who = describe_figure(scene, figure);
    const std::string cause = fmt::format(
        "{}{}, by {:.3g} m at [{:.4g}, {:.4g}, {:.4g}]",
        other.link < 0
            ? describe_wall(scene, other.fixture)
            : fmt::format("'{}'", name_of_figure(scene, tables.links[other.link].figure)),
        world, overlap.depth, overlap.point.x, overlap.point.y, overlap.point.z);
    if (inside) {
      throw InputError(
          fmt::format("{} starts {} {}", who, is_bounded(other) ? "inside" : "outside", cause));
    }
    warnings.push_back(fmt::format("{} overlaps {}, and is eased apart from it", who, cause));
  }

  void check_ghost(const Figures& figures, int figure, const std::string& world) {
    if (const int group = figures.space.groups[figure];
        group != figure && warned.insert({figure, -3}).second) {
      warnings.push_back(
          fmt::format("{} overlaps '{}'{}, or a figure inside it, so they pass through each other "
                      "until they have parted",
                      describe_figure(scene, group), name_of_figure(scene, figure), world));
    }
  }

  void check_pairs(HostGang& gang, const Figures& figures, const std::string& world) {
    for (const Contact& contact :
         std::span(figures.space.contacts, first_contacts(gang, figures))) {
      check_overlap(figures, contact.shapes[0], contact.shapes[1], {-contact.gap, contact.point},
                    world);
    }
    for (int shape = 0; shape < figures.shape_count; ++shape) {
      for_each_listed_pair(figures, shape, [&](int first, int second) {
        check_overlap(figures, first, second, intrusion_of<HostGang>(figures, first, second),
                      world);
      });
    }
    for (int figure = 0; figure < figures.figure_count; ++figure) {
      check_ghost(figures, figure, world);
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
    if (host.model.count.room.contacts > 0) {
      checker.check_pairs(gang, figures, in_world);
    }
    for (const ConstraintModel& constraint : model.figures.constraints) {
      if (!is_contact(constraint)) {
        checker.check_limit(figures, constraint);
      }
    }
  }
}

}  // namespace undula::tank
