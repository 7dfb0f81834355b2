#include "tests/sampling/brute_force.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace undula::test {
namespace {

using std::numbers::pi;
constexpr double tie = 1e-9;

struct Face {
  std::size_t index;
  Vector3 centre;
  FaceRecord record{};
  bool sampled = false;

  double off_centre() const {
    return std::hypot(record.coordinates[0] - record.column - 0.5,
                      record.coordinates[1] - record.row - 0.5);
  }
};

/// By the inverse quaternion: v - 2 w (u x v) + 2 u x (u x v).
Vector3 in_frame(const SamplingLink& link, const Vector3& point) {
  const Quaternion& q = link.orientation;
  const auto u_cross = [&](const Vector3& v) {
    return Vector3{q[2] * v[2] - q[3] * v[1], q[3] * v[0] - q[1] * v[2], q[1] * v[1] - q[2] * v[0]};
  };
  Vector3 v{point[0] - link.position[0], point[1] - link.position[1], point[2] - link.position[2]};
  const Vector3 once = u_cross(v);
  const Vector3 twice = u_cross(once);
  const double norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
  for (int k = 0; k < 3; ++k) {
    v[k] += 2 * (twice[k] - q[0] * once[k]) / norm;
  }
  if (const double longest = std::ranges::max(link.size); link.size[2] < longest) {
    std::rotate(v.begin(), v.begin() + (link.size[0] == longest ? 1 : 2), v.end());
  }
  return v;
}

/// Returns the array's width.
int map_faces(const SamplingLink& link, const SamplerOptions& options, std::vector<Face>& faces) {
  const auto [sx, sy, sz] = link.size;
  const double area = 2 * (sx * sy + sy * sz + sz * sx);
  const double r = link.shape == Shape::box ? std::sqrt(area / (4 * pi)) : link.radius;
  const double l = link.length / 2;
  const int k = options.stride;
  const int width =
      std::max(2 * k, k * static_cast<int>(std::ceil(2 * pi * r / (k * options.cell))));
  const int height = k * static_cast<int>(std::ceil((pi * r + 2 * l) / (k * options.cell))) + 1;
  for (Face& face : faces) {
    const auto [x, y, z] = in_frame(link, face.centre);
    const double zc = std::clamp(z, -l, l);
    const double phi = std::hypot(x, y) < tie ? 0 : std::atan2(y, x);
    const double a = width * (phi < -tie ? phi + 2 * pi : phi) / (2 * pi);
    const double b =
        height * (r * std::atan2(std::hypot(x, y), z - zc) + l - zc) / (pi * r + 2 * l);
    face.record = {static_cast<int>(a + tie),
                   std::min(static_cast<int>(b + tie), height - 1),
                   {a, b},
                   -1,
                   {-1, -1, -1, -1},
                   {}};
  }
  return width;
}

void choose_samples(const SamplerOptions& options, std::vector<Face>& faces) {
  Face* most_central = nullptr;
  for (Face& face : faces) {
    const int i = face.record.column;
    const int j = face.record.row;
    bool beaten = false;
    std::array<bool, 4> neighbour{};
    for (const Face& other : faces) {
      const int di = other.record.column - i;
      const int dj = other.record.row - j;
      if (di == 0 && dj == 0) {
        beaten |= other.off_centre() < face.off_centre() + (other.index < face.index ? tie : -tie);
      } else if (di == 0 || dj == 0) {
        neighbour[(di == 0 ? 2 : 0) + (di + dj > 0 ? 1 : 0)] = true;
      }
    }
    const bool on_edge = std::ranges::count(neighbour, true) < 4;
    face.sampled = !beaten && ((i % options.stride == 0 && j % options.stride == 0) ||
                               (options.edge_rule && on_edge));
    if (most_central == nullptr || face.off_centre() < most_central->off_centre() - tie) {
      most_central = &face;
    }
  }
  if (most_central != nullptr && std::ranges::none_of(faces, &Face::sampled)) {
    most_central->sampled = true;
  }
}

struct Choice {
  int sample = -1;
  double distance = INFINITY;

  void consider(int other, double other_distance) {
    if (other_distance < distance - tie) {
      *this = {other, other_distance};
    }
  }
};

void choose_donors(const std::vector<Face>& faces, int width, int stride, Face& face) {
  std::array<Choice, 4> quadrants;
  Choice nearest;
  for (const Face& other : faces) {
    if (!other.sampled) {
      continue;
    }
    const double distance =
        std::hypot(other.centre[0] - face.centre[0], other.centre[1] - face.centre[1],
                   other.centre[2] - face.centre[2]);
    nearest.consider(other.record.sample, distance);
    double da = other.record.coordinates[0] - face.record.coordinates[0];
    da -= width * std::floor((da + tie) / width + 0.5);
    const double db = other.record.coordinates[1] - face.record.coordinates[1];
    if (std::max(std::abs(da), std::abs(db)) <= 2 * stride + tie) {
      quadrants[(da < -tie ? 1 : 0) + (db < -tie ? 2 : 0)].consider(other.record.sample, distance);
    }
  }
  double total = 0;
  for (const Choice& choice : quadrants) {
    total += 1 / choice.distance;
  }
  if (nearest.distance == 0 || total == 0) {
    face.record.donors[0] = nearest.sample;
    face.record.weights[0] = 1;
    return;
  }
  for (int k = 0; k < 4; ++k) {
    face.record.donors[k] = quadrants[k].sample;
    face.record.weights[k] = 1 / quadrants[k].distance / total;
  }
}

}  // namespace

std::vector<FaceRecord> brute_force_records(const std::vector<SamplingLink>& links,
                                            const std::vector<SamplingFace>& faces,
                                            const SamplerOptions& options) {
  std::vector<std::vector<Face>> of_link(links.size());
  for (std::size_t index = 0; index < faces.size(); ++index) {
    of_link[faces[index].link].push_back({index, faces[index].centre});
  }
  std::vector<int> widths(links.size());
  std::vector<Face*> in_order(faces.size());
  for (std::size_t link = 0; link < links.size(); ++link) {
    widths[link] = map_faces(links[link], options, of_link[link]);
    choose_samples(options, of_link[link]);
    for (Face& face : of_link[link]) {
      in_order[face.index] = &face;
    }
  }
  int samples = 0;
  for (Face* face : in_order) {
    face->record.sample = face->sampled ? samples++ : -1;
  }
  std::vector<FaceRecord> records;
  for (Face* face : in_order) {
    const int link = faces[face->index].link;
    choose_donors(of_link[link], widths[link], options.stride, *face);
    records.push_back(face->record);
  }
  return records;
}

}  // namespace undula::test
