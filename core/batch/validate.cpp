#include <algorithm>
#include <cmath>
#include <iterator>

#include <undula/validate.hpp>

#include "core/batch/twins.hpp"
#include "core/scene/figure_tables.hpp"
#include "core/tank/worlds.hpp"

// Each stage starts both sides from the same states, taken from the reference's own run, so that an
// error belongs to that stage alone.
namespace undula {
namespace {

/// The reference's run, cut to what the stages need.
struct Rehearsal {
  WorldRecords start;
  WorldRecords touching;                 ///< Each world at its first contact, or else at the end.
  std::vector<std::int64_t> bounce_end;  ///< The step at which each world's first bounce is over.
  bool has_contact = false;
};

Rehearsal rehearse(const Scene& scene, const PreparedScene& prepared, const Twins& twins) {
  // A body that comes to lie on a wall never leaves it.
  constexpr std::int64_t longest_bounce = 25;
  const std::int64_t worlds = prepared.size.worlds;
  const std::int64_t steps =
      max<std::int64_t>(1, std::llround(scene.simulation.duration / scene.simulation.dt));
  Rehearsal rehearsal;
  rehearsal.start = start_batch(scene, prepared)->read_worlds(0, worlds);
  rehearsal.bounce_end.assign(worlds, 0);
  twins.write(rehearsal.start);

  // The tested batch is idle, so it collects the states.
  std::vector<std::int64_t> first_touch(worlds, 0);
  std::vector<double> impulses = twins.read(*twins.reference, Field::contact_impulse);
  const std::int64_t each = 3 * twins.bodies();
  for (std::int64_t step = 1; step <= steps && std::ranges::min(rehearsal.bounce_end) == 0;
       ++step) {
    twins.reference->step(1);
    std::vector<double> now = twins.read(*twins.reference, Field::contact_impulse);
    for (std::int64_t world = 0; world < worlds; ++world) {
      const bool pushed =
          !std::equal(&now[world * each], &now[world * each] + each, &impulses[world * each]);
      if (first_touch[world] == 0 && (pushed || step == steps)) {
        first_touch[world] = step;
        rehearsal.has_contact = rehearsal.has_contact || pushed;
        twins.tested->write_worlds(world, twins.reference->read_worlds(world, 1));
      }
      if (first_touch[world] > 0 && rehearsal.bounce_end[world] == 0 &&
          (!pushed || step == steps || step == first_touch[world] + longest_bounce)) {
        rehearsal.bounce_end[world] = step;
      }
    }
    impulses = std::move(now);
  }
  rehearsal.touching = twins.tested->read_worlds(0, worlds);
  return rehearsal;
}

constexpr int flight_steps = 10;

/// Puts the bodies of each world in a row, too far apart to meet in a short flight.
void spread_out(WorldRecords& records, const Model& model) {
  const std::size_t bodies = model.bodies.size();
  double spacing = 0;
  for (std::size_t index = 0; index < records.states.size(); ++index) {
    const double radius =
        records.parameters[index].scale * model.shape_of(static_cast<int>(index % bodies)).radius;
    spacing = max(spacing,
                  4 * (radius + length(records.states[index].velocity) * model.dt * flight_steps));
  }
  for (std::size_t index = 0; index < records.states.size(); ++index) {
    records.states[index].position =
        records.states[index / bodies * bodies].position +
        Vec3<double>{spacing * static_cast<double>(index % bodies), 0, 0};
  }
}

/// Sets every mode ringing and every body tumbling, so that flight has something to get wrong.
WorldRecords stirred(WorldRecords records, const Model& model) {
  constexpr double amplitude_share = 1e-3;
  constexpr double turn_per_step = 0.02;
  spread_out(records, model);
  double* modes = records.modes.data();
  for (std::size_t index = 0; index < records.states.size(); ++index) {
    const ShapeModel& shape = model.shape_of(static_cast<int>(index % model.bodies.size()));
    const BodyParameters<double>& parameters = records.parameters[index];
    BodyState<double>& state = records.states[index];
    const double amplitude = amplitude_share * parameters.scale * shape.radius;
    double total = 0;
    for (int k = 0; k < shape.mode_count; ++k) {
      modes[k] = amplitude * std::cos(static_cast<double>(index + k));
      total += shape.stiffness_ratios[k] * square(modes[k]);
    }
    state.amplitude = state.envelope = root(total);
    state.momentum = turn_per_step / model.dt * parameters.mass * square(parameters.scale) *
                     (shape.inertia * normalised(Vec3<double>{1, 2, 3}));
    modes += state_vectors * padded(shape.mode_count);
  }
  return records;
}

void compare_flight(const PreparedScene& prepared, const WorldRecords& start,
                    std::vector<StageResult>& stages) {
  Model open = prepared.model;
  open.walls = {};
  open.fixtures.resize(1);
  const Twins twins(open, prepared);
  twins.write(stirred(start, open));

  // Stiff modes die out or lose their phase at once, so errors count against the initial state.
  std::vector<double> sizes;
  double vertices = 0;
  for (int body = 0; body < twins.bodies(); ++body) {
    sizes.push_back(std::numeric_limits<double>::min());
    for (const double value : twins.read(*twins.reference, Field::modal, body)) {
      sizes.back() = max(sizes.back(), magnitude(value));
    }
    raise_to(vertices, twins.difference(Field::vertices, body));
  }
  const double energy = twins.difference(Field::energy);
  twins.step(flight_steps);

  if (open.total_modes > 0) {
    double error = 0;
    for (int body = 0; body < twins.bodies(); ++body) {
      const std::vector<double> expected = twins.read(*twins.reference, Field::modal, body);
      const std::vector<double> found = twins.read(*twins.tested, Field::modal, body);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        const BodyParameters<double>& parameters =
            start.parameters[i / open.shape_of(body).mode_count * twins.bodies() + body];
        // A frequency rounded to float shifts the phase in proportion to the angle turned.
        const double phase = max(1.0, parameters.frequency * open.dt * flight_steps);
        const double size = max(sizes[body], magnitude(expected[i]));
        raise_to(error, magnitude(found[i] - expected[i]) / (size * phase));
      }
    }
    stages.push_back({"modal", error, 1e-5, "modal coordinates in flight, relative, per radian"});
  }
  double rigid = 0;
  for (const Field field :
       {Field::position, Field::velocity, Field::orientation, Field::angular_velocity}) {
    raise_to(rigid, twins.difference(field));
  }
  stages.push_back({"rigid", rigid, 1e-4, "pose and velocity in flight, relative"});
  stages.push_back({"vertices", vertices, 1e-5, "deformed surface, relative"});
  stages.push_back({"energy", energy, 1e-5, "energies, relative"});
}

StageResult compare_trees(const PreparedScene& prepared) {
  const std::unique_ptr<Backend> reference = open_cpu_backend();
  double different = 0;
  const auto compare = [&](const std::vector<Aabb>& boxes) {
    const auto nodes = [&](Backend& backend) {
      const auto tree = backend.create_tree(boxes);
      tree->build();
      return tree->read_nodes();
    };
    const std::vector<TreeNode> expected = nodes(*reference);
    const std::vector<TreeNode> found = nodes(*prepared.chosen.backend);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      different += expected[i] == found[i] ? 0 : 1;
    }
  };
  compare(prepared.model.walls.triangle_boxes);
  for (const WallsModel& walls : prepared.model.moving_walls) {
    compare(walls.triangle_boxes);
  }
  for (const ShapeModel& shape : prepared.model.shapes) {
    compare(shape.patches.patch_boxes);
  }
  return {"lbvh", different, 0, "nodes that differ"};
}

