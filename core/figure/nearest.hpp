#pragma once

#include "core/figure/shapes.hpp"
#include "core/tank/gang.hpp"

// The nearest point of a shape's surface, and which side of it a point is on.
namespace undula::tank {

/// A point of a triangle: its first corner, plus `u` of the way to the second and `v` to the third.
struct TrianglePoint {
  Vec3<double> point;
  double u;
  double v;
};

UNDULA_HOST_DEVICE TrianglePoint nearest_on_triangle(const Vec3<double>& a, const Vec3<double>& b,
                                                     const Vec3<double>& c,
                                                     const Vec3<double>& point) {
  const Vec3<double> ab = b - a;
  const Vec3<double> ac = c - a;
  const Vec3<double> arm = point - a;
  const double bb = dot(ab, ab);
  const double bc = dot(ab, ac);
  const double cc = dot(ac, ac);
  const double along_b = dot(arm, ab);
  const double along_c = dot(arm, ac);
  const double whole = bb * cc - bc * bc;
  double u = cc * along_b - bc * along_c;
  double v = bb * along_c - bc * along_b;
  const auto share = [](double along, double squared) {
    return along <= 0 ? 0.0 : (along >= squared ? 1.0 : along / squared);
  };
  if (u > 0 && v > 0 && u + v < whole) {
    u /= whole;
    v /= whole;
  } else if (v <= 0 && (u > 0 || along_b > 0) && (u + v < whole || along_b < bb)) {
    u = share(along_b, bb);
    v = 0;
  } else if (u <= 0 && (u + v < whole || along_c < cc)) {
    u = 0;
    v = share(along_c, cc);
  } else {
    v = share(along_c - along_b + bb - bc, bb + cc - 2 * bc);
    u = 1 - v;
  }
  return {a + u * ab + v * ac, u, v};
}

/// The nearest point of a mesh that has been found so far, in the skin's frame.
struct MeshHit {
  double squared;  ///< Its distance, or before there is one the limit of the search.
  int triangle = -1;
  TrianglePoint on{};
};

/// Planes that a search keeps above, each as a normal and the least product of a point with it.
struct Ledges {
  int count = 0;
  Vec3<double> normals[2]{};
  double heights[2]{};
};

UNDULA_HOST_DEVICE double squared_gap(const Bounds& box, const Vec3<double>& point) {
  return length_squared(point - larger(box.low, smaller(box.high, point)));
}

UNDULA_HOST_DEVICE void try_triangle(const Skin& skin, int triangle, const Vec3<double>& point,
                                     const Ledges* ledges, MeshHit& nearest) {
  const std::int32_t* at = skin.triangles[triangle].at;
  const Vec3<double> a = skin.vertices[at[0]];
  const Vec3<double> b = skin.vertices[at[1]];
  const Vec3<double> c = skin.vertices[at[2]];
  if (!(squared_gap({smaller(a, smaller(b, c)), larger(a, larger(b, c))}, point) <
        nearest.squared)) {
    return;
  }
  const TrianglePoint on = nearest_on_triangle(a, b, c, point);
  const double squared = length_squared(point - on.point);
  bool better = squared < nearest.squared;
  for (int i = 0; better && ledges != nullptr && i < ledges->count; ++i) {
    better = dot(ledges->normals[i], on.point) > ledges->heights[i];
  }
  if (better) {
    nearest = {squared, triangle, on};
  }
}

/// Improves on `nearest`, and stops as soon as its squared distance is below `enough`.
template <class Gang>
UNDULA_THREAD_CALL MeshHit search_mesh(const Skin& skin, Vec3<double> point, MeshHit nearest,
                                       double enough = 0, const Ledges* ledges = nullptr) {
  constexpr int most_depth = 30;
  const MeshModel& mesh = *skin.mesh;
  const int leaves = 1 << mesh.depth;
  const auto gap_to = [&](int node) { return squared_gap(skin.boxes[node], point); };
  int nodes[most_depth];
  double gaps[most_depth];
  nodes[0] = 1;
  gaps[0] = gap_to(1);
  for (int top = 1; top > 0 && !(nearest.squared < enough);) {
    int node = nodes[--top];
    double gap = gaps[top];
    while (gap < nearest.squared && node < leaves) {
      const double left = gap_to(2 * node);
      const double right = gap_to(2 * node + 1);
      node = 2 * node + (right < left ? 1 : 0);
      gap = min(left, right);
      nodes[top] = node ^ 1;
      gaps[top] = max(left, right);
      top += gaps[top] < nearest.squared ? 1 : 0;
    }
    if (gap < nearest.squared) {
      const int end = leaf_start(mesh, node - leaves + 1);
      for (int triangle = leaf_start(mesh, node - leaves); triangle < end; ++triangle) {
        try_triangle(skin, triangle, point, ledges, nearest);
      }
    }
  }
  return nearest;
}

/// 1 or -1 if a ray from the origin along z passes a triangle, by the way that it faces. The two
/// triangles at an edge compute the same number with opposite signs, so no ray slips between them.
UNDULA_HOST_DEVICE int crossing_of(const Vec3<double>& a, const Vec3<double>& b,
                                   const Vec3<double>& c) {
  double height = 0;
  const auto side = [&](const Vec3<double>& from, const Vec3<double>& to, double opposite) {
    const double area = from.x * to.y - from.y * to.x;
    height += area * opposite;
    const double lean = area != 0 ? area : (from.y != to.y ? from.y - to.y : to.x - from.x);
    return lean > 0 ? 1 : (lean < 0 ? -1 : 0);
  };
  const int turn = (side(a, b, c.z) + side(b, c, a.z) + side(c, a, b.z)) / 3;
  return turn * height > 0 ? turn : 0;
}

/// Whether a closed mesh winds around a point. Parts that overlap therefore count as one solid.
template <class Gang>
UNDULA_THREAD_CALL bool encloses(const Skin& skin, Vec3<double> point) {
  const MeshModel& mesh = *skin.mesh;
  const int leaves = 1 << mesh.depth;
  int winding = 0;
  for (int node = 1; !mesh.sheet && point.z >= skin.boxes[1].low.z;) {
    const Bounds& box = skin.boxes[node];
    const bool met = point.x >= box.low.x && point.x <= box.high.x && point.y >= box.low.y &&
                     point.y <= box.high.y && point.z <= box.high.z;
    if (met && node < leaves) {
      node *= 2;
      continue;
    }
    const int end = met ? leaf_start(mesh, node - leaves + 1) : 0;
    for (int triangle = met ? leaf_start(mesh, node - leaves) : 0; triangle < end; ++triangle) {
      const std::int32_t* at = skin.triangles[triangle].at;
      winding += crossing_of(skin.vertices[at[0]] - point, skin.vertices[at[1]] - point,
                             skin.vertices[at[2]] - point);
    }
    ++node;
    node >>= lowest_bit(static_cast<unsigned>(node));
    if (node == 1) {
      break;
    }
  }
  return winding != 0;
}

UNDULA_HOST_DEVICE Vec3<double> to_skin(const PlacedShape& shape, const Vec3<double>& point) {
  return (1 / shape.skin->scale) * to_local(shape, point);
}

UNDULA_HOST_DEVICE MeshPoint mesh_point(const Skin& skin, const MeshHit& nearest) {
  return nearest.triangle < 0
             ? MeshPoint{}
             : MeshPoint{skin.triangles[nearest.triangle],
                         {static_cast<float>(nearest.on.u), static_cast<float>(nearest.on.v)}};
}

/// Where the surface is nearest to a point.
struct Foot {
  double distance;      ///< Negative inside.
  Vec3<double> normal;  ///< The way that the distance grows, in the world's axes.
  bool flat;            ///< Whether that is the normal of a face, as it is not around an edge.
  MeshPoint place{};
};

/// The least cosine between two normals that count as the same.
inline constexpr double same_normal = 0.96;

UNDULA_HOST_DEVICE Foot foot_on_primitive(const PlacedShape& shape, const Vec3<double>& point) {
  const Vec3<double> local = to_local(shape, point);
  const Vec3<double> half =
      shape.kind == ShapeKind::box ? shape.half : Vec3<double>{0, 0, shape.half.z};
  Vec3<double> away = local - larger(-1.0 * half, smaller(half, local));
  if (shape.kind == ShapeKind::plane) {
    away = {0, 0, 1};
  } else if (away == Vec3<double>{}) {
    const Vec3<double> room = half - larger(local, -1.0 * local);
    const auto sign = [](double value) { return value < 0 ? -1.0 : 1.0; };
    away = room.x <= min(room.y, room.z) ? Vec3<double>{sign(local.x), 0, 0}
           : room.y <= room.z            ? Vec3<double>{0, sign(local.y), 0}
                                         : Vec3<double>{0, 0, sign(local.z)};
  }
  away = normalised(away);
  const double most = max(magnitude(away.x), max(magnitude(away.y), magnitude(away.z)));
  const bool round = shape.kind == ShapeKind::sphere || shape.kind == ShapeKind::capsule;
  return {signed_distance(shape, point), (shape.hollow ? -1.0 : 1.0) * (shape.rotation * away),
          round ? shape.hollow : most > same_normal};
}

/// Outside a mesh, a foot that is beyond `limit` or under the ledges has that as its distance, and
/// no normal.
template <class Gang>
UNDULA_THREAD_CALL Foot foot_on(const PlacedShape& shape, Vec3<double> point, double limit,
                                const Ledges* ledges = nullptr) {
  if (shape.skin == nullptr) {
    return foot_on_primitive(shape, point);
  }
  const Skin& skin = *shape.skin;
  const Vec3<double> local = to_skin(shape, point);
  const bool inside = ledges == nullptr && encloses<Gang>(skin, local) != shape.hollow;
  const double reach = inside ? largest<float> : limit / skin.scale;
  const MeshHit nearest = search_mesh<Gang>(skin, local, {square(reach)}, 0, ledges);
  if (nearest.triangle < 0) {
    return {limit, {}, false};
  }
  const std::int32_t* at = skin.triangles[nearest.triangle].at;
  const Vec3<double> area = cross(skin.vertices[at[1]] - skin.vertices[at[0]],
                                  skin.vertices[at[2]] - skin.vertices[at[0]]);
  const double distance = (inside ? -1 : 1) * root(nearest.squared);
  // Closer than this, the way from the surface is only rounding.
  const bool touching = nearest.squared <= epsilon<double> * length(area);
  const Vec3<double> normal =
      touching ? normalised(area) : (1 / distance) * (local - nearest.on.point);
  return {skin.scale * distance, shape.rotation * normal,
          magnitude(dot(normal, area)) > same_normal * length(area), mesh_point(skin, nearest)};
}

}  // namespace undula::tank
