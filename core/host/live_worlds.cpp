#include "core/host/live_worlds.hpp"

#include <numeric>
#include <utility>

namespace undula {
namespace {

/// A host's array passes through the device in pieces of this size, or of one world.
constexpr std::int64_t piece_bytes = std::int64_t{32} << 20;

VertexFans place_fans(Memory& memory, const SurfaceMesh& surface) {
  std::vector<std::int32_t> starts(surface.vertices.size() + 1);
  for (const auto& triangle : surface.triangles) {
    for (const std::int32_t vertex : triangle) {
      ++starts[vertex + 1];
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> next = starts;
  std::vector<std::int32_t> corners(6 * surface.triangles.size());
  for (const auto& triangle : surface.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const std::int64_t place = next[triangle[corner]]++;
      corners[2 * place] = triangle[(corner + 1) % 3];
      corners[2 * place + 1] = triangle[(corner + 2) % 3];
    }
  }
  return {static_cast<int>(surface.vertices.size()), place(memory, starts), place(memory, corners)};
}

}  // namespace

LiveWorlds::LiveWorlds(const Worlds& model, const WorldSampler& sampler, std::int64_t worlds,
                       int bodies)
    : model_(model),
      count_(worlds),
      bodies_(bodies),
      backend_(model.create(worlds)),
      episodes_(*backend_, sampler, worlds),
      values_(memory()),
      mask_(memory()),
      counts_(memory()),
      members_(memory()) {}

template <class Function>
void LiveWorlds::in_pieces(const Access& access, Location location, Function&& function) {
  if (access.worlds == 0 || access.values_per_world == 0) {
    return;
  }
  if (location == Location::device || memory().is_host()) {
    return function(access);
  }
  const std::int64_t each = access.values_per_world * size_of(access.values.type);
  const std::int64_t piece = max<std::int64_t>(1, piece_bytes / each);
  for (std::int64_t done = 0; done < access.worlds; done += piece) {
    Access part = part_of(access, done, min(piece, access.worlds - done));
    void* on_host = std::exchange(part.values.data, values_.reserve(part.worlds * each));
    if (access.kind == Access::Kind::write) {
      memory().upload(part.values.data, on_host, part.worlds * each);
    }
    function(part);
    if (access.kind == Access::Kind::read) {
      memory().download(on_host, part.values.data, part.worlds * each);
    }
  }
}

void LiveWorlds::move_field(const Access& access, Location location) {
  in_pieces(access, location, [&](const Access& part) { move_on_device(part); });
}

void LiveWorlds::move_parameter(const Access& access, Location location, const Slots& slots) {
  const bool reading = access.kind == Access::Kind::read;
  in_pieces(access, location, [&](const Access& part) {
    episodes_.run(reading ? Chore::Kind::read_values : Chore::Kind::write_values, part, slots);
  });
}

void LiveWorlds::move_on_device(const Access& access) {
  if (access.field == Field::normals) {
    read_normals(access);
  } else if (access.field == Field::episode) {
    const bool reading = access.kind == Access::Kind::read;
    episodes_.run(reading ? Chore::Kind::read_episodes : Chore::Kind::write_episodes, access);
  } else {
    backend_->apply(access);
  }
}

void LiveWorlds::read_normals(const Access& access) {
  if (vertices_ == nullptr) {
    std::int64_t most = 0;
    for (int body = 0; body < bodies_; ++body) {
      most = max<std::int64_t>(most, 3 * std::ssize(model_.surface(body).vertices));
    }
    vertex_room_ = max(most, min<std::int64_t>(most * count_, piece_bytes / sizeof(double)));
    vertices_ = allocate<double>(memory(), vertex_room_);
  }
  const SurfaceMesh& surface = model_.surface(access.body);
  if (!fans_.contains(&surface)) {
    fans_.emplace(&surface, place_fans(memory(), surface));
  }
  const std::int64_t piece = vertex_room_ / access.values_per_world;
  for (std::int64_t done = 0; done < access.worlds; done += piece) {
    const Access part = part_of(access, done, min(piece, access.worlds - done));
    Access vertices = part;
    vertices.field = Field::vertices;
    vertices.values = {vertices_, ElementType::float64};
    backend_->apply(vertices);
    backend_->run({.kind = Chore::Kind::normals,
                   .access = part,
                   .fans = fans_.at(&surface),
                   .vertices = vertices_});
  }
}

void LiveWorlds::read_contacts(const ContactArrays& out) {
  backend_->apply({.kind = Access::Kind::contacts,
                   .field = {},
                   .body = 0,
                   .first_world = 0,
                   .worlds = count_,
                   .values_per_world = std::int64_t{contact_values} * out.capacity,
                   .values = {values_.room_for(out.values), out.values.type},
                   .counts = static_cast<std::int32_t*>(counts_.room_for(out.counts)),
                   .members = static_cast<std::int32_t*>(members_.room_for(out.members))});
  values_.deliver(out.values);
  counts_.deliver(out.counts);
  members_.deliver(out.members);
}

const std::uint8_t* LiveWorlds::bring_mask(const ConstArray& mask) {
  return static_cast<const std::uint8_t*>(mask_.bring(mask));
}

void LiveWorlds::refresh(const View& view) {
  const Array array = view.buffer.array();
  move_field({Access::Kind::read,
              view.field,
              view.body,
              0,
              count_,
              array.size / count_,
              {array.data, array.type}},
             Location::device);
}

const Buffer* LiveWorlds::find_view(Field field, int body) {
  for (const View& view : views_) {
    if (view.field == field && view.body == body) {
      if (view.buffer.use_count() == 1) {
        refresh(view);
      }
      return &view.buffer;
    }
  }
  return nullptr;
}

void LiveWorlds::add_view(Field field, int body, const Buffer& buffer) {
  const View view{field, body, buffer};
  refresh(view);
  views_.push_back(view);
}

void LiveWorlds::refresh_views() {
  for (const View& view : views_) {
    if (view.buffer.use_count() > 1) {
      refresh(view);
    }
  }
}

}  // namespace undula
