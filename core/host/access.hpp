#pragma once

#include <undula/state.hpp>

#include "core/host/numbers.hpp"
#include "core/host/values.hpp"

namespace undula {

/// What a host does to consecutive worlds between steps. Every pointer is on the device, and every
/// array starts with `first_world`.
struct Access {
  enum class Kind : std::int32_t {
    read,
    write,     ///< Leaves failed worlds alone. A value that is not finite fails its world.
    start,     ///< Puts worlds at time 0, by their values.
    retune,    ///< Applies changed values that are not about the start. Otherwise it does nothing.
    contacts,  ///< See ContactArrays; `values` is its third array.
  };

  Kind kind;
  Field field;  ///< Never `normals` or `episode`, which are chores.
  int body;
  std::int64_t first_world;
  std::int64_t worlds;
  std::int64_t values_per_world;
  Numbers values;
  const std::uint8_t* mask = nullptr;  ///< Null for all worlds. Reading ignores it.
  ValueTable table{};                  ///< For `start` and `retune`; of the whole batch.
  std::int32_t* counts = nullptr;
  std::int32_t* members = nullptr;
};

/// The numbers of one contact in `values`.
inline constexpr int contact_values = 9;

/// Whether it concerns the world with this index among its own.
UNDULA_HOST_DEVICE bool selects(const Access& access, std::int64_t index) {
  return access.mask == nullptr || access.mask[index] != 0;
}

/// The `count` worlds of a read or a write that follow its first `skipped`.
UNDULA_HOST_DEVICE Access part_of(Access access, std::int64_t skipped, std::int64_t count) {
  access.values = from_element(access.values, skipped * access.values_per_world);
  access.mask = access.mask != nullptr ? access.mask + skipped : nullptr;
  access.first_world += skipped;
  access.worlds = count;
  return access;
}

/// Fills one world's arrays of a `contacts` access.
class ContactList {
 public:
  UNDULA_HOST_DEVICE ContactList(const Access& access, std::int64_t index)
      : access_(access),
        index_(index),
        capacity_(static_cast<int>(access.values_per_world / contact_values)) {}

  UNDULA_HOST_DEVICE void add(int first, int second, const Vec3<double>& point,
                              const Vec3<double>& normal, const Vec3<double>& force) {
    if (count_ < capacity_) {
      const std::int64_t place = index_ * capacity_ + count_;
      access_.members[2 * place] = first;
      access_.members[2 * place + 1] = second;
      put(access_.values, contact_values * place, point);
      put(access_.values, contact_values * place + 3, normal);
      put(access_.values, contact_values * place + 6, force);
    }
    ++count_;
  }

  UNDULA_HOST_DEVICE void finish() {
    access_.counts[index_] = count_;
    while (count_ < capacity_) {
      add(-1, -1, {}, {}, {});
    }
  }

 private:
  const Access& access_;
  std::int64_t index_;
  int capacity_;
  int count_ = 0;
};

}  // namespace undula
