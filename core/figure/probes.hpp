#pragma once

#include "core/figure/neighbours.hpp"
#include "core/figure/overlap.hpp"

// Where two shapes touch. The corners and edges of each probe the distance from the other. They do
// so from a little inside their own shape, so that faces which lie flush still get a clear normal.
// Boxes that overlap by more than that part along their separating axis instead.
namespace undula::tank::figure {

/// A ball, or a point whose `centre` has been moved inwards.
struct Probe {
  Vector centre;
  Vector tip;  ///< From there back to the point.
  double radius;
  MeshPoint place{};
};

/// Two near shapes, of which `shapes[side]` probes the other.
struct Encounter {
  int shapes[2];
  int side;
  double margin;
  double inset;
  double interval;
  Vector way_out;  ///< The only normal, if they are boxes deep inside each other; otherwise zero.
};

UNDULA_HOST_DEVICE int corner_count(const PlacedShape& shape) {
  constexpr int box_corners = 8;
  if (shape.skin != nullptr) {
    return shape.skin->mesh->vertex_count;
  }
  return shape.kind == ShapeKind::box ? box_corners : (shape.kind == ShapeKind::capsule ? 2 : 1);
}

UNDULA_HOST_DEVICE int edge_count(const PlacedShape& shape) {
  constexpr int box_edges = 12;
  if (shape.skin != nullptr) {
    return shape.skin->mesh->edge_count;
  }
  return shape.kind == ShapeKind::box ? box_edges : (shape.kind == ShapeKind::capsule ? 1 : 0);
}

/// Bits 0, 1 and 2 of a box's corner give its side along z, x and y.
UNDULA_HOST_DEVICE Probe corner_probe(const Figures& figures, const PlacedShape& shape, int corner,
                                      double inset) {
  Vector point{};
  Vector tip{};
  MeshPoint place{};
  const bool box = shape.kind == ShapeKind::box;
  if (shape.skin != nullptr) {
    point = shape.skin->scale * shape.skin->vertices[corner];
    tip = inset * figures.model.mesh_vertices[shape.skin->mesh->first_vertex + corner].outwards;
    place.corners = {{corner, corner, corner}};
  } else {
    const auto side = [&](int bit) { return (corner >> bit & 1) != 0 ? 1.0 : -1.0; };
    point = {box ? side(1) * shape.half.x : 0, box ? side(2) * shape.half.y : 0,
             side(0) * shape.half.z};
    tip = (box ? inset : 0.0) * Vector{side(1), side(2), side(0)};
  }
  return {shape.centre + shape.rotation * (point - tip), shape.rotation * tip,
          box || shape.skin != nullptr ? 0 : shape.half.x, place};
}

UNDULA_HOST_DEVICE Edge edge_of(const Figures& figures, const PlacedShape& shape, int edge) {
  if (shape.skin != nullptr) {
    return figures.model.edges[shape.skin->mesh->first_edge + edge];
  }
  const int bit = 1 << (edge / 4);
  const int low = (edge % 4 & (bit - 1)) | (edge % 4 & ~(bit - 1)) << 1;
  return {low, low | bit};
}

/// Whether contact can move this point of a shape. A fixed body may stand in a wall.
UNDULA_HOST_DEVICE bool gives_way(const Figures& figures, int index, const MeshPoint& place) {
  const FigureModel& model = figures.model;
  const SolidModel& shape = model.shapes[index];
  if (last_dof_of(model, shape) >= 0 || !yields(figures, shape)) {
    return last_dof_of(model, shape) >= 0;
  }
  const VertexModel* vertices = model.mesh_vertices + model.meshes[shape.mesh].first_vertex;
  const std::int32_t* at = place.corners.at;
  return !vertices[at[0]].clamped && !vertices[at[1]].clamped && !vertices[at[2]].clamped;
}

/// Adds a candidate, in no particular order, if the gap is within the margin.
template <class Gang>
UNDULA_THREAD_CALL void offer(const Figures& figures, const Encounter& pair, int feature,
                              const Probe& probe, const Foot& foot) {
  const Vector tip = probe.tip - probe.radius * foot.normal;
  Candidate found{};
  found.feature = 2 * feature + pair.side;
  found.places[pair.side] = probe.place;
  found.places[1 - pair.side] = foot.place;
  found.point = probe.centre + tip;
  found.normal = (pair.side == 0 ? 1.0 : -1.0) * foot.normal;
  found.gap = foot.distance + dot(foot.normal, tip);
  if (!(found.gap < pair.margin) || !(gives_way(figures, pair.shapes[0], found.places[0]) ||
                                      gives_way(figures, pair.shapes[1], found.places[1]))) {
    return;
  }
  if (pair.way_out != Vector{} && dot(found.normal, pair.way_out) < same_normal) {
    return;
  }
  const auto velocity_of = [&](int side) {
    const PlacedShape& shape = figures.shapes[pair.shapes[side]];
    return velocity_at(shape, figures.twists[pair.shapes[side]], found.point) +
           shape.rotation * vibration_at(shape.skin, found.places[side]);
  };
  found.foreseen = found.gap + pair.interval * dot(found.normal, velocity_of(0) - velocity_of(1));
  if (const int slot = Gang::add(figures.space.tallies->candidates, 1);
      slot < figures.model.count.room.candidates) {
    figures.space.candidates[slot] = found;
  }
}

/// A corner or an edge gives at most this many contacts.
inline constexpr int feature_slots = 3;

/// In a hollow of a mesh, a corner touches up to three faces. Each further one must rise above the
/// planes of those before, which the faces beside it on a flat or convex surface do not.
template <class Gang>
UNDULA_THREAD_CALL void probe_corner(const Figures& figures, const Encounter& pair, int corner) {
  constexpr double least_rise = 1e-3;  // Of the distance.
  const PlacedShape& other = figures.shapes[pair.shapes[1 - pair.side]];
  const Probe probe =
      corner_probe(figures, figures.shapes[pair.shapes[pair.side]], corner, pair.inset);
  const double limit = pair.margin + probe.radius + length(probe.tip);
  Ledges ledges;
  for (int slot = 0; slot < feature_slots; ++slot) {
    const Foot foot = foot_on<Gang>(other, probe.centre, limit, slot > 0 ? &ledges : nullptr);
    if (!(foot.distance < limit)) {
      return;
    }
    // Beside an edge the normal is oblique, and would catch a corner that lies in a flat face.
    if (probe.radius > 0 || foot.flat || foot.distance < 0 ||
        -dot(foot.normal, probe.tip) >= same_normal * length(probe.tip)) {
      offer<Gang>(figures, pair, feature_slots * corner + slot, probe, foot);
    }
    if (other.skin == nullptr || !(foot.distance > 0) || slot + 1 == feature_slots) {
      return;
    }
    ledges.normals[slot] = foot.normal * other.rotation;
    ledges.heights[slot] = dot(ledges.normals[slot], to_skin(other, probe.centre)) -
                           (1 - least_rise) * foot.distance / other.skin->scale;
    ledges.count = slot + 1;
  }
}

/// A point of an edge, and how fast its distance from the other shape grows along the edge.
struct EdgePoint {
  double share;
  double slope;
  Foot foot;
};

template <class Gang>
UNDULA_TEAM EdgePoint along_edge(const PlacedShape& other, const Vector& from, const Vector& span,
                                 double share) {
  const Foot foot = foot_on<Gang>(other, from + share * span, largest<float>);
  return {share, dot(foot.normal, normalised(span)), foot};
}

/// Bisects for where the slope passes `slope`. The normal there is mixed from those on both sides
/// so that it is square to the edge, which at a kink makes it square to the other shape's edge too.
template <class Gang>
UNDULA_THREAD_CALL EdgePoint find_slope(const PlacedShape& other, Vector from, Vector span,
                                        EdgePoint low, EdgePoint high, double slope, double inset) {
  constexpr int most_halvings = 24;
  constexpr double close_enough = 2e-3;  // Of the inset, which rounds any kink.
  for (int i = 0;
       i < most_halvings && (high.share - low.share) * length(span) > close_enough * inset; ++i) {
    const EdgePoint middle = along_edge<Gang>(other, from, span, (low.share + high.share) / 2);
    (middle.slope < slope ? low : high) = middle;
  }
  EdgePoint found = slope < 0 ? high : low;
  const Vector mixed = normalised(high.slope * low.foot.normal - low.slope * high.foot.normal);
  const double cosine = dot(mixed, found.foot.normal);
  if (cosine > same_normal || (low.slope < 0 && high.slope > 0)) {
    found.foot.normal = mixed;
    found.foot.distance *= cosine;
  }
  return found;
}

/// An edge touches where it stops nearing the other shape and where it starts to leave it. Those
/// are two points if it lies across a face.
template <class Gang>
UNDULA_THREAD_CALL void probe_edge(const Figures& figures, const Encounter& pair, int index) {
  constexpr double level = 0.02;  // A slope that counts as none.
  const PlacedShape& own = figures.shapes[pair.shapes[pair.side]];
  const PlacedShape& other = figures.shapes[pair.shapes[1 - pair.side]];
  const Edge edge = edge_of(figures, own, index);
  const Probe from = corner_probe(figures, own, edge.from, pair.inset);
  const Probe to = corner_probe(figures, own, edge.to, pair.inset);
  const Vector span = to.centre - from.centre;
  const double reach = pair.margin + from.radius + length(from.tip);
  const double limit = reach + length(span) / 2;
  if (!(foot_on<Gang>(other, from.centre + 0.5 * span, limit).distance < limit)) {
    return;
  }
  const EdgePoint first = along_edge<Gang>(other, from.centre, span, 0);
  const EdgePoint last = along_edge<Gang>(other, from.centre, span, 1);
  // Around anything convex, the distance stays above its tangents at the ends.
  if (first.slope < 0 && last.slope > 0 &&
      first.foot.distance * last.slope - last.foot.distance * first.slope +
              first.slope * last.slope * length(span) >
          reach * (last.slope - first.slope)) {
    return;
  }
  EdgePoint points[2];
  int count = 0;
  for (int i = 0; i < 2; ++i) {
    if (const double slope = i == 0 ? -level : level; first.slope < slope && last.slope >= slope) {
      points[count++] = find_slope<Gang>(other, from.centre, span, first, last, slope, pair.inset);
    }
  }
  // On a round shape the two lie either side of the one nearest point.
  if (count == 2 && magnitude(points[1].share - points[0].share) * length(span) <
                        4 * level * pair_size(figures, pair.shapes[0], pair.shapes[1])) {
    points[0].share = (points[0].share + points[1].share) / 2;
    points[0].foot.normal = normalised(points[0].foot.normal + points[1].foot.normal);
    count = 1;
  }
  for (int i = 0; i < count; ++i) {
    const double share = points[i].share;
    const Probe probe{from.centre + share * span,
                      from.tip + share * (to.tip - from.tip),
                      from.radius,
                      {{{edge.from, edge.to, edge.to}}, {static_cast<float>(share), 0}}};
    offer<Gang>(figures, pair, feature_slots * (corner_count(own) + index) + i, probe,
                points[i].foot);
  }
}

/// Of a box that is deep in another, both ends of the part of an edge that is inside. Their nearest
/// face may be a flush side, so their depths are taken along the way out.
template <class Gang>
UNDULA_THREAD_CALL void probe_sunken_edge(const Figures& figures, const Encounter& pair,
                                          int index) {
  const PlacedShape& own = figures.shapes[pair.shapes[pair.side]];
  const PlacedShape& other = figures.shapes[pair.shapes[1 - pair.side]];
  const Edge edge = edge_of(figures, own, index);
  const Vector from = corner_probe(figures, own, edge.from, 0).centre;
  const Vector span = corner_probe(figures, own, edge.to, 0).centre - from;
  double ends[2] = {0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const double start = entry(to_local(other, from), axis);
    const double rate = entry(span * other.rotation, axis);
    const double half = (1 + slop) * entry(other.half, axis);
    if (rate != 0) {
      ends[0] = max(ends[0], -start / rate - half / magnitude(rate));
      ends[1] = min(ends[1], -start / rate + half / magnitude(rate));
    } else if (magnitude(start) > half) {
      return;
    }
  }
  const Vector normal = (pair.side == 0 ? 1.0 : -1.0) * pair.way_out;
  for (int i = 0; i < 2 && ends[0] <= ends[1]; ++i) {
    const Vector point = from + ends[i] * span;
    offer<Gang>(figures, pair, feature_slots * (corner_count(own) + edge_count(own) + index) + i,
                {point, {}, 0},
                {dot(normal, point - other.centre) - box_reach(other, normal), normal, true});
  }
}

struct Features {
  int corners;
  int edges;
};

/// Those of one shape that probe the other. A sphere's centre alone finds all its contacts, as does
/// a capsule's axis against anything convex. Only corners can touch a plane or a round container.
UNDULA_HOST_DEVICE Features features_of(const PlacedShape& own, const PlacedShape& other,
                                        bool first) {
  const auto enfolds = [](const PlacedShape& shape) {
    return shape.kind == ShapeKind::plane || (shape.hollow && shape.skin == nullptr);
  };
  if (enfolds(own) || enfolds(other)) {
    return {enfolds(own) ? 0 : corner_count(own), 0};
  }
  const bool leads = own.kind < other.kind || (own.kind == other.kind && first);
  const bool needed = other.kind == ShapeKind::box || other.skin != nullptr ||
                      (other.kind == ShapeKind::capsule && own.skin != nullptr);
  const bool edges = leads || (own.skin != nullptr && needed);
  return {leads || needed ? corner_count(own) : 0, edges ? edge_count(own) : 0};
}

/// Leaves the pair's candidates in the space, and returns their number. If fine meshes give more
/// than there is room for, half of their features are left out, as often as it takes.
template <class Gang>
UNDULA_TEAM_CALL int find_candidates(Gang& gang, const Figures& figures, int first, int second,
                                     double interval) {
  const PlacedShape& a = figures.shapes[first];
  const PlacedShape& b = figures.shapes[second];
  const Features features[2] = {features_of(a, b, true), features_of(b, a, false)};
  const int own = features[0].corners + features[0].edges;
  const double margin = pair_margin(figures, first, second, interval);
  const double inset = inset_share * min(pair_size(figures, first, second),
                                         min(thickness_of(a), thickness_of(b)) / 2);
  const bool boxes = a.kind == ShapeKind::box && b.kind == ShapeKind::box;
  const Parting parting = boxes ? part_boxes<Gang>(a, b) : Parting{};
  const bool sunken = parting.depth > inset;
  const auto encounter = [&](int side) {
    return Encounter{{first, second}, side,     margin,
                     inset,           interval, sunken ? parting.normal : Vector{}};
  };
  for (int thinning = 0;; ++thinning) {
    gang.once([&] { figures.space.tallies->candidates = 0; });
    if (sunken) {
      gang.for_each(2 * edge_count(a), [&](int item) {
        probe_sunken_edge<Gang>(figures, encounter(item % 2), item / 2);
      });
    }
    gang.for_each(own + features[1].corners + features[1].edges, [&](int item) {
      constexpr unsigned scatter = 0x9e3779b1;  // 2^32 over the golden ratio.
      const Encounter pair = encounter(item < own ? 0 : 1);
      const int index = item < own ? item : item - own;
      if (thinning > 0 && scatter * static_cast<unsigned>(index) >> (32 - thinning) != 0) {
        return;
      }
      if (const int edge = index - features[pair.side].corners; edge >= 0) {
        probe_edge<Gang>(figures, pair, edge);
      } else {
        probe_corner<Gang>(figures, pair, index);
      }
    });
    if (const int count = gang.read(figures.space.tallies->candidates);
        count <= figures.model.count.room.candidates) {
      return count;
    }
  }
}

}  // namespace undula::tank::figure
