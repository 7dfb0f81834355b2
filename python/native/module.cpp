// Errors, devices and memory.

#include <undula/devices.hpp>
#include <undula/error.hpp>
#include <undula/state.hpp>
#include <undula/version.hpp>

#include "python/native/bindings.hpp"
#include "python/native/dlpack.hpp"

namespace undula::python {
namespace {

void set_error(const char* kind, std::string_view message) {
  const nb::object type = nb::module_::import_("undula.errors").attr(kind);
  PyErr_SetObject(type.ptr(), text_of(message).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const OutOfMemory& error) {
    set_error("OutOfMemory", error.what());
  } catch (const InputError& error) {
    set_error("InputError", error.what());
  } catch (const Error& error) {
    set_error("Error", error.what());
  } catch (const std::bad_alloc&) {
    set_error("OutOfMemory", "the host is out of memory");
  }
}

void bind_devices(nb::module_& module) {
  nb::enum_<BackendKind>(module, "Backend")
      .value("auto", BackendKind::automatic)
      .value("cpu", BackendKind::cpu)
      .value("cuda", BackendKind::cuda);
  nb::enum_<Precision>(module, "Precision")
      .value("single", Precision::float32)
      .value("double", Precision::float64);
  nb::class_<Device>(module, "Device")
      .def_ro("backend", &Device::backend)
      .def_ro("index", &Device::index)
      .def_ro("name", &Device::name)
      .def_ro("memory_bytes", &Device::memory_bytes)
      .def_ro("emulated", &Device::emulated);
  module.def("devices", [] { return list_devices().devices; }, WithoutGil());
  module.def("cuda_problem", [] { return text_of(list_devices().cuda_problem); });
}

void bind_memory(nb::module_& module) {
  nb::enum_<ElementType>(module, "ElementType")
      .value("float32", ElementType::float32)
      .value("float64", ElementType::float64)
      .value("int32", ElementType::int32)
      .value("uint8", ElementType::uint8);
  nb::class_<Array>(module, "Span")
      .def(nb::init<>())
      .def("__init__",
           [](Array* self, std::uintptr_t address, std::int64_t size, ElementType type,
              bool on_device) {
             // NOLINTNEXTLINE(performance-no-int-to-ptr)
             new (self) Array{reinterpret_cast<void*>(address), size, type,
                              on_device ? Location::device : Location::host};
           })
      .def_prop_ro("address",
                   [](const Array& self) { return reinterpret_cast<std::uintptr_t>(self.data); })
      .def_ro("type", &Array::type);
  nb::class_<Buffer>(module, "Buffer")
      .def(
          "__init__",
          [](Buffer* self, const std::string& backend, int index, ElementType type,
             const std::vector<std::int64_t>& shape) {
            new (self) Buffer(Device{backend, index, {}}, type, shape);
          },
          WithoutGil())
      .def("span", &Buffer::array)
      .def("shape", &Buffer::shape)
      .def("device", &Buffer::device)
      .def(
          "upload", [](Buffer& self, const Array& from) { self.upload(from); }, WithoutGil())
      .def("download", &Buffer::download, WithoutGil());
  module.def("legacy_capsule", &make_capsule<LegacyEnvelope>);
  module.def("versioned_capsule", &make_capsule<VersionedEnvelope>);
  module.def("describe_capsule", &describe_capsule);
}

}  // namespace

nb::str text_of(std::string_view message) {
  const auto size = static_cast<Py_ssize_t>(message.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
  PyObject* text = PyUnicode_DecodeUTF8(message.data(), size, "backslashreplace");
  if (text == nullptr) {
    throw nb::python_error();
  }
  return nb::steal<nb::str>(text);
}

nb::typed<nb::list, nb::str> texts_of(const std::vector<std::string>& messages) {
  nb::list texts;
  for (const std::string& message : messages) {
    texts.append(text_of(message));
  }
  return texts;
}

}  // namespace undula::python

NB_MODULE(_native, module) {
  using namespace undula::python;
  // A tensor that another library holds until the process ends is no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.def("version", &undula::version);
  bind_devices(module);
  bind_memory(module);
  bind_scenes(module);
  bind_solvers(module);
}
