#pragma once

#include <undula/batch.hpp>

#include "core/host/live_worlds.hpp"

namespace undula {

namespace snapshot {
struct Signature;
}  // namespace snapshot

/// What a Batch is made of.
struct BatchParts {
  BatchParts(const Scene& given, const BatchOptions& options, const ModalCallback& on_progress);

  /// For the library's own code.
  static BatchParts& of(Batch& batch);

  /// Throws if a failed load_worlds() has left none.
  LiveWorlds& worlds() const;

  int body_count() const {
    return static_cast<int>(scene.bodies.size() + scene.articulations.size());
  }

  std::unique_ptr<Worlds> model;
  Scene scene;
  WorldSampler sampler;
  Device device;
  std::vector<std::string> warnings;

  std::int64_t first_world;
  std::int64_t steps = 0;
  std::int64_t checked_first;  ///< The scene's worlds from here to `checked_end` can start.
  std::int64_t checked_end;
  StreamHandle stream = nullptr;
  std::unique_ptr<LiveWorlds> live;
  std::shared_ptr<const snapshot::Signature> signature;  ///< Null until it is first needed.
};

struct Batch::Parts : BatchParts {
  using BatchParts::BatchParts;
};

}  // namespace undula
