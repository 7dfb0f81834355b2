#include <fcntl.h>
#include <unistd.h>

#include <array>

#include <nlohmann/json.hpp>
#include <undula/undula.hpp>

#include "tests/cli/program.hpp"

namespace undula::test {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

class Commands : public Program {
 protected:
  /// Parsing fails if standard output holds anything but the one object.
  json ask(const std::string& arguments, int status = 0) const {
    const Outcome outcome = undula(arguments + " --json");
    EXPECT_EQ(outcome.status, status) << outcome.errors;
    return json::parse(outcome.out);
  }
};

TEST_F(Commands, VersionAndHelp) {
  EXPECT_EQ(undula("--version").out, "undula " + std::string(version()) + "\n");
  const Outcome help = undula("run --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--overwrite"));
}

TEST_F(Commands, RunPrintsRunJsonAndObeysItsOptions) {
  json result =
      ask("run --set cube.young=2e6 scene.toml --set simulation.duration=0.02 --out a/b "
          "--worlds 1e1 --backend cpu --precision double --threads 1");
  EXPECT_EQ(result, json::parse(read_text(folder.path() / "a/b/run.json")));
  for (const char* key : {"format", "version", "device"}) {
    EXPECT_TRUE(result.contains(key)) << key;
  }
  for (const char* key : {"setup", "step", "write"}) {
    EXPECT_TRUE(result["seconds"][key].is_number()) << key;
  }
  EXPECT_EQ(result["backend"], "cpu");
  EXPECT_EQ(result["worlds"], 10);
  EXPECT_EQ(result["bodies"], json::array({"cube"}));
  EXPECT_EQ(result["steps"], 10);
  EXPECT_EQ(result["failed_worlds"], 0);
  EXPECT_EQ(result["resumed_worlds"], 0);
  EXPECT_EQ(result["complete"], true);
  EXPECT_EQ(result["scene"]["body"][0]["young"], 2e6);
  const Array position(folder.path() / "a/b/position.npy");
  EXPECT_EQ(position.type, "<f8");
  EXPECT_THAT(position.shape, testing::ElementsAre(10, 3, 1, 3));
}

TEST_F(Commands, RunWithoutOutMakesANewFolderEachTime) {
  const Outcome first = undula("run scene.toml");
  EXPECT_THAT(first.out, HasSubstr("3 worlds"));
  EXPECT_THAT(first.out, HasSubstr("body-steps per second"));
  EXPECT_THAT(first.out, HasSubstr("results/scene\n"));
  EXPECT_THAT(first.errors, HasSubstr("using the cpu backend"));
  const auto kept = contents_of(folder.path() / "results/scene");
  EXPECT_THAT(undula("run scene.toml --worlds 1").out, HasSubstr("results/scene-2\n"));
  EXPECT_EQ(contents_of(folder.path() / "results/scene"), kept);
}

TEST_F(Commands, FailedWorldsGiveStatusThreeAndWholeResults) {
  const std::string arguments = "run scene.toml --set 'vary.cube.velocity.y={values=[0, 1e30]}'";
  json result = ask(arguments, 3);
  EXPECT_EQ(result["failed_worlds"], 1);
  EXPECT_EQ(result["complete"], true);
  EXPECT_THAT(undula(arguments).errors, HasSubstr("warning: world 1 failed"));
}

TEST_F(Commands, AFailedWriteGivesStatusOneAndAnIncompleteRun) {
  environment = "trap '' XFSZ && ulimit -f 64 && " + environment;  // Stands in for a full disk.
  const Outcome outcome = undula("run scene.toml --set cube.modes=0 --worlds 1000 --out out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr(".npy: cannot write"));
  const auto files = contents_of(folder.path() / "out");
  for (const auto& [name, contents] : files) {
    EXPECT_TRUE(name == "run.json" || name.ends_with(".partial")) << name;
  }
  EXPECT_EQ(json::parse(files.at("run.json"))["complete"], false);
}

TEST_F(Commands, TheProgressBarAppearsOnlyOnATerminal) {
  environment += " TERM=xterm";
  EXPECT_THAT(undula("run scene.toml").errors, Not(HasSubstr("\r")));

  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
    GTEST_SKIP() << "this machine has no pseudo-terminals";
  }
  EXPECT_EQ(undula(std::string("run scene.toml 2>") + ptsname(terminal)).status, 0);
  std::string shown;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(terminal, block.data(), block.size())) > 0;) {
    shown.append(block.data(), count);
  }
  close(terminal);
  EXPECT_THAT(shown, HasSubstr("#] 100%  step 50 of 50"));
}

TEST_F(Commands, ModesPassesItsOptionsToTheSolver) {
  json result =
      ask("modes cube.msh --young 4e6 --poisson 0.2 --density 500 --scale 0.1 --count 5 --order 1 "
          "--threads 1 --backend cpu --no-cache");
  const ModalBasis basis =
      compute_modes(read_mesh(folder.path() / "cube.msh").mesh,
                    {.poisson = 0.2, .count = 5, .order = 1, .use_cache = false});
  EXPECT_EQ(result["frequencies_hz"], frequencies_hz(basis, 4e6, 500, 0.1));
  EXPECT_NEAR(result["mass"].get<double>(), 0.5, 1e-12);  // Rounding.
  EXPECT_EQ(result["unknowns"], 3 * 8);
  EXPECT_EQ(ask("modes cube.msh --count 5")["unknowns"], 3 * (8 + 18));  // Corners and edges.
  EXPECT_THAT(undula("modes cube.msh --count 5").out, HasSubstr("Mode 5"));
}

