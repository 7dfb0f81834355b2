#pragma once

#include "core/crowd/crew.hpp"

// Coupled bodies and their manifolds, from the batch into the crew's memory and back.
namespace undula {

template <class Team, class Real>
UNDULA_TEAM void enrol_body(const Team& team, const Crowd<Real>& crowd, int index, int substeps) {
  ActiveBody<Real> body = stored_body(crowd, index);
  copy_modes(team, modes_of(crowd.batch, crowd.world, index), body.coordinates,
             state_vectors * body.stride);
  prepare_propagators(team, body, substeps);
  team.for_each(1, [&](int) {
    Member<Real> member{};
    member.origin = body.state.position;
    member.shape = &body.shape;
    member.friction = &crowd.batch.parameters[body_index(crowd.batch, crowd.world, index)].friction;
    member.restitution = body.parameters.restitution;
    member.is_body = member.moves = true;
    member.rigid = body.parameters.rigid_contact != 0;
    member.loose = !body.shape.fixed;
    member.start = member.end = {{},
                                 rotation_matrix(body.state.orientation),
                                 body.parameters.scale,
                                 body.state.amplitude,
                                 body.coordinates};
    member.modal_load = body.coordinates + Scratch<Real>::vector_count * body.stride;
    crowd.space.members[index] = member;
    crowd.space.stamps[index] = {};
    Traveller<Real>& traveller = crowd.space.travellers[index];
    traveller.state = body.state;
    traveller.cached_division = body.cached_division;
    traveller.contact_impulse = {};
  });
}

/// One lane enters a manifold under a colour.
template <class Crew, class Real>
UNDULA_TEAM void paint(Crew& crew, const Crowd<Real>& crowd, int manifold, int colour) {
  const CrowdSpace<Real>& space = crowd.space;
  Link& link = space.links[manifold];
  link.colour = colour;
  crew.set_bits(space.counters->colours, 1U << colour);
  if (colour == serial_colour) {
    return;
  }
  crew.set_bits(space.travellers[link.first].colours, 1U << colour);
  if (link.second < crowd.body_count) {
    crew.set_bits(space.travellers[link.second].colours, 1U << colour);
  }
  const int place = crew.add(space.counters->colour_sizes[colour]);
  space.coloured[std::int64_t{colour} * crowd.body_count + place] = manifold;
}

/// Gives a pair an empty manifold, with a colour unless that is negative. Returns false if none is
/// left. Where it lands in memory depends on timing, but no result depends on that.
template <class Crew, class Real>
UNDULA_TEAM bool open_manifold(Crew& crew, const Crowd<Real>& crowd, int body, Pair<Real>& pair,
                               int colour) {
  crew.team.for_each(1, [&](int) {
    const int manifold = crew.add(crowd.space.counters->manifolds);
    if (manifold >= crowd.batch.model.max_manifolds) {
      return;
    }
    pair.manifold = manifold;
    crowd.space.links[manifold] = {body, pair.other, 0, 0, -1, 1};
    if (colour >= 0) {
      paint(crew, crowd, manifold, colour);
    } else {
      crowd.space.travellers[body].uncoloured = 1;
    }
  });
  return pair.manifold >= 0;
}

/// New manifolds take the lowest colour that is free at both ends, one after another in a fixed
/// order. They are few, because a manifold keeps its colour for as long as it lasts.
template <class Crew, class Real>
UNDULA_TEAM void colour_new_manifolds(Crew& crew, const Crowd<Real>& crowd) {
  const CrowdSpace<Real>& space = crowd.space;
  const auto colour_pairs = [&](int body) {
    space.travellers[body].uncoloured = 0;
    for_each_manifold(crowd, body, [&](int manifold) {
      const Link& link = space.links[manifold];
      if (link.colour < 0) {
        const int other = link.second < crowd.body_count ? link.second : body;
        paint(crew, crowd, manifold,
              lowest_bit(~(space.travellers[body].colours | space.travellers[other].colours)));
      }
    });
  };
  for (int first = 0; first < crowd.body_count && crew.leads(); first += lane_count) {
    const std::uint32_t waiting =
        crew.team.ballot(min<int>(lane_count, crowd.body_count - first),
                         [&](int i) { return space.travellers[first + i].uncoloured != 0; });
    crew.team.for_each(waiting != 0 ? 1 : 0, [&](int) {
      for (std::uint32_t left = waiting; left != 0; left &= left - 1) {
        colour_pairs(first + lowest_bit(left));
      }
    });
  }
  crew.sync();
}

/// Carries what is known of a body's pairs over from the previous span. Contacts with the fixed
/// walls are also taken from a body that stepped alone then. Returns false if they do not fit.
template <class Crew, class Real>
UNDULA_TEAM bool recall_pairs(Crew& crew, const Crowd<Real>& crowd, int body) {
  const BatchView<Real>& batch = crowd.batch;
  const std::int64_t index = body_index(batch, crowd.world, body);
  const BodyState<Real>& state = batch.states[index];
  const Pair<Real>* known = batch.pairs + index * batch.model.max_pairs;
  for (int i = 0; i < crowd.space.travellers[body].pair_count; ++i) {
    Pair<Real>& pair = pairs_of(crowd, body)[i];
    const StoredManifold<Real>* stored = nullptr;
    for (int j = 0; j < state.pair_count; ++j) {
      if (known[j].other == pair.other) {
        Pair<Real> recalled = known[j];
        recalled.manifold = -1;
        crew.team.write(pair, recalled);
        if (known[j].manifold >= 0) {
          stored = batch.manifolds + crowd.world * batch.model.max_manifolds + known[j].manifold;
        }
        break;
      }
    }
    const int alone = pair.other == crowd.body_count ? state.contact_count : 0;
    const int count =
        stored != nullptr ? stored->count : min<int>(alone, settings::max_pair_contacts);
    if (count == 0) {
      continue;
    }
    if (!open_manifold(crew, crowd, body, pair, stored != nullptr ? stored->colour : -1)) {
      return false;
    }
    for (int k = 0; k < count; ++k) {
      StoredFeature<Real> contact;
      if (stored != nullptr) {
        contact = stored->contacts[k];
      } else {
        const StoredContact<Real>& lone = batch.contacts[index * settings::max_contacts + k];
        contact = {{FeatureKind::vertex_wall, {lone.point, lone.wall, 0, 0}},
                   lone.force * batch.model.walls.frames[lone.wall]};
      }
      place_contact(crew.team, contacts_of(crowd, pair.manifold)[k], contact.feature, contact.force,
                    crowd.space.members[body], crowd.space.members[pair.other]);
    }
    crew.team.write(crowd.space.links[pair.manifold].count, count);
  }
  return true;
}

/// Writes a coupled body and its pairs back, ready to go on coupled or alone.
template <class Team, class Real>
UNDULA_TEAM WorldStatus release_body(const Team& team, const Crowd<Real>& crowd, int index) {
  const BatchView<Real>& batch = crowd.batch;
  const Traveller<Real>& traveller = crowd.space.travellers[index];
  ActiveBody<Real> body = coupled_body(crowd, index);
  body.state.position += convert<double>(crowd.space.members[index].end.offset);
  body.state.contact_impulse += convert<double>(traveller.contact_impulse);
  body.state.pair_count = traveller.pair_count;
  body.state.contact_count = 0;
  body.state.overlap = 0;
  update_envelope(team, body);

  // Only an overlap from the start may be this deep, and it shrinks.
  const Real tangled_depth =
      max(Real(settings::max_initial_overlap) * radius_of(body),
          crowd.time > 0 ? batch.states[body_index(batch, crowd.world, index)].max_penetration
                         : largest<Real>);
  WorldStatus status = WorldStatus::ok;
  for (int i = 0; i < traveller.pair_count; ++i) {
    Pair<Real> pair = pairs_of(crowd, index)[i];
    const int count = pair.manifold >= 0 ? crowd.space.links[pair.manifold].count : 0;
    const bool fixed_walls = pair.other == crowd.body_count;
    if (crowd.space.members[pair.other].shape == nullptr) {
      status = pair.depth > radius_of(body) ? WorldStatus::escaped : status;
    } else if (pair.depth > tangled_depth) {
      status = WorldStatus::tangled;
    }
    if (fixed_walls) {
      body.state.contact_count = count;
      body.state.overlap = max(Real(0), pair.depth - Real(settings::slop) * radius_of(body));
    }
    team.for_each(count, [&](int k) {
      const PairContact<Real>& contact = contacts_of(crowd, pair.manifold)[k];
      StoredManifold<Real>& stored =
          batch.manifolds[crowd.world * batch.model.max_manifolds + pair.manifold];
      stored.contacts[k] = {contact.feature, world_force(contact)};
      if (k == 0) {
        stored.count = count;
        stored.colour = crowd.space.links[pair.manifold].colour;
      }
      if (fixed_walls) {
        const int wall = contact.feature.points[1];
        const Vec3<Real> force = batch.model.walls.frames[wall] * world_force(contact);
        body.stored_contacts[k] = {contact.feature.points[0], wall,
                                   force.x > 0 ? force : Vec3<Real>{}};
      }
    });
    pair.manifold = count > 0 ? pair.manifold : -1;
    team.write(batch.pairs[body_index(batch, crowd.world, index) * batch.model.max_pairs + i],
               pair);
  }
  store_body(team, batch, crowd.world, body);
  return is_finite(body.state) ? status : WorldStatus::non_finite;
}

}  // namespace undula
