#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/io/raw_mesh.hpp"

namespace undula::io {

/// A rigid motion, from local coordinates to those around them.
struct Placement {
  Vector3 origin{};
  std::array<Vector3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  Vector3 apply(const Vector3& local) const;
};

/// The values on a data line, with 0 for those that are left out.
using DataLine = std::array<double, 7>;

/// From *INSTANCE's lines: a translation, and then a turn in degrees about the line from a to b.
Placement instance_placement(const Scanner& file, std::span<const DataLine> lines);

/// From *SYSTEM's lines: the origin and a point on the x axis, then a point in the xy plane.
Placement system_placement(const Scanner& file, std::span<const DataLine> lines, bool turned);

/// Gathers the parts of an Abaqus file and the instances that place them. Fails through `file`.
class AbaqusAssembly {
 public:
  /// Where nodes and elements now go: a part, an instance, or the model itself.
  RawMesh& current() { return open_ ? *open_ : model_; }

  void begin_part(const Scanner& file, std::string name);
  void end_part(const Scanner& file);
  void begin_instance(const Scanner& file, const std::string& part_name);
  void end_instance(const Scanner& file, const Placement& placement);
  RawMesh finish(const Scanner& file);

 private:
  void begin(const Scanner& file);
  void place(const Scanner& file, const RawMesh& part, const Placement& placement);

  RawMesh model_;
  std::map<std::string, RawMesh> parts_;
  std::optional<RawMesh> open_;
  std::string open_part_;
  const RawMesh* instanced_ = nullptr;  ///< The part of the open instance.
  std::int32_t instances_ = 0;
  std::int64_t nodes_in_parts_ = 0;
  std::int64_t cells_in_parts_ = 0;
};

}  // namespace undula::io
