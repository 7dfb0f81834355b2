// Meshes, modes, scenes and runs.

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <undula/params.hpp>
#include <undula/run.hpp>
#include <undula/scene_assets.hpp>
#include <undula/surface.hpp>
#include <undula/variations.hpp>

#include "python/native/bindings.hpp"

namespace undula::python {
namespace {

using Path = std::filesystem::path;
using Texts = std::vector<std::string>;
using Meshes = std::map<std::string, MeshData>;
using Models = std::map<std::string, std::string>;

template <class T>
std::vector<T> copy_of(const Array& array) {
  const std::span<const T> items = items_of<T>(array);
  return {items.begin(), items.end()};
}

SceneAssets assets_of(const Meshes& meshes, const Models& models) {
  SceneAssets assets{.models = models};
  for (const auto& [name, data] : meshes) {
    check_mesh_data(data, name);
    assets.meshes[name] = std::make_shared<const MeshData>(data);
  }
  return assets;
}

void bind_meshes(nb::module_& module) {
  nb::class_<SurfaceMesh>(module, "Surface")
      .def("__init__",
           [](SurfaceMesh* self, const Array& vertices, const Array& triangles) {
             new (self) SurfaceMesh{copy_of<Vector3>(vertices),
                                    copy_of<std::array<std::int32_t, 3>>(triangles)};
           })
      .def("vertices", [](const SurfaceMesh& self) { return bytes_of(self.vertices); })
      .def("triangles", [](const SurfaceMesh& self) { return bytes_of(self.triangles); });
  nb::class_<TetMesh>(module, "Tets")
      .def("__init__",
           [](TetMesh* self, const Array& nodes, const Array& tets, int nodes_per_tet) {
             new (self)
                 TetMesh{copy_of<Vector3>(nodes), copy_of<std::int32_t>(tets), nodes_per_tet};
           })
      .def("nodes", [](const TetMesh& self) { return bytes_of(self.nodes); })
      .def("tets", [](const TetMesh& self) { return bytes_of(self.tets); })
      .def_ro("nodes_per_tet", &TetMesh::nodes_per_tet)
      .def("boundary", &boundary_surface, WithoutGil());
  nb::class_<SolidFile>(module, "Solid")
      .def_ro("tets", &SolidFile::mesh)
      .def_ro("surface", &SolidFile::surface)
      .def("warnings", [](const SolidFile& self) { return texts_of(self.warnings); });
  module.def("read_solid", &read_solid, WithoutGil());
  module.def(
      "read_surface",
      [](const Path& path) {
        SurfaceFile file = read_surface(path);
        return SolidFile{{}, std::move(file.mesh), std::move(file.warnings)};
      },
      WithoutGil());
  module.def("make_sphere", &make_sphere, WithoutGil());
  module.def("make_box", &make_box, WithoutGil());
  module.def("make_capsule", &make_capsule, WithoutGil());
  module.def("make_torus", &make_torus, WithoutGil());
}

ModesFile solve_modes(const MeshData& mesh, double poisson, int count, int order, int resolution,
                      const std::string& fix, BackendKind backend, int device, int threads,
                      bool use_cache, const std::function<void()>& poll) {
  check_mesh_data(mesh);
  const ModalOptions options{poisson,   count,      order,   threads,
                             use_cache, resolution, backend, device};
  const ModalExtras extras{fix, [&](const ModalProgress&) { poll(); }};
  return {mesh.tets.tets.empty() ? compute_embedded_modes(mesh.surface, options, extras)
                                 : compute_modes_with(mesh.tets, options, extras),
          poisson, order, resolution, fix};
}

void bind_modes(nb::module_& module) {
  nb::class_<ModalBasis>(module, "Basis")
      .def_ro("volume", &ModalBasis::volume)
      .def_ro("centre_of_mass", &ModalBasis::centre_of_mass)
      .def_ro("inertia", &ModalBasis::inertia)
      .def_ro("surface", &ModalBasis::surface)
      .def("count", &ModalBasis::mode_count)
      .def("shapes", [](const ModalBasis& self) { return bytes_of(self.surface_modes); })
      .def("warnings", [](const ModalBasis& self) { return texts_of(self.warnings); })
      .def("frequencies", &frequencies_hz);
  nb::class_<ModesFile>(module, "Modes")
      .def_ro("basis", &ModesFile::basis)
      .def_ro("young", &ModesFile::young)
      .def_ro("density", &ModesFile::density)
      .def_ro("scale", &ModesFile::scale);
  nb::class_<MeshData>(module, "MeshData")
      .def_static("of_tets", [](const TetMesh& tets) { return MeshData{.tets = tets}; })
      .def_static("of_surface", [](const SurfaceMesh& mesh) { return MeshData{.surface = mesh}; })
      .def_static("of_modes", [](const ModesFile& modes) { return MeshData{.modes = modes}; });
  module.def("compute_modes", &solve_modes, WithoutGil());
  module.def("read_modes_file", &read_modes_file, WithoutGil());
  module.def("write_modes_file", &write_modes_file, WithoutGil());
}

void bind_scene(nb::module_& module) {
  nb::class_<Simulation>(module, "Simulation")
      .def_ro("dt", &Simulation::dt)
      .def_ro("duration", &Simulation::duration)
      .def_ro("gravity", &Simulation::gravity)
      .def_ro("worlds", &Simulation::worlds)
      .def_ro("seed", &Simulation::seed);
  nb::class_<Scene>(module, "Scene")
      .def_ro("simulation", &Scene::simulation)
      .def("has_fluid", [](const Scene& self) { return self.fluid.has_value(); })
      .def("warnings", [](const Scene& self) { return texts_of(self.warnings); })
      .def("body_names",
           [](const Scene& self) {
             RunResult result;
             result.scene = self;
             return result.body_names();
           })
      .def("varied_values",
           [](const Scene& self, std::int64_t world) {
             std::map<std::string, double> values;
             for (const auto& [key, value] : varied_values(self, world)) {
               values[key] = value;
             }
             return values;
           })
      .def("changed",
           [](Scene copy, const Texts& overrides, const Meshes& meshes, const Models& models) {
             apply_overrides(copy, overrides, assets_of(meshes, models));
             return copy;
           });
  module.def("load_params", &load_params, WithoutGil());
  module.def(
      "load_scene",
      [](const Path& path, const Texts& overrides, const Meshes& meshes, const Models& models) {
        return load_scene(path, overrides, assets_of(meshes, models));
      },
      WithoutGil());
  module.def(
      "parse_scene",
      [](std::string_view text, const Path& path, const Texts& overrides, const Meshes& meshes,
         const Models& models) {
        return parse_scene(text, path, overrides, assets_of(meshes, models));
      },
      WithoutGil());
}

void run(const Scene& scene, const BatchOptions& batch, const Path& folder, IfTaken if_taken,
         const std::function<void(std::int64_t, std::int64_t)>& on_progress,
         const std::function<void()>& poll) {
  RunOptions options;
  options.batch = batch;
  options.folder = folder;
  options.if_taken = if_taken;
  options.on_progress = on_progress;
  options.on_modal_progress = [&](const std::string&, const ModalProgress&) { poll(); };
  options.should_stop = [&] {
    poll();
    return false;
  };
  run_scene(scene, options);
}

}  // namespace

void bind_scenes(nb::module_& module) {
  bind_meshes(module);
  bind_modes(module);
  bind_scene(module);
  nb::class_<BatchOptions>(module, "BatchOptions")
      .def(nb::init<BackendKind, Precision, std::int64_t, std::int64_t, int, int>());
  nb::enum_<IfTaken>(module, "IfTaken")
      .value("refuse", IfTaken::refuse)
      .value("overwrite", IfTaken::overwrite)
      .value("resume", IfTaken::resume);
  module.def("run_scene", &run, WithoutGil());
}

}  // namespace undula::python
