// The two stages that every mode takes part in, each on its own.

#include <algorithm>
#include <cmath>

#include <undula/modal_stepper.hpp>

#include "core/batch/twins.hpp"
#include "core/benchmark/jobs.hpp"
#include "core/benchmark/scenes.hpp"
#include "core/math/arrays.hpp"

namespace undula::bench {
namespace {

/// Undamped modes under constant forces, so that they ring for as long as they are timed.
class ModalUpdate final : public Workload {
 public:
  ModalUpdate(Context& context, std::int64_t bodies)
      : basis_(ball_basis(context)),
        options_{.backend = context.options.backend,
                 .precision = context.options.precision,
                 .instances = bodies,
                 .threads = context.options.threads,
                 .device = context.options.device,
                 .damping_stiffness = 0},
        stepper_(basis_, options_),
        count_(bodies * basis_.mode_count()),
        forces_(DeviceArray::of_reals(context, scattered_values(count_, 1))),
        real_bytes_(context.real_bytes()) {}

  /// From rest, q = f (1 - cos w t) / w^2.
  Check check() override {
    constexpr int steps = 10;
    for (int step = 0; step < steps; ++step) {
      run();
    }
    std::vector<double> stiffness;
    std::vector<double> response;
    for (const double frequency : frequencies_hz(basis_, options_.young, options_.density)) {
      stiffness.push_back(square(2 * pi * frequency));
      response.push_back(1 - std::cos(2 * pi * frequency * steps * dt));
    }
    const std::vector<double> found = stepper_.read(ModalField::coordinates);
    double error = 0;
    for (std::int64_t i = 0; i < count_;) {
      for (std::size_t mode = 0; mode < response.size(); ++mode, ++i) {
        raise_to(error, magnitude(found[i] * stiffness[mode] - scattered(i) * response[mode]));
      }
    }
    // Rounding a frequency to float shifts the phase, which reaches 30 rad, by 1e-7 of itself.
    return {error, 1e-4, "coordinates against the closed form, in static deflections"};
  }

  void run() override { stepper_.step(dt, {.modal_forces = forces_.array()}); }
  StreamHandle stream() override { return stepper_.stream(); }

  /// A mode's two numbers are read and written; its force and four coefficients are read.
  Counts counts() override {
    const auto items = static_cast<double>(count_);
    return {items, 9 * real_bytes_ * items, 9 * items};
  }

 private:
  static constexpr double dt = 0.002;

  const ModalBasis& basis_;
  ModalStepperOptions options_;
  ModalStepper stepper_;
  std::int64_t count_;
  DeviceArray forces_;
  double real_bytes_;
};

/// The surfaces of balls, each deformed and turned in its own way.
class Vertices final : public Workload {
 public:
  Vertices(Context& context, std::int64_t worlds)
      : basis_(ball_basis(context)),
        batch_(one_ball_scene(context), batch_options(context, worlds)),
        each_(3 * std::ssize(basis_.surface.vertices)),
        out_(context, context.real_type(), worlds * each_),
        modes_(scattered_values(worlds * basis_.mode_count(), 0.002)),
        turns_(scattered_values(4 * worlds, 1)),
        real_bytes_(context.real_bytes()) {
    batch_.write(Field::modal, modes_);
    batch_.write(Field::orientation, turns_);
  }

  Check check() override {
    run();
    batch_.wait();
    // Down from the last world, in a stride that meets every place in a tile.
    const std::int64_t stride = (batch_.worlds() / 512) | 1;
    double error = 0;
    for (std::int64_t world = batch_.worlds() - 1; world >= 0; world -= stride) {
      raise_to(error, relative_difference(summed(world), out_.read_reals(world * each_, each_)));
    }
    return {error, 1e-5, "vertices against a plain sum over the modes, relative"};
  }

  void run() override { batch_.read_array(Field::vertices, out_.array()); }
  StreamHandle stream() override { return batch_.stream(); }

  /// A multiply-add for each mode and axis, and a rotation and a shift. The basis stays in a cache.
  Counts counts() override {
    const auto worlds = static_cast<double>(batch_.worlds());
    const auto reals = static_cast<double>(each_);
    const double modes = basis_.mode_count();
    return {worlds * reals / 3, worlds * (reals + modes + 7) * real_bytes_,
            worlds * reals * (2 * modes + 6)};
  }

 private:
  std::vector<double> summed(std::int64_t world) const {
    const BodyProperties& ball = batch_.scene().bodies[0].properties;
    const int modes = basis_.mode_count();
    const double* turn = &turns_[4 * world];
    const Mat3<double> rotation = rotation_matrix(to_quat({turn[0], turn[1], turn[2], turn[3]}));
    const double shrinking = 1 / root(ball.density);
    const double* shape = basis_.surface_modes.data();
    std::vector<double> all;
    for (Vector3 local : basis_.surface.vertices) {
      for (double& coordinate : local) {
        for (int mode = 0; mode < modes; ++mode) {
          coordinate += shrinking * *shape++ * modes_[world * modes + mode];
        }
      }
      const Vec3<double> point =
          to_vec3(ball.position) + rotation * (to_vec3(local) - to_vec3(basis_.centre_of_mass));
      all.insert(all.end(), {point.x, point.y, point.z});
    }
    return all;
  }

  const ModalBasis& basis_;
  Batch batch_;
  std::int64_t each_;
  DeviceArray out_;
  std::vector<double> modes_;
  std::vector<double> turns_;
  double real_bytes_;
};

}  // namespace

std::unique_ptr<Workload> make_modal_update(Context& context, std::int64_t size) {
  return std::make_unique<ModalUpdate>(context, size);
}

std::unique_ptr<Workload> make_vertices(Context& context, std::int64_t size) {
  return std::make_unique<Vertices>(context, size);
}

}  // namespace undula::bench
