// No test here depends on how long anything takes.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace undula::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Bench : public Program {
 protected:
  json report(const std::string& arguments, int status = 0) const {
    const Outcome outcome = undula("bench --json --threads 2 " + arguments);
    EXPECT_EQ(outcome.status, status) << outcome.errors;
    return json::parse(outcome.out);
  }

  template <class T = std::string>
  static std::vector<T> column(const json& report, const char* key) {
    std::vector<T> values;
    for (const json& result : report["results"]) {
      values.push_back(result[key]);
    }
    return values;
  }

  static void expect_every_job_checked(const json& report) {
    EXPECT_THAT(column(report, "job"),
                ElementsAre("modal_update", "vertices", "tree_build", "refit", "pairs", "one_ball",
                            "fine_ball", "sixteen_balls", "bin", "sampling", "interpolation",
                            "pressure_solve", "swimmer"));
    EXPECT_EQ(report["passed"], true);
    EXPECT_EQ(report["timed"], false);
    EXPECT_FALSE(report.contains("ceilings"));
    for (const json& result : report["results"]) {
      EXPECT_LE(result["check"]["error"].get<double>(), result["check"]["tolerance"].get<double>());
      EXPECT_FALSE(result.contains("rate")) << result;
    }
  }

  void use_emulator() { environment = "UNDULA_CUDA_PLUGIN=" UNDULA_EMULATED_PLUGIN; }
  static bool has_emulator() { return !std::string_view(UNDULA_EMULATED_PLUGIN).empty(); }
};

TEST_F(Bench, EveryJobPassesItsCheckOnTheCpu) {
  expect_every_job_checked(report("--check"));
}

TEST_F(Bench, EveryJobPassesItsCheckOnTheEmulator) {
  if (!has_emulator()) {
    GTEST_SKIP() << "built without the CUDA Toolkit";
  }
  use_emulator();
  const json found = report("--check --backend cuda");
  EXPECT_EQ(found["emulated"], true);
  expect_every_job_checked(found);
}

TEST_F(Bench, RefusesToTimeTheEmulator) {
  if (!has_emulator()) {
    GTEST_SKIP() << "built without the CUDA Toolkit";
  }
  use_emulator();
  const Outcome outcome = undula("bench --backend cuda");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("is the test emulator"));
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Bench, ChoosesJobsSizesAndPrecision) {
  environment += " UNDULA_CPU_ISA=baseline";
  const json found =
      report("--check --precision double --filter tree,interp --filter modal --size 3 --size 70");
  EXPECT_THAT(column(found, "job"), ElementsAre("modal_update", "modal_update", "tree_build",
                                                "tree_build", "interpolation", "interpolation"));
  EXPECT_THAT(column<int>(found, "size"), ElementsAre(3, 70, 20, 80, 3, 70));
  EXPECT_LT(found["results"][0]["check"]["error"].get<double>(), 1e-12);
}

TEST_F(Bench, RunsOnceForSizesThatGiveTheSameMesh) {
  EXPECT_THAT(column<int>(report("--check --filter refit --size 100 --size 110"), "size"),
              ElementsAre(160));
}

TEST_F(Bench, GoesOnAfterAFailure) {
  const json found = report("--check --filter sampling --size 5e8 --size 1", 1);
  EXPECT_THAT(column(found, "status"), ElementsAre("failed", "ok"));
  EXPECT_THAT(found["results"][0]["message"].get<std::string>(), HasSubstr("memory"));
  EXPECT_EQ(found["passed"], false);
}

TEST_F(Bench, ItsTableFileAndPictureAgreeWithItsCounts) {
  const Outcome outcome =
      undula("bench --filter one_ball --size 2 --repeats 3 --threads 1 --out a.json --plot a.svg");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("one_ball +2 worlds .* body-steps/s .* \\*"));
  EXPECT_THAT(read_text(folder.path() / "a.svg"), HasSubstr(">one_ball</text>"));

  const json saved = json::parse(read_text(folder.path() / "a.json"));
  EXPECT_EQ(saved["complete"], true);
  EXPECT_EQ(saved["threads"], 1);
  const json& result = saved["results"].at(0);
  std::vector<double> seconds = result["seconds"];
  ASSERT_EQ(seconds.size(), 3);
  std::ranges::sort(seconds);
  EXPECT_EQ(result["items"], 2 * 1000);
  EXPECT_EQ(result["operations"], 2 * 1000 * 32 * 9);
  EXPECT_DOUBLE_EQ(result["rate"], 2000 / seconds[1]);
  const auto allowed = [&](const char* count, const char* ceiling) {
    return result[count].get<double>() / saved["ceilings"][ceiling].get<double>();
  };
  EXPECT_DOUBLE_EQ(result["share"], std::max(allowed("operations", "single_operations_per_second"),
                                             allowed("bytes", "copy_bytes_per_second")) /
                                        seconds[1]);
}

TEST_F(Bench, BadInputNamesItsCauseAndLosesNothing) {
  folder.write("old.json", "kept");
  for (const auto& [arguments, cause] :
       {std::pair{"--filter ball,nothing", "no job's name holds 'nothing'; the jobs are modal"},
        {"--size 0", "--size must be a whole number from 1 up"},
        {"--size 1e10", "a size must be from 1 to"},
        {"--repeats 0", "--repeats must be a whole number"},
        {"--size 2 --full", "excludes"},
        {"--check --plot a.svg", "excludes"},
        {"--plot a.png", "a.png must end in .svg"},
        {"--plot ./old.json", "--out and --plot both name"},
        {"--backend cuda", "the cuda backend is not available"},
        {"--check --out no/folder.json", "cannot write no/folder.json"}}) {
    const Outcome outcome = undula(std::string("bench --out old.json ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(read_text(folder.path() / "old.json"), "kept");
  }
}

}  // namespace
}  // namespace undula::test
