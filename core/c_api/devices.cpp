// Devices, and buffers on them.

#include <undula/version.hpp>

#include "core/batch/backends.hpp"
#include "core/c_api/handles.hpp"

namespace undula::c_api {
namespace {

ChosenBackend find_backend(const char* name, std::int32_t index) {
  const BackendKind kind = to_backend(name);
  if (index < 0 || (kind == BackendKind::cpu && index > 0)) {
    refuse("device " + std::to_string(index),
           "does not exist; they count from 0, and the CPU is only one");
  }
  return choose_backend(kind, index);
}

}  // namespace

void write_device(const Device& device, const std::string& reason, undula_device_info* info) {
  undula_device_info known{};
  known.memory_bytes = device.memory_bytes;
  known.index = device.index;
  known.emulated = device.emulated ? 1 : 0;
  device.backend.copy(known.backend, sizeof known.backend - 1);
  device.name.copy(known.name, sizeof known.name - 1);
  reason.copy(known.reason, sizeof known.reason - 1);
  write_info(known, info);
}

}  // namespace undula::c_api

using namespace undula::c_api;

const char* undula_version() {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal.
  return undula::version().data();
}

undula_status undula_device_find(const char* backend, int32_t index, undula_device_info* info) {
  return guard(__func__, [&] {
    const undula::ChosenBackend chosen = find_backend(backend, index);
    write_device(chosen.backend->device(), chosen.reason, info);
  });
}

undula_status undula_buffer_create(const char* backend, int32_t device, undula_type type,
                                   int64_t size, undula_buffer** buffer) {
  return create(__func__, buffer, [&] {
    return undula_buffer{undula::Buffer(find_backend(backend, device).backend->device(),
                                        to_element_type(type, "the buffer"), {size})};
  });
}

void undula_buffer_destroy(undula_buffer* buffer) {
  delete buffer;
}

undula_status undula_buffer_array(const undula_buffer* buffer, undula_array* array) {
  return guard(__func__, [&] {
    require(array, "`array`") = from_array(require(buffer, "the buffer").buffer.array());
  });
}

undula_status undula_buffer_upload(undula_buffer* buffer, undula_array from) {
  return guard(__func__,
               [&] { require(buffer, "the buffer").buffer.upload(to_array(from, "`from`")); });
}

undula_status undula_buffer_download(const undula_buffer* buffer, undula_array to) {
  return guard(__func__,
               [&] { require(buffer, "the buffer").buffer.download(to_array(to, "`to`")); });
}
