// A batch's life, its steps and its state.

#include "core/c_api/handles.hpp"

namespace undula::c_api {
namespace {

// The tests compare every field's name.
static_assert(UNDULA_FIXTURE_TARGETS == static_cast<int>(Field::fixture_targets));

bool is_field(undula_field field) {
  return field >= UNDULA_POSITION && field <= UNDULA_FIXTURE_TARGETS;
}

Field to_field(undula_field field) {
  if (!is_field(field)) {
    refuse(std::to_string(field), "is no undula_field");
  }
  return static_cast<Field>(field);
}

Array to_floats(const float* values, std::int64_t count) {
  return to_array(undula_host_array(values, count, UNDULA_FLOAT32), "`values`");
}

undula_batch make_batch(const Scene& scene, const undula_batch_options& options) {
  require_unset(options.reserved);
  if (options.device < 0) {
    refuse("the device's index", "is negative");
  }
  undula_batch made{Batch(scene, {.backend = to_backend(options.backend),
                                  .precision = to_precision(options.precision),
                                  .worlds = options.worlds,
                                  .first_world = options.first_world,
                                  .threads = options.threads,
                                  .device = options.device})};
  if (options.stream != nullptr) {
    made.batch.set_stream(options.stream);
  }
  return made;
}

}  // namespace
}  // namespace undula::c_api

using namespace undula::c_api;
using undula::Batch;
using undula::Field;

undula_status undula_batch_create(const undula_scene* scene, const undula_batch_options* options,
                                  undula_batch** batch) {
  return create(__func__, batch, [&] {
    return make_batch(require(scene, "the scene").scene,
                      read_options(options, undula_batch_defaults()));
  });
}

void undula_batch_destroy(undula_batch* batch) {
  delete batch;
}

undula_status undula_batch_step(undula_batch* batch, int64_t count) {
  return guard(__func__, [&] { batch_of(batch).step(count); });
}

undula_status undula_batch_wait(undula_batch* batch) {
  return guard(__func__, [&] { batch_of(batch).wait(); });
}

const char* undula_field_name(undula_field field) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a literal.
  return is_field(field) ? undula::field_name(static_cast<Field>(field)).data() : "unknown";
}

undula_status undula_batch_shape(const undula_batch* batch, undula_field field, int32_t body,
                                 undula_shape* shape) {
  return guard(__func__, [&] {
    const Batch& own = batch_of(batch);
    require(shape, "`shape`") =
        to_shape(own.worlds(), own.shape(to_field(field), body), own.element_type(to_field(field)));
  });
}

undula_status undula_batch_read(undula_batch* batch, undula_field field, float* values,
                                int64_t count) {
  return guard(__func__,
               [&] { batch_of(batch).read_array(to_field(field), to_floats(values, count)); });
}

undula_status undula_batch_write(undula_batch* batch, undula_field field, const float* values,
                                 int64_t count) {
  return guard(__func__,
               [&] { batch_of(batch).write_array(to_field(field), to_floats(values, count)); });
}

undula_status undula_batch_read_array(undula_batch* batch, undula_field field, int32_t body,
                                      undula_array values) {
  return guard(__func__, [&] {
    batch_of(batch).read_array(to_field(field), to_array(values, "`values`"), body);
  });
}

undula_status undula_batch_write_array(undula_batch* batch, undula_field field, int32_t body,
                                       undula_array values, const undula_array* mask) {
  return guard(__func__, [&] {
    batch_of(batch).write_array(to_field(field), to_array(values, "`values`"), body,
                                to_optional_array(mask, "the mask"));
  });
}

undula_status undula_batch_view(undula_batch* batch, undula_field field, int32_t body,
                                undula_buffer** view) {
  return create(__func__, view,
                [&] { return undula_buffer{batch_of(batch).view(to_field(field), body)}; });
}

undula_status undula_batch_read_contacts(undula_batch* batch, int32_t capacity, undula_array counts,
                                         undula_array members, undula_array values) {
  return guard(__func__, [&] {
    batch_of(batch).read_contacts({capacity, to_array(counts, "`counts`"),
                                   to_array(members, "`members`"), to_array(values, "`values`")});
  });
}

undula_status undula_batch_parameter_shape(const undula_batch* batch, const char* key,
                                           undula_shape* shape) {
  return guard(__func__, [&] {
    const Batch& own = batch_of(batch);
    require(shape, "`shape`") =
        to_shape(own.worlds(), own.parameter_shape(require_text(key, "the key")),
                 own.element_type(Field::position));
  });
}

undula_status undula_batch_read_parameter(undula_batch* batch, const char* key,
                                          undula_array values) {
  return guard(__func__, [&] {
    batch_of(batch).read_parameter(require_text(key, "the key"), to_array(values, "`values`"));
  });
}

undula_status undula_batch_write_parameter(undula_batch* batch, const char* key,
                                           undula_array values, const undula_array* mask) {
  return guard(__func__, [&] {
    batch_of(batch).write_parameter(require_text(key, "the key"), to_array(values, "`values`"),
                                    to_optional_array(mask, "the mask"));
  });
}

undula_status undula_batch_reset(undula_batch* batch, const int64_t* worlds, int64_t count,
                                 int32_t redraw) {
  return guard(__func__,
               [&] { batch_of(batch).reset(to_span(worlds, count, "`worlds`"), redraw != 0); });
}

undula_status undula_batch_reset_where(undula_batch* batch, const undula_array* mask,
                                       int32_t redraw) {
  return guard(__func__, [&] {
    batch_of(batch).reset_where(to_optional_array(mask, "the mask"), redraw != 0);
  });
}

undula_status undula_batch_snapshot(undula_batch* batch, const void** bytes, int64_t* size) {
  return guard(__func__, [&] {
    require(bytes, "`bytes`");
    require(size, "`size`");
    std::vector<std::byte> snapshot = batch_of(batch).snapshot();
    batch->snapshot = std::move(snapshot);
    *bytes = batch->snapshot.data();
    *size = std::ssize(batch->snapshot);
  });
}

undula_status undula_batch_restore(undula_batch* batch, const void* bytes, int64_t size) {
  return guard(__func__, [&] {
    batch_of(batch).restore(to_span(static_cast<const std::byte*>(bytes), size, "the snapshot"));
  });
}

undula_status undula_batch_set_stream(undula_batch* batch, undula_stream stream) {
  return guard(__func__, [&] { batch_of(batch).set_stream(stream); });
}

undula_status undula_batch_follow(undula_batch* batch, undula_stream other) {
  return guard(__func__, [&] { batch_of(batch).follow(other); });
}

undula_status undula_batch_precede(undula_batch* batch, undula_stream other) {
  return guard(__func__, [&] { batch_of(batch).precede(other); });
}
