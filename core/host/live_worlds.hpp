#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/batch/worlds.hpp"
#include "core/host/arrays.hpp"
#include "core/host/episodes.hpp"

namespace undula {

/// A backend's batch, and what carries a host's arrays to it and back. Arguments have been checked.
class LiveWorlds {
 public:
  LiveWorlds(const Worlds& model, const WorldSampler& sampler, std::int64_t worlds, int bodies);

  std::int64_t count() const { return count_; }
  BackendWorlds& backend() { return *backend_; }
  Memory& memory() { return backend_->memory(); }
  Episodes& episodes() { return episodes_; }

  /// Reads or writes a field. Only `access.values` may be on the host.
  void move_field(const Access& access, Location location);
  void move_parameter(const Access& access, Location location, const Slots& slots);

  void read_contacts(const ContactArrays& out);

  /// On the device until the next call; null without a mask.
  const std::uint8_t* bring_mask(const ConstArray& mask);

  /// Null if there is none yet. It is brought up to date.
  const Buffer* find_view(Field field, int body);
  void add_view(Field field, int body, const Buffer& buffer);

  /// After any change. Views that nobody holds wait until they are asked for again.
  void refresh_views();
  void forget_views() { views_.clear(); }

 private:
  struct View {
    Field field;
    int body;
    Buffer buffer;
  };

  template <class Function>
  void in_pieces(const Access& access, Location location, Function&& function);
  void move_on_device(const Access& access);
  void read_normals(const Access& access);
  void refresh(const View& view);

  const Worlds& model_;
  std::int64_t count_;
  int bodies_;
  std::vector<View> views_;  ///< Before the backend, which waits for its work when it ends.
  std::unique_ptr<BackendWorlds> backend_;
  Episodes episodes_;
  Staging values_;
  Staging mask_;
  Staging counts_;
  Staging members_;

  // Captured graphs may refer to these, so they never move.
  std::map<const SurfaceMesh*, VertexFans> fans_;
  double* vertices_ = nullptr;
  std::int64_t vertex_room_ = 0;
};

}  // namespace undula
