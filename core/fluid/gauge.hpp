#pragma once

#include "core/figure/nearest.hpp"
#include "core/fluid/views.hpp"

// A gauge measures, in cells, the signed distances from one shape of a cell's centre and of the
// points around it.
namespace undula::tank {

struct PrimitiveGauge {
  const PlacedShape& shape;
  double per_cell;

  UNDULA_HOST_DEVICE double at_centre(const Vec3<double>& point) const { return (*this)(point); }

  UNDULA_HOST_DEVICE double operator()(const Vec3<double>& point) const {
    return per_cell * signed_distance(shape, point);
  }

  /// Of the last point that was measured.
  UNDULA_HOST_DEVICE static MeshPoint foot() { return {}; }
};

/// Only the cells that the surface cuts are measured point by point. Those beside them take it to
/// be flat, and further off only the side matters. A sheet is as thick as the grid needs.
template <class Gang>
class MeshGauge {
 public:
  UNDULA_HOST_DEVICE MeshGauge(const PlacedShape& shape, double cell)
      : shape_(shape),
        per_unit_(shape.skin->scale / cell),
        padding_(shape.skin->mesh->sheet ? fluid_settings::least_thickness / 2 : 0) {}

  /// Whether the point is inside or less than `reach` from the surface.
  UNDULA_TEAM bool is_within(const Vec3<double>& point, double reach) const {
    const Vec3<double> local = to_skin(shape_, point);
    const double squared = square((reach + padding_) / per_unit_);
    return encloses<Gang>(*shape_.skin, local) != shape_.hollow ||
           search_mesh<Gang>(*shape_.skin, local, {squared}, squared).triangle >= 0;
  }

  UNDULA_TEAM double at_centre(const Vec3<double>& point) {
    // In cells. On a box's diagonal, rounding would otherwise choose the side that a cell follows.
    constexpr Vec3<double> nudge{1e-4, 0.6e-4, 0.3e-4};
    centre_ = to_skin(shape_, point) + (1 / per_unit_) * nudge;
    inside_ = encloses<Gang>(*shape_.skin, centre_) != shape_.hollow;
    const double reach = fluid_settings::band_width + padding_;
    first_ = search_mesh<Gang>(*shape_.skin, centre_, {square(reach / per_unit_)});
    last_ = first_;
    return first_.triangle < 0 && !inside_ ? largest<float> : in_cells(first_, inside_);
  }

  UNDULA_TEAM double operator()(const Vec3<double>& point) {
    const double central = in_cells(first_, inside_);
    if (first_.triangle < 0) {
      return central;
    }
    const Vec3<double> local = to_skin(shape_, point);
    if (magnitude(central) >= fluid_settings::cell_radius && first_.squared > 0) {
      const double share = dot(local - first_.on.point, centre_ - first_.on.point) / first_.squared;
      return share * (central + padding_) - padding_;
    }
    last_ = {largest<double>};
    try_triangle(*shape_.skin, first_.triangle, local, nullptr, last_);
    last_ = search_mesh<Gang>(*shape_.skin, local, last_);
    // No surface lies between two points whose empty balls meet.
    const bool same_side =
        root(first_.squared) + root(last_.squared) > (1 + epsilon<float>)*length(local - centre_);
    return in_cells(last_,
                    same_side ? inside_ : encloses<Gang>(*shape_.skin, local) != shape_.hollow);
  }

  UNDULA_HOST_DEVICE MeshPoint foot() const { return mesh_point(*shape_.skin, last_); }

 private:
  UNDULA_HOST_DEVICE double in_cells(const MeshHit& nearest, bool inside) const {
    return (inside ? -per_unit_ : per_unit_) * root(nearest.squared) - padding_;
  }

  const PlacedShape& shape_;
  double per_unit_;
  double padding_;
  Vec3<double> centre_{};
  bool inside_ = false;
  MeshHit first_{};
  MeshHit last_{};
};

}  // namespace undula::tank
