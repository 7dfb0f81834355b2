#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <undula/batch.hpp>

// What there is to draw in every world of a scene, whichever format it is drawn in.
namespace undula::view {

/// A surface at scale 1, in the axes of the parts that have it.
struct Form {
  SurfaceMesh surface;
  int mode_count = 0;
  std::vector<float> modes;  ///< [mode][vertex][3], with a mean square of 1 over the volume.
  double volume = 0;         ///< Only with modes.
  Vector3 normal{};          ///< Only of a plane, whose surface is a square with edges of 2.
  bool fixed = false;        ///< Whether a region of the body is clamped.
};

/// A `room` is a container whose faces are known to point outwards.
enum class Role { body, link, room, container, obstacle, plane, tank };

/// Something that moves as one frame, and may vibrate in it.
struct Part {
  std::string name;
  Role role = Role::body;
  int form = 0;
  int owner = 0;  ///< A body, or a fixture: the containers, then the obstacles.
  int link = 0;   ///< Among its figure's.
  int first_coordinate = 0;

  bool is_fixture() const { return role != Role::body && role != Role::link; }
};

struct FluidGrid {
  std::array<int, 3> cells{};
  Vector3 corner{};
  double cell = 0;
};

struct Stage {
  std::vector<Form> forms;
  std::vector<Part> parts;  ///< The bodies' come first, in their order.
  int coordinate_count = 0;
  std::optional<FluidGrid> grid;
};

Stage make_stage(Batch& batch);

}  // namespace undula::view
