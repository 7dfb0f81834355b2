#pragma once

#include <random>
#include <vector>

#include <undula/sampling.hpp>

#include "cpu_reference/dense_coupling.hpp"

// Links and their faces on a grid, for the tests and benchmarks of sampling.
namespace undula::test {

/// The same numbers with every standard library.
class Draws {
 public:
  explicit Draws(int seed) : engine_(seed) {}

  /// Uniform in [-1, 1).
  double number() { return static_cast<double>(engine_() >> 11) * 0x1p-52 - 1; }
  Vec3<double> vector() { return {number(), number(), number()}; }
  std::vector<double> numbers(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

struct Figure {
  std::vector<SamplingLink> links;
  cpu::LinkDynamics dynamics;
};

/// The grid spacing at which human() has about 2,200 faces.
inline constexpr double human_cell = 0.0356;

/// 15 links and 1.75 m, on ball joints, in a random pose anywhere on the grid.
Figure human(Draws& draws);

tank::PlacedShape placed(const SamplingLink& link);

/// The faces between cells whose centres are inside a link and cells whose centres are not, by
/// link and then by cell. A cell belongs to the link that it is deepest in.
struct VoxelFaces {
  std::vector<SamplingFace> faces;
  std::vector<cpu::CouplingRow> rows;  ///< Their outward normals have unit length.
};

VoxelFaces voxelise(const std::vector<SamplingLink>& links, double cell);

}  // namespace undula::test
