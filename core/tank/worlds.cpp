#include "core/tank/worlds.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/batch/parts.hpp"
#include "core/fluid/probe.hpp"
#include "core/tank/compile.hpp"
#include "core/tank/prepare.hpp"

namespace undula::tank {
namespace {

bool is_zero(std::span<const double> quaternion) {
  return std::ranges::count(quaternion, 0.0) == std::ssize(quaternion);
}

class TankWorlds final : public Worlds {
 public:
  explicit TankWorlds(PreparedTank prepared) : prepared_(std::move(prepared)) {}

  const TankModel& model() const { return prepared_.model; }
  const Preparation& preparation() const override { return prepared_; }

  void check_starts(const Scene& scene, std::int64_t first, std::int64_t count,
                    std::vector<std::string>& warnings) const override {
    check_tank_starts(scene, model(), first, count, warnings);
  }

  std::unique_ptr<BackendWorlds> create(std::int64_t worlds) const override {
    return prepared_.chosen.backend->create_tank_batch(
        model(), {worlds, prepared_.size.precision, prepared_.size.threads});
  }

  std::vector<std::int64_t> shape(Field field, int body) const override {
    return field_shape(model(), field, body);
  }

  void check_values(Field field, int body, std::span<const double> values,
                    std::int64_t first) const override {
    const auto each = static_cast<std::size_t>(values_in(shape(field, body)));
    for (std::int64_t world = first; !values.empty(); ++world, values = values.subspan(each)) {
      if (field == Field::joints) {
        check_balls(body, values, world);
      }
      for (std::size_t at = 0; at < each && field == Field::orientation; at += 4) {
        if (is_zero(values.subspan(at, 4))) {
          throw InputError(
              fmt::format("cannot write a zero quaternion to body {} in world {}", at / 4, world));
        }
      }
    }
  }

  const SurfaceMesh& surface(int body) const override { return model().surfaces[body]; }
  std::vector<std::string> joint_names(int body) const override { return names(body).joints; }
  std::vector<std::string> link_names(int body) const override { return names(body).links; }
  std::vector<std::string> target_names(int body) const override { return names(body).targets; }

 private:
  const figure::Names& names(int body) const { return model().figures.names[body]; }

  void check_balls(int body, std::span<const double> values, std::int64_t world) const {
    std::size_t at = 0;
    for (std::size_t joint = 0; joint < names(body).joints.size(); ++joint) {
      const bool ball =
          model().figures.joints[names(body).joint_indices[joint]].kind == figure::Freedom::ball;
      if (ball && is_zero(values.subspan(at, 4))) {
        throw InputError(fmt::format("cannot write a zero quaternion to joint '{}' in world {}",
                                     names(body).joints[joint], world));
      }
      at += ball ? 4 : 1;
    }
  }

  PreparedTank prepared_;
};

ShownFace shown_face(const TankModel& model, const double* values) {
  const int side = static_cast<int>(values[face_side]);
  Cell cell = cell_at(model.fluid.grid, static_cast<int>(values[face_cell]));
  cell.at[side / 2] += side % 2;
  const Vec3<double> centre = face_centre(model.fluid, cell, side / 2);
  const figure::FigureTables& tables = model.figures;
  const int link = tables.shapes[static_cast<int>(values[face_shape])].link;
  const int body = link < 0 ? -1 : tables.links[link].figure;
  return {{centre.x, centre.y, centre.z},
          values[face_area],
          side,
          body,
          link < 0 ? 0 : link - tables.figures[body].links.first,
          values[face_is_sampled] != 0};
}

}  // namespace

std::unique_ptr<Worlds> make_tank_worlds(const Scene& scene, const BatchOptions& options,
                                         const ModalCallback& on_progress) {
  return std::make_unique<TankWorlds>(prepare_tank(scene, options, on_progress));
}

const TankModel* tank_model_of(Batch& batch) {
  const auto* worlds = dynamic_cast<const TankWorlds*>(BatchParts::of(batch).model.get());
  return worlds != nullptr ? &worlds->model() : nullptr;
}

std::vector<ShownFace> couple_faces(Batch& batch, std::int64_t world) {
  if (world < 0 || world >= batch.worlds()) {
    throw InputError(fmt::format("there is no world {}; the batch has {}", world, batch.worlds()));
  }
  const TankModel* model = tank_model_of(batch);
  if (model == nullptr) {
    return {};
  }
  auto& backend = static_cast<BackendTankBatch&>(BatchParts::of(batch).worlds().backend());
  const std::vector<double> values = read_faces(backend, *model, world);
  std::vector<ShownFace> faces;
  for (std::size_t at = 0; at < values.size() && values[at + face_area] > 0;
       at += values_per_face) {
    faces.push_back(shown_face(*model, &values[at]));
  }
  return faces;
}

}  // namespace undula::tank
