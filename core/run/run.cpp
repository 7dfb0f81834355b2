// The stages of a run, which all its ranks go through together.

#include <undula/run.hpp>

#include <fmt/core.h>
#include <undula/version.hpp>

#include "core/run/chunk_runner.hpp"
#include "core/run/coordinator.hpp"
#include "core/run/params_files.hpp"
#include "core/run/plan.hpp"
#include "core/run/remote_exchange.hpp"
#include "core/run/result_folder.hpp"
#include "core/run/saved_run.hpp"
#include "core/run/shared_modes.hpp"
#include "core/run/wire.hpp"
#include "core/view/run_page.hpp"

namespace undula {
namespace {

/// Packs or unpacks what every rank learns of how the run ended.
template <class Wire, class Result>
void transfer_ending(Wire& wire, Result& result) {
  wire(result.complete, result.finished_worlds, result.resumed_worlds, result.failed_worlds);
}

class Run {
 public:
  Run(const Scene& scene, const RunOptions& options)
      : scene_(scene),
        options_(options),
        ranks_(options.ranks),
        leads_(ranks_ == nullptr || ranks_->place().rank == 0) {}

  RunResult run() {
    on_all_ranks(ranks_, [&] { plan(); });
    const std::string briefing = from_first_rank(ranks_, [&] { return brief(); });
    if (!briefing.empty()) {
      on_all_ranks(ranks_, [&] { leads_ ? check_all_worlds() : follow(briefing); });
      // All input has proved good: from here on the disk changes.
      on_all_ranks(ranks_, [&] { start(); });
      leads_ ? lead_chunks() : follow_chunks();
    }
    const std::string ending = from_first_rank(ranks_, [&] { return end(); });
    Unpacker unpacker{ending};
    transfer_ending(unpacker, result_);
    return std::move(result_);
  }

 private:
  void plan() {
    result_ = plan_run(scene_, options_);
    if (!leads_) {
      return;
    }
    folder_ = std::make_unique<ResultFolder>(options_.folder, options_.if_taken, result_.files);
    if (options_.if_taken == IfTaken::resume) {
      result_.folder = folder_->path();
      earlier_ = run_to_resume(folder_->path(), result_, options_.batch.backend);
    }
  }

  void make_batch(const Scene& scene, BackendKind backend) {
    batch_ = std::make_unique<Batch>(scene, first_batch_options(options_, backend),
                                     options_.on_modal_progress);
    describe_batch(result_, *batch_);
    layout_ = std::make_unique<Layout>(result_, schedule_of(scene_), *batch_);
    limits_ = chunk_limits(options_, *batch_, *layout_);
  }

  /// Makes the first rank's batch. Returns what the others need for theirs, or nothing if the
  /// folder holds the whole run already.
  std::string brief() {
    if (earlier_ && earlier_->result.complete) {
      result_ = earlier_->result;
      result_.resumed_worlds = result_.finished_worlds;
      return "";
    }
    const BackendKind asked = earlier_ ? earlier_->batch.backend : options_.batch.backend;
    std::string modes;
    if (ranks_ == nullptr) {
      make_batch(result_.scene, asked);
    } else {
      std::vector<std::string> warnings;
      modes = solve_modes_to_share(result_.scene, options_.batch.threads,
                                   options_.on_modal_progress, warnings);
      warn(result_, options_, warnings);
      make_batch(with_shared_modes(result_.scene, modes), asked);
    }
    if (asked != options_.batch.backend) {
      result_.device_reason = "the run that it resumes did";
    }
    if (earlier_ && earlier_->result.device.emulated != result_.device.emulated) {
      throw InputError(fmt::format("{}: cannot resume on {} what ran on {}",
                                   result_.folder.string(), result_.device.name,
                                   earlier_->result.device.name));
    }
    const BackendKind chosen = limits_.gpu ? BackendKind::cuda : BackendKind::cpu;
    return Packer()(std::string(version()), chosen, ranks_ != nullptr ? to_json(result_) : "",
                    modes)
        .bytes;
  }

