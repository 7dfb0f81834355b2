#pragma once

#include "tests/geometry/meshes.hpp"

namespace undula::test {

/// Small enough for the sanitizers. At order 1 its factor has a level of many fronts and levels of
/// few, so the eigen-solve launches every kernel.
inline TetMesh bar_and_loose_tets() {
  TetMesh mesh = make_box({8, 1, 1}, 16);
  for (int copy = 1; copy <= 9; ++copy) {
    mesh = joined(mesh, moved(unit_tet(), {0, 0, 2.0 * copy}));
  }
  return mesh;
}

}  // namespace undula::test
