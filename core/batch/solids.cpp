#include "core/batch/solids.hpp"

#include "core/batch/solid.hpp"
#include "core/geometry/caps.hpp"

namespace undula {

Solids place_solids(Memory& memory, const Model& model, int containers) {
  if (model.bodies.size() == 1 && model.shapes.size() == 1) {
    return {};
  }
  const auto copy = [&]<class T>(const T* from, std::size_t count) {
    return place(memory, std::vector<T>(from, from + count));
  };
  std::vector<placement::SolidView> views;
  for (int shape = 0; shape < std::ssize(model.shapes); ++shape) {
    const SurfaceMesh& surface = model.shapes[shape].surface;
    placement::Solid solid(surface);
    // An open body is the solid behind its holes; an open fixture is a sheet.
    if (solid.open_edges() > 0 &&
        std::ranges::find(model.bodies, shape, &BodyLayout::shape) != model.bodies.end()) {
      solid = placement::Solid(geometry::capped(surface));
    }
    placement::SolidView view = solid.view();
    view.triangles = copy(view.triangles, (view.node_count + 1) / 2);
    view.nodes = copy(view.nodes, view.node_count);
    view.probes = copy(view.probes, view.probe_count);
    views.push_back(view);
  }
  return {place(memory, views), containers};
}

}  // namespace undula
