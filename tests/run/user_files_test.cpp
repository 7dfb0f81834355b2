// Whole runs from files, in each format and in a host program that has set a locale.

#include <clocale>
#include <cstdlib>
#include <locale>
#include <map>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <gmock/gmock.h>
#include <undula/run.hpp>
#include <undula/surface.hpp>

#include "tests/io/gmsh_writer.hpp"
#include "tests/io/surface_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/text_variants.hpp"

namespace undula::test {
namespace {

/// Sets the locale of both C and C++ to one that writes 1.234,5.
class GermanLocale {
 public:
  GermanLocale() {
#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler disabler;  // glibc leaks its copy of LOCPATH.
#endif
    setenv("LOCPATH", UNDULA_TEST_LOCALES, 1);
    std::locale::global(std::locale(name));
    std::setlocale(LC_ALL, name);
    unsetenv("LOCPATH");
  }
  GermanLocale(const GermanLocale&) = delete;
  GermanLocale& operator=(const GermanLocale&) = delete;
  ~GermanLocale() { std::locale::global(std::locale::classic()); }

 private:
  static constexpr const char* name = "de_DE.UTF-8";
};

/// The cube hits a wall of the room, slides down it and meets the step.
constexpr const char* scene_text = R"([simulation]
dt = 2e-03
duration = 0.2
worlds = 2
seed = 12345
[[container]]
mesh = "ROOM"
[[obstacle]]
mesh = "ROOM"
scale = 0.25
position = [0.3125, 0, -0.3125]
[[body]]
name = "cube"
mesh = "würfel.MSH"
modes = 3
young = 1.5e+06
position = [0.375, 0, -0.0625]
[vary]
"cube.velocity.x" = { uniform = [1.5, 2.5] }
"cube.density" = { values = [1234.5] }
[output]
fields = ["position", "contact_force"]
)";

class UserFiles : public testing::Test {
 protected:
  UserFiles() {
    const TetMesh cube = make_box({0.125, 0.125, 0.125}, 2);
    folder.write("würfel.MSH", GmshWriter(cube, gmsh_flavours[0]).text());
  }

  /// The files that a run writes, by name. run.json is left without the times.
  std::map<std::string, std::string> run(const SurfaceSample& room,
                                         const std::string& text = scene_text) const {
    folder.write(room.name, room.contents);
    RunOptions options;
    options.batch.backend = BackendKind::cpu;
    options.batch.threads = 1;
    options.folder = folder.path() / "結果";
    options.if_taken = IfTaken::overwrite;
    RunResult result = run_scene(
        load_scene(folder.write("scène.TOML", replaced(text, "ROOM", room.name))), options);
    EXPECT_EQ(result.failed_worlds, 0);
    std::map<std::string, std::string> files;
    for (const std::string& name : result.files) {
      files[name] = read_text(result.folder / name);
    }
    result.seconds = {};
    files["run.json"] = to_json(result);
    return files;
  }

  const SurfaceMesh room_mesh = cube_surface({-0.5, -0.5, -0.5});
  ScratchFolder folder;
};

TEST_F(UserFiles, AContainerAndAnObstacleActAlikeInEveryFormat) {
  const auto expected = run({"room.obj", obj_text(room_mesh)});
  const std::string& forces = expected.at("contact_force.npy");
  ASSERT_NE(forces.find_first_not_of('\0', forces.find('\n') + 1), std::string::npos);
  for (const SurfaceSample& room : in_every_format(room_mesh)) {
    EXPECT_TRUE(run(room).at("position.npy") == expected.at("position.npy")) << room.name;
  }
}

TEST_F(UserFiles, AnStlContainerIsClosedDespiteRoundOffAndFlatFaces) {
  SurfaceMesh mesh = room_mesh;
  mesh.vertices.insert(mesh.vertices.end(), {{0, -0.5, -0.5}, {0.5, -0.5, 0.5000001}});
  mesh.triangles[4] = {0, 8, 5};
  mesh.triangles.insert(mesh.triangles.end(), {{8, 1, 9}, {0, 1, 8}});
  EXPECT_NO_THROW(run({"room.stl", stl_binary(mesh)}));
}

TEST_F(UserFiles, ADecimalCommaLocaleChangesNothingThatIsReadOrWritten) {
  if (std::string_view(UNDULA_TEST_LOCALES).empty()) {
    GTEST_SKIP() << "localedef or its German source was not found";
  }
  for (const SurfaceSample& room : in_every_format(room_mesh)) {
    if (!room.is_text) {
      continue;
    }
    const auto expected = run(room);
    const GermanLocale locale;
    ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    ASSERT_EQ(fmt::format("{:L}", 1234.5), "1.234,5");
    for (const auto& [name, contents] : run(room, saved_otherwise(scene_text).back().second)) {
      EXPECT_TRUE(contents == expected.at(name)) << room.name << ", " << name;
    }
  }
}

}  // namespace
}  // namespace undula::test
