#include <csignal>
#include <cstdlib>
#include <thread>

#include <fmt/format.h>
#include <undula/error.hpp>
#include <undula/params.hpp>
#include <undula/ranks.hpp>
#include <undula/results.hpp>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_report.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

namespace fs = std::filesystem;

struct Job {
  Scene scene;
  RunOptions options;
};

/// The last of NAME, NAME-2, NAME-3 and so on.
fs::path latest_of(const fs::path& stem) {
  fs::path latest = stem;
  std::error_code ignored;
  for (int number = 2; fs::exists(fmt::format("{}-{}", stem.string(), number), ignored); ++number) {
    latest = fmt::format("{}-{}", stem.string(), number);
  }
  return latest;
}

Job job_of_scene(const Arguments& arguments) {
  Job job{load_scene(arguments.file, arguments.overrides), {}};
  if (arguments.params) {
    load_params(job.scene, *arguments.params, arguments.overrides);
  }
  const fs::path usual = "results" / fs::path(arguments.file).stem();
  job.options.batch = arguments.batch;
  job.options.folder = arguments.out      ? fs::path(*arguments.out)
                       : arguments.resume ? latest_of(usual)
                                          : usual;
  job.options.if_taken = arguments.resume      ? IfTaken::resume
                         : arguments.overwrite ? IfTaken::overwrite
                         : arguments.out       ? IfTaken::refuse
                                               : IfTaken::number;
  return job;
}

Job job_of_folder(const Arguments& arguments) {
  for (const char* option : {"--set", "--params", "--out"}) {
    if (arguments.given.contains(option)) {
      throw InputError(
          fmt::format("{} does not go with a folder to resume, which holds its own scene", option));
    }
  }
  SavedRun saved = read_results(arguments.file);
  Job job{std::move(saved.result.scene), {}};
  job.options.batch = arguments.batch;
  job.options.batch.first_world = saved.batch.first_world;
  if (!arguments.given.contains("--precision")) {
    job.options.batch.precision = saved.batch.precision;
  }
  job.options.folder = arguments.file;
  job.options.if_taken = IfTaken::resume;
  return job;
}

/// As a shell takes it.
std::string quoted_word(const std::string& word) {
  if (word.find_first_of(" \t'\"\\$&|;<>()*?[]{}#~!`") == word.npos) {
    return word;
  }
  std::string text = "'";
  for (const char letter : word) {
    text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return text + "'";
}

std::string how_to_resume(const fs::path& folder) {
  return fmt::format("`undula run {} --resume` finishes the run", quoted_word(folder.string()));
}

/// Open MPI binds each rank to one core or socket unless it is told not to.
void note_idle_cores(const Ranks* ranks) {
  const char* local = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (local == nullptr || std::getenv("OMPI_MCA_orte_bound_at_launch") == nullptr) {
    return;
  }
  const long used = std::strtol(local, nullptr, 10) * (ranks != nullptr ? ranks->place().cores : 1);
  if (const long cores = std::thread::hardware_concurrency(); 2 * used < cores) {
    print_note(
        fmt::format("mpirun has bound the ranks to a few of this machine's {} cores; "
                    "`mpirun --bind-to none` lets them share all",
                    cores));
  }
}

Exit lead(const Arguments& arguments, Job& job) {
  RunOptions& options = job.options;
  StatusLine status;
  SolveMeter meter(status);
  options.on_modal_progress = [&](const std::string& body, const ModalProgress& progress) {
    meter.show(fmt::format("body '{}'", body), progress);
  };
  options.on_warning = [&](const std::string& warning) {
    status.clear();
    print_warning(warning);
  };
  fs::path started;
  std::int64_t steps = 0;
  options.on_start = [&](const RunResult& result) {
    catch_interrupts();
    started = result.folder;
    steps = result.steps;
    status.clear();
    print_choice(result.device, result.device_reason);
    if (result.device.backend == "cpu" && options.batch.threads == 0) {
      note_idle_cores(options.ranks);
    }
    status.start_bar(static_cast<double>(result.resumed_worlds) /
                     static_cast<double>(result.scene.simulation.worlds));
  };
  if (status.enabled()) {
    options.on_worlds_done = [&](double done, std::int64_t worlds) {
      status.show_bar(done / static_cast<double>(worlds), steps);
    };
  }
  status.show("Preparing meshes, modes and worlds");
  RunResult result;
  try {
    result = run_scene(job.scene, options);
  } catch (const Error& error) {
    if (started.empty()) {
      throw;
    }
    throw Error(fmt::format("{}. The finished worlds are kept, and {}", error.what(),
                            how_to_resume(started)));
  }
  status.clear();

  if (!result.complete) {
    print_note(fmt::format(
        "stopped with {} finished and {} to go; {}",
        counted(result.finished_worlds, "world", "worlds"),
        counted(result.scene.simulation.worlds - result.finished_worlds, "world", "worlds"),
        how_to_resume(result.folder)));
  } else if (started.empty()) {
    print_note(fmt::format("{} is complete already", result.folder.string()));
  }
  if (arguments.json) {
    fmt::print("{}", to_json(result));
  } else if (result.complete) {
    print_report(result);
  }
  return !result.complete            ? Exit::failed
         : result.failed_worlds == 0 ? Exit::done
                                     : Exit::worlds_failed;
}

Exit run_on(Ranks* ranks, const Arguments& arguments) {
  Job job;
  on_all_ranks(ranks, [&] {
    std::error_code ignored;
    job = arguments.resume && fs::is_directory(arguments.file, ignored) ? job_of_folder(arguments)
                                                                        : job_of_scene(arguments);
  });
  job.options.ranks = ranks;
  job.options.chunk = arguments.chunk;
  job.options.should_stop = interrupted;
  if (ranks == nullptr || ranks->place().rank == 0) {
    return lead(arguments, job);
  }
  job.options.on_start = [](const RunResult&) { catch_interrupts(); };
  run_scene(job.scene, job.options);
  return Exit::done;
}

}  // namespace

Exit run_command(const Arguments& arguments) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
  const std::unique_ptr<Ranks> ranks = join_ranks();
  try {
    return run_on(ranks.get(), arguments);
  } catch (const Error&) {
    // Rank 0 has the same error, and its status is the job's. If another rank failed first, the
    // launcher would kill rank 0 before it had spoken.
    if (ranks && ranks->place().rank != 0) {
      return Exit::done;
    }
    throw;
  }
}

}  // namespace undula::cli