  void follow(std::string_view briefing) {
    Unpacker unpacker{briefing};
    if (const auto theirs = unpacker.next<std::string>(); theirs != version()) {
      throw InputError(fmt::format("this is Undula {}, but rank 0 has {}", version(), theirs));
    }
    const auto backend = unpacker.next<BackendKind>();
    if (const auto found = differences(to_json(result_), unpacker.next<std::string>());
        !found.empty()) {
      throw InputError("its run differs from that of rank 0: " + in_brief(found));
    }
    make_batch(with_shared_modes(result_.scene, unpacker.next<std::string>()), backend);
  }

  void check_all_worlds() {
    folder_->check_space(bytes_to_write(result_, *layout_));
    batch_->check_worlds(layout_->first_world, layout_->worlds);
    warn(result_, options_, batch_->warnings());
  }

  void start() {
    result_.seconds.setup = watch_.lap();
    if (leads_) {
      open_results();
      result_.seconds.write += watch_.lap();
    }
    if (options_.on_start) {
      options_.on_start(result_);
    }
  }

  void open_results() {
    folder_->claim(bytes_to_write(result_, *layout_));
    result_.folder = folder_->path();
    if (!earlier_) {
      write_run_json(result_);  // First, so that no other file is ever there without it.
    }
    writer_ = std::make_unique<ResultWriter>(result_, *layout_);
    write_params_files(result_.scene, result_.folder);
    result_.resumed_worlds = writer_->saved_worlds();
    result_.finished_worlds = result_.resumed_worlds;
    if (writer_->lost_work()) {
      warn(result_, options_,
           {"an array of the run to resume is missing or cut short, so all worlds run again"});
    }
    if (earlier_) {
      write_run_json(result_);
    }
    sync_folder(result_.folder);
  }

  std::exception_ptr run_chunks(Exchange& exchange) {
    return failure_of(
        [&] { ChunkRunner(*batch_, *layout_, limits_, exchange, result_.seconds).run(); });
  }

  void lead_chunks() {
    Coordinator coordinator(*writer_, *layout_, options_);
    coordinator.fail(run_chunks(coordinator));
    watch_.lap();
    coordinator.wait_for_ranks();
    result_.seconds.step += watch_.lap();
    failure_ = coordinator.close();
  }

  void follow_chunks() {
    RemoteExchange exchange(options_);
    exchange.leave(run_chunks(exchange));
  }

  void write_page() {
    if (!view::has_player()) {
      return;
    }
    if (const std::string problem = view::write_run_page(result_, writer_->film());
        !problem.empty()) {
      warn(result_, options_, {problem});
    }
    if (std::error_code ignored; !exists(result_.folder / view::page_file, ignored)) {
      std::erase(result_.files, view::page_file);
    }
  }

  /// Completes the results, or else records how far the run came.
  std::string end() {
    if (writer_) {
      const std::exception_ptr unsaved = failure_of([&] { writer_->save(); });
      result_.finished_worlds = writer_->saved_worlds();
      failure_ = failure_ ? failure_ : unsaved;
      if (!failure_ && result_.finished_worlds == layout_->worlds) {
        warn(result_, options_, writer_->finish(result_, *batch_));
        write_page();
        result_.complete = true;
      }
      result_.seconds.write += watch_.lap();
      const std::exception_ptr unrecorded = failure_of([&] { write_run_json(result_); });
      if (failure_ || unrecorded) {
        std::rethrow_exception(failure_ ? failure_ : unrecorded);
      }
    }
    if (std::error_code ignored; result_.complete) {
      remove(partial_path_of(result_.folder / Journal::file_name), ignored);
    }
    Packer packer;
    transfer_ending(packer, result_);
    return packer.bytes;
  }

  const Scene& scene_;
  const RunOptions& options_;
  Ranks* ranks_;
  bool leads_;
  Stopwatch watch_;
  RunResult result_;
  std::unique_ptr<Batch> batch_;
  std::unique_ptr<Layout> layout_;
  ChunkLimits limits_;

  // Only on the first rank.
  std::unique_ptr<ResultFolder> folder_;
  std::optional<SavedRun> earlier_;
  std::unique_ptr<ResultWriter> writer_;
  std::exception_ptr failure_;
};

}  // namespace

RunResult run_scene(const Scene& scene, const RunOptions& options) {
  return Run(scene, options).run();
}

}  // namespace undula
