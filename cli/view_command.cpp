// `view` and `export`, which both replay worlds of a run.

#include <utility>

#include <fmt/format.h>
#include <undula/error.hpp>
#include <undula/pictures.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

void print_report(const Pictures& pictures, std::string_view label) {
  print_row("Replayed", fmt::format("world{} {}, in {}", pictures.worlds.size() == 1 ? "" : "s",
                                    fmt::join(pictures.worlds, ", "),
                                    counted(pictures.frames, "frame", "frames")));
  print_row("Device", fmt::format("{}: {}", pictures.device.backend, pictures.device.name));
  print_row("Check",
            pictures.matches_run ? "the same as the run" : "not confirmed: see the warnings");
  for (const std::filesystem::path& file : pictures.files) {
    print_row(label, file.string());
  }
}

Exit replay(const Arguments& arguments, std::string_view label,
            const std::function<Pictures(const ReplayOptions&)>& write) {
  ReplayOptions options;
  options.folder = arguments.file;
  options.out = arguments.out.value_or("");
  options.every = arguments.every;
  options.backend = arguments.batch.backend;
  options.threads = arguments.batch.threads;

  StatusLine status;
  SolveMeter meter(status);
  options.on_modal_progress = [&](const std::string& body, const ModalProgress& progress) {
    meter.show(fmt::format("body '{}'", body), progress);
  };
  if (status.enabled()) {
    options.on_progress = [&, started = false](std::int64_t done, std::int64_t all) mutable {
      if (!std::exchange(started, true)) {
        status.start_bar(0);
      }
      status.show_bar(static_cast<double>(done) / static_cast<double>(all), all);
    };
  }
  status.show("Preparing meshes and modes");
  const Pictures pictures = write(options);
  status.clear();

  for (const std::string& warning : pictures.warnings) {
    print_warning(warning);
  }
  if (arguments.json) {
    print_json({{"files", std::vector<std::string>(pictures.files.begin(), pictures.files.end())},
                {"worlds", pictures.worlds},
                {"frames", pictures.frames},
                {"failed_worlds", pictures.failed_worlds},
                {"matches_run", pictures.matches_run},
                {"backend", pictures.device.backend},
                {"device", pictures.device.name},
                {"warnings", pictures.warnings}});
  } else {
    print_report(pictures, label);
  }
  return pictures.failed_worlds == 0 ? Exit::done : Exit::worlds_failed;
}

}  // namespace

Exit view_command(const Arguments& arguments) {
  return replay(arguments, "View", [&](const ReplayOptions& options) {
    return write_view(options, arguments.chosen_worlds);
  });
}

Exit export_command(const Arguments& arguments) {
  if (arguments.chosen_worlds.size() > 1) {
    throw InputError("export takes one --world at a time");
  }
  return replay(arguments, "Open", [&](const ReplayOptions& options) {
    return export_world(options, arguments.chosen_worlds.empty() ? 0 : arguments.chosen_worlds[0],
                        arguments.format);
  });
}

}  // namespace undula::cli
