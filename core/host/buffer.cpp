#include <limits>

#include <fmt/format.h>
#include <undula/array.hpp>
#include <undula/error.hpp>

#include "core/batch/backends.hpp"
#include "core/host/arrays.hpp"

namespace undula {

struct Buffer::Parts {
  Device device;
  std::vector<std::int64_t> shape;
  std::unique_ptr<Memory> memory;
  Array array;

  /// Returns the bytes to copy, once the device is idle.
  std::int64_t prepare_copy(std::string_view what, const ConstArray& other) const {
    if (other.type != array.type || other.size != array.size || other.location != Location::host ||
        (other.data == nullptr && other.size > 0)) {
      throw InputError(fmt::format("{}: the array must be {} elements of {} on the host", what,
                                   array.size, type_name(array.type)));
    }
    memory->wait_for_device();
    return array.size * size_of(array.type);
  }
};

Buffer::Buffer(const Device& device, ElementType type, std::vector<std::int64_t> shape) {
  if (type < ElementType::float32 || type > ElementType::uint8) {
    throw InputError("a buffer's element type is unknown");
  }
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max() / 16;
  std::int64_t size = 1;
  for (const std::int64_t length : shape) {
    if (length < 0) {
      throw InputError(fmt::format("a buffer cannot have the shape [{}]", fmt::join(shape, ", ")));
    }
    if (length > 0 && size > most / length) {
      throw OutOfMemory(fmt::format("no memory holds the shape [{}]", fmt::join(shape, ", ")));
    }
    size *= length;
  }
  const ChosenBackend chosen =
      choose_backend(device.backend == "cuda" ? BackendKind::cuda : BackendKind::cpu, device.index);
  Parts parts{chosen.backend->device(), std::move(shape), chosen.backend->create_memory(), {}};
  // An empty array gets an address too, as DLPack's consumers expect.
  parts.array = {parts.memory->allocate(max<std::int64_t>(1, size) * size_of(type)), size, type,
                 Location::device};
  parts.memory->wait();
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

const Buffer::Parts& Buffer::parts() const {
  if (!parts_) {
    throw InputError("the buffer has no memory");
  }
  return *parts_;
}

Array Buffer::array() const {
  return parts().array;
}

const std::vector<std::int64_t>& Buffer::shape() const {
  return parts().shape;
}

const Device& Buffer::device() const {
  return parts().device;
}

void Buffer::upload(const ConstArray& from) {
  if (const std::int64_t bytes = parts().prepare_copy("cannot upload", from); bytes > 0) {
    parts_->memory->upload(parts_->array.data, from.data, bytes);
  }
}

void Buffer::download(const Array& to) const {
  if (const std::int64_t bytes = parts().prepare_copy("cannot download", to); bytes > 0) {
    parts_->memory->download(to.data, parts_->array.data, bytes);
  }
}

}  // namespace undula
