#include <undula/sampling.hpp>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/sampling/parts.hpp"

namespace undula {
namespace {

static_assert(sizeof(Vector3) == 3 * sizeof(double), "vectors are passed on as components");

std::span<const double> components_of(std::span<const Vector3> vectors) {
  return {reinterpret_cast<const double*>(vectors.data()), 3 * vectors.size()};
}

std::span<double> components_of(std::span<Vector3> vectors) {
  return {reinterpret_cast<double*>(vectors.data()), 3 * vectors.size()};
}

std::int64_t bytes_for(const tank::SamplingCapacity& capacity) {
  tank::SamplingSpace space{};
  std::int64_t bytes = 0;
  for_each_array(space, capacity,
                 [&]<class T>(T*, std::int64_t entries) { bytes += entries * sizeof(T); });
  return bytes;
}

/// With an eighth to spare, since a moving body's faces come and go.
int grown(int room, int needed) {
  return needed <= room ? room : min(most_sampling_items, needed + needed / 8);
}

}  // namespace

void Sampler::Parts::forget() {
  links.arrays.clear();
  face_count = 0;
  samples.clear();
}

void Sampler::Parts::make_room(const tank::SamplingCapacity& needed) {
  if (needed.faces <= capacity.faces && needed.shapes <= capacity.shapes &&
      needed.cells <= capacity.cells) {
    return;
  }
  const tank::SamplingCapacity next{grown(capacity.faces, needed.faces),
                                    grown(capacity.shapes, needed.shapes),
                                    grown(capacity.cells, needed.cells)};
  const std::int64_t free = chosen.backend->free_bytes() + bytes_for(capacity);
  if (bytes_for(next) > free) {
    throw OutOfMemory(fmt::format(
        "{} faces and {} array cells need {} bytes, but {} has {} free; give fewer at a time",
        needed.faces, needed.cells, bytes_for(next), device.name, free));
  }
  forget();
  capacity = {};
  sampler->reserve(next);
  capacity = next;
}

SamplingFace* Sampler::Parts::room_for_faces(int count) {
  return static_cast<SamplingFace*>(
      faces.reserve(std::int64_t{sizeof(SamplingFace)} * grown(capacity.faces, count)));
}

void Sampler::Parts::sample(const SamplingFace* given, int count) {
  if (count > 0) {
    make_room({count, static_cast<int>(next_links.shapes.size()), next_links.cell_count});
  }
  forget();
  if (count > 0) {
    sampler->sample(
        {rule(), next_links.shapes, next_links.arrays, given, count, next_links.cell_count},
        samples);
  }
  face_count = count;
  std::swap(links, next_links);
}

Sampler::Sampler(const SamplerOptions& options) {
  check_options(options);
  parts_ = std::make_unique<Parts>(options);
}

Sampler::Sampler(Sampler&&) noexcept = default;
Sampler& Sampler::operator=(Sampler&&) noexcept = default;
Sampler::~Sampler() = default;

std::span<const std::int32_t> Sampler::sample(std::span<const SamplingLink> links,
                                              std::span<const SamplingFace> faces) {
  Parts& parts = *parts_;
  place_links(links, parts.rule(), parts.next_links);
  check_faces(faces, parts.next_links.shapes, parts.options.cell);
  const auto count = static_cast<int>(faces.size());
  if (parts.memory.is_host() || count == 0) {
    parts.sample(faces.data(), count);
  } else {
    SamplingFace* copy = parts.room_for_faces(count);
    parts.memory.upload(copy, faces.data(), faces.size_bytes());
    parts.sample(copy, count);
  }
  return parts.samples;
}

std::span<const std::int32_t> Sampler::samples() const {
  return parts_->samples;
}

void Sampler::interpolate(std::span<const double> at_samples, std::span<double> at_faces,
                          int components) {
  interpolate_array(host_array(at_samples), host_array(at_faces), components);
}

void Sampler::interpolate(std::span<const Vector3> at_samples, std::span<Vector3> at_faces) {
  interpolate(components_of(at_samples), components_of(at_faces), 3);
}

void Sampler::gather_forces(std::span<const double> at_faces, std::span<double> at_samples,
                            int components) {
  gather_forces_array(host_array(at_faces), host_array(at_samples), components);
}

void Sampler::gather_forces(std::span<const Vector3> at_faces, std::span<Vector3> at_samples) {
  gather_forces(components_of(at_faces), components_of(at_samples), 3);
}

std::vector<FaceRecord> Sampler::records() const {
  const std::size_t count = parts_->face_count;
  if (count == 0) {
    return {};
  }
  std::vector<tank::MappedFace> faces(count);
  std::vector<tank::Donors> donors(count);
  parts_->sampler->read(faces, donors);
  std::vector<FaceRecord> records(count);
  for (std::size_t face = 0; face < count; ++face) {
    const tank::ArrayPoint& point = faces[face].point;
    FaceRecord& record = records[face];
    record.column = column_of(point);
    record.row = row_of(point, parts_->links.arrays[faces[face].shape]);
    record.coordinates = {point.a, point.b};
    record.sample = -1;
    for (int k = 0; k < tank::quadrants; ++k) {
      record.weights[k] = donors[face].weight[k];
      record.donors[k] = record.weights[k] != 0 ? donors[face].sample[k] : -1;
    }
  }
  for (std::int32_t sample = 0; sample < std::ssize(parts_->samples); ++sample) {
    records[parts_->samples[sample]].sample = sample;
  }
  return records;
}

std::vector<ArraySize> Sampler::array_sizes() const {
  std::vector<ArraySize> sizes;
  sizes.reserve(parts_->links.arrays.size());
  for (const tank::SamplingArray& array : parts_->links.arrays) {
    sizes.push_back({array.width, array.height});
  }
  return sizes;
}

std::int64_t Sampler::face_count() const {
  return static_cast<std::int64_t>(parts_->face_count);
}

const SamplerOptions& Sampler::options() const {
  return parts_->options;
}

const Device& Sampler::device() const {
  return parts_->device;
}

const std::string& Sampler::device_reason() const {
  return parts_->chosen.reason;
}

}  // namespace undula
