#include "core/run/inputs.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <undula/articulation.hpp>
#include <undula/error.hpp>
#include <undula/mesh_data.hpp>
#include <undula/surface.hpp>

#include "core/io/contents.hpp"
#include "core/run/checksum.hpp"

namespace undula {
namespace {

/// The formats whose files can include others, or come in pairs.
constexpr std::array<std::string_view, 6> spread_formats{"",      ".node", ".ele",
                                                         ".face", ".inp",  ".veg"};

Checksum of_mesh(const TetMesh& tets, const SurfaceMesh& surface) {
  return Checksum().add(tets.nodes).add(tets.tets).add(surface.vertices).add(surface.triangles);
}

Checksum of_geometry(const Geometry& geometry) {
  if (const MeshData* data = geometry.data.get()) {
    return data->modes
               ? of_mesh({}, data->modes->basis.surface).add(data->modes->basis.surface_modes)
               : of_mesh(data->tets, data->surface);
  }
  if (exists(geometry.mesh) &&
      (is_modes_file(geometry.mesh) ||
       std::ranges::count(spread_formats, io::lower_case_extension(geometry.mesh)) == 0)) {
    return Checksum().add(io::read_contents(geometry.mesh));
  }
  const SolidFile solid = read_solid(geometry.mesh);
  return of_mesh(solid.mesh, solid.surface);
}

template <class... Numbers>
std::array<double, sizeof...(Numbers)> reals(Numbers... numbers) {
  return {static_cast<double>(numbers)...};
}

/// Of the model as it is read, so that included files count.
Checksum of_articulation(const Articulation& articulation) {
  Checksum sum;
  if (!articulation.text.empty()) {
    return sum.add(articulation.text);
  }
  for (const ArticulatedLink& link : read_articulation(articulation.model).links) {
    sum.add(link.name).add(link.position).add(link.orientation).add(link.centre_of_mass);
    sum.add(link.inertia).add(reals(link.parent, link.mass));
    for (const Joint& joint : link.joints) {
      sum.add(joint.name).add(joint.position).add(joint.axis).add(joint.range);
      sum.add(reals(joint.kind, joint.reference, joint.limited, joint.damping, joint.armature,
                    joint.stiffness, joint.spring_reference));
    }
    for (const LinkShape& shape : link.shapes) {
      sum.add(shape.size).add(shape.position).add(shape.orientation);
      sum.add(reals(shape.shape, shape.radius, shape.length));
    }
  }
  return sum;
}

}  // namespace

InputChecksums input_checksums(const Scene& scene) {
  InputChecksums sums;
  const auto add = [&](const std::string& name, const auto& compute) {
    try {
      sums[name] = fmt::format("{:08x}", compute().value());
    } catch (const InputError&) {
      sums.erase(name);
    } catch (const std::filesystem::filesystem_error&) {
      sums.erase(name);
    }
  };
  std::set<std::pair<std::string, const MeshData*>> seen;
  const auto add_meshes = [&](const auto& objects, std::string_view table) {
    for (std::size_t index = 0; index < objects.size(); ++index) {
      const auto& object = objects[index];
      const Geometry& geometry = object.geometry;
      std::error_code ignored;
      if (geometry.shape == Shape::mesh &&
          seen.emplace(weakly_canonical(absolute(geometry.mesh, ignored), ignored).string(),
                       geometry.data.get())
              .second) {
        add(object.name.empty() ? fmt::format("{}.{}", table, index) : object.name,
            [&] { return of_geometry(geometry); });
      }
    }
  };
  add_meshes(scene.bodies, "body");
  add_meshes(scene.containers, "container");
  add_meshes(scene.obstacles, "obstacle");
  for (const Articulation& articulation : scene.articulations) {
    add(articulation.name, [&] { return of_articulation(articulation); });
  }
  return sums;
}

std::vector<std::string> changed_inputs(const InputChecksums& saved,
                                        const InputChecksums& present) {
  std::vector<std::string> changes;
  for (const auto& [name, sum] : saved) {
    if (const auto found = present.find(name); found == present.end()) {
      changes.push_back(fmt::format("the mesh or model of '{}' cannot be read", name));
    } else if (found->second != sum) {
      changes.push_back(fmt::format("the mesh or model of '{}' has other contents", name));
    }
  }
  for (const auto& [name, sum] : present) {
    if (!saved.contains(name)) {
      changes.push_back(fmt::format("'{}' has another mesh or model", name));
    }
  }
  return changes;
}

}  // namespace undula
