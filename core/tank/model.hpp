#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/figure/builder.hpp"
#include "core/tank/views.hpp"

namespace undula {
struct Model;
}  // namespace undula

namespace undula::tank {

/// What all worlds of a scene with figures or a fluid share, on the host. Each `[[body]]` is a
/// figure of one link, and they come before the articulations.
struct TankModel {
  int substeps = 0;
  std::int64_t cell_count = 0;
  FluidModel fluid{};
  figure::FigureTables figures;
  std::vector<SurfaceMesh> surfaces;  ///< As drawn, about each figure's centre of mass.

  /// The bodies that are meshes and all fixtures, as an elastic world would have them.
  std::shared_ptr<const Model> meshes;
  std::vector<int> body_shapes;  ///< Each body's among those, or -1.

  /// Its pointers are into this object.
  TankModelView view() const { return {figures.dt, substeps, cell_count, figures.view(), fluid}; }
};

}  // namespace undula::tank
