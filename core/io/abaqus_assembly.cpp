#include "core/io/abaqus_assembly.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/geometry/points.hpp"

namespace undula::io {
namespace {

using geometry::cross;
using geometry::difference;
using geometry::scaled;
using geometry::sum;

constexpr std::int64_t most_parts = 10'000;

Vector3 point(const DataLine& line, int first) {
  return {line[first], line[first + 1], line[first + 2]};
}

Vector3 direction(const Scanner& file, const Vector3& vector) {
  if (!(geometry::norm(vector) > 0)) {
    file.fail("the points that place this part or system do not define its axes");
  }
  return geometry::normalised(vector);
}

}  // namespace

Vector3 Placement::apply(const Vector3& local) const {
  return sum(origin, sum(scaled(axes[0], local[0]),
                         sum(scaled(axes[1], local[1]), scaled(axes[2], local[2]))));
}

Placement instance_placement(const Scanner& file, std::span<const DataLine> lines) {
  Placement placement{lines.empty() ? Vector3{} : point(lines[0], 0)};
  if (lines.size() < 2 || lines[1][6] == 0) {
    return placement;
  }
  const Vector3 pivot = point(lines[1], 0);
  const Vector3 axis = direction(file, difference(point(lines[1], 3), pivot));
  const double angle = lines[1][6] * std::numbers::pi / 180;
  const auto turned = [&](const Vector3& vector) {  // Rodrigues' formula.
    return sum(sum(scaled(vector, std::cos(angle)), scaled(cross(axis, vector), std::sin(angle))),
               scaled(axis, geometry::dot(axis, vector) * (1 - std::cos(angle))));
  };
  placement.origin = sum(pivot, turned(difference(placement.origin, pivot)));
  for (Vector3& vector : placement.axes) {
    vector = turned(vector);
  }
  return placement;
}

Placement system_placement(const Scanner& file, std::span<const DataLine> lines, bool turned) {
  Placement placement{point(lines[0], 0)};
  if (turned) {
    auto& [x, y, z] = placement.axes;
    x = difference(point(lines[0], 3), placement.origin);
    if (lines.size() > 1) {
      z = direction(file, cross(x, difference(point(lines[1], 0), placement.origin)));
    }
    y = direction(file, cross(z, x));
    x = cross(y, z);
  }
  return placement;
}

void AbaqusAssembly::begin(const Scanner& file) {
  if (open_) {
    file.fail("the part or instance before this one has no *END PART or *END INSTANCE");
  }
  open_.emplace();
}

void AbaqusAssembly::begin_part(const Scanner& file, std::string name) {
  if (parts_.contains(name)) {
    file.fail(fmt::format("the part '{}' is defined twice", excerpt(name)));
  }
  limited_count(file, std::ssize(parts_) + 1, most_parts, "parts");
  begin(file);
  open_part_ = std::move(name);
}

void AbaqusAssembly::end_part(const Scanner& file) {
  if (!open_ || instanced_ != nullptr) {
    file.fail("*END PART has no *PART");
  }
  nodes_in_parts_ += std::ssize(open_->nodes);
  cells_in_parts_ += std::ssize(open_->tets) + open_->other_cells();
  limited_count(file, nodes_in_parts_, most_nodes, "nodes in parts");
  limited_count(file, cells_in_parts_, most_tets, "elements in parts");
  parts_.emplace(open_part_, std::move(*open_));
  open_.reset();
}

void AbaqusAssembly::begin_instance(const Scanner& file, const std::string& part_name) {
  const auto part = parts_.find(part_name);
  if (part == parts_.end()) {
    file.fail(fmt::format("the instance is of the part '{}', which the file has not defined",
                          excerpt(part_name)));
  }
  begin(file);
  instanced_ = &part->second;
}

/// An instance may have a mesh of its own, in place of its part's.
void AbaqusAssembly::end_instance(const Scanner& file, const Placement& placement) {
  if (!open_ || instanced_ == nullptr) {
    file.fail("*END INSTANCE has no *INSTANCE");
  }
  model_.scope = ++instances_;
  const RawMesh& own = *open_;
  place(file, *std::exchange(instanced_, nullptr), placement);
  place(file, own, placement);
  model_.scope = 0;
  open_.reset();
}

void AbaqusAssembly::place(const Scanner& file, const RawMesh& part, const Placement& placement) {
  for (const RawNode& node : part.nodes) {
    model_.add_node(file, node.label, placement.apply(node.position));
  }
  for (const RawTet& tet : part.tets) {
    model_.add_tet(file, tet.label, std::span(tet.node_tags).first(tet.node_count));
  }
  auto next = part.face_node_tags.begin();
  for (const RawFace& face : part.faces) {
    model_.add_face(file, face.label, std::vector(next, next + face.node_count), face.corners);
    next += face.node_count;
  }
  model_.leave_out(file, part.left_out);
}

RawMesh AbaqusAssembly::finish(const Scanner& file) {
  if (open_) {
    file.fail(fmt::format("the file is truncated: there is no *END {}",
                          instanced_ != nullptr ? "INSTANCE" : "PART"));
  }
  if (instances_ == 0 && !parts_.empty()) {
    for (const auto& [name, part] : parts_) {
      ++model_.scope;
      place(file, part, {});
    }
    model_.warnings.push_back(
        fmt::format("{}: there is no *INSTANCE, so each part is used once, unmoved", file.name()));
  }
  return std::move(model_);
}

}  // namespace undula::io
