#include <array>

#include <fmt/core.h>
#include <undula/sampling.hpp>

#include "core/c_api/handles.hpp"

struct undula_sampler {  // NOLINT(readability-identifier-naming)
  undula::Sampler sampler;
};

namespace undula::c_api {
namespace {

template <class Handle>
auto& sampler_of(Handle* handle) {
  return require(handle, "the sampler").sampler;
}

std::vector<SamplingLink> to_links(std::span<const undula_sampler_link> given) {
  std::vector<SamplingLink> links;
  links.reserve(given.size());
  for (const undula_sampler_link& link : given) {
    const std::string_view shape = link.shape == nullptr ? "" : link.shape;
    if (shape != "sphere" && shape != "capsule" && shape != "box") {
      refuse(fmt::format("the shape of link {}", links.size()),
             fmt::format(R"(must be "sphere", "capsule" or "box", not "{}")", shape));
    }
    links.push_back({.shape = shape == "sphere" ? Shape::sphere
                              : shape == "box"  ? Shape::box
                                                : Shape::capsule,
                     .radius = link.dimensions[0],
                     .length = link.dimensions[1],
                     .size = std::to_array(link.dimensions),
                     .position = std::to_array(link.position),
                     .orientation = std::to_array(link.orientation)});
  }
  return links;
}

undula_sampler make_sampler(const undula_sampler_options& options) {
  undula_sampler made{Sampler({.backend = to_backend(options.backend),
                               .cell = options.cell,
                               .stride = options.stride,
                               .edge_rule = options.edge_rule != 0,
                               .threads = options.threads,
                               .device = options.device})};
  made.sampler.set_stream(options.stream);
  return made;
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;

undula_status undula_sampler_create(const undula_sampler_options* options,
                                    undula_sampler** sampler) {
  return create(__func__, sampler,
                [&] { return make_sampler(read_options(options, undula_sampler_defaults())); });
}

void undula_sampler_destroy(undula_sampler* sampler) {
  delete sampler;
}

undula_status undula_sampler_sample(undula_sampler* sampler, const undula_sampler_link* links,
                                    int32_t link_count, undula_array centres,
                                    undula_array face_links, int64_t* sample_count) {
  return guard(__func__, [&] {
    std::int64_t& count = require(sample_count, "`sample_count`");
    count = std::ssize(sampler_of(sampler).sample_array(
        to_links(to_span(links, link_count, "`links`")), to_array(centres, "`centres`"),
        to_array(face_links, "`face_links`")));
  });
}

undula_status undula_sampler_read_samples(undula_sampler* sampler, undula_array samples) {
  return guard(__func__, [&] { sampler_of(sampler).read_samples(to_array(samples, "`samples`")); });
}

undula_status undula_sampler_interpolate(undula_sampler* sampler, undula_array at_samples,
                                         undula_array at_faces, int32_t components) {
  return guard(__func__, [&] {
    sampler_of(sampler).interpolate_array(to_array(at_samples, "`at_samples`"),
                                          to_array(at_faces, "`at_faces`"), components);
  });
}

undula_status undula_sampler_gather_forces(undula_sampler* sampler, undula_array at_faces,
                                           undula_array at_samples, int32_t components) {
  return guard(__func__, [&] {
    sampler_of(sampler).gather_forces_array(to_array(at_faces, "`at_faces`"),
                                            to_array(at_samples, "`at_samples`"), components);
  });
}

undula_status undula_sampler_wait(undula_sampler* sampler) {
  return guard(__func__, [&] { sampler_of(sampler).wait(); });
}

undula_status undula_sampler_set_stream(undula_sampler* sampler, undula_stream stream) {
  return guard(__func__, [&] { sampler_of(sampler).set_stream(stream); });
}

undula_status undula_sampler_follow(undula_sampler* sampler, undula_stream other) {
  return guard(__func__, [&] { sampler_of(sampler).follow(other); });
}

undula_status undula_sampler_precede(undula_sampler* sampler, undula_stream other) {
  return guard(__func__, [&] { sampler_of(sampler).precede(other); });
}

undula_status undula_sampler_device(const undula_sampler* sampler, undula_device_info* info) {
  return guard(__func__, [&] {
    write_device(sampler_of(sampler).device(), sampler_of(sampler).device_reason(), info);
  });
}
