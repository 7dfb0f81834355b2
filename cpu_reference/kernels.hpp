#pragma once

#include <cstdint>

#include "core/contact/pair_query.hpp"
#include "core/crowd/crew.hpp"
#include "core/dynamics/inspection.hpp"
#include "core/host/numbers.hpp"

// The CPU's loops over worlds. kernels.cpp is compiled once for each instruction set.
namespace undula::cpu {

/// Deformed patches that a thread keeps for each side of a pair.
inline constexpr int cached_patches = 32;

/// One thread's working memory.
template <class Real>
struct Workspace {
  Scratch<Real> scratch;
  NearWall<Real>* walls;  ///< Twice the triangles of the largest set of walls.
  SweptPatch<Real>* patches;
  CrowdSpace<Real> crowd;
  Real* heights;  ///< For KnownHeights of any body.
};

struct WorldRange {
  std::int64_t first;
  std::int64_t last;
};

/// Each function handles the worlds of a range, and its output starts with the range's first.
template <class Real>
struct Kernels {
  void (*step)(const BatchView<Real>&, WorldRange, std::int64_t steps, const Workspace<Real>&);
  void (*vertices)(const BatchView<Real>&, WorldRange, int body, const Numbers&);
  void (*report)(const BatchView<Real>&, WorldRange, WorldReport*);
  void (*detect)(const BatchView<Real>&, WorldRange, int body, const Vec3<Real>& offset,
                 const Workspace<Real>&, Detection*);
};

struct KernelSet {
  const char* name;
  int register_bytes;
  Kernels<float> single_precision;
  Kernels<double> double_precision;
};

namespace baseline {
extern const KernelSet kernel_set;
}

namespace avx2 {
extern const KernelSet kernel_set;
}

namespace avx512 {
extern const KernelSet kernel_set;
}

}  // namespace undula::cpu
