// Bad arguments give a status and a text, and change nothing.

#include <cstring>
#include <functional>

#include "tests/c_api/fixture.hpp"

namespace undula::test {
namespace {

/// Each test's batch must end as one that met no error does.
class CErrors : public OnBackend {
 protected:
  void SetUp() override { ASSERT_OK(undula_batch_step(batch, 2)); }

  void TearDown() override {
    const CBatch untouched = start(scene);
    ASSERT_OK(undula_batch_step(untouched, 2));
    ASSERT_OK(undula_batch_step(untouched, 3));
    ASSERT_OK(undula_batch_step(batch, 3));
    EXPECT_TRUE(snapshot(batch) == snapshot(untouched));
  }

  CScene scene = scene_of(cube_scene);
  CBatch batch = start(scene);
  std::vector<float> floats = std::vector<float>(6, 1);
  undula_array six = on_host(floats);
  undula_shape shape{};
  std::int32_t number = 0;
  const char* const* texts = nullptr;
  CBuffer buffer;
};

INSTANTIATE_TEST_SUITE_P(, CErrors, testing::Values("cpu", "cuda"),
                         [](const auto& backend) { return backend.param; });

template <class Info>
Info sized() {
  Info info{};
  info.size = sizeof info;
  return info;
}

TEST_P(CErrors, NullHandles) {
  auto info = sized<undula_batch_info>();
  auto device = sized<undula_device_info>();
  auto report = sized<undula_world_report>();
  const void* bytes = nullptr;
  std::int64_t size = 0;
#define EXPECT_NEEDS_BATCH(name, ...)                                     \
  EXPECT_REFUSED(undula_batch_##name(nullptr __VA_OPT__(, ) __VA_ARGS__), \
                 "undula_batch_" #name ": the batch is null")
  EXPECT_NEEDS_BATCH(step, 1);
  EXPECT_NEEDS_BATCH(wait);
  EXPECT_NEEDS_BATCH(shape, UNDULA_POSITION, 0, &shape);
  EXPECT_NEEDS_BATCH(read, UNDULA_POSITION, floats.data(), 6);
  EXPECT_NEEDS_BATCH(write, UNDULA_POSITION, floats.data(), 6);
  EXPECT_NEEDS_BATCH(read_array, UNDULA_POSITION, 0, six);
  EXPECT_NEEDS_BATCH(write_array, UNDULA_POSITION, 0, six, nullptr);
  EXPECT_NEEDS_BATCH(view, UNDULA_POSITION, 0, buffer.out());
  EXPECT_NEEDS_BATCH(surface, 0, &six, &six);
  EXPECT_NEEDS_BATCH(read_contacts, 1, six, six, six);
  EXPECT_NEEDS_BATCH(parameter_shape, "cube.young", &shape);
  EXPECT_NEEDS_BATCH(read_parameter, "cube.velocity", six);
  EXPECT_NEEDS_BATCH(write_parameter, "cube.velocity", six, nullptr);
  EXPECT_NEEDS_BATCH(reset, &size, 1, 0);
  EXPECT_NEEDS_BATCH(reset_where, nullptr, 0);
  EXPECT_NEEDS_BATCH(snapshot, &bytes, &size);
  EXPECT_NEEDS_BATCH(restore, "bytes", 5);
  EXPECT_NEEDS_BATCH(set_stream, nullptr);
  EXPECT_NEEDS_BATCH(follow, nullptr);
  EXPECT_NEEDS_BATCH(precede, nullptr);
  EXPECT_NEEDS_BATCH(report, 0, &report);
  EXPECT_NEEDS_BATCH(get_info, &info);
  EXPECT_NEEDS_BATCH(device, &device);
  EXPECT_NEEDS_BATCH(list, UNDULA_WARNINGS, 0, &texts, &number);
  EXPECT_NEEDS_BATCH(find_body, "cube", &number);
#undef EXPECT_NEEDS_BATCH
  EXPECT_REFUSED(undula_buffer_array(nullptr, &six), "the buffer is null");
  EXPECT_REFUSED(undula_buffer_upload(nullptr, six), "the buffer is null");
  EXPECT_REFUSED(undula_buffer_download(nullptr, six), "the buffer is null");
  undula_batch* made = batch;
  EXPECT_REFUSED(undula_batch_create(nullptr, nullptr, &made), "the scene is null");
  EXPECT_EQ(made, nullptr);
  undula_batch_destroy(nullptr);
  undula_buffer_destroy(nullptr);
  undula_scene_destroy(nullptr);
  undula_mesh_destroy(nullptr);
}

TEST_P(CErrors, NullArguments) {
  const void* bytes = nullptr;
  std::int64_t size = 0;
  on_device(six);
  EXPECT_REFUSED(undula_batch_create(scene, nullptr, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_shape(batch, UNDULA_POSITION, 0, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_read(batch, UNDULA_POSITION, nullptr, 6), "is null");
  EXPECT_REFUSED(undula_batch_write(batch, UNDULA_POSITION, nullptr, 6), "is null");
  EXPECT_REFUSED(undula_batch_view(batch, UNDULA_POSITION, 0, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_parameter_shape(batch, nullptr, &shape), "is null");
  EXPECT_REFUSED(undula_batch_parameter_shape(batch, "cube.young", nullptr), "is null");
  EXPECT_REFUSED(undula_batch_read_parameter(batch, nullptr, six), "is null");
  EXPECT_REFUSED(undula_batch_write_parameter(batch, nullptr, six, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_reset(batch, nullptr, 1, 0), "is null");
  EXPECT_REFUSED(undula_batch_snapshot(batch, nullptr, &size), "is null");
  EXPECT_REFUSED(undula_batch_snapshot(batch, &bytes, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_restore(batch, nullptr, 100), "is null");
  EXPECT_REFUSED(undula_batch_report(batch, 0, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_get_info(batch, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_device(batch, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_list(batch, UNDULA_WARNINGS, 0, nullptr, &number), "is null");
  EXPECT_REFUSED(undula_batch_list(batch, UNDULA_WARNINGS, 0, &texts, nullptr), "is null");
  EXPECT_REFUSED(undula_batch_find_body(batch, nullptr, &number), "is null");
  EXPECT_REFUSED(undula_batch_find_body(batch, "cube", nullptr), "is null");
  EXPECT_REFUSED(undula_device_find(backend(), 0, nullptr), "is null");
  EXPECT_REFUSED(undula_buffer_create(backend(), 0, UNDULA_INT32, 1, nullptr), "is null");
  EXPECT_REFUSED(undula_buffer_array(last_buffer(), nullptr), "is null");
  // These mean "none".
  ASSERT_OK(undula_batch_reset(batch, nullptr, 0, 1));
  ASSERT_OK(undula_batch_surface(batch, 0, nullptr, nullptr));
}

TEST_P(CErrors, WrongArrays) {
  const std::vector<std::int32_t> counts(2);
  const std::vector<std::int32_t> members(4);
  const std::vector<float> contacts(18);
  const std::vector<std::uint8_t> flags(8, 1);
  const undula_array mask = undula_host_array(flags.data(), 2, UNDULA_UINT8);
  on_device(six);
  using Call = std::function<undula_status(undula_array)>;
  const std::pair<undula_array, Call> calls[] = {
      {six, [&](auto a) { return undula_batch_read_array(batch, UNDULA_VELOCITY, 0, a); }},
      {six, [&](auto a) { return undula_batch_write_array(batch, UNDULA_FORCE, 0, a, nullptr); }},
      {mask, [&](auto a) { return undula_batch_write_array(batch, UNDULA_FORCE, 0, six, &a); }},
      {six, [&](auto a) { return undula_batch_read_parameter(batch, "cube.velocity", a); }},
      {six, [&](auto a) { return undula_batch_write_parameter(batch, "cube.velocity", a, &mask); }},
      {mask, [&](auto a) { return undula_batch_write_parameter(batch, "cube.velocity", six, &a); }},
      {mask, [&](auto a) { return undula_batch_reset_where(batch, &a, 1); }},
      {on_host(counts),
       [&](auto a) {
         return undula_batch_read_contacts(batch, 1, a, on_host(members), on_host(contacts));
       }},
      {on_host(members),
       [&](auto a) {
         return undula_batch_read_contacts(batch, 1, on_host(counts), a, on_host(contacts));
       }},
      {on_host(contacts),
       [&](auto a) {
         return undula_batch_read_contacts(batch, 1, on_host(counts), on_host(members), a);
       }},
      {six, [&](auto a) { return undula_buffer_upload(last_buffer(), a); }},
      {six, [&](auto a) { return undula_buffer_download(last_buffer(), a); }}};
  for (const auto& [good, call] : calls) {
    SCOPED_TRACE(&call - &calls[0].second);
    const auto [data, size, type, location] = good;
    const undula_type other = type == UNDULA_INT32 ? UNDULA_FLOAT32 : UNDULA_INT32;
    EXPECT_REFUSED(call({nullptr, size, type, location}), "is null");
    EXPECT_REFUSED(call({data, size - 1, type, location}), "elements");
    EXPECT_REFUSED(call({data, size + 1, type, location}), "elements");
    EXPECT_REFUSED(call({nullptr, 0, type, location}), "elements");
    EXPECT_REFUSED(call({data, INT64_MAX, type, location}), "elements");
    EXPECT_REFUSED(call({data, -size, type, location}), "negative");
    EXPECT_REFUSED(call({data, size, other, location}), "must");
    EXPECT_REFUSED(call({data, size, 4, location}), "no undula_type");
    EXPECT_REFUSED(call({data, size, type, -1}), "no undula_location");
    if (type != UNDULA_UINT8) {
      EXPECT_REFUSED(call({static_cast<char*>(data) + 1, size, type, location}), "aligned");
    }
    if (GetParam() == "cuda") {
      EXPECT_REFUSED(call({data, size, type, UNDULA_DEVICE}), "");
    }
  }
  EXPECT_REFUSED(undula_batch_read(batch, UNDULA_POSITION, floats.data(), 3), "[2, 1, 3]");
  EXPECT_REFUSED(undula_batch_write(batch, UNDULA_POSITION, floats.data(), 3), "[2, 1, 3]");
  EXPECT_REFUSED(undula_batch_read(batch, UNDULA_STATUS, floats.data(), 2), "int32");
}

TEST_P(CErrors, NumbersAndNamesOutOfRange) {
  for (const int field : {-1, UNDULA_FIXTURE_TARGETS + 1}) {
    EXPECT_REFUSED(undula_batch_shape(batch, field, 0, &shape), "no undula_field");
    EXPECT_REFUSED(undula_batch_read(batch, field, floats.data(), 6), "no undula_field");
    EXPECT_REFUSED(undula_batch_write(batch, field, floats.data(), 6), "no undula_field");
    EXPECT_REFUSED(undula_batch_read_array(batch, field, 0, six), "no undula_field");
    EXPECT_REFUSED(undula_batch_write_array(batch, field, 0, six, nullptr), "no undula_field");
    EXPECT_REFUSED(undula_batch_view(batch, field, 0, buffer.out()), "no undula_field");
    EXPECT_REFUSED(undula_batch_list(batch, field, 0, &texts, &number), "no undula_list");
  }
  for (const int body : {-1, 1, INT32_MAX}) {
    EXPECT_REFUSED(undula_batch_shape(batch, UNDULA_MODAL, body, &shape), "body");
    EXPECT_REFUSED(undula_batch_read_array(batch, UNDULA_MODAL, body, six), "body");
    EXPECT_REFUSED(undula_batch_write_array(batch, UNDULA_MODAL, body, six, nullptr), "body");
    EXPECT_REFUSED(undula_batch_view(batch, UNDULA_VERTICES, body, buffer.out()), "body");
    EXPECT_REFUSED(undula_batch_surface(batch, body, nullptr, nullptr), "body");
    for (const int names : {UNDULA_JOINT_NAMES, UNDULA_LINK_NAMES, UNDULA_TARGET_NAMES}) {
      EXPECT_REFUSED(undula_batch_list(batch, names, body, &texts, &number), "body");
    }
  }
  auto report = sized<undula_world_report>();
  for (const std::int64_t world : {std::int64_t{-1}, std::int64_t{2}, INT64_MAX}) {
    const std::int64_t worlds[] = {0, world};
    EXPECT_REFUSED(undula_batch_reset(batch, worlds, 2, 1), "world");
    EXPECT_REFUSED(undula_batch_report(batch, world, &report), "world");
  }
  EXPECT_REFUSED(undula_batch_step(batch, -1), "step");
  EXPECT_REFUSED(undula_batch_reset(batch, nullptr, -1, 0), "negative");
  EXPECT_REFUSED(undula_batch_read_contacts(batch, -1, six, six, six), "");
  EXPECT_REFUSED(undula_batch_write(batch, UNDULA_ENERGY, floats.data(), 6), "energy");
  EXPECT_REFUSED(undula_batch_read(batch, UNDULA_PRESSURE, floats.data(), 6), "fluid");
  EXPECT_REFUSED(undula_batch_view(batch, UNDULA_VERTEX_FORCES, 0, buffer.out()), "vertex_forces");
  EXPECT_REFUSED(undula_batch_find_body(batch, "cub", &number), "'cube'");
  EXPECT_REFUSED(undula_batch_read_parameter(batch, "cube.yung", six), "'young'");
  EXPECT_REFUSED(undula_batch_parameter_shape(batch, "cube.poisson", &shape), "cannot vary");
  const std::vector<double> moduli{2e6, -1};
  EXPECT_REFUSED(undula_batch_write_parameter(batch, "cube.young", on_host(moduli), nullptr), "-1");

  std::string saved = snapshot(batch);
  EXPECT_REFUSED(undula_batch_restore(batch, saved.data(), -1), "negative");
  EXPECT_REFUSED(undula_batch_restore(batch, nullptr, 0), "snapshot");
  EXPECT_REFUSED(undula_batch_restore(batch, saved.data(), std::ssize(saved) - 1), "snapshot");
  saved[saved.size() / 2] ^= 1;
  EXPECT_REFUSED(undula_batch_restore(batch, saved.data(), std::ssize(saved)), "damaged");
}

TEST_P(CErrors, WrongOptions) {
  CBatch made;
  const auto create = [&](auto undula_batch_options::* field, auto value) {
    undula_batch_options given = options();
    given.*field = value;
    return undula_batch_create(scene, &given, made.out());
  };
  EXPECT_REFUSED(create(&undula_batch_options::backend, "gpu"), R"("cuda" or "auto", not "gpu")");
  EXPECT_REFUSED(create(&undula_batch_options::precision, UNDULA_INT32), "precision");
  EXPECT_REFUSED(create(&undula_batch_options::worlds, -1), "negative");
  EXPECT_REFUSED(create(&undula_batch_options::first_world, -1), "negative");
  EXPECT_REFUSED(create(&undula_batch_options::threads, -1), "negative");
  EXPECT_REFUSED(create(&undula_batch_options::device, -1), "negative");
  EXPECT_REFUSED(create(&undula_batch_options::reserved, 1), "newer");
  for (const std::size_t size : {0U, 13U, 1U << 30}) {
    EXPECT_REFUSED(create(&undula_batch_options::size, size), "sizeof");
  }
  auto device = sized<undula_device_info>();
  EXPECT_REFUSED(undula_device_find(backend(), 99, &device), "device 99");
  EXPECT_REFUSED(undula_buffer_create(backend(), 99, UNDULA_INT32, 1, buffer.out()), "device 99");
  EXPECT_REFUSED(undula_buffer_create(backend(), 0, 9, 1, buffer.out()), "no undula_type");
  EXPECT_REFUSED(undula_buffer_create(backend(), 0, UNDULA_INT32, -1, buffer.out()), "[-1]");
}

TEST_P(CErrors, StructsOfOlderAndNewerVersions) {
  // On the heap, where AddressSanitizer sees an access past the end.
  undula_batch_options given = options();
  given.worlds = 3;
  given.first_world = 5;
  const auto create = [&](std::size_t size, char tail, CBatch& made) {
    given.size = size;
    std::vector<char> bytes(size, tail);
    std::memcpy(bytes.data(), &given, std::min(size, sizeof given));
    return undula_batch_create(scene, reinterpret_cast<undula_batch_options*>(bytes.data()),
                               made.out());
  };
  CBatch made;
  auto info = sized<undula_batch_info>();
  ASSERT_OK(create(offsetof(undula_batch_options, first_world), 0, made));
  ASSERT_OK(undula_batch_get_info(made, &info));
  EXPECT_TRUE(info.worlds == 3 && info.first_world == 0);
  EXPECT_REFUSED(create(sizeof given + 16, 1, made), "newer");
  ASSERT_OK(create(sizeof given + 16, 0, made));

  for (const std::size_t size : {offsetof(undula_batch_info, steps_taken), sizeof info + 16}) {
    std::vector<std::int64_t> words(size / 8 + 1, -1);
    words[0] = static_cast<std::int64_t>(size);
    ASSERT_OK(undula_batch_get_info(made, reinterpret_cast<undula_batch_info*>(words.data())));
    EXPECT_TRUE(words[1] == 3 && words[2] == 5 && words.back() == -1);
    EXPECT_TRUE(size < sizeof info || words[size / 8 - 1] == 0);
  }
}

TEST_P(CErrors, ExhaustedMemory) {
  undula_device_info device = sized<undula_device_info>();
  ASSERT_OK(undula_device_find(backend(), 0, &device));
  undula_batch_options given = options();
  given.worlds = device.memory_bytes;
  CBatch made;
  EXPECT_EQ(undula_batch_create(scene, &given, made.out()), UNDULA_OUT_OF_MEMORY);
  EXPECT_THAT(undula_last_error(), testing::HasSubstr("enough for about"));
  EXPECT_EQ(undula_buffer_create(backend(), 0, UNDULA_FLOAT64, INT64_MAX, buffer.out()),
            UNDULA_OUT_OF_MEMORY);
  if (device.emulated == 0) {
    return;  // A host may promise more than it has.
  }
  EXPECT_EQ(undula_buffer_create(backend(), 0, UNDULA_UINT8, device.memory_bytes, buffer.out()),
            UNDULA_OUT_OF_MEMORY);

  // The worlds fit, but their vertices do not.
  given.worlds = 40'000;
  given.precision = UNDULA_FLOAT64;
  const CBatch large = start(scene_of(cube_scene, {"cube.resolution=20", "cube.modes=0"}), given);
  ASSERT_OK(undula_batch_shape(large, UNDULA_VERTICES, 0, &shape));
  ASSERT_GT(8 * shape.count, device.memory_bytes);
  EXPECT_EQ(undula_batch_view(large, UNDULA_VERTICES, 0, buffer.out()), UNDULA_OUT_OF_MEMORY);
  auto report = sized<undula_world_report>();
  ASSERT_OK(undula_batch_report(large, given.worlds - 1, &report));
  EXPECT_EQ(report.status, UNDULA_WORLD_OK);
}

}  // namespace
}  // namespace undula::test
