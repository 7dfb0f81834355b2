#pragma once

#include <utility>
#include <vector>

#include "core/batch/memory.hpp"
#include "core/crowd/crew.hpp"

namespace undula {

template <class Real>
std::int64_t bytes_per_crew(const ModelView<Real>& model) {
  CrowdSpace<Real> space{};
  std::int64_t bytes = 0;
  for_each_array(space, model,
                 [&]<class T>(T*, std::int64_t entries) { bytes += entries * sizeof(T); });
  return bytes;
}

/// Working memory for some crews.
template <class Real>
std::vector<CrowdSpace<Real>> allocate_crews(Memory& memory, const ModelView<Real>& model,
                                             int crews) {
  constexpr std::int64_t line = 128;  // Keeps the crews, and their mode vectors, on separate lines.
  std::int64_t bytes = 0;
  const auto carve = [&](CrowdSpace<Real>& space, unsigned char* block) {
    for_each_array(space, model, [&]<class T>(T*& array, std::int64_t entries) {
      array = block != nullptr ? reinterpret_cast<T*>(block + bytes) : nullptr;
      bytes += (entries * std::int64_t{sizeof(T)} + line - 1) / line * line;
    });
  };
  std::vector<CrowdSpace<Real>> spaces(crews);
  carve(spaces.front(), nullptr);
  auto* block = allocate<unsigned char>(memory, std::exchange(bytes, 0) * crews);
  for (CrowdSpace<Real>& space : spaces) {
    carve(space, block);
  }
  return spaces;
}

}  // namespace undula
