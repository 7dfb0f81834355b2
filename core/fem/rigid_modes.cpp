#include "core/fem/rigid_modes.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/geometry/points.hpp"
#include "core/geometry/tet_element.hpp"

namespace undula::fem {
namespace {

using namespace geometry;

/// Rotations about a part's own point, scaled by its own size, keep the motions well conditioned.
struct PartFrame {
  Vector3 origin{};
  double size = 0;
};

std::array<Vector3, 6> unit_motions(const PartFrame& frame, const Vector3& position) {
  const auto [x, y, z] = scaled(difference(position, frame.origin), 1 / frame.size);
  return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -z, y}, {z, 0, -x}, {-y, x, 0}}};
}

/// The quadratic form, in the parts' unit motions, of the squared gaps that open at shared nodes.
Matrix gap_form(const TetMesh& mesh, const std::vector<PartFrame>& frames,
                const std::vector<std::vector<int>>& parts_of_node) {
  Matrix form(6 * std::ssize(frames), 6 * std::ssize(frames));
  for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
    const std::vector<int>& sharing = parts_of_node[node];
    for (const int other : std::span(sharing).subspan(1)) {
      for (const int first : {sharing[0], other}) {
        for (const int second : {sharing[0], other}) {
          const auto left = unit_motions(frames[first], mesh.nodes[node]);
          const auto right = unit_motions(frames[second], mesh.nodes[node]);
          for (int i = 0; i < 6; ++i) {
            for (int j = 0; j < 6; ++j) {
              form(6 * first + i, 6 * second + j) +=
                  (first == second ? 1 : -1) * dot(left[i], right[j]);
            }
          }
        }
      }
    }
  }
  return form;
}

/// Adds the squared displacement of a place that a part must not move.
void hold(int part, const std::array<Vector3, 6>& motions, Matrix& form) {
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < 6; ++j) {
      form(6 * part + i, 6 * part + j) += dot(motions[i], motions[j]);
    }
  }
}

}  // namespace

Matrix rigid_modes(const Resources& resources, const TetMesh& mesh, const Parts& parts,
                   std::span<const Anchor> anchors) {
  std::vector<PartFrame> frames(parts.count);
  std::vector<std::vector<int>> parts_of_node(mesh.nodes.size());
  for (std::int64_t tet = 0; tet < mesh.tet_count(); ++tet) {
    const int part = parts.of_tet[tet];
    PartFrame& frame = frames[part];
    for (const std::int32_t node : tet_nodes(mesh, tet)) {
      if (frame.size == 0) {
        frame.origin = mesh.nodes[tet_nodes(mesh, tet)[0]];
      }
      frame.size = std::max(frame.size, norm(difference(mesh.nodes[node], frame.origin)));
      if (std::ranges::count(parts_of_node[node], part) == 0) {
        parts_of_node[node].push_back(part);
      }
    }
  }

  Matrix form = gap_form(mesh, frames, parts_of_node);
  for (const Anchor& anchor : anchors) {
    const int part = parts.of_tet[anchor.tet];
    const Vector3 place = TetElement(mesh, anchor.tet).position({.value = anchor.values}, {});
    hold(part, unit_motions(frames[part], place), form);
  }
  const EigenPairs gaps = symmetric_eigen(resources, std::move(form));
  const double rounding = 1e-13 * gaps.values.back();
  const auto count = std::ranges::upper_bound(gaps.values, rounding) - gaps.values.begin();

  Matrix modes(3 * std::ssize(mesh.nodes), count);
  for (std::int64_t node = 0; node < std::ssize(mesh.nodes); ++node) {
    const int part = parts_of_node[node][0];
    const auto motions = unit_motions(frames[part], mesh.nodes[node]);
    for (std::int64_t mode = 0; mode < count; ++mode) {
      for (int motion = 0; motion < 6; ++motion) {
        for (int axis = 0; axis < 3; ++axis) {
          modes(3 * node + axis, mode) +=
              gaps.vectors(6 * part + motion, mode) * motions[motion][axis];
        }
      }
    }
  }
  return modes;
}

}  // namespace undula::fem
