// The real program, under signals, a limit on its files, and mpirun.

#include <spawn.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "tests/cli/program.hpp"
#include "tests/run/sweeps.hpp"

namespace undula::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;

/// On this machine alone, over shared memory and the loopback.
constexpr const char* mpirun =
    " OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader "
    "OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_odls_base_sigkill_timeout=0 "
    "ASAN_OPTIONS=detect_leaks=0 '" UNDULA_MPIRUN "' --oversubscribe --bind-to none -n ";

/// Sixty chunks, which take some tenths of a second in all.
constexpr const char* sweep =
    "run scene.toml --worlds 1200 --chunk 20 --threads 1 --set cube.position.z=0.06 ";

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

class Survival : public Program {
 protected:
  /// Starts the sweep in "out", and does not wait.
  pid_t start() const {
    std::string command = "cd '" + folder.path().string() + "' && exec env " + environment +
                          " '" UNDULA_PROGRAM "' " + sweep + "--out out --resume >log 2>&1";
    std::string shell = "sh";
    std::string option = "-c";
    std::array<char*, 4> words{shell.data(), option.data(), command.data(), nullptr};
    pid_t child = 0;
    if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, words.data(), environ) != 0) {
      throw std::runtime_error("cannot start a shell");
    }
    return child;
  }

  /// Returns once the run has written that many more worlds, or has ended.
  void wait_for_worlds(pid_t child, std::uintmax_t more) const {
    const auto written = [&] {
      constexpr std::uintmax_t world_bytes = 11 * 3 * sizeof(float);
      std::error_code error;
      const std::uintmax_t bytes = file_size(out / "position.npy.partial", error);
      return error ? 0 : bytes / world_bytes;
    };
    siginfo_t ended{};
    for (const std::uintmax_t goal = written() + more; written() < goal && ended.si_pid == 0;) {
      std::this_thread::sleep_for(500us);
      waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
  }

  static int end(pid_t child, int signal) {
    kill(child, signal);
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  void run_whole() const { ASSERT_EQ(undula(std::string(sweep) + "--out whole").status, 0); }

  /// Returns the worlds that were kept.
  std::int64_t resume() const {
    const Outcome outcome = undula("run out --resume");
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    expect_same_results(out, whole);
    return read_results(out).result.resumed_worlds;
  }

  fs::path out = folder.path() / "out";
  fs::path whole = folder.path() / "whole";
};

TEST_F(Survival, KillsAtRandomMomentsChangeNoByte) {
  const auto began = std::chrono::steady_clock::now();
  run_whole();
  const auto length = std::chrono::steady_clock::now() - began;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int round = 0; round < 3; ++round) {
    fs::remove_all(out);
    for (int kills = 0; kills < 2; ++kills) {
      const pid_t child = start();
      std::this_thread::sleep_for(std::uniform_real_distribution(0.0, 0.9)(random) * length);
      end(child, SIGKILL);
    }
    EXPECT_EQ(undula(std::string(sweep) + "--out out --resume").status, 0);
    expect_same_results(out, whole);
  }
}

TEST_F(Survival, AKillAtAnySyncOrRenamingLeavesNoTrace) {
  const std::string run = "run scene.toml --chunk 2 --threads 1 --out ";
  ASSERT_EQ(undula(run + "whole").status, 0);
  const std::string usual = environment;
  int kills = 0;
  for (;; ++kills) {
    SCOPED_TRACE("call " + std::to_string(kills));
    fs::remove_all(out);
    environment += " ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='" UNDULA_KILL_AT_CALL
                   "' UNDULA_SPARED_CALLS=" +
                   std::to_string(kills);
    const int status = undula(run + "out").status;
    environment = usual;
    if (status == 0) {
      break;
    }
    ASSERT_THAT(status, testing::AnyOf(-1, 128 + SIGKILL));  // As the shell passes it on.
    ASSERT_EQ(undula(run + "out --resume").status, 0);
    expect_same_results(out, whole);
    EXPECT_EQ(exists(out / "view.html"), exists(whole / "view.html"));
  }
  EXPECT_GE(kills, 2 * std::ssize(contents_of(whole)));  // Each file is synced and renamed.
}

TEST_F(Survival, ARunKeepsOthersOutAndAKillKeepsItsFinishedChunks) {
  run_whole();
  const pid_t child = start();
  wait_for_worlds(child, 40);
  kill(child, SIGSTOP);
  EXPECT_THAT(undula("run out --resume").errors, HasSubstr("another run is writing"));
  std::this_thread::sleep_for(300ms);  // The time between two saves.
  kill(child, SIGCONT);
  wait_for_worlds(child, 60);
  ASSERT_EQ(end(child, SIGKILL), -1);
  EXPECT_FALSE(read_results(out).result.complete);
  EXPECT_GE(resume(), 20);
}

TEST_F(Survival, AnInterruptStopsCleanlyAndSaysHowToResume) {
  run_whole();
  const pid_t child = start();
  wait_for_worlds(child, 40);
  EXPECT_EQ(end(child, SIGINT), 1);
  EXPECT_THAT(read_text(folder.path() / "log"), HasSubstr("`undula run out --resume`"));
  const std::int64_t finished = read_results(out).result.finished_worlds;
  EXPECT_GE(finished, 40);
  EXPECT_EQ(resume(), finished);
  EXPECT_THAT(undula("run out --resume").errors, HasSubstr("out is complete already"));
}

