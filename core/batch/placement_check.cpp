#include "core/batch/placement_check.hpp"

#include <map>
#include <optional>

#include <fmt/core.h>

#include "core/batch/solid.hpp"
#include "core/geometry/caps.hpp"
#include "core/math/arrays.hpp"
#include "core/scene/suggest.hpp"
#include "core/scene/world_sampler.hpp"

namespace undula {
namespace {

using placement::allowed_overlap;
using placement::Box;
using placement::Point;
using placement::Side;
using placement::Solid;

/// An open body is the solid behind its holes; an open fixture is a sheet.
enum class Holes { closed, open };

/// A surface, which is analysed only once something comes near it.
class Form {
 public:
  Form(const SurfaceMesh& mesh, Holes holes) : mesh_(mesh), holes_(holes) {
    for (const Vector3& vertex : mesh.vertices) {
      radius_ = max(radius_, length(to_vec3(vertex)));
    }
  }

  double radius() const { return radius_; }

  const Solid& solid() {
    if (!solid_ && solid_.emplace(mesh_).open_edges() > 0 && holes_ == Holes::closed) {
      solid_.emplace(geometry::capped(mesh_));
    }
    return *solid_;
  }

 private:
  const SurfaceMesh& mesh_;
  Holes holes_;
  double radius_ = 0;
  std::optional<Solid> solid_;
};

/// A body or a fixture where it starts.
struct Placed {
  std::string_view kind;
  std::string_view name;
  std::string_view source;
  Form* form = nullptr;
  Point position{};
  Mat3<double> rotation{};
  double scale = 1;
  bool fixed = false;  ///< Such a body may be set into a fixture or another like it.

  void move_to(const Vector3& place, const Quaternion& orientation, double factor) {
    position = to_vec3(place);
    rotation = rotation_matrix(to_quat(orientation));
    scale = factor;
  }

  const Solid& solid() const { return form->solid(); }
  double radius() const { return scale * form->radius(); }
  placement::PlacedSolid in_place() const {
    return {solid().view(), position, rotation, scale, radius()};
  }

  std::string label() const {
    return source.empty() ? fmt::format("{} '{}'", kind, name)
                          : fmt::format("{} '{}' ({})", kind, name, source);
  }
};

bool is_clearly(const Placed& body, Side side, const Placed& fixture) {
  return is_clearly(body.position, body.radius(), side, fixture.in_place());
}

bool overlap_deeply(const Placed& a, const Placed& b) {
  return overlap_deeply(a.in_place(), b.in_place(), allowed_overlap);
}

class Checker {
 public:
  Checker(const Scene& scene, std::span<const SurfaceMesh* const> body_surfaces,
          std::span<const SurfaceMesh* const> fixture_surfaces)
      : scene_(scene) {
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      const Body& body = scene.bodies[i];
      bodies_.push_back({"body", body.name, body.source, form_of(body_surfaces[i], Holes::closed)});
      bodies_.back().fixed = !body.fix.empty();
    }
    const std::size_t containers = scene.containers.size();
    for (std::size_t i = 0; i < fixture_surfaces.size(); ++i) {
      if (fixture_surfaces[i] != nullptr && i < containers) {
        add_container(scene.containers[i], fixture_surfaces[i]);
      } else if (fixture_surfaces[i] != nullptr) {
        add_obstacle(scene.obstacles[i - containers], fixture_surfaces[i]);
      }
    }
  }

  bool has_work() const { return bodies_.size() + containers_.size() + obstacles_.size() > 1; }

