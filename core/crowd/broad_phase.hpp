#pragma once

#include "core/crowd/fixtures.hpp"

// Which members may touch during a span. Each world has its own LBVH over its bodies, so no pair
// can join two worlds. Lanes run across bodies throughout.
namespace undula {

/// Bounds a body that moves by at most `margin`, about `origin`.
template <class Real>
UNDULA_HOST_DEVICE void bound_body(const Crowd<Real>& crowd, int body, const Vec3<double>& origin,
                                   Real margin) {
  const std::int64_t index = body_index(crowd.batch, crowd.world, body);
  const BodyState<Real>& state = crowd.batch.states[index];
  const ShapeView<Real>& shape = shape_of(crowd.batch, body);
  const auto scale = static_cast<float>(crowd.batch.parameters[index].scale);
  const Vec3<float> place = convert<float>(state.position - origin);
  const float room =
      static_cast<float>(margin + shape.gain * state.envelope) + 4 * epsilon<float> * length(place);
  const float radius = scale * static_cast<float>(shape.radius) + room;

  const Aabb& rest = shape.surface.tree[0].box;
  const Mat3<float> turn = scale * convert<float>(rotation_matrix(state.orientation));
  const Vec3<float> middle = place + turn * centre(rest);
  const Vec3<float> half = magnitudes(turn) * half_size(rest) + Vec3<float>{room, room, room};
  const Vec3<float> ball{radius, radius, radius};
  Traveller<Real>& traveller = crowd.space.travellers[body];
  traveller.sphere = {place, radius};
  traveller.box = {larger(middle - half, place - ball), smaller(middle + half, place + ball)};
}

/// A merge sort in which each key finds its own place by a search of the neighbouring run.
template <class Crew>
UNDULA_TEAM const std::uint64_t* sort_keys(Crew& crew, std::uint64_t* keys, int count) {
  std::uint64_t* spare = keys + count;
  for (int run = 1; run < count; run *= 2) {
    crew.for_each_lane(count, [&](int i) {
      const int own = i & -run;
      const int neighbour = min(own ^ run, count);
      int low = neighbour;
      for (int high = min(neighbour + run, count); low < high;) {
        const int middle = (low + high) / 2;
        const bool below = keys[middle] < keys[i];
        low = below ? middle + 1 : low;
        high = below ? high : middle;
      }
      spare[(own & ~run) + (i - own) + (low - neighbour)] = keys[i];
    });
    crew.sync();
    std::uint64_t* sorted = spare;
    spare = keys;
    keys = sorted;
  }
  return keys;
}

/// Links and fits the tree in one pass from the leaves up (Apetrei 2014). Inner node i lies between
/// leaves i and i + 1, and a range joins the neighbour whose key is more like its own.
template <class Crew, class Real>
UNDULA_TEAM void climb_from(Crew& crew, const Crowd<Real>& crowd, const std::uint64_t* keys,
                            int leaf) {
  const CrowdSpace<Real>& space = crowd.space;
  const int count = crowd.body_count;
  const auto body = static_cast<std::int32_t>(keys[leaf]);
  int node = count - 1 + leaf;
  space.nodes[node] = {space.travellers[body].box, body, -1};
  for (int first = leaf, last = leaf; last - first < count - 1;) {
    const bool is_left = first == 0 || (last < count - 1 && (keys[last] ^ keys[last + 1]) <
                                                                (keys[first - 1] ^ keys[first]));
    const int parent = is_left ? last : first - 1;
    TreeNode& above = space.nodes[parent];
    (is_left ? above.left : above.right) = node;
    const int far_end = crew.exchange(space.range_ends[parent], is_left ? first : last);
    if (far_end < 0) {
      return;
    }
    (is_left ? last : first) = far_end;
    above.box = merged(space.nodes[above.left].box, space.nodes[above.right].box);
    node = parent;
  }
  space.counters->root = node;
}

template <class Crew, class Real>
UNDULA_TEAM void build_body_tree(Crew& crew, const Crowd<Real>& crowd, Real margin) {
  const CrowdSpace<Real>& space = crowd.space;
  const Vec3<double> origin = crowd.batch.states[body_index(crowd.batch, crowd.world, 0)].position;
  Real spread = 0;
  crew.for_each_lane(crowd.body_count, [&](int body) {
    bound_body(crowd, body, origin, margin);
    const Vec3<float> place = magnitudes(space.travellers[body].sphere.centre);
    spread = max<Real>(spread, max(place.x, max(place.y, place.z)));
    space.range_ends[body] = -1;
  });
  const auto half = static_cast<float>(crew.most(spread));
  const Aabb bounds{{-half, -half, -half}, {half, half, half}};
  crew.for_each_lane(crowd.body_count, [&](int body) {
    space.keys[body] = std::uint64_t{morton_code(space.travellers[body].box, bounds)} << 32 |
                       static_cast<std::uint32_t>(body);
  });
  crew.sync();
  const std::uint64_t* keys = sort_keys(crew, space.keys, crowd.body_count);
  crew.for_each_lane(crowd.body_count, [&](int leaf) { climb_from(crew, crowd, keys, leaf); });
  crew.sync();
}

/// Whether a sphere about a point may touch a fixture, which `radius` must allow to move.
template <class Real>
UNDULA_HOST_DEVICE bool near_fixture(const Member<Real>& fixture, const Vec3<double>& point,
                                     float radius) {
  const Vec3<double> local = (point - fixture.origin) * convert<double>(fixture.start.rotation);
  if (fixture.shape == nullptr) {
    return radius >= clearance(*fixture.walls, local);
  }
  const auto shrink = static_cast<float>(1 / fixture.start.scale);
  return may_touch(fixture.shape->surface, {shrink * convert<float>(local), shrink * radius});
}

/// Lists a body's pairs. Of two bodies, the smaller lists their pair, which bounds any one list.
/// Returns false if they do not fit. `Crew` puts the instruction set into its lambdas' names.
template <class Crew, class Real>
UNDULA_HOST_DEVICE bool find_pairs(const Crowd<Real>& crowd, int body) {
  const CrowdSpace<Real>& space = crowd.space;
  const ModelView<Real>& model = crowd.batch.model;
  const auto radius_of = [&](int index) {
    return crowd.batch.parameters[body_index(crowd.batch, crowd.world, index)].scale *
           shape_of(crowd.batch, index).radius;
  };
  const auto immovable = [&](int index) {
    return is_immovable(shape_of(crowd.batch, index),
                        crowd.batch.parameters[body_index(crowd.batch, crowd.world, index)]);
  };
  const bool on = !is_off(crowd.batch, crowd.world, body);
  const bool yields = on && !immovable(body);
  Traveller<Real>& own = space.travellers[body];
  int count = 0;
  bool coupled = false;
  const auto list = [&](int other) {
    if (count < model.max_pairs) {
      pairs_of(crowd, body)[count] = {other, -1, -1, 0, 0, {}, 0};
    }
    ++count;
  };

  const auto meet = [&](int other) {
    const Sphere& sphere = space.travellers[other].sphere;
    if (other == body ||
        length_squared(sphere.centre - own.sphere.centre) >
            square(sphere.radius + own.sphere.radius) ||
        (!yields && immovable(other)) || is_off(crowd.batch, crowd.world, other)) {
      return;
    }
    coupled = true;
    // Equals share their pairs out by parity, so that the first bodies do not list them all.
    const bool turn = (body < other) == ((body + other) % 2 == 0);
    if (radius_of(body) == radius_of(other) ? turn : radius_of(body) < radius_of(other)) {
      list(other);
    }
  };
  if (on) {
    for_each_leaf_in(space.nodes, space.counters->root, own.box, meet);
  }

  const Vec3<double>& position =
      crowd.batch.states[body_index(crowd.batch, crowd.world, body)].position;
  for (int fixture = model.fixture_count - 1; fixture >= 0 && yields; --fixture) {
    const int other = crowd.body_count + fixture;
    if ((fixture > 0 || coupled) &&
        near_fixture(space.members[other], position, own.sphere.radius)) {
      coupled = true;
      list(other);
    }
  }
  own.coupled = coupled;
  own.pair_count = min(count, model.max_pairs);
  own.colours = 0;
  own.uncoloured = 0;
  return count <= model.max_pairs;
}

}  // namespace undula
