#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/batch/backend.hpp"
#include "core/batch/memory.hpp"
#include "core/batch/solids.hpp"
#include "core/crowd/crew_memory.hpp"

// Lays a model and its worlds out in a backend's memory, in that backend's precision.
namespace undula {

template <class To>
To convert(double value) {
  return static_cast<To>(value);
}

template <class To>
std::vector<ClusterTile<To>> tile_clusters(const std::vector<Cluster<double>>& clusters) {
  const auto count = static_cast<int>(clusters.size());
  std::vector<ClusterTile<To>> tiles(padded(count) / lane_count);
  for (int i = 0; i < padded(count); ++i) {
    const Cluster<double>& cluster = clusters[min(i, count - 1)];
    ClusterTile<To>& tile = tiles[i / lane_count];
    const int lane = i % lane_count;
    tile.x[lane] = convert<To>(cluster.centre.x);
    tile.y[lane] = convert<To>(cluster.centre.y);
    tile.z[lane] = convert<To>(cluster.centre.z);
    tile.radius[lane] = convert<To>(cluster.radius);
    tile.gain[lane] = convert<To>(cluster.gain);
  }
  return tiles;
}

template <class To>
PointTile<To> convert(const PointTile<double>& tile) {
  PointTile<To> result{};
  std::copy_n(tile.x, lane_count, result.x);
  std::copy_n(tile.y, lane_count, result.y);
  std::copy_n(tile.z, lane_count, result.z);
  std::copy_n(tile.gain, lane_count, result.gain);
  return result;
}

template <class To, class From>
auto convert_all(const std::vector<From>& values) {
  std::vector<decltype(convert<To>(values[0]))> result;
  result.reserve(values.size());
  for (const From& value : values) {
    result.push_back(convert<To>(value));
  }
  return result;
}

/// Builds a tree in the backend's memory, and keeps it for as long as the batch lives.
using TreeMaker = std::function<const TreeNode*(std::span<const Aabb>)>;

inline SurfaceView place_surface(Memory& memory, const SurfaceModel& surface,
                                 const TreeMaker& make_tree) {
  return {.tree = surface.patches.empty() ? nullptr : make_tree(surface.patch_boxes),
          .patches = place(memory, surface.patches),
          .normals = place(memory, surface.normals),
          .neighbour_starts = place(memory, surface.neighbour_starts),
          .neighbours = place(memory, surface.neighbours),
          .thickness = surface.thickness};
}

template <class Real>
ShapeView<Real> place_shape(Memory& memory, const ShapeModel& shape, const TreeMaker& make_tree) {
  return {.mode_count = shape.mode_count,
          .stride = padded(shape.mode_count),
          .vertex_count = static_cast<int>(shape.vertex_points.size()),
          .point_count = shape.point_count,
          .cluster_count = static_cast<int>(shape.clusters.size()),
          .probe_count = static_cast<int>(shape.probes.size()) / (6 * max(shape.mode_count, 1)),
          .fixed = shape.fixed,
          .radius = convert<Real>(shape.radius),
          .substep_travel = convert<Real>(shape.substep_travel),
          .gain = convert<Real>(shape.gain),
          .strain_gain = convert<Real>(shape.strain_gain),
          .inertia = convert<Real>(shape.inertia),
          .inverse_inertia =
              shape.fixed ? Mat3<Real>{} : convert<Real>(symmetric_inverse(shape.inertia)),
          .stiffness_ratios = place(memory, convert_all<Real>(shape.stiffness_ratios)),
          .clusters = place(memory, tile_clusters<Real>(shape.clusters)),
          .tiles = place(memory, convert_all<Real>(shape.tiles)),
          .point_modes = place(memory, convert_all<Real>(shape.point_modes)),
          .centre_modes = place(memory, convert_all<Real>(shape.centre_modes)),
          .probes = place(memory, convert_all<Real>(shape.probes)),
          .vertex_points = place(memory, shape.vertex_points),
          .surface = place_surface(memory, shape.patches, make_tree)};
}

template <class Real>
WallsView<Real> place_walls(Memory& memory, const WallsModel& walls, const TreeMaker& make_tree) {
  return {.container_count = static_cast<int>(walls.interiors.size()),
          .wall_count = static_cast<int>(walls.walls.size()),
          .origin = walls.origin,
          .rounding = walls.rounding,
          .interiors = place(memory, walls.interiors),
          .walls = place(memory, walls.walls),
          .frames = place(memory, convert_all<Real>(walls.frames)),
          .triangle_walls = place(memory, walls.triangle_walls),
          .tree = make_tree(walls.triangle_boxes),
          .moving = false};
}

/// A view with the model's numbers but none of its arrays.
template <class Real>
ModelView<Real> model_sizes(const Model& model) {
  ModelView<Real> view{};
  view.dt = model.dt;
  view.substeps = model.substeps;
  view.body_count = static_cast<int>(model.bodies.size());
  view.force_count = static_cast<int>(model.force_targets.size());
  view.total_modes = model.total_modes;
  view.friction_count = model.friction_count;
  view.fixture_count = static_cast<int>(model.fixtures.size());
  view.driven_count = model.driven_count;
  view.max_pairs = model.max_pairs;
  view.max_manifolds = model.max_manifolds;
  return view;
}

template <class Real>
ModelView<Real> place_model(Memory& memory, const Model& model, const TreeMaker& make_tree) {
  ModelView<Real> view = model_sizes<Real>(model);
  std::vector<ShapeView<Real>> shapes;
  std::vector<ShapeMeasures> measures;
  for (const ShapeModel& shape : model.shapes) {
    measures.push_back({shape.volume, shape.lowest_eigenvalue, shape.inertia});
    shapes.push_back(place_shape<Real>(memory, shape, make_tree));
    view.max_stride = max(view.max_stride, shapes.back().stride);
  }
  view.walls = place_walls<Real>(memory, model.walls, make_tree);
  std::vector<WallsView<Real>> wall_sets{view.walls};
  for (const WallsModel& walls : model.moving_walls) {
    wall_sets.push_back(place_walls<Real>(memory, walls, make_tree));
    wall_sets.back().moving = true;
  }
  view.bodies = place(memory, model.bodies);
  view.shapes = place(memory, shapes);
  view.measures = place(memory, measures);
  view.force_targets = place(memory, model.force_targets);
  view.fixtures = place(memory, model.fixtures);
  view.wall_sets = place(memory, wall_sets);
  return view;
}

/// Calls `visit(array, entries per world, member of WorldRecords)` for each array of the state.
template <class Real, class Visitor>
void for_each_record(BatchView<Real>& batch, Visitor&& visit) {
  const ModelView<Real>& model = batch.model;
  const std::int64_t bodies = model.body_count;
  visit(batch.status, 1, &WorldRecords::status);
  visit(batch.clock, 1, &WorldRecords::clock);
  visit(batch.gravity, 1, &WorldRecords::gravity);
  visit(batch.container_friction, model.friction_count, &WorldRecords::container_friction);
  visit(batch.forces, model.force_count, &WorldRecords::forces);
  visit(batch.parameters, bodies, &WorldRecords::parameters);
  visit(batch.states, bodies, &WorldRecords::states);
  visit(batch.modes, std::int64_t{state_vectors} * model.total_modes, &WorldRecords::modes);
  visit(batch.contacts, settings::max_contacts * bodies, &WorldRecords::contacts);
  visit(batch.pairs, model.max_pairs * bodies, &WorldRecords::pairs);
  visit(batch.manifolds, model.max_manifolds, &WorldRecords::manifolds);
  visit(batch.host_loads, bodies, &WorldRecords::host_loads);
  visit(batch.driven, model.driven_count, &WorldRecords::driven);
}

/// The same, with the caches, as `visit(array, entries per world)`.
template <class Real, class Visitor>
void for_each_array(BatchView<Real>& batch, Visitor&& visit) {
  for_each_record(batch, [&](auto*& array, std::int64_t entries, auto) { visit(array, entries); });
  visit(batch.propagators, std::int64_t{propagator_vectors} * batch.model.total_modes);
  visit(batch.cached_divisions, batch.model.body_count);
}

template <class Real>
std::int64_t bytes_per_world(const Model& model) {
  BatchView<Real> batch{};
  batch.model = model_sizes<Real>(model);
  std::int64_t bytes = 0;
  for_each_array(batch, [&]<class T>(T*, std::int64_t entries) { bytes += entries * sizeof(T); });
  return bytes;
}

/// The part of a BackendBatch that is the same for any memory.
template <class Real, class BackendMemory>
class StoredBatch : public ElasticBatch {
 public:
  Memory& memory() override { return memory_; }