  void check(const WorldValues& values, std::int64_t world) {
    boxes_.clear();
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      Placed& body = bodies_[i];
      body.move_to(values.bodies[i].position, values.bodies[i].orientation, values.bodies[i].scale);
      if (!body.fixed) {
        check_fixtures(body, world);
      }
      const Point reach{body.radius(), body.radius(), body.radius()};
      boxes_.push_back({body.position - reach, body.position + reach});
    }
    tree_.build(boxes_);
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      check_earlier_bodies(i, world);
    }
  }

 private:
  Form* form_of(const SurfaceMesh* mesh, Holes holes = Holes::open) {
    return &forms_.try_emplace({mesh, holes}, *mesh, holes).first->second;
  }

  Placed place(std::string_view kind, const Fixture& fixture, const SurfaceMesh* mesh) {
    Placed placed{kind, fixture.name, fixture.source, form_of(mesh)};
    Quaternion orientation = fixture.orientation;
    normalise(orientation);
    placed.move_to(fixture.position, orientation, fixture.scale);
    return placed;
  }

  void add_container(const Container& container, const SurfaceMesh* mesh) {
    containers_.push_back(place("container", container, mesh));
    if (const std::int64_t open = containers_.back().solid().open_edges(); open > 0) {
      refuse(container.source,
             fmt::format("container '{}' is not closed: {} edges of {} border a hole; close it, "
                         "or make it an [[obstacle]], which may be open",
                         container.name, open,
                         container.geometry.mesh.empty() ? "its surface"
                                                         : container.geometry.mesh.string()));
    }
  }

  void add_obstacle(const Obstacle& obstacle, const SurfaceMesh* mesh) {
    if (form_of(mesh)->solid().open_edges() == 0) {
      obstacles_.push_back(place("obstacle", obstacle, mesh));
    }
  }

  void check_fixtures(const Placed& body, std::int64_t world) const {
    for (const Placed& container : containers_) {
      if (!is_clearly(body, Side::inside, container) &&
          reaches(body.in_place(), Side::outside, container.in_place(),
                  allowed_overlap * body.in_place().thickness())) {
        fail(body, "outside", container, world,
             "check the position and scale of both; a vessel with thick walls is an [[obstacle]]");
      }
    }
    for (const Placed& obstacle : obstacles_) {
      if (!is_clearly(body, Side::outside, obstacle) && overlap_deeply(body, obstacle)) {
        fail(body, "inside", obstacle, world,
             "move them apart; a closed surface that holds bodies is a [[container]]");
      }
    }
  }

  void check_earlier_bodies(std::size_t index, std::int64_t world) const {
    const Placed& body = bodies_[index];
    const auto is_near = [&](const Box& box) {
      return box.distance_squared(body.position) < square(body.radius());
    };
    tree_.search(is_near, [&](std::size_t earlier) {
      const Placed& other = bodies_[earlier];
      if (earlier < index && !(body.fixed && other.fixed) &&
          length(body.position - other.position) < body.radius() + other.radius() &&
          overlap_deeply(body, other)) {
        const std::string& group = scene_.bodies[index].group;
        fail(body, "inside", other, world,
             !group.empty() && group == scene_.bodies[earlier].group
                 ? fmt::format("raise {}.spacing", group)
                 : "move them apart");
      }
    });
  }

  [[noreturn]] static void fail(const Placed& body, std::string_view side, const Placed& other,
                                std::int64_t world, std::string_view advice) {
    refuse(body.source, fmt::format("body '{}' starts {} {} in world {}, at position [{:g}, {:g}, "
                                    "{:g}] with a radius of {:.3g} m; {}",
                                    body.name, side, other.label(), world, body.position.x,
                                    body.position.y, body.position.z, body.radius(), advice));
  }

  const Scene& scene_;
  std::map<std::pair<const SurfaceMesh*, Holes>, Form> forms_;
  std::vector<Placed> bodies_;
  std::vector<Placed> containers_;
  std::vector<Placed> obstacles_;  ///< The closed ones.
  std::vector<Box> boxes_;
  placement::BoxTree tree_;
};

}  // namespace

void check_placement(const Scene& scene, std::span<const SurfaceMesh* const> body_surfaces,
                     std::span<const SurfaceMesh* const> fixture_surfaces, std::int64_t first_world,
                     std::int64_t worlds) {
  Checker checker(scene, body_surfaces, fixture_surfaces);
  if (!checker.has_work()) {
    return;
  }
  const WorldSampler sampler(scene);
  const std::int64_t distinct = sampler.varies_placement() ? worlds : min<std::int64_t>(worlds, 1);
  WorldValues values;
  for (std::int64_t world = first_world; world < first_world + distinct; ++world) {
    sampler.draw(world, values);
    checker.check(values, world);
  }
}

}  // namespace undula
