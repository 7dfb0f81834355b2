#pragma once

#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include <undula/error.hpp>
#include <undula/ranks.hpp>

// Messages between the ranks of a run, which are one program on machines of one kind.
namespace undula {

struct Packer {
  std::string bytes;

  /// Each is plain data, or a string or vector of such items.
  template <class... Items>
  Packer& operator()(const Items&... items) {
    (put(items), ...);
    return *this;
  }

  template <class Item>
  void put(const Item& item) {
    if constexpr (std::is_trivially_copyable_v<Item>) {
      bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
    } else {
      static_assert(std::is_trivially_copyable_v<typename Item::value_type>);
      put(item.size());
      bytes.append(reinterpret_cast<const char*>(item.data()), item.size() * sizeof(item[0]));
    }
  }
};

struct Unpacker {
  std::string_view rest;

  template <class... Items>
  void operator()(Items&... items) {
    (get(items), ...);
  }

  template <class Item>
  void get(Item& item) {
    if constexpr (std::is_trivially_copyable_v<Item>) {
      copy(&item, sizeof item);
    } else {
      item.resize(next<std::size_t>());
      copy(item.data(), item.size() * sizeof(item[0]));
    }
  }

  template <class Item>
  Item next() {
    Item item{};
    get(item);
    return item;
  }

  void copy(void* to, std::size_t bytes) {
    if (bytes > rest.size()) {
      throw Error("a message between ranks is cut short; do they all run the same program?");
    }
    rest.remove_prefix(rest.copy(static_cast<char*>(to), bytes));
  }
};

/// What `work` throws, or null.
std::exception_ptr failure_of(const std::function<void()>& work);

/// A failure, or the lack of one, as a message; and back. `from` is the rank that it happened on.
std::string pack_failure(const std::exception_ptr& failure, int from);
std::exception_ptr unpack_failure(std::string_view bytes);

/// Waits without keeping a core busy.
Ranks::Message receive(Ranks& ranks, int from);

/// Every rank calls this, and gets what `work` returns or throws on rank 0. `ranks` may be null.
std::string from_first_rank(Ranks* ranks, const std::function<std::string()>& work);

}  // namespace undula
