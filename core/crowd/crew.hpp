#pragma once

#include "core/contact/manifold.hpp"
#include "core/contact/positions.hpp"

// A *crew* is the teams that advance one crowd together: one thread on the CPU; on the GPU one
// warp, or the whole grid. Work goes in phases whose items are independent, with a barrier between
// them, so the result does not depend on the size of the crew. Each backend supplies a type with:
//
//   team                      this team (dynamics/team.hpp)
//   for_each(n, f)            f(0) ... f(n - 1), shared out among the teams
//   for_each_lane(n, f)       the same among all their lanes
//   leads()                   true for one team
//   sync()                    the barrier
//   most(x)                   the largest of all lanes' x, none of them negative; also a barrier
//   add(n), set_bits(m, b)    atomic ++ and |=, for one lane
//   exchange(n, value)        atomic; the lane that comes second sees what the first had written
namespace undula {

/// Manifolds of one colour share no body, and are solved at the same time. The last colour takes
/// those that find no other, and one team solves it alone.
inline constexpr int colour_count = 32;
inline constexpr int serial_colour = colour_count - 1;

/// What only a member that is a body has.
template <class Real>
struct Traveller {
  BodyState<Real> state;
  Division cached_division;
  Load<Real> applied;
  Outcome<Real> outcome;
  Vec3<Real> contact_impulse;

  Sphere sphere;  ///< Holds it throughout the span, as does its leaf's box.
  Aabb box;
  std::int32_t coupled;  ///< Whether anything but fixed walls is near. If not, it steps alone.
  std::int32_t pair_count;
  std::uint32_t colours;    ///< Those of its manifolds.
  std::int32_t uncoloured;  ///< Whether one of its pairs has a new manifold.
};

/// The head of a manifold.
struct Link {
  std::int32_t first;
  std::int32_t second;
  std::int32_t count;    ///< Of contacts.
  std::int32_t applied;  ///< How many of them the members' motions include.
  std::int32_t colour;   ///< Negative until it has one.
  std::int32_t stale;    ///< Whether its rows must be rebuilt.
};

struct CrowdCounters {
  std::int32_t manifolds;
  std::int32_t root;  ///< Of the tree over the bodies.
  std::uint32_t colours;
  std::int32_t colour_sizes[colour_count];
};

/// When the solver last moved a member, counted in sweeps.
struct Stamps {
  std::int32_t touched;
  std::int32_t disturbed;  ///< By enough that its other contacts need another look.
};

/// A crew's working memory. Nothing in it outlasts a span.
template <class Real>
struct CrowdSpace {
  static constexpr int vector_count = Scratch<Real>::vector_count + 1;

