#pragma once

#include "core/contact/pair_query.hpp"

// The tests between two triangles over one substep, which one lane runs alone.
//
// A feature counts when it ends behind the other surface, lay within its face or edges at the
// moment it crossed, and is a local minimum of the gap: everything next to it leads away from the
// other surface. The first two conditions stop tunnelling. The last leaves out the edges inside a
// flat face and the sides of a box, which would otherwise catch whatever slides past.
namespace undula {

UNDULA_HOST_DEVICE int next_corner(int corner) {
  return corner == 2 ? 0 : corner + 1;
}

/// A feature that ends behind the other surface, before the costly conditions are checked.
template <class Real>
struct Suspect {
  Feature feature;
  FeaturePoints<Real> start;
  FeaturePoints<Real> end;
  Real start_gap;
  Real end_gap;

  UNDULA_HOST_DEVICE void set(int place, const SweptTriangle<Real>& triangle, int corner) {
    feature.points[place] = triangle.point(corner);
    start.at[place] = triangle.start(corner);
    end.at[place] = triangle.end(corner);
  }
};

/// How far beyond its face or edges a suspect is when its gap closes. The gap is not quite linear
/// in time, and a crossing placed too early or late could fall between two triangles.
template <class Real>
UNDULA_HOST_DEVICE Real outside_at_crossing(const Suspect<Real>& suspect) {
  const Real closing = suspect.start_gap - suspect.end_gap;
  const bool crosses = suspect.start_gap > 0;
  Real time = crosses ? suspect.start_gap / closing : 0;
  for (int refinement = 0;; ++refinement) {
    FeaturePoints<Real> points;
    for (int i = 0; i < 4; ++i) {
      points.at[i] = between(suspect.start.at[i], suspect.end.at[i], time);
    }
    const Touch<Real> found = touch(suspect.feature.kind, points);
    if (!crosses || refinement == 1 || found.outside < -closing || found.outside > 4 * closing) {
      return found.outside;
    }
    time = max(Real(0), min(Real(1), time + found.gap / closing));
  }
}

/// Adds a suspect to the finding if it counts. `leads_away()` is the test for a local minimum.
template <class Real, class Test>
UNDULA_HOST_DEVICE void judge(const PairQuery<Real>& query, const Suspect<Real>& suspect,
                              Finding<Real>& finding, Test&& leads_away) {
  const bool wanted = sinks(query.tolerances, suspect.start_gap, suspect.end_gap) &&
                      !deeper(finding, suspect.end_gap, suspect.feature);
  if (!wanted && -suspect.end_gap <= finding.depth) {
    return;
  }
  if (!(outside_at_crossing(suspect) <= query.overhang) ||
      holds(query.contacts, query.contact_count, suspect.feature) || !leads_away()) {
    return;
  }
  finding.depth = max(finding.depth, -suspect.end_gap);
  if (wanted) {
    finding.feature = suspect.feature;
    finding.gap = suspect.end_gap;
  }
}

/// Whether `step` goes along the unit vector `away`, or nearly square to it.
template <class Real>
UNDULA_HOST_DEVICE bool leads_along(const Vec3<Real>& step, const Vec3<Real>& away,
                                    Real cone_sine) {
  const Real along = dot(step, away);
  return along >= 0 || square(along) <= square(cone_sine) * length_squared(step);
}

/// The outward normal that a point has at rest, turned with its body.
template <class Real>
UNDULA_HOST_DEVICE Vec3<Real> outwards(const SweptSurface<Real>& surface, int point) {
  return surface.end.rotation * convert<Real>(surface.shape->surface.normals[point]);
}

/// The corners that `tip` answers for, against the face of `face`. `reversed` if the face is A's.
template <class Team, class Real>
UNDULA_TEAM void test_vertices(const Team& team, const PairQuery<Real>& query,
                               const SweptTriangle<Real>& tip, const SweptTriangle<Real>& face,
                               bool reversed, Finding<Real>& finding) {
  if (tip.triangle.owned_corners == 0) {
    return;
  }
  const SweptSurface<Real>& own = reversed ? query.b : query.a;
  const Vec3<Real> area = cross(face.end(1) - face.end(0), face.end(2) - face.end(0));
  for (int corner = 0; corner < 3; ++corner) {
    if ((tip.triangle.owned_corners >> corner & 1) == 0) {
      continue;
    }
    const int point = tip.point(corner);
    const bool flipped = !reversed && query.b.two_sided && dot(area, outwards(own, point)) > 0;
    const Real side = flipped ? -1 : 1;
    const Real height = side * dot(area, tip.end(corner) - face.end(0));
    if (height >= 0 || square(height) <= square(query.tolerances.slop) * length_squared(area)) {
      continue;
    }
    const Vec3<Real> start_area =
        cross(face.start(1) - face.start(0), face.start(2) - face.start(0));
    Suspect<Real> suspect;
    suspect.start_gap =
        side * dot(start_area, tip.start(corner) - face.start(0)) / length(start_area);
    if (!(suspect.start_gap >= -query.reach)) {
      continue;
    }
    const Real size = length(area);
    suspect.end_gap = height / size;
    suspect.feature.kind = reversed ? FeatureKind::face_vertex : FeatureKind::vertex_face;
    for (int place = 0; place < 4; ++place) {
      const int face_corner = reversed ? place : place - 1;
      const bool at_tip = face_corner < 0 || face_corner > 2;
      suspect.set(place, at_tip ? tip : face,
                  at_tip    ? corner
                  : flipped ? 2 - face_corner
                            : face_corner);
    }
    judge(query, suspect, finding, [&] {
      const SurfaceView& surface = own.shape->surface;
      for (int i = surface.neighbour_starts[point]; i < surface.neighbour_starts[point + 1]; ++i) {
        const Vec3<Real> neighbour = own_point(team, *own.shape, own.end, surface.neighbours[i]);
        if (!leads_along(neighbour - tip.end(corner), (side / size) * area, query.cone_sine)) {
          return false;
        }
      }
      return true;
    });
  }
}

/// Whether both faces at an edge lead along `away`.
template <class Team, class Real>
UNDULA_TEAM bool wings_lead_along(const Team& team, const SweptSurface<Real>& surface,
                                  const SweptTriangle<Real>& triangle, int edge,
                                  const Vec3<Real>& away, Real cone_sine) {
  const Vec3<Real> along = normalised(triangle.end(next_corner(edge)) - triangle.end(edge));
  const auto leads = [&](const Vec3<Real>& wing) {
    const Vec3<Real> step = wing - triangle.end(edge);
    return leads_along(step - dot(step, along) * along, away, cone_sine);
  };
  const int wing = triangle.triangle.wings[edge];
  return leads(triangle.end(next_corner(next_corner(edge)))) &&
         (wing < 0 || leads(own_point(team, *surface.shape, surface.end, wing)));
}

template <class Team, class Real>
UNDULA_TEAM void test_edges(const Team& team, const PairQuery<Real>& query,
                            const SweptTriangle<Real>& a, const SweptTriangle<Real>& b, int i,
                            Finding<Real>& finding) {
  const int i_end = next_corner(i);
  const Vec3<Real> first = a.end(i_end) - a.end(i);
  const Vec3<Real> outward = outwards(query.a, a.point(i)) + outwards(query.a, a.point(i_end));
  const EdgeRole least = a.triangle.edges[i] == EdgeRole::sharp ? EdgeRole::flat : EdgeRole::sharp;
  for (int j = 0; j < 3; ++j) {
    if (b.triangle.edges[j] < least) {
      continue;
    }
    const int j_end = next_corner(j);
    const Vec3<Real> second = b.end(j_end) - b.end(j);
    const Vec3<Real> area = cross(first, second);
    const Real side = dot(area, outward) > 0 ? -1 : 1;
    const Real height = side * dot(area, a.end(i) - b.end(j));
    const Real size_squared = length_squared(area);
    if (height >= 0 || square(height) <= square(query.tolerances.slop) * size_squared ||
        size_squared <= square<Real>(settings::min_edge_sine) * length_squared(first) *
                            length_squared(second)) {
      continue;
    }
    const Vec3<Real> start_area = cross(a.start(i_end) - a.start(i), b.start(j_end) - b.start(j));
    const Real start_size = length(start_area);
    const Real size = root(size_squared);
    Suspect<Real> suspect;
    suspect.start_gap = side * dot(start_area, a.start(i) - b.start(j)) / start_size;
    // Edges that swing through parallel flip their normal without having crossed.
    if (!(suspect.start_gap >= -query.reach) || 2 * dot(start_area, area) < start_size * size) {
      continue;
    }
    suspect.end_gap = height / size;
    suspect.feature.kind = FeatureKind::edge_edge;
    suspect.set(0, a, i);
    suspect.set(1, a, i_end);
    suspect.set(2, b, side > 0 ? j : j_end);
    suspect.set(3, b, side > 0 ? j_end : j);
    judge(query, suspect, finding, [&] {
      return wings_lead_along(team, query.a, a, i, (side / size) * area, query.cone_sine) &&
             wings_lead_along(team, query.b, b, j, (-side / size) * area, query.cone_sine);
    });
  }
}

/// The audit of one triangle's edges against another's face, at the end of the substep.
template <class Real>
UNDULA_HOST_DEVICE void audit_edges(const SweptTriangle<Real>& edges,
                                    const SweptTriangle<Real>& face, Real least,
                                    Finding<Real>& finding) {
  const Vec3<Real> area = cross(face.end(1) - face.end(0), face.end(2) - face.end(0));
  const Real heights[3] = {dot(area, edges.end(0) - face.end(0)),
                           dot(area, edges.end(1) - face.end(0)),
                           dot(area, edges.end(2) - face.end(0))};
  for (int i = 0; i < 3; ++i) {
    const int j = next_corner(i);
    const Real height = min(magnitude(heights[i]), magnitude(heights[j]));
    if ((heights[i] < 0) == (heights[j] < 0) || edges.triangle.edges[i] == EdgeRole::none ||
        square(height) <= square(least) * length_squared(area)) {
      continue;
    }
    const Vec3<Real> hole =
        between(edges.end(i), edges.end(j), heights[i] / (heights[i] - heights[j]));
    const auto side = [&](int corner) UNDULA_INLINED {
      return dot(area,
                 cross(face.end(next_corner(corner)) - face.end(corner), hole - face.end(corner)));
    };
    if (min(side(0), min(side(1), side(2))) <= 0) {
      continue;
    }
    const Real inside = -touch_face(hole, face.end(0), face.end(1), face.end(2)).outside;
    // An edge that grazes the face is near its border long before the hole is.
    const Real steepness =
        magnitude(heights[i] - heights[j]) / (length(area) * length(edges.end(j) - edges.end(i)));
    finding.crossing = max(finding.crossing, min(height / length(area), inside * steepness));
  }
}

/// A lower bound on the gap between two triangles if one stays in front of the other's plane, give
/// or take the slop, throughout the substep; and else a negative number.
template <class Real>
UNDULA_HOST_DEVICE Real height_above(const SweptTriangle<Real>& other,
                                     const SweptTriangle<Real>& face, bool two_sided, Real slop,
                                     Real reach) {
  const Vec3<Real> area = cross(face.end(1) - face.end(0), face.end(2) - face.end(0));
  const Vec3<Real> heights = Mat3<Real>{other.end(0) - face.end(0), other.end(1) - face.end(0),
                                        other.end(2) - face.end(0)} *
                             area;
  const Real side = two_sided && heights.x + heights.y + heights.z < 0 ? -1 : 1;
  const Real size = length(area);
  // A triangle with its back to a two-sided face may have sunk through it, so it gets no slop.
  const bool away =
      two_sided &&
      side * dot(area, cross(other.end(1) - other.end(0), other.end(2) - other.end(0))) > 0;
  const Real limit = (away ? reach : -slop) * size;
  const Real least = min(side * heights.x, min(side * heights.y, side * heights.z));
  if (!(least >= limit && size > 0)) {
    return -1;
  }
  const Vec3<Real> start_area =
      side * cross(face.start(1) - face.start(0), face.start(2) - face.start(0));
  const Vec3<Real> start =
      Mat3<Real>{other.start(0) - face.start(0), other.start(1) - face.start(0),
                 other.start(2) - face.start(0)} *
      start_area;
  return min(start.x, min(start.y, start.z)) >= limit ? max(Real(0), least / size) : -1;
}

template <class Team, class Real>
UNDULA_TEAM void test_triangles(const Team& team, const PairQuery<Real>& query,
                                const SweptTriangle<Real>& a, const SweptTriangle<Real>& b,
                                Finding<Real>& finding) {
  Real height = height_above(a, b, query.b.two_sided, query.tolerances.slop, query.reach);
  if (height < 0) {
    height = height_above(b, a, false, query.tolerances.slop, query.reach);
  }
  finding.clearance = min(finding.clearance, max(height, Real(0)));
  if (height >= 0) {
    return;
  }
  for (int turn = 0; turn < 2; ++turn) {
    const SweptTriangle<Real>& first = turn == 0 ? a : b;
    const SweptTriangle<Real>& second = turn == 0 ? b : a;
    test_vertices(team, query, first, second, turn != 0, finding);
    // The audit matters only when no feature explains what it finds.
    if (finding.gap == 0) {
      audit_edges(first, second, 2 * query.tolerances.held, finding);
    }
  }
  for (int i = 0; i < 3; ++i) {
    if (a.triangle.edges[i] >= EdgeRole::flat) {
      test_edges(team, query, a, b, i, finding);
    }
  }
}

}  // namespace undula
