#pragma once

#include <memory>

#include "core/snapshot/columns.hpp"

namespace undula {
struct Model;
class BackendWorlds;
namespace tank {
struct TankModel;
}  // namespace tank
}  // namespace undula

namespace undula::snapshot {

/// Consecutive worlds, few enough that their records fit in the cache.
struct Piece {
  std::int64_t first;
  std::int64_t count;
};

/// A backend's records of one kind of world. Pieces come in order.
class Records {
 public:
  virtual ~Records() = default;

  virtual void save(Channel& writer, const Piece& piece) = 0;

  /// Throws InputError for anything that a kernel could not take. Changes the batch only with
  /// `apply`, which must wait until every piece has passed.
  virtual void load(Channel& reader, const Piece& piece, bool apply) = 0;
};

std::unique_ptr<Records> elastic_records(const Model& model, BackendWorlds& batch);
std::unique_ptr<Records> tank_records(const tank::TankModel& model, BackendWorlds& batch);

}  // namespace undula::snapshot
