// The calls of Sampler that take a host's arrays, wherever they are.

#include <algorithm>

#include "core/host/reals.hpp"
#include "core/sampling/parts.hpp"

namespace undula {

std::span<const std::int32_t> Sampler::sample_array(std::span<const SamplingLink> links,
                                                    const ConstArray& centres,
                                                    const ConstArray& face_links) {
  Parts& parts = *parts_;
  const std::int64_t count = max<std::int64_t>(0, face_links.size);
  check_array(parts.memory, "face_links", face_links, Content::integer, {count});
  check_array(parts.memory, "centres", centres, Content::real, {count, 3});
  check_face_count(count);
  if (count == 0) {
    return sample(links, {});
  }
  place_links(links, parts.rule(), parts.next_links);
  const std::span<const tank::PlacedShape> shapes = parts.next_links.shapes;
  const ConstArray shape_bytes{shapes.data(), static_cast<std::int64_t>(shapes.size_bytes()),
                               ElementType::uint8};
  const FaceArrays arrays{bring_reals(parts.from, centres),
                          static_cast<const std::int32_t*>(parts.to.bring(face_links)),
                          static_cast<int>(count),
                          static_cast<const tank::PlacedShape*>(parts.shapes.bring(shape_bytes)),
                          static_cast<int>(shapes.size()),
                          parts.options.cell,
                          parts.room_for_faces(static_cast<int>(count))};
  if (const int bad = parts.sampler->pack_faces(arrays); bad != tank::no_face) {
    refuse_face(bad, download(parts.memory, arrays.faces + bad, 1)[0], shapes.size());
  }
  parts.sample(arrays.faces, arrays.face_count);
  return parts.samples;
}

void Sampler::read_samples(const Array& out) {
  check_array(parts_->memory, "samples", out, Content::integer, {std::ssize(parts_->samples)});
  auto* to = static_cast<std::int32_t*>(out.data);
  if (out.location == Location::host) {
    std::ranges::copy(parts_->samples, to);
  } else if (out.size > 0) {
    parts_->sampler->copy_samples(to, out.size);
  }
}

void Sampler::interpolate_array(const ConstArray& at_samples, const Array& at_faces,
                                int components) {
  check_transfer(parts_->memory, {at_samples, parts_->samples.size(), "sample"},
                 {at_faces, parts_->face_count, "face"}, components);
  parts_->transfer(at_samples, at_faces, components, false);
}

void Sampler::gather_forces_array(const ConstArray& at_faces, const Array& at_samples,
                                  int components) {
  check_transfer(parts_->memory, {at_faces, parts_->face_count, "face"},
                 {at_samples, parts_->samples.size(), "sample"}, components);
  parts_->transfer(at_faces, at_samples, components, true);
}

void Sampler::Parts::transfer(const ConstArray& source, const Array& sink, int components,
                              bool gathering) {
  if (sink.size == 0) {
    return;
  }
  // Room for the most faces, so that counts that come and go do not allocate each time.
  const std::int64_t room = std::int64_t{sizeof(double)} * capacity.faces * components;
  if (needs_staging(memory, source)) {
    from.reserve(room);
  }
  if (needs_staging(memory, sink)) {
    to.reserve(room);
  }
  sampler->transfer({bring_reals(from, source), room_for_reals(to, sink), sink.size / components,
                     components, gathering});
  to.deliver(sink);
}

void Sampler::wait() {
  parts_->memory.wait();
}

void Sampler::set_stream(StreamHandle stream) {
  parts_->memory.set_stream(stream);
}

StreamHandle Sampler::stream() const {
  return parts_->memory.stream_handle();
}

void Sampler::follow(StreamHandle other) {
  parts_->memory.follow(other);
}

void Sampler::precede(StreamHandle other) {
  parts_->memory.precede(other);
}

}  // namespace undula