TEST_F(Survival, ASignalThatComesTwiceAtOnceIsOneRequestToStop) {
  const pid_t child = start();
  wait_for_worlds(child, 40);
  for (const auto until = std::chrono::steady_clock::now() + 20ms;
       std::chrono::steady_clock::now() < until; std::this_thread::sleep_for(100us)) {
    kill(child, SIGTERM);
  }
  EXPECT_EQ(end(child, 0), 1);
}

TEST_F(Survival, AFullDiskKeepsTheChunksThatFit) {
  run_whole();
  const std::string usual = std::exchange(environment, "ulimit -f 128 && " + environment);
  const Outcome outcome = undula(std::string(sweep) + "--out out");
  environment = usual;
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors,
              HasSubstr("cannot write: File too large. The finished worlds are kept"));
  EXPECT_GE(resume(), 100);
}

TEST_F(Survival, ParamsGiveAWorldForEachRowAndResumeTakesTheLatestFolder) {
  folder.write("p.csv", "Throws\ncube.velocity.y;cube.density\n0,5;900\n-1;1100\n");
  EXPECT_EQ(undula("run scene.toml").status, 0);
  EXPECT_EQ(undula("run scene.toml --params p.csv").status, 0);
  EXPECT_THAT(read_csv(folder.path() / "results/scene-2/summary.csv").at("cube.density"),
              testing::ElementsAre("900", "1100"));
  EXPECT_EQ(Array(folder.path() / "results/scene-2/velocity.npy").at({0, 0, 0, 1}), 0.5);
  EXPECT_THAT(undula("run scene.toml --params p.csv --resume").errors,
              HasSubstr("scene-2 is complete"));
  EXPECT_EQ(undula("run scene.toml --resume").status, 2);
  EXPECT_EQ(undula("run scene.toml --resume --overwrite").status, 2);
  EXPECT_THAT(undula("run scene.toml --params none.csv").errors,
              HasSubstr("none.csv: cannot read"));
}

TEST_F(Survival, UnderALauncherWithoutThePluginItRefusesToRunCopies) {
  environment += " OMPI_COMM_WORLD_SIZE=2 UNDULA_MPI_PLUGIN=none.so";
  const Outcome outcome = undula("run scene.toml --out out");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("the MPI plug-in does not load"));
  EXPECT_FALSE(exists(out));
  environment += " UNDULA_MPI=off";
  EXPECT_EQ(undula("run scene.toml --out out").status, 0);
}

class UnderMpi : public Survival {
 protected:
  void SetUp() override {
    if (std::string_view(UNDULA_MPIRUN).empty()) {
      GTEST_SKIP() << "Open MPI was not found";
    }
  }

  /// `before` is the number of ranks, and whatever else precedes the program.
  Outcome launch(const std::string& before, const std::string& arguments) {
    const std::string usual = std::exchange(environment, environment + mpirun + before);
    Outcome outcome = undula(arguments);
    environment = usual;
    return outcome;
  }
};

TEST_F(UnderMpi, TwoRanksWriteTheBytesOfOneSolveModesOnceAndSpeakOnce) {
  run_whole();
  // Each rank has a cache of its own, as on machines that share no disk.
  const Outcome outcome =
      launch(R"(2 sh -c 'UNDULA_CACHE_DIR=cache$OMPI_COMM_WORLD_RANK exec "$0" "$@"')",
             std::string(sweep) + "--out out --json");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  expect_same_results(out, whole);
  EXPECT_EQ(outcome.out, read_text(out / "run.json"));
  EXPECT_EQ(read_results(out).result.ranks, 2);
  EXPECT_EQ(count_of(outcome.errors, "using the cpu backend"), 1U);
  EXPECT_TRUE(exists(folder.path() / "cache0"));
  EXPECT_FALSE(exists(folder.path() / "cache1"));
}

TEST_F(UnderMpi, AnotherNumberOfRanksResumes) {
  run_whole();
  const pid_t child = start();
  wait_for_worlds(child, 40);
  end(child, SIGTERM);
  EXPECT_EQ(launch("3", "run out --resume").status, 0);
  EXPECT_GE(read_results(out).result.resumed_worlds, 40);
  expect_same_results(out, whole);
}

TEST_F(UnderMpi, TheStatusAndTheMessageAreThoseOfOneProcess) {
  const Outcome bad = launch("2", "run scene.toml --set cube.yung=1");
  EXPECT_EQ(bad.status, 2);
  EXPECT_EQ(count_of(bad.errors, "did you mean 'young'?"), 1U);
  EXPECT_EQ(launch("2", "run scene.toml --set cube.velocity.y=1e30").status, 3);
}

TEST_F(UnderMpi, RanksOfTheCudaBackendAgreeToo) {
  if (std::string_view(UNDULA_EMULATED_PLUGIN).empty()) {
    GTEST_SKIP() << "there is no CUDA plug-in";
  }
  environment = "UNDULA_CUDA_PLUGIN='" UNDULA_EMULATED_PLUGIN "'";
  const std::string run = "run scene.toml --backend cuda --set simulation.duration=0.01 --out ";
  ASSERT_EQ(undula(run + "whole").status, 0);
  EXPECT_EQ(launch("2", run + "out --chunk 1").status, 0);
  expect_same_results(out, whole);
}

}  // namespace
}  // namespace undula::test
