#pragma once

#include "core/batch/twins.hpp"
#include "core/tank/prepare.hpp"

namespace undula::tank {

/// The same tank worlds on the reference and on the backend under test, both at the start.
class TankTwins {
 public:
  TankTwins(const Scene& scene, const PreparedTank& prepared)
      : model(prepared.model),
        worlds(prepared.size.worlds),
        reference(open_cpu_backend()->create_tank_batch(
            model, {worlds, Precision::float64, prepared.size.threads})),
        tested(start_tank_batch(scene, prepared)) {
    reference->write_worlds(0, tested->read_worlds(0, worlds));
  }

  /// Gives the tested side the reference's state.
  void align() const { tested->write_worlds(0, reference->read_worlds(0, worlds)); }

  void step(std::int64_t count) const {
    reference->step(count);
    tested->step(count);
  }

  std::vector<double> read(BackendTankBatch& batch, Field field, int body = 0) const {
    return read_field(batch, model, worlds, field, body);
  }

  /// The largest difference, as a share of the reference's largest entry or of `least_size`.
  double difference(Field field, int body = 0, double least_size = 0) const {
    std::vector<double> expected = read(*reference, field, body);
    std::vector<double> found = read(*tested, field, body);
    expected.push_back(least_size);
    found.push_back(least_size);
    return relative_difference(expected, found);
  }

  int bodies() const { return static_cast<int>(model.surfaces.size()); }

  const TankModel& model;
  const std::int64_t worlds;
  const std::unique_ptr<BackendTankBatch> reference;
  const std::unique_ptr<BackendTankBatch> tested;
};

}  // namespace undula::tank
