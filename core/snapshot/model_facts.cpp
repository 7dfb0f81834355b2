// What a signature says of the contents of meshes and articulated models.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/batch/compile.hpp"
#include "core/snapshot/signature.hpp"
#include "core/tank/model.hpp"

namespace undula::snapshot {
namespace {

/// Relative. It lets a mesh pass that went through single precision, or another eigen-solver.
constexpr double mesh_tolerance = 1e-5;
constexpr double frequency_tolerance = 1e-4;

/// Of a digest of a mode shape, whose mean square is 1. The eigen-solve makes signs and the basis
/// among equal frequencies depend on the mesh alone, but close frequencies mix by their error over
/// their gap. Modal coordinates would mean another deformation in a basis that is farther off.
constexpr double shape_tolerance = 1e-2;

/// Relative. A model's numbers are read, or follow from a few of them in closed form.
constexpr double figure_tolerance = 1e-9;

using Numbers = std::vector<double>;

void add(Numbers& numbers, double number) {
  numbers.push_back(number);
}

void add(Numbers& numbers, const Vec3<double>& a) {
  numbers.insert(numbers.end(), {a.x, a.y, a.z});
}

void add(Numbers& numbers, const Mat3<double>& m) {
  for (const Vec3<double>& row : {m.x, m.y, m.z}) {
    add(numbers, row);
  }
}

/// Whatever the order of the triangles, and of each one's corners.
std::uint64_t connectivity(const SurfaceMesh& surface) {
  std::uint64_t total = 0;
  for (std::array<std::int32_t, 3> corners : surface.triangles) {
    std::ranges::sort(corners);
    total += split_mix(split_mix(split_mix(0, corners[0]), corners[1]), corners[2]);
  }
  return total;
}

void add_mode_facts(const std::string& column, const std::string& owner, const ShapeModel& shape,
                    Signature& signature) {
  const std::size_t stride = padded(shape.mode_count);
  Numbers frequencies;
  Numbers digests;
  Numbers displacements;
  for (int mode = 0; mode < shape.mode_count; ++mode) {
    frequencies.push_back(root(shape.lowest_eigenvalue * shape.stiffness_ratios[mode]));
    displacements.clear();
    for (const std::size_t point : shape.vertex_points) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        displacements.push_back(shape.point_modes[(3 * point + axis) * stride + mode]);
      }
    }
    const std::array<double, 2> digest = digest_of(displacements);
    digests.insert(digests.end(), digest.begin(), digest.end());
  }
  signature.add_numbers(column + "frequencies", "a natural frequency" + owner, frequencies,
                        frequency_tolerance);
  signature.facts.back().form = Fact::Form::digest;
  signature.add_numbers(column + "shapes", "a mode shape" + owner, digests, 0, shape_tolerance);
  signature.facts.back().form = Fact::Form::digest;
}

/// Contacts refer to vertices by number, so their order counts.
void add_shape_facts(const std::string& column, const std::string& name, const ShapeModel& shape,
                     Signature& signature) {
  const std::string owner = fmt::format(" of '{}'", name);
  const SurfaceMesh& surface = shape.surface;
  signature.add_text(column + "counts", "the surface" + owner,
                     fmt::format("{} vertices and {} triangles", surface.vertices.size(),
                                 surface.triangles.size()));
  Numbers places;
  for (const Vector3& vertex : surface.vertices) {
    places.insert(places.end(), vertex.begin(), vertex.end());
  }
  const double tolerance = mesh_tolerance * (shape.radius + length(shape.centre));
  signature.add_digest(column + "vertices", "a vertex" + owner, places, tolerance);
  signature.add_text(column + "triangles", "the hash of the triangles" + owner,
                     fmt::format("{:016x}", connectivity(surface)));
  signature.add_numbers(column + "centre", "the centre of mass" + owner,
                        Numbers{shape.centre.x, shape.centre.y, shape.centre.z}, 0, tolerance);
  signature.add_numbers(column + "volume", "the volume" + owner, Numbers{shape.volume},
                        3 * tolerance / shape.radius);
  add_mode_facts(column, owner, shape, signature);
}

