#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <undula/undula.h>

#define ASSERT_OK(call) ASSERT_EQ(call, UNDULA_OK) << undula_last_error()

/// The call fails as bad input, and its text has these words.
#define EXPECT_REFUSED(call, words) EXPECT_TRUE(undula::test::refused(call, words)) << #call

namespace undula::test {

inline testing::AssertionResult refused(undula_status status, const std::string& words) {
  const std::string text = undula_last_error();
  return testing::AssertionResult(status == UNDULA_BAD_INPUT && text.find(words) != text.npos)
         << "status " << status << ", text '" << text << "'";
}

/// For set-up that cannot go on after a failure.
inline void must(undula_status status) {
  if (status != UNDULA_OK) {
    throw std::runtime_error(undula_last_error());
  }
}

/// Destroys its handle, and converts to it.
template <class Handle, void (*Destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  Owned(Owned&& other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
  ~Owned() { Destroy(handle_); }

  operator Handle*() const { return handle_; }
  Handle** out() {
    Destroy(handle_);
    handle_ = nullptr;
    return &handle_;
  }

 private:
  Handle* handle_ = nullptr;
};

using CMesh = Owned<undula_mesh, undula_mesh_destroy>;
using CScene = Owned<undula_scene, undula_scene_destroy>;
using CBatch = Owned<undula_batch, undula_batch_destroy>;
using CBuffer = Owned<undula_buffer, undula_buffer_destroy>;

inline constexpr double g = 9.81;

/// A cube of 1 kg, 0.45 m above the ground, in two worlds.
inline constexpr const char* cube_scene = R"(
simulation = { dt = 0.002, worlds = 2 }
[[obstacle]]
name = "ground"
shape = "plane"
[[body]]
name = "cube"
shape = "box"
size = [0.1, 0.1, 0.1]
resolution = 2
modes = 6
order = 1
position = [0, 0, 0.5]
)";

inline constexpr const char* arm_model = R"(<mujoco><worldbody>
  <body name="upper"><joint name="shoulder" axis="0 0 1"/>
    <geom type="capsule" size="0.02" fromto="0 0 0 0.2 0 0"/>
  </body></worldbody></mujoco>)";

/// One driven link, which turns about the vertical.
inline constexpr const char* arm_scene = R"(
simulation = { dt = 0.01, worlds = 2 }
articulation = [{ name = "arm", model = "arm.xml" }]
drive = [{ joint = "shoulder" }]
)";

inline CScene scene_of(const char* text, const std::vector<const char*>& overrides = {}) {
  const undula_asset arm{"arm.xml", nullptr, arm_model};
  undula_scene_options options = undula_scene_defaults();
  options.text = text;
  options.overrides = overrides.data();
  options.override_count = static_cast<int>(overrides.size());
  options.assets = &arm;
  options.asset_count = 1;
  CScene scene;
  must(undula_scene_create(&options, scene.out()));
  return scene;
}

template <class Values>
undula_array on_host(const Values& values) {
  using T = typename Values::value_type;
  const undula_type type = std::is_same_v<T, double>  ? UNDULA_FLOAT64
                           : std::is_same_v<T, float> ? UNDULA_FLOAT32
                           : sizeof(T) == 4           ? UNDULA_INT32
                                                      : UNDULA_UINT8;
  return undula_host_array(values.data(), std::ssize(values), type);
}

template <class T = double>
std::vector<T> read(undula_batch* batch, undula_field field, int body = 0) {
  undula_shape shape{};
  must(undula_batch_shape(batch, field, body, &shape));
  std::vector<T> values(shape.count);
  must(undula_batch_read_array(batch, field, body, on_host(values)));
  return values;
}

inline std::vector<std::string> list(undula_batch* batch, undula_list which, int body = 0) {
  const char* const* texts = nullptr;
  std::int32_t count = 0;
  must(undula_batch_list(batch, which, body, &texts, &count));
  return {texts, texts + count};
}

inline std::string snapshot(undula_batch* batch) {
  const void* bytes = nullptr;
  std::int64_t size = 0;
  must(undula_batch_snapshot(batch, &bytes, &size));
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

/// The parameter is the backend's name, which is all that differs between the runs of a test.
class OnBackend : public testing::TestWithParam<std::string> {
 protected:
  static const char* backend() { return GetParam().c_str(); }

  static undula_batch_options options() {
    undula_batch_options options = undula_batch_defaults();
    options.backend = backend();
    options.threads = 1;
    return options;
  }

  static CBatch start(const undula_scene* scene, const undula_batch_options& given = options()) {
    CBatch batch;
    must(undula_batch_create(scene, &given, batch.out()));
    return batch;
  }

  /// A copy on the device, which lasts as long as the test.
  undula_array on_device(undula_array values) {
    CBuffer& buffer = buffers_.emplace_back();
    must(undula_buffer_create(backend(), 0, values.type, values.size, buffer.out()));
    must(undula_buffer_upload(buffer, values));
    must(undula_buffer_array(buffer, &values));
    return values;
  }

  undula_buffer* last_buffer() { return buffers_.back(); }

 private:
  std::vector<CBuffer> buffers_;
};

}  // namespace undula::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name.
#define UNDULA_C_SUITE(Suite)                                       \
  using Suite = OnBackend;                                          \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "cuda"), \
                           [](const auto& backend) { return backend.param; })
// NOLINTEND(bugprone-macro-parentheses)
