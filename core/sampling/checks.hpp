#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <undula/sampling.hpp>

#include "core/batch/memory.hpp"
#include "core/sampling/mapping.hpp"

// What a Sampler accepts. Every function throws InputError.
namespace undula {

/// Of links, faces and array cells. It keeps every index within 32 bits.
inline constexpr int most_sampling_items = (1 << 29) - 1;

void check_options(const SamplerOptions& options);

struct PlacedLinks {
  std::vector<tank::PlacedShape> shapes;
  std::vector<tank::SamplingArray> arrays;
  int cell_count = 0;
};

/// Fills `placed`, in the memory that it has.
void place_links(std::span<const SamplingLink> links, const tank::SamplingRule& rule,
                 PlacedLinks& placed);

void check_face_count(std::size_t count);

/// For a face that names no link, or is too far from its own.
[[noreturn]] void refuse_face(std::size_t index, const SamplingFace& face, std::size_t links);

void check_faces(std::span<const SamplingFace> faces, std::span<const tank::PlacedShape> shapes,
                 double cell);

/// Values at `count` things, each of which is called a `name`.
struct ValuesAt {
  ConstArray values;
  std::size_t count;
  std::string_view name;
};

/// Values are looked into only if they are on the host.
void check_transfer(const Memory& memory, const ValuesAt& from, const ValuesAt& to, int components);

}  // namespace undula
