#include "core/tank/worlds.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/scene/world_sampler.hpp"
#include "core/tank/prepare.hpp"

namespace undula::tank {
namespace {

class TankWorlds final : public Worlds {
 public:
  TankWorlds(const Scene& scene, const BatchOptions& options)
      : prepared_(prepare_tank(scene, options)), batch_(start_tank_batch(scene, prepared_)) {
    facts = {prepared_.size.worlds, prepared_.chosen.backend->device(), prepared_.chosen.reason,
             prepared_.bytes_per_world, prepared_.warnings};
  }

  void step(std::int64_t count) override { batch_->step(count); }
  void wait() override { batch_->wait(); }

  std::vector<std::int64_t> shape(Field field, int body) const override {
    return field_shape(prepared_.model, field, body);
  }

  void read(Field field, std::span<double> out, int body, std::int64_t first) override {
    const Transfer transfer = plan(Transfer::Kind::read, field, body, first, out);
    if (transfer.worlds > 0) {
      batch_->transfer(transfer);
    }
  }

  void read(Field field, std::span<float> out, int body, std::int64_t first) override {
    constexpr std::int64_t values_per_piece = 1 << 20;
    const std::int64_t each = values_in(shape(field, body));
    const std::int64_t count = whole_worlds("read", out.size(), each, first, facts.worlds);
    const std::int64_t piece = 1 + values_per_piece / (each + 1);
    std::vector<double> values;
    for (std::int64_t done = 0; done < count; done += piece) {
      values.resize(min(piece, count - done) * each);
      read(field, std::span(values), body, first + done);
      std::ranges::copy(values, out.begin() + done * each);
    }
  }

  void write(Field field, std::span<const double> given, int body, std::int64_t first) override {
    std::vector<double> values(given.begin(), given.end());
    const Transfer transfer = plan(Transfer::Kind::write, field, body, first, values);
    if (field == Field::joints) {
      normalise_balls(transfer);
    }
    if (transfer.worlds > 0) {
      batch_->transfer(transfer);
    }
  }

  void read_reports(std::int64_t first, std::span<WorldReport> out) override {
    tank::read_reports(*batch_, first, out);
  }

  const SurfaceMesh& surface(int body) const override { return prepared_.model.surfaces[body]; }

  std::vector<std::string> joint_names(int body) const override {
    return prepared_.model.figures.names[body].joints;
  }

  std::vector<std::string> link_names(int body) const override {
    return prepared_.model.figures.names[body].links;
  }

 private:
  Transfer plan(Transfer::Kind kind, Field field, int body, std::int64_t first,
                std::span<double> values) const {
    const std::int64_t each = values_in(shape(field, body));
    const std::int64_t count = whole_worlds(kind == Transfer::Kind::write ? "write" : "read",
                                            values.size(), each, first, facts.worlds);
    return {kind, field, body, first, count, each, values.data()};
  }

  void normalise_balls(const Transfer& transfer) const {
    const figure::FigureTables& tables = prepared_.model.figures;
    const figure::Names& names = tables.names[transfer.body];
    double* at = transfer.values;
    for (std::int64_t world = 0; world < transfer.worlds; ++world) {
      for (std::size_t joint = 0; joint < names.joints.size(); ++joint) {
        if (tables.joints[names.joint_indices[joint]].kind != figure::Freedom::ball) {
          ++at;
          continue;
        }
        Quaternion q{at[0], at[1], at[2], at[3]};
        if (!normalise(q)) {
          throw InputError(fmt::format("cannot write a zero quaternion to joint '{}' in world {}",
                                       names.joints[joint], transfer.first_world + world));
        }
        at = std::ranges::copy(q, at).out;
      }
    }
  }

  PreparedTank prepared_;
  std::unique_ptr<BackendTankBatch> batch_;
};

}  // namespace

std::unique_ptr<Worlds> make_tank_worlds(const Scene& scene, const BatchOptions& options) {
  return std::make_unique<TankWorlds>(scene, options);
}

}  // namespace undula::tank