TEST_F(Commands, InspectDescribesAMesh) {
  json result = ask("inspect cube.msh");
  EXPECT_EQ(result["tets"], 5);
  EXPECT_EQ(result["triangles"], 12);
  EXPECT_NEAR(result["volume"].get<double>(), 1, 1e-12);  // Rounding.
  EXPECT_EQ(result["warnings"], json::array());
  EXPECT_THAT(undula("inspect cube.msh").out, HasSubstr("1 x 1 x 1"));
}

TEST_F(Commands, InspectDescribesAnArticulatedModel) {
  folder.write("arm.xml", R"(<mujoco><worldbody><geom name="floor" type="plane"/>
    <body name="arm"><joint name="elbow" type="slide" range="0 2"/><geom size="1" mass="3"/></body>
    </worldbody></mujoco>)");
  json result = ask("inspect arm.xml");
  EXPECT_EQ(result["mass"], 3);
  EXPECT_EQ(result["dofs"], 1);
  EXPECT_EQ(result["links"][0]["shapes"][0]["radius"], 1);
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("floor"));
  EXPECT_THAT(undula("inspect arm.xml").out, HasSubstr("elbow: slide, 0 to 2 m"));
}

TEST_F(Commands, DevicesListsTheCpuAndSaysWhyThereIsNoGpu) {
  json result = ask("devices");
  ASSERT_EQ(result["devices"].size(), 1U);
  EXPECT_EQ(result["devices"][0]["backend"], "cpu");
  EXPECT_THAT(undula("devices").out, HasSubstr(result["cuda_problem"].get<std::string>()));
}

TEST_F(Commands, ValidateListsStagesWithinTheirTolerances) {
  json result = ask("validate scene.toml --backend cpu --worlds 2 --set cube.position.z=0.06");
  EXPECT_EQ(result["passed"], true);
  EXPECT_EQ(result["worlds"], 2);
  std::vector<std::string> names;
  for (json& stage : result["stages"]) {
    names.push_back(stage["name"]);
    EXPECT_LE(stage["error"].get<double>(), stage["tolerance"].get<double>());
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"modal", "lbvh", "contacts"}));
}

TEST_F(Commands, TheEmulatedPluginRunsLikeTheCpuAndIsNeverTimed) {
  if (std::string_view(UNDULA_EMULATED_PLUGIN).empty()) {
    GTEST_SKIP() << "built without the CUDA Toolkit";
  }
  environment += "'" UNDULA_EMULATED_PLUGIN "'";
  const std::string run = "run scene.toml --set cube.position.z=0.06";
  json result = ask(run + " --backend cuda --out cuda");
  EXPECT_EQ(result["backend"], "cuda");
  EXPECT_THAT(result["device"].get<std::string>(), HasSubstr("emulated"));
  EXPECT_TRUE(result["body_steps_per_second"].is_null());
  EXPECT_THAT(undula(run + " --backend cuda --worlds 1").out, Not(HasSubstr("per second")));

  ask(run + " --backend cpu --precision double --out cpu");
  constexpr double tolerance = 1e-3;  // m; what the backends promise through a first bounce.
  EXPECT_THAT(Array(folder.path() / "cuda/position.npy").numbers,
              Pointwise(DoubleNear(tolerance), Array(folder.path() / "cpu/position.npy").numbers));
  EXPECT_EQ(ask("devices")["devices"].back()["emulated"], true);
}

TEST_F(Commands, ModesOnTheEmulatedPluginAreThoseOfTheCpu) {
  if (std::string_view(UNDULA_EMULATED_PLUGIN).empty()) {
    GTEST_SKIP() << "built without the CUDA Toolkit";
  }
  environment += "'" UNDULA_EMULATED_PLUGIN "'";
  const auto hertz = [&](const std::string& backend) -> std::vector<double> {
    return ask("modes cube.msh --count 4 --backend " + backend)["frequencies_hz"];
  };
  const std::vector<double> cpu = hertz("cpu");
  ASSERT_EQ(cpu.size(), 4U);
  EXPECT_THAT(hertz("cuda"), Pointwise(DoubleNear(1e-9 * cpu[0]), cpu));  // Both converge to 1e-9.
}

class Examples : public Commands {
 protected:
  void expect_no_warnings(const std::string& options) const {
    for (const auto& file : std::filesystem::directory_iterator(UNDULA_EXAMPLES)) {
      if (file.path().extension() == ".toml") {
        json result = ask("run '" + file.path().string() + "' " + options);
        EXPECT_LT(result["max_strain"].get<double>(), linear_strain_limit) << file;
        EXPECT_EQ(result["stiff_worlds"], 0) << file;
      }
    }
  }
};

using SlowExamples = Examples;

TEST_F(Examples, EachStartsWithoutAWarningAboutItsPhysics) {
  expect_no_warnings("--worlds 4 --set simulation.duration=0.02");
}

TEST_F(SlowExamples, EachRunsWithoutAWarningAboutItsPhysics) {
  expect_no_warnings("--worlds 4");
}

}  // namespace
}  // namespace undula::test
