#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <undula/array.hpp>
#include <undula/devices.hpp>
#include <undula/scene.hpp>
#include <undula/types.hpp>

namespace undula {

struct SamplerOptions {
  BackendKind backend = BackendKind::automatic;
  double cell = 0;        ///< The fluid grid's spacing, in m. It must be given.
  int stride = 2;         ///< Every stride-th row and column of an array is sampled.
  bool edge_rule = true;  ///< So are the first and last occupied cell of every row and column.
  int threads = 0;        ///< CPU threads; 0 uses every core, once there are enough faces.
  int device = 0;         ///< Which GPU.
};

/// A sphere, a capsule along its z axis, or a box, in the world.
struct SamplingLink {
  Shape shape = Shape::sphere;
  double radius = 0;   ///< Sphere, capsule.
  double length = 0;   ///< Capsule: the cylinder between the caps.
  Vector3 size{};      ///< Box: full edge lengths.
  Vector3 position{};  ///< Of its centre.
  Quaternion orientation{1, 0, 0, 0};
};

/// A face that a link shares with the fluid. It need not lie on the link's surface.
struct SamplingFace {
  Vector3 centre{};
  std::int32_t link = 0;  ///< Its place in the list of links.
};

struct ArraySize {
  std::int32_t columns;
  std::int32_t rows;

  bool operator==(const ArraySize&) const = default;
};

/// Where a face is in its link's array, and where its value comes from.
struct FaceRecord {
  std::int32_t column;
  std::int32_t row;
  std::array<double, 2> coordinates;  ///< The column and the row, with their fractions.
  std::int32_t sample;                ///< Its place among the samples, or -1.
  /// Places among the samples, or -1. A sampled face is its own donor.
  std::array<std::int32_t, 4> donors;
  std::array<double, 4> weights;  ///< They sum to 1, and are 0 where there is no donor.

  bool operator==(const FaceRecord&) const = default;
};

/// Picks the faces at which a host evaluates something costly, and interpolates it to the others.
/// Links do not affect each other, so many worlds are just more links. Every backend and thread
/// count gives the same bits. Memory is kept between calls. After an InputError nothing has
/// changed. Use a sampler from one thread at a time.
class Sampler {
 public:
  /// Throws InputError for a bad option or a missing backend.
  explicit Sampler(const SamplerOptions& options);
  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  /// Chooses the samples among `faces`, which may be in any order, and returns samples(). Call it
  /// whenever links or faces change. Throws InputError for a number that is not finite, an unknown
  /// link, a shape without size, and arrays that are too large.
  std::span<const std::int32_t> sample(std::span<const SamplingLink> links,
                                       std::span<const SamplingFace> faces);

  /// The sampled faces, ascending. The view lasts until the next sample().
  std::span<const std::int32_t> samples() const;

  /// From [sample][component] to [face][component]. Interpolate accelerations as vectors, and take
  /// the normal part afterwards. Throws InputError for a wrong size, for arrays that overlap and
  /// for a value that is not finite.
  void interpolate(std::span<const double> at_samples, std::span<double> at_faces,
                   int components = 1);
  void interpolate(std::span<const Vector3> at_samples, std::span<Vector3> at_faces);

  /// The transpose of interpolate(): each face shares its force out among its donors, which keeps
  /// every link's total force.
  void gather_forces(std::span<const double> at_faces, std::span<double> at_samples,
                     int components = 1);
  void gather_forces(std::span<const Vector3> at_faces, std::span<Vector3> at_samples);

  /// The same as sample(), from the faces' centres, [F, 3] float32 or float64, and their links, [F]
  /// int32. Faces on a GPU stay there. It waits, since the number of samples sizes what follows.
  std::span<const std::int32_t> sample_array(std::span<const SamplingLink> links,
                                             const ConstArray& centres,
                                             const ConstArray& face_links);

  // With arrays on a GPU, these three only queue work, and can be captured in a graph that serves
  // until the next sampling. Values are float32 or float64. Those on the device are not checked:
  // one that is not finite spreads to what depends on it.
  void read_samples(const Array& out);  ///< samples(), as int32.
  void interpolate_array(const ConstArray& at_samples, const Array& at_faces, int components = 1);
  void gather_forces_array(const ConstArray& at_faces, const Array& at_samples, int components = 1);

  // As those of a Batch.
  void wait();
  void set_stream(StreamHandle stream);
  StreamHandle stream() const;
  void follow(StreamHandle other);
  void precede(StreamHandle other);

  std::int64_t face_count() const;  ///< In the last sampling.

  std::vector<FaceRecord> records() const;     ///< [face]
  std::vector<ArraySize> array_sizes() const;  ///< [link]

  const SamplerOptions& options() const;
  const Device& device() const;
  const std::string& device_reason() const;  ///< Why this device was chosen.

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula
