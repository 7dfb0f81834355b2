// Whole scenes, each run from its start.

#include <cmath>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/twins.hpp"
#include "core/benchmark/jobs.hpp"
#include "core/benchmark/scenes.hpp"

namespace undula::bench {
namespace {

class SceneRun : public Workload {
 public:
  void run() override { batch_.step(steps_); }
  StreamHandle stream() override { return batch_.stream(); }

  bool restart() override {
    batch_.reset_where();
    return true;
  }

 protected:
  SceneRun(const Context& context, const Scene& scene, std::int64_t worlds)
      : batch_(scene, batch_options(context, worlds)),
        steps_(std::llround(scene.simulation.duration / scene.simulation.dt)),
        real_bytes_(context.real_bytes()) {}

  using Values = std::vector<double>;

  /// Takes `horizon` steps. Returns the worst `difference(expected, found)` of a field in the first
  /// and the last world, against the CPU in double precision.
  double compare(int horizon, Field field, double (*difference)(const Values&, const Values&)) {
    batch_.step(horizon);
    require_ok();
    Batch reference(batch_.scene(), {BackendKind::cpu, Precision::float64, 1});
    double worst = 0;
    const std::int64_t last = batch_.worlds() - 1;
    for (std::int64_t world = 0; world <= last; world += max<std::int64_t>(last, 1)) {
      reference.load_worlds(world, 1);
      reference.step(horizon);
      const Values expected = reference.read(field);
      Values found(expected.size());
      batch_.read(field, std::span(found), 0, world);
      raise_to(worst, difference(expected, found));
    }
    return worst;
  }

  /// A failed world stops working, which would pass for speed.
  std::vector<WorldReport> require_ok() {
    std::vector<WorldReport> reports = batch_.reports();
    for (std::size_t world = 0; world < reports.size(); ++world) {
      if (const WorldStatus status = reports[world].status; status != WorldStatus::ok) {
        throw Error(fmt::format("world {} failed as {}", world, status_name(status)));
      }
    }
    return reports;
  }

  double world_steps() const { return static_cast<double>(batch_.worlds() * steps_); }

  Batch batch_;
  std::int64_t steps_;
  double real_bytes_;
};

/// Elastic bodies in a box, which nothing drives.
class Bodies final : public SceneRun {
 public:
  /// Contact is chaotic, so `horizon` ends soon after the first bounces.
  Bodies(const Context& context, const Scene& scene, std::int64_t worlds, int horizon)
      : SceneRun(context, scene, worlds), horizon_(horizon), start_(total_energies()) {}

  Check check() override {
    const auto farthest = [](const Values& expected, const Values& found) {
      double worst = 0;
      for (std::size_t i = 0; i < expected.size(); ++i) {
        raise_to(worst, magnitude(found[i] - expected[i]));
      }
      return worst;
    };
    return {compare(horizon_, Field::position, farthest), allowed_distance,
            "positions after the first bounces, against the CPU in double precision, m"};
  }

  void check_end() override {
    const std::vector<WorldReport> reports = require_ok();
    const Values end = total_energies();
    for (std::size_t world = 0; world < end.size(); ++world) {
      if (!(end[world] < start_[world])) {
        throw Error(fmt::format("world {} went from {} J to {} J despite its damping", world,
                                start_[world], end[world]));
      }
      if (!(reports[world].max_penetration <= allowed_distance)) {
        throw Error(fmt::format("surfaces in world {} overlapped by {} m", world,
                                reports[world].max_penetration));
      }
    }
  }

  /// Only what flight needs: each mode's update, and the state in and out once.
  Counts counts() override {
    constexpr double operations_per_mode = 9;
    constexpr double rigid_reals = 13;
    const std::vector<Body>& bodies = batch_.scene().bodies;
    const double modes = bodies[0].modes;
    const double items = world_steps() * static_cast<double>(bodies.size());
    return {items,
            items / static_cast<double>(steps_) * 2 * (2 * modes + rigid_reals) * real_bytes_,
            items * modes * operations_per_mode};
  }

 private:
  /// In m: a twentieth of the ball's radius, and far less than a missed bounce would give.
  static constexpr double allowed_distance = 0.005;

  Values total_energies() {
    const Values parts = batch_.read(Field::energy);
    Values totals(batch_.worlds());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      totals[i / 3] += parts[i];
    }
    return totals;
  }

  int horizon_;
  Values start_;
};

class Flow final : public SceneRun {
 public:
  Flow(const Context& context, const Scene& scene, std::int64_t worlds, Field field, Check check)
      : SceneRun(context, scene, worlds), field_(field), check_(check) {}

  Check check() override {
    constexpr int horizon = 2;
    return {compare(horizon, field_, relative_difference), check_.tolerance, check_.measure};
  }

  void check_end() override { require_ok(); }

  /// Only the pressure iterations, pass by pass: see docs/benchmarks.md.
  Counts counts() override {
    constexpr double reals_per_cell = 54;
    constexpr double operations_per_cell = 126;
    const auto cells = static_cast<double>(values_in(batch_.shape(Field::pressure)));
    double sweeps = 0;
    for (const WorldReport& report : require_ok()) {
      sweeps += cells * report.pressure_iterations * report.substeps * static_cast<double>(steps_);
    }
    return {cells * world_steps(), sweeps * reals_per_cell * real_bytes_,
            sweeps * operations_per_cell};
  }

 private:
  Field field_;
  Check check_;
};

/// A ball meets the floor in step 160.
constexpr int one_ball_horizon = 180;

}  // namespace

std::unique_ptr<Workload> make_one_ball(Context& context, std::int64_t size) {
  return std::make_unique<Bodies>(context, one_ball_scene(context), size, one_ball_horizon);
}

std::unique_ptr<Workload> make_fine_ball(Context& context, std::int64_t size) {
  return std::make_unique<Bodies>(context, fine_ball_scene(context), size, one_ball_horizon);
}

std::unique_ptr<Workload> make_sixteen_balls(Context& context, std::int64_t size) {
  constexpr int horizon = 60;
  return std::make_unique<Bodies>(context, sixteen_balls_scene(context), size, horizon);
}

std::unique_ptr<Workload> make_bin(Context& context, std::int64_t size) {
  constexpr int horizon = 36;
  return std::make_unique<Bodies>(context, bin_scene(context), size, horizon);
}

// The tolerances are those of `undula validate` for the same fields.

std::unique_ptr<Workload> make_pressure_solve(Context& context, std::int64_t size) {
  return std::make_unique<Flow>(
      context, cavity_scene(), size, Field::pressure,
      Check{0, 1e-3, "pressures after two steps, against the CPU in double precision, relative"});
}

std::unique_ptr<Workload> make_swimmer(Context& context, std::int64_t size) {
  return std::make_unique<Flow>(
      context, swimmer_scene(), size, Field::fluid_velocity,
      Check{0, 1e-2, "the flow after two steps, against the CPU in double precision, relative"});
}

}  // namespace undula::bench
