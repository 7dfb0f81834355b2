#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <undula/scene.hpp>

#include "core/host/values.hpp"

namespace undula {

/// The numbers of one world: the scene's, with `[vary]` applied. Orientations have unit length.
struct WorldValues {
  Vector3 gravity{};
  std::vector<BodyProperties> bodies;
  std::vector<double> container_friction;  ///< The containers', then the obstacles'.
  std::vector<Pulse> pulses;
  FluidProperties fluid;
  std::vector<ArticulationProperties> articulations;
  std::vector<DriveProperties> drives;
  std::vector<double> varied;  ///< One for each of WorldSampler::columns().
};

/// A key that each copy of a body draws for itself.
struct CopyKey {
  std::string name;
  std::int64_t copies = 0;
};

/// A key that can differ from world to world.
struct Parameter {
  Slots slots;
  bool group;              ///< Whether it names all copies of a body.
  std::string_view words;  ///< Its bounds, for messages.
};

ValueLayout layout_of(const Scene& scene);

/// Scales a quaternion to unit length. False if it is zero.
bool normalise(Quaternion& orientation);

/// Gives each world its numbers. They depend only on the seed, the world's index, the episode and
/// the key's name, so never on the batch's size or on which other keys are drawn.
class WorldSampler {
 public:
  explicit WorldSampler(const Scene& scene);
  ~WorldSampler();

  /// The varied keys, one for each number: a varied vector appears as its components. The column
  /// of a CopyKey holds the mean of its draws.
  const std::vector<std::string>& columns() const;

  const std::vector<CopyKey>& copy_keys() const;

  /// Appends what each copy has in `values` for one of copy_keys().
  void append_copy_values(std::size_t key, WorldValues& values, std::vector<double>& numbers) const;

  /// Whether any body's position, orientation or scale is varied.
  bool varies_placement() const;

  /// Cells in the grid of the axes; 1 without any.
  std::int64_t grid_size() const;

  /// Allocates nothing when `values` is reused. Throws InputError, naming the key and the world,
  /// if a draw is out of its key's range.
  void draw(std::int64_t world, WorldValues& values, std::int64_t episode = 0) const;

  ValueLayout layout() const;

  /// The values of consecutive worlds in episode 0, as many as `rows` holds.
  void draw_rows(std::int64_t first, std::span<double> rows) const;

  /// What changes in a row from one episode to the next.
  std::vector<DrawRule> draw_rules() const;

  /// Throws InputError for a key that the scene lacks or that cannot vary.
  Parameter find_parameter(std::string_view key) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace undula
