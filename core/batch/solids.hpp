#pragma once

#include "core/batch/backend.hpp"
#include "core/batch/memory.hpp"

namespace undula {

namespace placement {
struct SolidView;
}  // namespace placement

/// What a start checks the bodies against, apart from walls.
struct Solids {
  const placement::SolidView* of_shapes = nullptr;  ///< Null if nothing is checked.
  int containers = 0;                               ///< They come first among the fixtures.
};

/// Leaves nothing to check for one body among walls.
Solids place_solids(Memory& memory, const Model& model, int containers);

/// What every backend's batch of elastic worlds is.
class ElasticBatch : public BackendBatch {
 public:
  /// For a batch whose later starts set-up has not seen.
  void check_starts_against(const Solids& solids) { solids_ = solids; }

 protected:
  Solids solids_;
};

}  // namespace undula
