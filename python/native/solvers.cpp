// The batch and the three services: all that has a device and a stream.

#include <nanobind/stl/function.h>
#include <undula/batch.hpp>
#include <undula/collision.hpp>
#include <undula/modal_stepper.hpp>
#include <undula/sampling.hpp>

#include "python/native/bindings.hpp"

namespace undula::python {
namespace {

using Name = std::string_view;

// batch.py and sampler.py read these records through NumPy types of the same layout.
static_assert(sizeof(WorldReport) == 56 && sizeof(FaceRecord) == 80);

StreamHandle stream_of(std::uintptr_t number) {
  return reinterpret_cast<StreamHandle>(number);  // NOLINT(performance-no-int-to-ptr)
}

template <class Solver>
nb::class_<Solver> solver_class(nb::module_& module, const char* name) {
  nb::class_<Solver> type(module, name);
  type.def("wait", &Solver::wait, WithoutGil())
      .def("stream",
           [](const Solver& self) { return reinterpret_cast<std::uintptr_t>(self.stream()); })
      .def(
          "set_stream", [](Solver& self, std::uintptr_t to) { self.set_stream(stream_of(to)); },
          WithoutGil())
      .def("follow", [](Solver& self, std::uintptr_t other) { self.follow(stream_of(other)); })
      .def("precede", [](Solver& self, std::uintptr_t other) { self.precede(stream_of(other)); })
      .def("device", &Solver::device)
      .def("device_reason", [](const Solver& self) { return text_of(self.device_reason()); });
  return type;
}

void bind_batch_arrays(nb::class_<Batch>& type) {
  type.def("shape", [](const Batch& self, Name field,
                       int body) { return self.shape(field_named(field), body); })
      .def("element_type",
           [](const Batch& self, Name field) { return self.element_type(field_named(field)); })
      .def(
          "view",
          [](Batch& self, Name field, int body) { return self.view(field_named(field), body); },
          WithoutGil())
      .def(
          "read",
          [](Batch& self, Name field, int body, const Array& out) {
            self.read_array(field_named(field), out, body);
          },
          WithoutGil())
      .def(
          "write",
          [](Batch& self, Name field, int body, const Array& values, const Array& mask) {
            self.write_array(field_named(field), values, body, mask);
          },
          WithoutGil())
      .def(
          "read_contacts",
          [](Batch& self, int capacity, const Array& counts, const Array& members,
             const Array& values) { self.read_contacts({capacity, counts, members, values}); },
          WithoutGil())
      .def("parameter_shape", &Batch::parameter_shape)
      .def("read_parameter", &Batch::read_parameter, WithoutGil())
      .def(
          "write_parameter",
          [](Batch& self, Name key, const Array& values, const Array& mask) {
            self.write_parameter(key, values, mask);
          },
          WithoutGil())
      .def(
          "reset",
          [](Batch& self, const Array& mask, bool redraw) { self.reset_where(mask, redraw); },
          WithoutGil());
}

/// The bytes of what `read` returns, which may take long.
template <class Read>
nb::bytes bytes_without_gil(const Read& read) {
  return bytes_of([&] {
    const nb::gil_scoped_release release;
    return read();
  }());
}

void bind_batch(nb::module_& module) {
  module.def("is_of_one_body", [](Name field) { return is_of_one_body(field_named(field)); });
  module.def("status_name", [](int code) { return status_name(static_cast<WorldStatus>(code)); });
  module.def("status_advice",
             [](int code) { return status_advice(static_cast<WorldStatus>(code)); });
  nb::class_<Batch> type = solver_class<Batch>(module, "Batch");
  type.def(
          "__init__",
          [](Batch* self, const Scene& scene, const BatchOptions& options,
             const std::function<void()>& poll) {
            new (self)
                Batch(scene, options, [&](const std::string&, const ModalProgress&) { poll(); });
          },
          WithoutGil())
      .def("step", &Batch::step, WithoutGil())
      .def("snapshot",
           [](Batch& self) { return bytes_without_gil([&] { return self.snapshot(); }); })
      .def(
          "restore",
          [](Batch& self, const Array& bytes) { self.restore(items_of<std::byte>(bytes)); },
          WithoutGil())
      .def("reports", [](Batch& self) { return bytes_without_gil([&] { return self.reports(); }); })
      .def("check_worlds", &Batch::check_worlds, WithoutGil())
      .def("load_worlds", &Batch::load_worlds, WithoutGil())
      .def("fitting_worlds", &Batch::fitting_worlds)
      .def("worlds", &Batch::worlds)
      .def("first_world", &Batch::first_world)
      .def("steps_taken", &Batch::steps_taken)
      .def("precision", &Batch::precision)
      .def("surface", &Batch::surface)
      .def("joint_names", &Batch::joint_names)
      .def("link_names", &Batch::link_names)
      .def("target_names", &Batch::target_names)
      .def("driven_fixture_names", &Batch::driven_fixture_names)
      .def("body_index", &Batch::body_index)
      .def("bytes_per_world", &Batch::bytes_per_world)
      .def("warnings", [](const Batch& self) { return texts_of(self.warnings()); });
  bind_batch_arrays(type);
}

void bind_stepper(nb::module_& module) {
  nb::class_<ModalStepperOptions>(module, "StepperOptions")
      .def(nb::init<BackendKind, Precision, std::int64_t, int, int, double, double, double, double,
                    double>());
  solver_class<ModalStepper>(module, "Stepper")
      .def(nb::init<const ModalBasis&, const ModalStepperOptions&>(), WithoutGil())
      .def(
          "step",
          [](ModalStepper& self, double dt, const Array& on_vertices, const Array& listed,
             const Array& on_listed, const Array& modal, const Array& gravity) {
            self.step(dt, {on_vertices, listed, on_listed, modal, gravity});
          },
          WithoutGil())
      .def("shape", [](const ModalStepper& self,
                       Name field) { return self.shape(modal_field_named(field)); })
      .def(
          "read",
          [](ModalStepper& self, Name field, const Array& out) {
            self.read_array(modal_field_named(field), out);
          },
          WithoutGil())
      .def(
          "write",
          [](ModalStepper& self, Name field, const Array& values, const Array& mask) {
            self.write_array(modal_field_named(field), values, mask);
          },
          WithoutGil())
      .def(
          "read_world_vertices",
          [](ModalStepper& self, const Array& poses, const Array& out) {
            self.read_world_vertices(poses, out);
          },
          WithoutGil())
      .def(
          "reset", [](ModalStepper& self, const Array& mask) { self.reset_where(mask); },
          WithoutGil())
      .def("surface", &ModalStepper::surface);
}

void bind_collider(nb::module_& module) {
  nb::enum_<TreeKind>(module, "Tree").value("lbvh", TreeKind::lbvh).value("aabb4", TreeKind::aabb4);
  solver_class<Collider>(module, "Collider")
      .def(
          "__init__",
          [](Collider* self, const std::vector<SurfaceMesh>& meshes, BackendKind backend,
             TreeKind tree, int threads,
             int device) { new (self) Collider(meshes, {backend, tree, threads, device}); },
          WithoutGil())
      .def(
          "refit", [](Collider& self, const Array& to) { self.refit_array(to); }, WithoutGil())
      .def("rebuild", &Collider::rebuild, WithoutGil())
      .def("mesh_count", &Collider::mesh_count)
      .def("vertex_count", &Collider::vertex_count)
      .def("query",
           [](Collider& self, const Array& pairs) {
             return bytes_without_gil([&] { return self.query(items_of<MeshPair>(pairs)); });
           })
      .def(
          "query_into",
          [](Collider& self, const Array& pairs, const Array& found, const Array& count) {
            self.query_array(pairs, found, count);
          },
          WithoutGil());
}

/// Radius, length, size, position and orientation.
using LinkNumbers = std::array<double, 12>;

std::vector<SamplingLink> links_of(const std::vector<Shape>& shapes, const Array& numbers) {
  std::vector<SamplingLink> links;
  for (const LinkNumbers& row : items_of<LinkNumbers>(numbers)) {
    links.push_back({shapes.at(links.size()),
                     row[0],
                     row[1],
                     {row[2], row[3], row[4]},
                     {row[5], row[6], row[7]},
                     {row[8], row[9], row[10], row[11]}});
  }
  return links;
}

void bind_sampler(nb::module_& module) {
  nb::enum_<Shape>(module, "LinkShape")
      .value("sphere", Shape::sphere)
      .value("capsule", Shape::capsule)
      .value("box", Shape::box);
  nb::class_<SamplerOptions>(module, "SamplerOptions")
      .def(nb::init<BackendKind, double, int, bool, int, int>());
  solver_class<Sampler>(module, "Sampler")
      .def(nb::init<const SamplerOptions&>(), WithoutGil())
      .def("sample",
           [](Sampler& self, const std::vector<Shape>& shapes, const Array& numbers,
              const Array& centres, const Array& face_links) {
             return bytes_without_gil(
                 [&] { return self.sample_array(links_of(shapes, numbers), centres, face_links); });
           })
      .def("read_samples", &Sampler::read_samples, WithoutGil())
      .def(
          "interpolate",
          [](Sampler& self, const Array& from, const Array& to, int components) {
            self.interpolate_array(from, to, components);
          },
          WithoutGil())
      .def(
          "gather_forces",
          [](Sampler& self, const Array& from, const Array& to, int components) {
            self.gather_forces_array(from, to, components);
          },
          WithoutGil())
      .def("face_count", &Sampler::face_count)
      .def("sample_count", [](const Sampler& self) { return self.samples().size(); })
      .def("records", [](const Sampler& self) { return bytes_of(self.records()); })
      .def("array_sizes", [](const Sampler& self) { return bytes_of(self.array_sizes()); });
}

}  // namespace

void bind_solvers(nb::module_& module) {
  bind_batch(module);
  bind_stepper(module);
  bind_collider(module);
  bind_sampler(module);
}

}  // namespace undula::python
