#include "core/snapshot/live_contacts.hpp"

#include "core/crowd/crew.hpp"

namespace undula::snapshot {
namespace {

constexpr Member contact_members[] = {UNDULA_REAL_MEMBER(StoredContact, point),
                                      UNDULA_REAL_MEMBER(StoredContact, wall),
                                      UNDULA_REAL_MEMBER(StoredContact, force)};
static_assert(covers<StoredContact<float>>(contact_members));

constexpr Member pair_members[] = {
    UNDULA_REAL_MEMBER(Pair, other),     UNDULA_REAL_MEMBER(Pair, freedom),
    UNDULA_REAL_MEMBER(Pair, reach),     UNDULA_REAL_MEMBER(Pair, depth),
    UNDULA_REAL_MEMBER(Pair, direction), UNDULA_REAL_MEMBER(Pair, joined)};
static_assert(covers<Pair<float>>(pair_members, sizeof(Pair<float>::manifold)));

constexpr Member feature_members[] = {
    {"kind", Type::int32, 1, offsetof(StoredFeature<double>, feature.kind)},
    {"points", Type::int32, 4, offsetof(StoredFeature<double>, feature.points)},
    UNDULA_REAL_MEMBER(StoredFeature, force)};
static_assert(covers<StoredFeature<float>>(feature_members));

}  // namespace

LiveContacts::LiveContacts(const Model& model)
    : model_(model), bodies_(static_cast<int>(model.bodies.size())) {
  for (const ShapeModel& shape : model.shapes) {
    Numbering numbering{std::vector<int>(padded(shape.point_count), -1), shape.vertex_points,
                        static_cast<int>(shape.vertex_points.size())};
    for (int vertex = 0; vertex < numbering.vertices; ++vertex) {
      numbering.of_point[shape.vertex_points[vertex]] = vertex;
    }
    for (int point = 0; point < padded(shape.point_count); ++point) {
      if (numbering.of_point[point] < 0) {
        numbering.of_point[point] = static_cast<int>(numbering.points.size());
        numbering.points.push_back(point);
      }
    }
    numberings_.push_back(std::move(numbering));
  }
}

/// Null for a set of walls.
const LiveContacts::Numbering* LiveContacts::numbering_of(int member) const {
  const int shape =
      member < bodies_ ? model_.bodies[member].shape : model_.fixtures[member - bodies_].shape;
  return shape < 0 ? nullptr : &numberings_[shape];
}

void LiveContacts::carry_pairs(Channel& channel) {
  static constexpr Member head_members[] = {UNDULA_MEMBER(Head, count),
                                            UNDULA_MEMBER(Head, colour)};
  static_assert(
      covers<StoredManifold<float>>(head_members, sizeof(StoredManifold<float>::contacts)));
  channel.carry_records("contact.", contact_members, list_of(contacts_));
  channel.carry_records("pair.", pair_members, list_of(pairs_));
  channel.carry_records("manifold.", head_members, list_of(heads_));
}

void LiveContacts::carry_features(Channel& channel) {
  channel.carry_records("feature.", feature_members, list_of(features_));
}

void LiveContacts::save_pair(int body, const Pair<double>& pair,
                             const StoredManifold<double>* manifolds) {
  pairs_.push_back(pair);
  if (pair.manifold < 0) {
    heads_.push_back({});
    return;
  }
  const StoredManifold<double>& manifold = manifolds[pair.manifold];
  heads_.push_back({manifold.count, manifold.colour});
  for (int k = 0; k < manifold.count; ++k) {
    Feature& feature = features_.emplace_back(manifold.contacts[k]).feature;
    for (int i = 0; i < points_in(feature); ++i) {
      const Numbering& own = *numbering_of(i < points_on_first(feature) ? body : pair.other);
      feature.points[i] = own.of_point[feature.points[i]];
    }
  }
}

void LiveContacts::save(Channel& writer, const Piece& piece, const WorldRecords& records) {
  contacts_.clear();
  pairs_.clear();
  heads_.clear();
  features_.clear();
  for (std::int64_t index = 0; index < piece.count * bodies_; ++index) {
    const auto body = static_cast<int>(index % bodies_);
    const BodyState<double>& state = records.states[index];
    for (int i = 0; i < state.contact_count; ++i) {
      StoredContact<double>& contact =
          contacts_.emplace_back(records.contacts[index * settings::max_contacts + i]);
      contact.point = numbering_of(body)->of_point[contact.point];
    }
    for (int i = 0; i < state.pair_count; ++i) {
      save_pair(body, records.pairs[index * model_.max_pairs + i],
                &records.manifolds[index / bodies_ * model_.max_manifolds]);
    }
  }
  carry_pairs(writer);
  carry_features(writer);
}

void LiveContacts::load_lists(Channel& reader, const Piece& piece, const WorldRecords& records) {
  std::size_t contacts = 0;
  std::size_t pairs = 0;
  for (std::int64_t index = 0; index < piece.count * bodies_; ++index) {
    const std::int64_t world = piece.first + index / bodies_;
    const BodyState<double>& state = records.states[index];
    check_range("body.contact_count", world, state.contact_count, 0, settings::max_contacts);
    check_range("body.pair_count", world, state.pair_count, 0, model_.max_pairs);
    contacts += state.contact_count;
    pairs += state.pair_count;
  }
  contacts_.resize(contacts);
  pairs_.resize(pairs);
  heads_.resize(pairs);
  carry_pairs(reader);

  std::size_t features = 0;
  const Head* head = heads_.data();
  for (std::int64_t index = 0; index < piece.count * bodies_; ++index) {
    for (int i = 0; i < records.states[index].pair_count; ++i, ++head) {
      check_range("manifold.count", piece.first + index / bodies_, head->count, 0,
                  settings::max_pair_contacts);
      features += head->count;
    }
  }
  features_.resize(features);
  carry_features(reader);
}

void LiveContacts::load_feature(std::int64_t world, int body, int other, Feature& feature) const {
  const auto kind = static_cast<int>(feature.kind);
  const bool on_wall = numbering_of(other) == nullptr;
  if (on_wall) {
    const int set = model_.fixtures[other - bodies_].walls;
    const WallsModel& walls = set == 0 ? model_.walls : model_.moving_walls[set - 1];
    check_range("feature.kind", world, kind, 0, 0);
    check_range("feature.points", world, feature.points[1], 0, std::ssize(walls.walls) - 1);
    check_range("feature.points", world, feature.points[2] | feature.points[3], 0, 0);
  } else {
    check_range("feature.kind", world, kind, 1, static_cast<int>(FeatureKind::face_vertex));
  }
  for (int i = 0; i < points_in(feature); ++i) {
    const Numbering& own = *numbering_of(i < points_on_first(feature) ? body : other);
    check_range("feature.points", world, feature.points[i], 0,
                (on_wall ? std::ssize(own.points) : own.vertices) - 1);
    feature.points[i] = own.points[feature.points[i]];
  }
}

void LiveContacts::load_manifold(std::int64_t world, int body, std::size_t pair,
                                 std::size_t& next_feature, StoredManifold<double>& manifold) {
  const int other = pairs_[pair].other;
  manifold.count = heads_[pair].count;
  manifold.colour = heads_[pair].colour;
  check_range("manifold.colour", world, manifold.colour, 0, serial_colour);
  // The solver runs those of one colour at the same time, and has room for one for each body.
  for (const int member : {body, other}) {
    if (member < bodies_ && manifold.colour != serial_colour) {
      if ((colours_[member] >> manifold.colour & 1) != 0) {
        refuse_number("manifold.colour", world, manifold.colour);
      }
      colours_[member] |= 1U << manifold.colour;
    }
  }
  for (int k = 0; k < manifold.count; ++k) {
    manifold.contacts[k] = features_[next_feature++];
    load_feature(world, body, other, manifold.contacts[k].feature);
  }
}

void LiveContacts::load(Channel& reader, const Piece& piece, WorldRecords& records) {
  load_lists(reader, piece, records);
  records.contacts.resize(contacts_.empty() ? 0 : piece.count * bodies_ * settings::max_contacts);
  records.pairs.resize(pairs_.empty() ? 0 : piece.count * bodies_ * model_.max_pairs);
  records.manifolds.resize(features_.empty() ? 0 : piece.count * model_.max_manifolds);

  std::size_t next_contact = 0;
  std::size_t next_pair = 0;
  std::size_t next_feature = 0;
  int manifolds = 0;
  for (std::int64_t index = 0; index < piece.count * bodies_; ++index) {
    const std::int64_t world = piece.first + index / bodies_;
    const auto body = static_cast<int>(index % bodies_);
    if (body == 0) {
      manifolds = 0;
      colours_.assign(bodies_, 0);
    }
    const std::vector<int>& points = numbering_of(body)->points;
    for (int i = 0; i < records.states[index].contact_count; ++i) {
      StoredContact<double> contact = contacts_[next_contact++];
      check_range("contact.point", world, contact.point, 0, std::ssize(points) - 1);
      check_range("contact.wall", world, contact.wall, 0, std::ssize(model_.walls.walls) - 1);
      contact.point = points[contact.point];
      records.contacts[index * settings::max_contacts + i] = contact;
    }
    for (int i = 0; i < records.states[index].pair_count; ++i, ++next_pair) {
      Pair<double>& pair = records.pairs[index * model_.max_pairs + i] = pairs_[next_pair];
      check_range("pair.other", world, pair.other, 0, bodies_ + std::ssize(model_.fixtures) - 1);
      if (pair.other == body) {
        refuse_number("pair.other", world, pair.other);
      }
      pair.manifold = heads_[next_pair].count > 0 ? manifolds++ : -1;
      check_range("the number of manifolds", world, manifolds, 0, model_.max_manifolds);
      if (pair.manifold >= 0) {
        load_manifold(world, body, next_pair, next_feature,
                      records.manifolds[index / bodies_ * model_.max_manifolds + pair.manifold]);
      }
    }
  }
}

}  // namespace undula::snapshot
