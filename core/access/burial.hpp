#pragma once

#include "core/access/start.hpp"
#include "core/batch/solid_view.hpp"
#include "core/batch/solids.hpp"

// Contact sees only surfaces that are near each other, so it would miss a body that starts deep in
// a solid. These are the rules of check_placement(), for the starts that set-up never saw.
namespace undula {

/// Rounding must not refuse what set-up has passed.
inline constexpr double deepest_burial = 1.05 * placement::allowed_overlap;

/// From the world's values, because other threads are writing its state.
template <class Real>
UNDULA_HOST_DEVICE placement::PlacedSolid starting_solid(const BatchView<Real>& batch,
                                                         const Solids& solids,
                                                         const BodyProperties& given, int body) {
  Quat<double> orientation = quaternion_at(given.orientation);
  make_unit(orientation);
  return {solids.of_shapes[batch.model.bodies[body].shape], vector_at(given.position),
          rotation_matrix(orientation), given.scale, given.scale * shape_of(batch, body).radius};
}

template <class Real>
UNDULA_HOST_DEVICE bool starts_in_a_fixture(const BatchView<Real>& batch, const Solids& solids,
                                            const placement::PlacedSolid& own) {
  using placement::Side;
  for (int i = 0; i < batch.model.fixture_count; ++i) {
    const FixtureView& fixture = batch.model.fixtures[i];
    if (fixture.shape < 0 || solids.of_shapes[fixture.shape].node_count == 0) {
      continue;
    }
    const placement::PlacedSolid other{solids.of_shapes[fixture.shape], fixture.motion.position,
                                       rotation_matrix(normalised(fixture.motion.orientation)),
                                       fixture.scale, fixture.radius};
    const bool holds = fixture.index < solids.containers;
    if (!is_clearly(own.position, own.radius, holds ? Side::inside : Side::outside, other) &&
        (holds ? reaches(own, Side::outside, other, deepest_burial * own.thickness())
               : overlap_deeply(own, other, deepest_burial))) {
      return true;
    }
  }
  return false;
}

/// A fixed body may be set into a fixture or another like it.
template <class Real>
UNDULA_HOST_DEVICE bool starts_buried(const BatchView<Real>& batch, const Solids& solids,
                                      const ValueTable& table, std::int64_t world, int body) {
  if (solids.of_shapes == nullptr) {
    return false;
  }
  const placement::PlacedSolid own =
      starting_solid(batch, solids, given_to(table, world, body), body);
  const bool fixed = shape_of(batch, body).fixed;
  for (int earlier = 0; earlier < body; ++earlier) {
    const BodyProperties& given = given_to(table, world, earlier);
    const ShapeView<Real>& shape = shape_of(batch, earlier);
    if (!(fixed && shape.fixed) &&
        length_squared(vector_at(given.position) - own.position) <
            square(own.radius + given.scale * shape.radius) &&
        overlap_deeply(own, starting_solid(batch, solids, given, earlier), deepest_burial)) {
      return true;
    }
  }
  return !fixed && starts_in_a_fixture(batch, solids, own);
}

}  // namespace undula