/// The smallest body's radius.
double least_radius(const Model& model, const WorldRecords& records) {
  double radius = largest<double>;
  for (std::size_t index = 0; index < records.parameters.size(); ++index) {
    const ShapeModel& shape = model.shape_of(static_cast<int>(index % model.bodies.size()));
    radius = min(radius, records.parameters[index].scale * shape.radius);
  }
  return radius;
}

/// Pushes each body a little along each axis, so that some of the pushes go into a wall.
StageResult compare_detection(const Twins& twins, std::int64_t worlds, double radius) {
  std::vector<Detection> expected(worlds);
  std::vector<Detection> found(worlds);
  double error = 0;
  for (int body = 0; body < twins.bodies(); ++body) {
    for (const double push : {-0.2 * radius, 0.2 * radius}) {
      for (const Vec3<double>& offset : {Vec3{push, 0.0, 0.0}, {0, push, 0}, {0, 0, push}}) {
        twins.reference->detect(body, offset, expected);
        twins.tested->detect(body, offset, found);
        for (std::int64_t world = 0; world < worlds; ++world) {
          raise_to(error,
                   magnitude(found[world].deepest.gap - expected[world].deepest.gap) / radius);
        }
      }
    }
  }
  return {"contacts", error, 1e-5, "depth of the deepest vertex, in body radii"};
}

