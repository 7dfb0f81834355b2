#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <undula/sampling.hpp>

#include "core/batch/memory.hpp"
#include "core/math/either_real.hpp"
#include "core/sampling/transfer.hpp"

// What a backend implements for Sampler, which has checked every argument and makes no call that
// has nothing to do.
namespace undula {

struct SamplingJob {
  tank::SamplingRule rule;
  std::span<const tank::PlacedShape> shapes;
  std::span<const tank::SamplingArray> arrays;
  const SamplingFace* faces;  ///< On the device.
  int face_count;
  int cell_count;
};

/// Faces as a host gives them, and where they go. Every pointer is on the device.
struct FaceArrays {
  RealSource centres;
  const std::int32_t* links;
  int face_count;
  const tank::PlacedShape* shapes;
  int shape_count;
  double cell;
  SamplingFace* faces;
};

/// Within this limit no square of a length overflows.
inline constexpr double most_cells_away = 1e15;

UNDULA_HOST_DEVICE bool is_near(const Vec3<double>& centre, const tank::PlacedShape& shape,
                                double cell) {
  return length_squared(centre - shape.centre) <= square(most_cells_away * cell);
}

UNDULA_HOST_DEVICE bool can_sample(const FaceArrays& arrays, const Vec3<double>& centre,
                                   std::int32_t link) {
  return link >= 0 && link < arrays.shape_count &&
         is_near(centre, arrays.shapes[link], arrays.cell);
}

/// Returns whether the face can be sampled.
UNDULA_HOST_DEVICE bool pack_face(const FaceArrays& arrays, int face) {
  const Vec3<double> centre = arrays.centres.vector_at(std::int64_t{3} * face);
  const std::int32_t link = arrays.links[face];
  arrays.faces[face] = {{centre.x, centre.y, centre.z}, link};
  return can_sample(arrays, centre, link);
}

/// Both arrays are [item][component], on the device. Sums have the width of `from`.
struct Transfer {
  RealSource from;
  RealSink to;
  std::int64_t count;  ///< The items in `to`.
  int components;
  bool gathering;  ///< From the faces to the samples.
};

template <class Value>
UNDULA_HOST_DEVICE Value transferred(const tank::SamplingSpace& space, bool gathering, int item,
                                     const Value* from, int spacing) {
  return gathering ? gathered(space, item, from, spacing)
                   : interpolated(space.donors[item], from, spacing);
}

UNDULA_HOST_DEVICE void transfer_component(const tank::SamplingSpace& space,
                                           const Transfer& transfer, int item, int component) {
  const void* from = transfer.from.data;
  const int spacing = transfer.components;
  transfer.to.set(std::int64_t{item} * spacing + component,
                  transfer.from.wide
                      ? transferred(space, transfer.gathering, item,
                                    static_cast<const double*>(from) + component, spacing)
                      : transferred(space, transfer.gathering, item,
                                    static_cast<const float*>(from) + component, spacing));
}

class BackendSampler {
 public:
  virtual ~BackendSampler() = default;

  /// Its stream orders all of the sampler's work.
  virtual Memory& memory() = 0;

  /// Replaces the working arrays, and so forgets the samples.
  virtual void reserve(const tank::SamplingCapacity& capacity) = 0;

  /// Returns the first face that cannot be sampled, or tank::no_face.
  virtual int pack_faces(const FaceArrays& arrays) = 0;

  virtual void sample(const SamplingJob& job, std::vector<std::int32_t>& samples) = 0;

  // These two allocate nothing and, on a GPU, do not wait.
  virtual void copy_samples(std::int32_t* to, std::int64_t count) = 0;
  virtual void transfer(const Transfer& transfer) = 0;

  virtual void read(std::span<tank::MappedFace> faces, std::span<tank::Donors> donors) = 0;
};

}  // namespace undula