  void write_worlds(std::int64_t first, const WorldRecords& records) override {
    if (!records.modal_loads.empty()) {
      make_room_for_vertex_forces();
      upload(memory_, modal_loads_ + first * loads_per_world(),
             convert_all<Real>(records.modal_loads));
    }
    for_each_record(view_, [&]<class T>(T* array, std::int64_t entries, auto member) {
      const auto& values = records.*member;
      if constexpr (std::is_same_v<decltype(values), const std::vector<T>&>) {
        upload(memory_, array + first * entries, values);
      } else {
        upload(memory_, array + first * entries, convert_all<Real>(values));
      }
    });
    upload(memory_, view_.cached_divisions + first * view_.model.body_count,
           std::vector<Division>(records.states.size()));
  }

  WorldRecords read_worlds(std::int64_t first, std::int64_t count) override {
    WorldRecords records;
    for_each_record(view_, [&]<class T>(T* array, std::int64_t entries, auto member) {
      auto& values = records.*member;
      if constexpr (std::is_same_v<decltype(values), std::vector<T>&>) {
        values = download(memory_, array + first * entries, count * entries);
      } else {
        values = convert_all<double>(download(memory_, array + first * entries, count * entries));
      }
    });
    if (modal_loads_ != nullptr) {
      records.modal_loads = convert_all<double>(
          download(memory_, modal_loads_ + first * loads_per_world(), count * loads_per_world()));
    }
    return records;
  }

 protected:
  void lay_out(const Model& model, const TreeMaker& make_tree, std::int64_t worlds) {
    worlds_ = worlds;
    view_.model = place_model<Real>(memory_, model, make_tree);
    for_each_array(view_, [&]<class T>(T*& array, std::int64_t entries) {
      array = allocate<T>(memory_, worlds * entries);
    });
    view_.modal_loads = allocate<Real*>(memory_, 1);
  }

  void make_room_for_vertex_forces() {
    if (modal_loads_ == nullptr && loads_per_world() > 0) {
      modal_loads_ = allocate<Real>(memory_, worlds_ * loads_per_world());
      memory_.upload(static_cast<void*>(view_.modal_loads), static_cast<const void*>(&modal_loads_),
                     sizeof(Real*));
    }
  }

  BackendMemory memory_;
  BatchView<Real> view_{};
  std::int64_t worlds_ = 0;

 private:
  std::int64_t loads_per_world() const {
    return std::int64_t{load_vectors} * view_.model.total_modes;
  }

  Real* modal_loads_ = nullptr;
};

}  // namespace undula