/// A pair at the very edge of its margin may round either way.
StageResult compare_pairs(const Twins& twins, const PreparedScene& prepared) {
  const auto listed = [&](BackendBatch& batch) {
    const WorldRecords records = batch.read_worlds(0, prepared.size.worlds);
    std::vector<std::pair<std::size_t, int>> pairs;
    for (std::size_t body = 0; body < records.states.size(); ++body) {
      for (int i = 0; i < records.states[body].pair_count; ++i) {
        pairs.emplace_back(body, records.pairs[body * prepared.model.max_pairs + i].other);
      }
    }
    std::ranges::sort(pairs);
    return pairs;
  };
  const auto expected = listed(*twins.reference);
  std::vector<std::pair<std::size_t, int>> different;
  std::ranges::set_symmetric_difference(expected, listed(*twins.tested),
                                        std::back_inserter(different));
  return {"pairs",
          static_cast<double>(different.size()) / max(1.0, static_cast<double>(expected.size())),
          0.01, "share of the broad phase's pairs that differ"};
}

void compare_bounce(const Twins& twins, const Rehearsal& rehearsal, double radius,
                    std::vector<StageResult>& stages) {
  std::vector<std::int64_t> ends = rehearsal.bounce_end;
  std::ranges::sort(ends);
  twins.write(rehearsal.start);
  std::vector<WorldReport> expected(ends.size());
  std::vector<WorldReport> found(ends.size());
  double distance = 0;
  double strain = 0;
  std::int64_t step = 0;
  for (const std::int64_t end : ends) {
    if (end == step) {
      continue;
    }
    twins.step(end - step);
    step = end;
    const std::vector<double> distances = twins.distances();
    twins.reference->read_reports(0, expected);
    twins.tested->read_reports(0, found);
    for (std::size_t world = 0; world < ends.size(); ++world) {
      if (rehearsal.bounce_end[world] == end) {
        const bool same_status = found[world].status == expected[world].status;
        raise_to(distance, same_status ? distances[world] : largest<double>);
        raise_to(strain, magnitude(found[world].max_strain - expected[world].max_strain) /
                             max(expected[world].max_strain, epsilon<double>));
      }
    }
  }
  stages.push_back({"bounce", distance, 0.01 * radius, "surface after the first bounce, m"});
  stages.push_back({"strain", strain, 0.05, "peak strain in the first bounce, relative"});
}

}  // namespace

bool Validation::passed() const {
  return std::ranges::all_of(stages, &StageResult::passed);
}

Validation validate(const Scene& scene, const BatchOptions& options) {
  constexpr std::int64_t default_worlds = 8;
  BatchOptions sized = options;
  sized.worlds =
      options.worlds != 0 ? options.worlds : min(scene.simulation.worlds, default_worlds);
  if (has_figures_or_fluid(scene)) {
    return tank::validate_tank(scene, sized);
  }
  const PreparedScene prepared = prepare_scene(scene, sized);
  Validation validation{prepared.chosen.backend->device(),
                        prepared.chosen.reason,
                        sized.worlds,
                        {},
                        prepared.warnings};
  std::vector<StageResult>& stages = validation.stages;

  const Twins twins(prepared.model, prepared);
  const Rehearsal rehearsal = rehearse(scene, prepared, twins);
  compare_flight(prepared, rehearsal.start, stages);
  const bool has_walls = !prepared.model.walls.walls.empty();
  if (!has_walls && !prepared.model.has_crowds()) {
    return validation;
  }
  const double radius = least_radius(prepared.model, rehearsal.start);
  stages.push_back(compare_trees(prepared));
  twins.write(rehearsal.touching);
  if (has_walls) {
    stages.push_back(compare_detection(twins, sized.worlds, radius));
  }
  if (!rehearsal.has_contact) {
    validation.warnings.emplace_back("no body touches anything, so the solver was not compared");
    return validation;
  }
  twins.step(1);
  if (prepared.model.has_crowds()) {
    stages.push_back(compare_pairs(twins, prepared));
  }
  stages.push_back({"solve", twins.distance() / radius, 10 * settings::slop,
                    "surface after one step in contact, in body radii"});
  compare_bounce(twins, rehearsal, radius, stages);
  return validation;
}

}  // namespace undula
