#include "cpu_reference/pair_search.hpp"

#include <algorithm>

#include "core/collision/triangles.hpp"

namespace undula::cpu {
namespace {

template <class Point>
ExactTriangle triangle_of(const MeshView& mesh, std::int32_t index, const Point* vertices) {
  const auto point = [&](std::int32_t vertex) {
    return Vec3<double>{vertices[vertex][0], vertices[vertex][1], vertices[vertex][2]};
  };
  const Corners& corners = mesh.triangles[index];
  return {{point(corners.a), point(corners.b), point(corners.c)}};
}

}  // namespace

void PairSearch::reset(const Vector3* vertices) {
  vertices_ = vertices;
  found.clear();
}

void PairSearch::start(std::int32_t pair, const MeshView& first, const MeshView& second,
                       IndexPair roots) {
  pair_ = pair;
  first_ = first;
  second_ = second;
  stack_.resize(max<std::size_t>(stack_.size(), 1));
  stack_[0] = roots;
  stack_size_ = 1;
}

std::span<const IndexPair> PairSearch::take_round() {
  const std::size_t count = min<std::size_t>(stack_size_, round_size);
  stack_size_ -= count;
  std::copy_n(top(), count, round_.begin());
  if (const std::size_t needed = stack_size_ + most_children * count; stack_.size() < needed) {
    stack_.resize(2 * needed);
  }
  return {round_.data(), count};
}

void PairSearch::test(IndexPair triangles) {
  const auto triangle = [&](const MeshView& mesh, std::int32_t index) {
    return vertices_ != nullptr ? triangle_of(mesh, index, vertices_)
                                : triangle_of(mesh, index, mesh.rounded);
  };
  const auto [first, second] = triangles;
  if (triangles_intersect(triangle(first_, first), triangle(second_, second))) {
    found.push_back({pair_, first, second});
  }
}

}  // namespace undula::cpu
