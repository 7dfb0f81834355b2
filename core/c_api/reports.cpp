// What a batch says of itself: reports, names and surfaces.

#include <fmt/core.h>

#include "core/c_api/handles.hpp"

namespace undula::c_api {
namespace {

// The tests compare every status's name.
static_assert(UNDULA_WORLD_INVALID == static_cast<int>(WorldStatus::invalid));

const char* describe(undula_world_status status, std::string_view (*text)(WorldStatus)) {
  const bool known = status >= UNDULA_WORLD_OK && status <= UNDULA_WORLD_INVALID;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal.
  return known ? text(static_cast<WorldStatus>(status)).data() : "unknown";
}

std::vector<std::string> read_list(const Batch& batch, undula_list list, int body) {
  switch (list) {
    case UNDULA_BODY_NAMES:
      return batch.body_names();
    case UNDULA_JOINT_NAMES:
      return batch.joint_names(body);
    case UNDULA_LINK_NAMES:
      return batch.link_names(body);
    case UNDULA_TARGET_NAMES:
      return batch.target_names(body);
    case UNDULA_FIXTURE_NAMES:
      return batch.driven_fixture_names();
    case UNDULA_WARNINGS: {
      std::vector<std::string> all = batch.scene().warnings;
      all.insert(all.end(), batch.warnings().begin(), batch.warnings().end());
      return all;
    }
    default:
      refuse(std::to_string(list), "is no undula_list");
  }
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;
using undula::Batch;

const char* undula_world_status_name(undula_world_status status) {
  return describe(status, undula::status_name);
}

const char* undula_world_status_advice(undula_world_status status) {
  return describe(status, undula::status_advice);
}

undula_status undula_batch_report(undula_batch* batch, int64_t world, undula_world_report* report) {
  return guard(__func__, [&] {
    Batch& own = batch_of(batch);
    if (world < 0 || world >= own.worlds()) {
      refuse(fmt::format("world {}", world),
             fmt::format("is not among the batch's {}, counted from 0", own.worlds()));
    }
    undula::WorldReport read;
    own.read(std::span(&read, 1), world);
    write_info(undula_world_report{.size = 0,
                                   .status = static_cast<undula_world_status>(read.status),
                                   .stiff = read.stiff ? 1 : 0,
                                   .max_penetration = read.max_penetration,
                                   .max_strain = read.max_strain,
                                   .couple_faces = read.couple_faces,
                                   .sampled_faces = read.sampled_faces,
                                   .pressure_iterations = read.pressure_iterations,
                                   .substeps = read.substeps},
               report, "the report");
  });
}

undula_status undula_batch_get_info(const undula_batch* batch, undula_batch_info* info) {
  return guard(__func__, [&] {
    const Batch& own = batch_of(batch);
    const undula::Scene& scene = own.scene();
    const bool single = own.precision() == undula::Precision::float32;
    write_info(undula_batch_info{.size = 0,
                                 .worlds = own.worlds(),
                                 .first_world = own.first_world(),
                                 .steps_taken = own.steps_taken(),
                                 .bytes_per_world = own.bytes_per_world(),
                                 .dt = scene.simulation.dt,
                                 .stream = own.stream(),
                                 .bodies = static_cast<std::int32_t>(scene.bodies.size() +
                                                                     scene.articulations.size()),
                                 .precision = single ? UNDULA_FLOAT32 : UNDULA_FLOAT64},
               info);
  });
}

undula_status undula_batch_device(const undula_batch* batch, undula_device_info* info) {
  return guard(__func__, [&] {
    const Batch& own = batch_of(batch);
    write_device(own.device(), own.device_reason(), info);
  });
}

undula_status undula_batch_list(undula_batch* batch, undula_list list, int32_t body,
                                const char* const** texts, int32_t* count) {
  return guard(__func__, [&] {
    const Batch& own = batch_of(batch);
    require(texts, "`texts`");
    require(count, "`count`");
    auto known = batch->lists.find({list, body});
    if (known == batch->lists.end()) {
      undula_batch::List read{read_list(own, list, body), {}};
      for (const std::string& text : read.texts) {
        read.pointers.push_back(text.c_str());
      }
      known = batch->lists.emplace(std::pair(list, body), std::move(read)).first;
    }
    *texts = known->second.pointers.data();
    *count = static_cast<std::int32_t>(known->second.pointers.size());
  });
}

undula_status undula_batch_find_body(const undula_batch* batch, const char* name, int32_t* body) {
  return guard(__func__, [&] {
    require(body, "`body`") = batch_of(batch).body_index(require_text(name, "the name"));
  });
}

undula_status undula_batch_surface(const undula_batch* batch, int32_t body, undula_array* vertices,
                                   undula_array* triangles) {
  return guard(__func__, [&] {
    const undula::SurfaceMesh& mesh = batch_of(batch).surface(body);
    if (vertices != nullptr) {
      *vertices =
          undula_host_array(mesh.vertices.data(), 3 * std::ssize(mesh.vertices), UNDULA_FLOAT64);
    }
    if (triangles != nullptr) {
      *triangles =
          undula_host_array(mesh.triangles.data(), 3 * std::ssize(mesh.triangles), UNDULA_INT32);
    }
  });
}