void add_figure_facts(const std::string& column, const std::string& name, int index,
                      const tank::figure::FigureTables& tables, Signature& signature) {
  using namespace tank::figure;
  const std::string owner = fmt::format(" of '{}'", name);
  signature.add_text(column + "joints", "the list of joints" + owner,
                     fmt::format("[{}]", fmt::join(tables.names[index].joints, ", ")));
  const Range links = tables.figures[index].links;
  signature.add_text(column + "links", "the number of links" + owner,
                     std::to_string(links.end - links.first));

  // One digest for each quantity, as its numbers are of one magnitude.
  std::map<std::string, Numbers> lists;
  const auto note = [&](const char* quantity, const auto&... values) {
    (add(lists[quantity], values), ...);
  };
  for (int i = links.first; i < links.end; ++i) {
    const LinkModel& link = tables.links[i];
    note("tree", link.parent, link.joints.end - link.joints.first,
         link.shapes.end - link.shapes.first);
    note("pose", link.frame.position, rotation_matrix(link.frame.orientation), link.centre);
    note("mass", link.mass);
    note("inertia", link.inertia);
    for (int j = link.joints.first; j < link.joints.end; ++j) {
      const JointModel& joint = tables.joints[j];
      note("joint", static_cast<int>(joint.kind), joint.anchor, joint.axis, joint.reference,
           joint.spring_reference);
      note("damping", joint.damping);
      note("armature", joint.armature);
      note("stiffness", joint.stiffness);
    }
    for (int j = link.shapes.first; j < link.shapes.end; ++j) {
      const SolidModel& shape = tables.shapes[j];
      note("shape", static_cast<int>(shape.kind), shape.half, shape.frame.position,
           rotation_matrix(shape.frame.orientation));
    }
  }
  Numbers& limits = lists["range"];
  for (const ConstraintModel& limit : tables.constraints) {
    if (limit.joint >= 0 && tables.links[limit.link].figure == index) {
      limits.insert(limits.end(), {static_cast<double>(limit.joint), limit.bound});
    }
  }
  for (const char* quantity : {"tree", "shape", "pose", "mass", "inertia", "joint", "range",
                               "damping", "armature", "stiffness"}) {
    const Numbers& numbers = lists[quantity];
    signature.add_digest(column + quantity, fmt::format("some {} in the model{}", quantity, owner),
                         numbers, figure_tolerance * largest_magnitude(numbers));
  }
}

/// Such a body has the shape of the one before it, unless it was set apart.
bool is_later_copy(const Scene& scene, std::size_t body) {
  const std::string& group = scene.bodies[body].group;
  return body > 0 && !group.empty() && group == scene.bodies[body - 1].group;
}

/// `shapes` has each body's, or -1 for one that the keys say all about.
void add_mesh_facts(const Scene& scene, const Model& model, const std::vector<int>& shapes,
                    Signature& signature) {
  std::vector<double> runs;  // Where a copy's shape is not that of the one before.
  for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
    const int shape = shapes[body];
    const bool copy = is_later_copy(scene, body);
    if (shape < 0 || (copy && shape == shapes[body - 1])) {
      continue;
    }
    if (copy) {
      runs.push_back(static_cast<double>(body));
    }
    add_shape_facts(fmt::format("body.{}.mesh.", body), scene.bodies[body].name,
                    model.shapes[shape], signature);
  }
  signature.add_digest("body.set_apart", "the mesh of a copy", runs, figure_tolerance);
  for (const FixtureView& fixture : model.fixtures) {
    if (fixture.shape >= 0) {
      add_shape_facts(fmt::format("fixture.{}.mesh.", fixture.index),
                      fixture_of(scene, fixture.index).name, model.shapes[fixture.shape],
                      signature);
    }
  }
}

}  // namespace

void add_model_facts(const Scene& scene, const Model& model, Signature& signature) {
  std::vector<int> shapes(model.bodies.size());
  std::ranges::transform(model.bodies, shapes.begin(), &BodyLayout::shape);
  add_mesh_facts(scene, model, shapes, signature);
}

void add_model_facts(const Scene& scene, const tank::TankModel& model, Signature& signature) {
  add_mesh_facts(scene, *model.meshes, model.body_shapes, signature);
  for (std::size_t index = 0; index < scene.articulations.size(); ++index) {
    add_figure_facts(fmt::format("articulation.{}.model.", index), scene.articulations[index].name,
                     static_cast<int>(scene.bodies.size() + index), model.figures, signature);
  }
}

}  // namespace undula::snapshot
