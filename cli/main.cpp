// Parses the command line, and turns failures into messages and exit statuses.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>
#include <map>

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <undula/error.hpp>
#include <undula/version.hpp>

#include "cli/commands.hpp"

namespace undula::cli {
namespace {

/// Far above any machine's cores; stops a slip from exhausting the system's threads.
constexpr int max_threads = 1024;
constexpr int max_modes = 1'000'000;
constexpr int max_resolution = 1000;
constexpr int max_repeats = 10'000;

/// NaN for text that is not a number. CLI11's own reading takes 010 as octal, refuses a count of
/// 1e6, and lets an overflow through.
double to_number(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? number : std::nan("");
}

/// `store` returns false for a value that is not `wanted`.
CLI::Option* add_checked(CLI::App& command, const std::string& name, const std::string& help,
                         const std::string& wanted,
                         const std::function<bool(const std::string&)>& store) {
  const auto read = [=](const std::string& text) {
    if (!store(text)) {
      throw InputError(fmt::format("{} must be {}, not '{}'", name, wanted, text));
    }
  };
  return command.add_option_function<std::string>(name, read, help)->take_last();
}

template <class Integer>
void add_count(CLI::App& command, const std::string& name, Integer& value, std::int64_t low,
               std::int64_t high, const std::string& help, std::string_view why = "") {
  const auto store = [&value, low, high](const std::string& text) {
    const double number = to_number(text);
    const bool fits = number >= static_cast<double>(low) && number <= static_cast<double>(high) &&
                      number == std::trunc(number);
    value = fits ? static_cast<Integer>(number) : value;
    return fits;
  };
  const std::string wanted = fmt::format("a whole number from {} to {}{}", low, high, why);
  add_checked(command, name, help, wanted, store)->type_name("N");
}

/// The ends are excluded.
void add_real(CLI::App& command, const std::string& name, double& value, const std::string& help,
              double low = 0, double high = std::numeric_limits<double>::infinity()) {
  const auto store = [&value, low, high](const std::string& text) {
    value = to_number(text);
    return low < value && value < high;
  };
  const std::string wanted = fmt::format(
      "a number above {}{}", low, std::isinf(high) ? "" : fmt::format(" and below {}", high));
  add_checked(command, name, fmt::format("{} (default {:g})", help, value), wanted, store)
      ->type_name("X");
}

template <class Value>
void add_choice(CLI::App& command, const std::string& name, Value& value,
                const std::vector<std::string>& words, const std::string& help) {
  // The words are in the order of the enumeration.
  const auto store = [&value, words](const std::string& text) {
    const auto found = std::ranges::find(words, text);
    value = found != words.end() ? static_cast<Value>(found - words.begin()) : value;
    return found != words.end();
  };
  add_checked(command, name, help, fmt::format("one of {}", fmt::join(words, ", ")), store)
      ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

void add_backend(CLI::App& command, Arguments& arguments, const std::string& help) {
  add_choice(command, "--backend", arguments.batch.backend, {"auto", "cpu", "cuda"}, help);
}

void add_precision(CLI::App& command, Arguments& arguments) {
  add_choice(command, "--precision", arguments.batch.precision, {"single", "double"},
             "Of the arithmetic (default single)");
}

/// A repeatable option of whole numbers.
CLI::Option* add_counts(CLI::App& command, const std::string& name,
                        std::vector<std::int64_t>& values, int low, const std::string& help) {
  const auto add = [&values, name, low](const std::string& text) {
    const double number = to_number(text);
    if (!(number >= low && number <= max_worlds && number == std::trunc(number))) {
      throw InputError(
          fmt::format("{} must be a whole number from {} up, not '{}'", name, low, text));
    }
    values.push_back(static_cast<std::int64_t>(number));
  };
  return command.add_option(name, help)->each(add)->take_all();
}

void add_threads(CLI::App& command, int& threads) {
  add_count(command, "--threads", threads, 0, max_threads, "CPU threads (default 0: every core)");
}

void add_scene_options(CLI::App& command, Arguments& arguments, const std::string& worlds_help) {
  command.add_option("SCENE", arguments.file, "A scene file (TOML)")->required()->type_name("");
  add_count(command, "--worlds", arguments.batch.worlds, 1, max_worlds, worlds_help,
            " (more fit in no memory)");
  command
      .add_option("--set", arguments.overrides, "Change a key, as in ball.young=2e6; repeatable")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  add_backend(command, arguments, "auto (the default) takes a GPU if one works");
  add_precision(command, arguments);
  add_threads(command, arguments.batch.threads);
}

void add_path(CLI::App& command, const std::string& name, std::optional<std::string>& path,
              bool folder, const std::string& help) {
  const auto store = [&path](const std::string& text) {
    path = text;
    return !text.empty();
  };
  add_checked(command, name, help, folder ? "the name of a folder" : "the name of a file", store)
      ->type_name(folder ? "DIR" : "FILE");
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  add_scene_options(command, arguments, "How many worlds, in place of the scene's number");
  add_path(command, "--out", arguments.out, true,
           "Folder for the results (default: a new one under results/)");
  command.add_flag("--overwrite", arguments.overwrite, "Replace results that the folder holds");
  command
      .add_flag("--resume", arguments.resume,
                "Finish a run that was stopped; SCENE may be its folder")
      ->excludes("--overwrite");
  add_path(command, "--params", arguments.params, false,
           "A CSV file of keys, with a row for each world");
  add_count(command, "--chunk", arguments.chunk, 1, max_worlds,
            "Worlds that step together (default: sized to memory and time)");
}

void add_mesh(CLI::App& command, Arguments& arguments, const std::string& help) {
  command.add_option("MESH", arguments.file, help)->required()->type_name("");
}

void add_modes_options(CLI::App& command, Arguments& arguments) {
  add_mesh(command, arguments, "A mesh of tets, a surface or a modes file");
  ModalOptions& modal = arguments.modal;
  add_real(command, "--young", arguments.material.young, "Young's modulus in Pa");
  add_real(command, "--poisson", modal.poisson, "Poisson's ratio", -1, 0.5);
  add_real(command, "--density", arguments.material.density, "In kg/m^3");
  add_real(command, "--scale", arguments.material.scale, "Metres per unit of the mesh");
  add_count(command, "--count", modal.count, 0, max_modes,
            fmt::format("How many elastic modes (default {})", modal.count));
  add_count(command, "--order", modal.order, 1, 2, "1 for linear tets, 2 (default) for quadratic");
  add_count(command, "--resolution", modal.resolution, 0, max_resolution,
            "Cells across the grid that a surface is embedded in (default 0: chosen)");
  const auto add_region = [&fix = arguments.fix](const std::string& text) {
    fix += (fix.empty() ? "" : " or ") + text;
  };
  command.add_option("--fix", "Hold a region still, as in 'x<0.001', before --scale; repeatable")
      ->each(add_region)
      ->take_all()
      ->type_name("REGION");
  add_path(command, "--out", arguments.out, false,
           "Save a modes file, which a scene can use as its mesh");
  add_path(command, "--shapes", arguments.shapes, false,
           "Save the mode shapes for ParaView (.vtu)");
  add_backend(command, arguments, "Where to solve; auto (the default) takes the CPU");
  add_threads(command, modal.threads);
  command.add_flag_callback(
      "--no-cache", [&modal] { modal.use_cache = false; }, "Neither read nor write the cache");
}

void add_collide_options(CLI::App& command, Arguments& arguments) {
  command.add_option("A", arguments.file, "A mesh file of any format")->required()->type_name("");
  command.add_option("B", arguments.second_file, "Another")->required()->type_name("");
  add_choice(command, "--tree", arguments.tree, {"lbvh", "aabb4"},
             "lbvh (the default), or the top-down four-way tree, on the CPU only");
  add_backend(command, arguments, "auto (the default) takes a GPU if one works");
  add_threads(command, arguments.batch.threads);
}

void add_replay_options(CLI::App& command, Arguments& arguments, const std::string& world_help) {
  command.add_option("DIR", arguments.file, "The results of a run")->required()->type_name("");
  add_counts(command, "--world", arguments.chosen_worlds, 0, world_help)->type_name("I");
  const auto store = [&every = arguments.every](const std::string& text) {
    every = to_number(text);
    return every > 0;
  };
  add_checked(command, "--every", "Seconds between frames (default: the run's)", "a number above 0",
              store)
      ->type_name("X");
  add_backend(command, arguments, "auto (the default) takes the run's, if it is present");
  add_threads(command, arguments.batch.threads);
}

void add_view_options(CLI::App& command, Arguments& arguments) {
  add_replay_options(command, arguments, "A world to play; repeatable (default: the first four)");
  add_path(command, "--out", arguments.out, false, "The page to write (default: DIR/view.html)");
}

void add_export_options(CLI::App& command, Arguments& arguments) {
  add_replay_options(command, arguments, "The world to export (default 0)");
  add_choice(command, "--format", arguments.format, {"gltf", "vtk"},
             "Animated glTF (the default), or VTK series for ParaView");
  add_path(command, "--out", arguments.out, false,
           "A .gltf or .glb file, or a folder for VTK (default: inside DIR)");
}

void add_bench_options(CLI::App& command, Arguments& arguments) {
  BenchmarkOptions& benchmark = arguments.benchmark;
  add_backend(command, arguments, "auto (the default) takes a GPU if one works");
  command
      .add_option("--filter", benchmark.filters, "Only the jobs whose names hold this; repeatable")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("TEXT");
  add_counts(command, "--size", benchmark.sizes, 1, "In place of each job's own sizes; repeatable")
      ->type_name("N");
  command.add_flag("--full", benchmark.full, "Add the sizes that take minutes")->excludes("--size");
  add_count(command, "--repeats", benchmark.repeats, 1, max_repeats,
            "Timed samples of each size (default: 3 to 25, by their length)");
  add_precision(command, arguments);
  add_threads(command, arguments.batch.threads);
  add_path(command, "--out", arguments.out, false, "Save the results as JSON");
  add_path(command, "--plot", arguments.plot, false, "Draw each job's rate against its size (SVG)");
  command.add_flag("--check", benchmark.check_only, "Check the jobs' results and time nothing")
      ->excludes("--plot", "--repeats", "--full");
}

Exit parse_and_run(int count, char** words) {
  Arguments arguments;
  CLI::App app("Simulates thousands of worlds of elastic bodies, on CPU cores or a GPU.", "undula");
  app.set_version_flag("--version", fmt::format("undula {}", version()));
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 done, 2 bad input, 3 some worlds failed, 1 anything else.");

  std::map<const CLI::App*, Exit (*)(const Arguments&)> actions;
  const auto add = [&](const char* name, auto action, const char* help) -> CLI::App& {
    CLI::App* command = app.add_subcommand(name, help);
    command->add_flag("--json", arguments.json, "Print one JSON object instead of the report");
    actions[command] = action;
    return *command;
  };
  add_run_options(add("run", run_command, "Simulate a scene and write the results"), arguments);
  add_view_options(add("view", view_command, "Write a page that plays worlds of a run"), arguments);
  add_export_options(add("export", export_command, "Write a world of a run as glTF or VTK"),
                     arguments);
  add_modes_options(add("modes", modes_command, "List a mesh's natural frequencies"), arguments);
  add_mesh(add("inspect", inspect_command, "Describe a mesh or an articulated model"), arguments,
           "A mesh file of any format, or an MJCF or URDF file");
  add_collide_options(
      add("collide", collide_command, "List the faces of two meshes that intersect"), arguments);
  add_scene_options(add("validate", validate_command, "Check a backend against the CPU reference"),
                    arguments, "How many worlds to compare (default: at most 8)");
  add_bench_options(add("bench", bench_command, "Measure a device on fixed jobs"), arguments);
  add("devices", devices_command, "List the devices that can run a scene");

  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    app.exit(request);  // Prints the help or the version.
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (chosen.empty() && count > 1 && words[1][0] != '-') {
      throw InputError(fmt::format("unknown command '{}'; see `undula --help`", words[1]));
    }
    throw InputError(fmt::format("{}; see `undula {}--help`", error.what(),
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return Exit::bad_input;
  }
  for (const CLI::Option* option : app.get_subcommands().front()->parse_order()) {
    arguments.given.insert(option->get_name());
  }
  return actions.at(app.get_subcommands().front())(arguments);
}

Exit report_failures(int count, char** words) {
  try {
    const Exit status = parse_and_run(count, words);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw Error("cannot write to standard output");
    }
    return status;
  } catch (const InputError& error) {
    std::fprintf(stderr, "undula: error: %s\n", error.what());
    return Exit::bad_input;
  } catch (const std::bad_alloc&) {
    std::fputs("undula: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "undula: error: %s\n", error.what());
  }
  return Exit::failed;
}

}  // namespace
}  // namespace undula::cli

int main(int count, char** words) {
  return static_cast<int>(undula::cli::report_failures(count, words));
}
