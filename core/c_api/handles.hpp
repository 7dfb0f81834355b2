#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <undula/batch.hpp>
#include <undula/scene_assets.hpp>

#include "core/c_api/arguments.hpp"
#include "core/c_api/guard.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names of the C API.
struct undula_scene {
  undula::Scene scene;
  undula::SceneAssets assets;  ///< For undula_scene_set().
};

struct undula_buffer {
  undula::Buffer buffer;
};

struct undula_batch {
  struct List {
    std::vector<std::string> texts;
    std::vector<const char*> pointers;
  };

  undula::Batch batch;

  // What the host was given pointers into.
  std::vector<std::byte> snapshot{};
  std::map<std::pair<undula_list, int>, List> lists{};
};
// NOLINTEND(readability-identifier-naming)

namespace undula::c_api {

template <class Handle>
auto& batch_of(Handle* handle) {
  return require(handle, "the batch").batch;
}

template <class Item>
std::span<const Item> to_span(const Item* items, std::int64_t count, std::string_view what) {
  if (count < 0) {
    refuse(what, "cannot have a negative length");
  }
  return {count > 0 ? &require(items, what) : items, static_cast<std::size_t>(count)};
}

void write_device(const Device& device, const std::string& reason, undula_device_info* info);

}  // namespace undula::c_api