  CrowdCounters* counters;
  Member<Real>* members;        ///< [B + fixtures]
  Stamps* stamps;               ///< [B + fixtures]
  Traveller<Real>* travellers;  ///< [B]
  Real* vectors;                ///< [B][vector_count][stride]
  Real* sums;                   ///< [3][B, padded]
  std::uint64_t* keys;          ///< [2][B]
  TreeNode* nodes;              ///< [2 B]
  std::int32_t* range_ends;     ///< [B]
  Pair<Real>* pairs;            ///< [B][max_pairs]
  Link* links;                  ///< [max_manifolds]
  PairContact<Real>* contacts;  ///< [max_manifolds][max_pair_contacts]
  std::int32_t* coloured;       ///< [colour_count][B] manifolds
};

/// Calls `visit(array, entries)` for each of them.
template <class Real, class Visitor>
void for_each_array(CrowdSpace<Real>& space, const ModelView<Real>& model, Visitor&& visit) {
  const std::int64_t bodies = model.body_count;
  visit(space.counters, 1);
  visit(space.members, bodies + model.fixture_count);
  visit(space.stamps, bodies + model.fixture_count);
  visit(space.travellers, bodies);
  visit(space.vectors, std::int64_t{CrowdSpace<Real>::vector_count} * model.total_modes);
  visit(space.sums, 3 * padded(model.body_count));
  visit(space.keys, 2 * bodies);
  visit(space.nodes, 2 * bodies);
  visit(space.range_ends, bodies);
  visit(space.pairs, bodies * model.max_pairs);
  visit(space.links, model.max_manifolds);
  visit(space.contacts, std::int64_t{settings::max_pair_contacts} * model.max_manifolds);
  visit(space.coloured, colour_count * bodies);
}

/// One world during one span. Every lane of the crew holds the same copy.
template <class Real>
struct Crowd {
  const BatchView<Real>& batch;
  const CrowdSpace<Real>& space;
  std::int64_t world;
  int body_count;
  int spans;    ///< Equal parts of the step, each with its own list of pairs.
  double time;  ///< At the start of this one.
  Real h;
  int sweep;  ///< Counts on through the span.
};

/// The last, in the order of their enumeration, of all teams' values. It is also a barrier.
template <class Crew, class Enumeration>
UNDULA_TEAM Enumeration highest(Crew& crew, Enumeration value) {
  using Real = typename Crew::Real;
  return static_cast<Enumeration>(static_cast<int>(crew.most(static_cast<Real>(value))));
}

template <class Real>
UNDULA_HOST_DEVICE Pair<Real>* pairs_of(const Crowd<Real>& crowd, int body) {
  return crowd.space.pairs + std::int64_t{body} * crowd.batch.model.max_pairs;
}

template <class Real>
UNDULA_HOST_DEVICE PairContact<Real>* contacts_of(const Crowd<Real>& crowd, int manifold) {
  return crowd.space.contacts + std::int64_t{manifold} * settings::max_pair_contacts;
}

/// A body as the batch holds it, with its mode vectors in the crew's memory.
template <class Real>
UNDULA_HOST_DEVICE ActiveBody<Real> stored_body(const Crowd<Real>& crowd, int body) {
  const std::int64_t first = crowd.batch.model.bodies[body].first_mode;
  return bind_body(crowd.batch, crowd.world, body, crowd.spans,
                   {crowd.space.vectors + CrowdSpace<Real>::vector_count * first, nullptr});
}

/// A coupled body as it is now.
template <class Real>
UNDULA_HOST_DEVICE ActiveBody<Real> coupled_body(const Crowd<Real>& crowd, int index) {
  ActiveBody<Real> body = stored_body(crowd, index);
  body.state = crowd.space.travellers[index].state;
  body.cached_division = crowd.space.travellers[index].cached_division;
  return body;
}

template <class Crew, class Real, class Function>
UNDULA_TEAM void for_each_coupled(Crew& crew, const Crowd<Real>& crowd, Function&& function) {
  crew.for_each(crowd.body_count, [&](int body) {
    if (crowd.space.travellers[body].coupled != 0) {
      function(body);
    }
  });
}

/// Calls `function(manifold)` for those that a body lists.
template <class Real, class Function>
UNDULA_TEAM void for_each_manifold(const Crowd<Real>& crowd, int body, Function&& function) {
  const Pair<Real>* pairs = pairs_of(crowd, body);
  for (int i = 0; i < crowd.space.travellers[body].pair_count; ++i) {
    if (pairs[i].manifold >= 0) {
      function(pairs[i].manifold);
    }
  }
}

template <class Real>
UNDULA_HOST_DEVICE PairTolerances<Real> tolerances_of(const Member<Real>& a, const Member<Real>& b,
                                                      Real h) {
  const Member<Real>& other = b.is_body ? b : a;
  const Real radius = min(a.start.scale * a.shape->radius, other.start.scale * other.shape->radius);
  const Real thickness = min<Real>(a.start.scale * a.shape->surface.thickness,
                                   other.start.scale * other.shape->surface.thickness);
  // Without a loose member this is also how deep a search looks, well past what goes unnoticed.
  const Real held =
      Real(settings::drift + 1.5 * settings::slop) * radius * (a.loose || b.loose ? 1 : 2);
  return {.slop = Real(settings::slop) * radius,
          .drift = Real(settings::drift) * radius,
          .held = held,
          .push = Real(settings::easing_speed) * radius * h,
          // As deep as a body is thick, its far side would pass for the near one.
          .reach = max(2 * held, min(Real(settings::max_search_reach) * radius, 3 * thickness / 4)),
          .lookout = Real(settings::search_lookout) * radius,
          .max_reach = Real(settings::max_search_reach) * radius};
}

}  // namespace undula
