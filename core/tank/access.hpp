#pragma once

#include "core/tank/write.hpp"

namespace undula::tank {

/// Carries out an access for the world with this index among its own. One kernel both reads and
/// writes, so a value is the same when it is read and when a write compares it.
template <class Gang, class Real>
UNDULA_TEAM void access_world(Gang& gang, const TankView<Real>& tank, const Access& access,
                              std::int64_t index, const TankSpace<Real>& space) {
  using Kind = Access::Kind;
  const bool reading = access.kind == Kind::read || access.kind == Kind::contacts;
  if (!reading && !selects(access, index)) {
    return;
  }
  const std::int64_t world = access.first_world + index;
  Progress& progress = tank.arrays.progress[world];
  if (!reading && access.kind != Kind::start && gang.read(progress.status) != WorldStatus::ok) {
    return;
  }
  const Figures figures = bind_figures(tank, world, space);
  const FluidWorld<Real> fluid =
      bind_fluid(tank.model.fluid, tank.arrays.fluid, world, &space.fluid);
  if (access.kind == Kind::start || access.kind == Kind::retune) {
    const WorldRow row{access.table.layout, row_of(access.table, world)};
    return access.kind == Kind::start ? start_world(gang, figures, fluid, progress, row)
                                      : retune_world(gang, figures, fluid, progress, row);
  }
  if (access.kind == Kind::contacts || needs_poses(access.field)) {
    place(gang, figures);
  }
  if (access.kind == Kind::contacts) {
    return gang.once([&] {
      ContactList list(access, index);
      if (progress.status == WorldStatus::ok) {
        figure::list_contacts(figures, list);
      }
      list.finish();
    });
  }
  const Items items = items_of(access, index);
  if (reading) {
    gang.for_each(items.count, [&](int item) { read_item(figures, fluid, progress, items, item); });
  } else {
    write_world(gang, figures, fluid, progress, items);
  }
}

}  // namespace undula::tank
