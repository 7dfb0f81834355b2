// DLPack's capsules. Debian's dlpack.h predates the versioned one, and nanobind declares only the
// tensor inside, so the two envelopes are declared here.
#pragma once

#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>
#include <undula/error.hpp>

#include "python/native/bindings.hpp"

namespace undula::python {

using Tensor = nb::dlpack::dltensor;

struct LegacyEnvelope {
  static constexpr const char* name = "dltensor";

  Tensor tensor;
  void* context = nullptr;
  void (*deleter)(LegacyEnvelope*) = nullptr;
};

struct VersionedEnvelope {
  static constexpr const char* name = "dltensor_versioned";

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context = nullptr;
  void (*deleter)(VersionedEnvelope*) = nullptr;
  std::uint64_t flags = 0;
  Tensor tensor;
};

/// Address, shape, strides in elements, (type code, bits, lanes), (device type, index), flags.
using Description = std::tuple<std::uintptr_t, std::vector<std::int64_t>, std::vector<std::int64_t>,
                               std::tuple<std::uint8_t, std::uint8_t, std::uint16_t>,
                               std::tuple<std::int32_t, std::int32_t>, std::uint64_t>;

template <class Envelope>
struct Export {
  Envelope envelope;
  Description description;
  nb::object owner;

  /// Consumers call this on any thread, with or without the GIL, and even after Python has ended.
  static void release(Envelope* envelope) {
    if (!nb::is_alive() || Py_IsInitialized() == 0) {
      return;
    }
    if (const nb::gil_scoped_acquire gil; gil.is_valid()) {
      const nb::error_scope pending;
      delete static_cast<Export*>(envelope->context);
    }
  }

  /// A consumer that takes the tensor renames the capsule.
  static void release_if_unused(PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Envelope::name) != 0) {
      release(static_cast<Envelope*>(PyCapsule_GetPointer(capsule, Envelope::name)));
    }
  }
};

/// `owner` lives until the consumer lets go of the tensor.
template <class Envelope>
nb::object make_capsule(Description description, nb::object owner) {
  auto parts = std::make_unique<Export<Envelope>>();
  parts->description = std::move(description);
  parts->owner = std::move(owner);
  auto& [address, shape, strides, type, device, flags] = parts->description;
  Envelope& envelope = parts->envelope;
  envelope.tensor = {reinterpret_cast<void*>(address),  // NOLINT(performance-no-int-to-ptr)
                     std::make_from_tuple<nb::dlpack::device>(device),
                     static_cast<std::int32_t>(shape.size()),
                     std::make_from_tuple<nb::dlpack::dtype>(type),
                     shape.data(),
                     strides.data()};
  if constexpr (std::is_same_v<Envelope, VersionedEnvelope>) {
    envelope.flags = flags;
  }
  envelope.deleter = Export<Envelope>::release;
  PyObject* capsule = PyCapsule_New(&envelope, Envelope::name, Export<Envelope>::release_if_unused);
  if (capsule == nullptr) {
    throw nb::python_error();
  }
  envelope.context = parts.release();
  return nb::steal(capsule);
}

inline Description describe_tensor(const Tensor& tensor, std::uint64_t flags) {
  return {reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset,
          {tensor.shape, tensor.shape + tensor.ndim},
          {tensor.strides, tensor.strides + (tensor.strides == nullptr ? 0 : tensor.ndim)},
          {tensor.dtype.code, tensor.dtype.bits, tensor.dtype.lanes},
          {tensor.device.device_type, tensor.device.device_id},
          flags};
}

/// The capsule stays unused, so the memory lasts as long as it does.
inline Description describe_capsule(nb::handle capsule) {
  const auto open = [&](const char* name) {
    return PyCapsule_IsValid(capsule.ptr(), name) != 0 ? PyCapsule_GetPointer(capsule.ptr(), name)
                                                       : nullptr;
  };
  if (const auto* legacy = static_cast<LegacyEnvelope*>(open(LegacyEnvelope::name))) {
    return describe_tensor(legacy->tensor, 0);
  }
  const auto* versioned = static_cast<VersionedEnvelope*>(open(VersionedEnvelope::name));
  if (versioned == nullptr || versioned->major != 1) {
    throw InputError("__dlpack__() gave no unused capsule of DLPack 0 or 1");
  }
  return describe_tensor(versioned->tensor, versioned->flags);
}

}  // namespace undula::python
