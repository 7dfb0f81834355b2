// The calls of Collider that take a host's arrays, wherever they are.

#include <algorithm>
#include <limits>

#include <undula/error.hpp>

#include "core/collision/checks.hpp"
#include "core/collision/parts.hpp"
#include "core/host/reals.hpp"

namespace undula {
namespace {

static_assert(sizeof(MeshPair) == 8 && sizeof(Intersection) == 12, "both are rows of int32");

/// With the CPU backend's query. Returns the count.
std::int32_t query_on_host(BackendCollider& collider, std::int64_t meshes,
                           const ArrayQuery& query) {
  std::vector<MeshPair> used;
  std::vector<std::int32_t> places;
  for (std::int32_t place = 0; place < query.pair_count; ++place) {
    if (is_known(query.pairs[place], meshes)) {
      used.push_back(query.pairs[place]);
      places.push_back(place);
    } else if (!is_unused(query.pairs[place])) {
      return count_for_bad_pair;
    }
  }
  const std::vector<Intersection> found = collider.query(used);
  if (std::ssize(found) <= query.capacity) {
    std::ranges::transform(found, query.intersections, [&](const Intersection& each) {
      return Intersection{places[each.pair], each.first, each.second};
    });
  }
  return static_cast<std::int32_t>(
      min<std::size_t>(found.size(), std::numeric_limits<std::int32_t>::max()));
}

}  // namespace

void Collider::refit_array(const ConstArray& vertices) {
  Parts& parts = *parts_;
  check_array(parts.memory, "vertices", vertices, Content::real, {vertex_count(), 3});
  const bool on_device = vertices.location == Location::device;
  if (on_device && parts.on_device != nullptr) {
    parts.refitted_on_device = true;
    parts.on_device->queue_refit(source_of(vertices.data, vertices));
    return;
  }
  const auto refit_from = [&](auto values) {
    if (on_device && !collision::in_range(values)) {
      parts.refused = true;
    } else {
      refit(values);
    }
  };
  if (vertices.type == ElementType::float64) {
    refit_from(std::span(static_cast<const Vector3*>(vertices.data), vertex_count()));
  } else {
    refit_from(std::span(static_cast<const float*>(vertices.data), vertices.size));
  }
}

void Collider::query_array(const ConstArray& pairs, const Array& intersections,
                           const Array& count) {
  Parts& parts = *parts_;
  const std::int64_t pair_count = max<std::int64_t>(0, pairs.size / 2);
  const std::int64_t capacity = max<std::int64_t>(0, intersections.size / 3);
  check_array(parts.memory, "pairs", pairs, Content::integer, {pair_count, 2});
  check_array(parts.memory, "intersections", intersections, Content::integer, {capacity, 3});
  check_array(parts.memory, "count", count, Content::integer, {1});
  collision::require_few_enough(pair_count, "pairs");
  collision::require_few_enough(capacity, "rows for intersections");
  if (overlap(pairs, intersections) || overlap(pairs, count) || overlap(intersections, count)) {
    throw InputError("the pairs, the intersections and the count must not share memory");
  }
  if (pairs.location == Location::host) {
    collision::check_pairs(std::span(static_cast<const MeshPair*>(pairs.data), pair_count),
                           mesh_count(), true);
  }
  const ArrayQuery query{static_cast<const MeshPair*>(parts.staging[0].bring(pairs)),
                         static_cast<std::int32_t>(pair_count),
                         static_cast<Intersection*>(parts.staging[1].room_for(intersections)),
                         static_cast<std::int32_t>(capacity),
                         static_cast<std::int32_t*>(parts.staging[2].room_for(count))};
  if (parts.on_device != nullptr) {
    parts.on_device->queue_query(query);
    parts.staging[1].deliver(intersections);
    parts.staging[2].deliver(count);
    return;
  }
  const std::int32_t found =
      parts.refused ? count_for_bad_vertex : query_on_host(*parts.collider, mesh_count(), query);
  const std::int32_t filled = found >= 0 && found <= capacity ? found : 0;
  std::fill_n(query.intersections + filled, capacity - filled, Intersection{-1, -1, -1});
  *query.count = found;
}

void Collider::wait() {
  parts_->memory.wait();
}

void Collider::set_stream(StreamHandle stream) {
  parts_->memory.set_stream(stream);
}

StreamHandle Collider::stream() const {
  return parts_->memory.stream_handle();
}

void Collider::follow(StreamHandle other) {
  parts_->memory.follow(other);
}

void Collider::precede(StreamHandle other) {
  parts_->memory.precede(other);
}

}  // namespace undula
