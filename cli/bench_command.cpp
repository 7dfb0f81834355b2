// `undula bench`.

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <undula/error.hpp>
#include <undula/version.hpp>

#include "cli/bench_plot.hpp"
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

/// Raise this when a key changes its meaning or goes.
constexpr int json_format = 1;

constexpr std::string_view timed_row = "{:<15}{:>21}  {:>9}  {:>7} {:<13}{:>7}  {}\n";
constexpr std::string_view untimed_row = "{:<15}{:>21}  {}\n";

const char* status_word(JobStatus status) {
  return std::array{"ok", "failed", "skipped"}[static_cast<std::size_t>(status)];
}

Json result_json(const JobResult& result) {
  Json json;
  json["job"] = result.job;
  json["version"] = result.version;
  json["size"] = result.size;
  json["size_unit"] = result.size_unit;
  json["item"] = result.item;
  json["status"] = status_word(result.status);
  if (!result.message.empty()) {
    json["message"] = result.message;
  }
  if (!result.check.empty()) {
    json["check"]["error"] = result.error;
    json["check"]["tolerance"] = result.tolerance;
    json["check"]["measure"] = result.check;
  }
  if (!result.seconds.empty()) {
    json["rate"] = result.rate;
    json["spread"] = result.spread;
    json["share"] = result.share;
    json["ceiling"] = result.ceiling;
    json["bound"] = result.bound;
    json["items"] = result.items;
    json["bytes"] = result.bytes;
    json["operations"] = result.operations;
    json["median_seconds"] = result.median_seconds;
    json["seconds"] = result.seconds;
  }
  return json;
}

Json benchmark_json(const Benchmark& benchmark, const BenchmarkOptions& options, bool complete) {
  Json json;
  json["format"] = json_format;
  json["version"] = version();
  json["backend"] = benchmark.device.backend;
  json["device"] = benchmark.device.name;
  json["emulated"] = benchmark.device.emulated;
  json["threads"] = benchmark.threads;
  json["precision"] = options.precision == Precision::float32 ? "single" : "double";
  json["timed"] = !options.check_only;
  json["complete"] = complete;
  json["passed"] = benchmark.passed();
  if (!options.check_only) {
    Json& ceilings = json["ceilings"];
    ceilings["copy_bytes_per_second"] = benchmark.ceilings.copy_bytes_per_second;
    ceilings["single_operations_per_second"] = benchmark.ceilings.single_operations_per_second;
    ceilings["double_operations_per_second"] = benchmark.ceilings.double_operations_per_second;
  }
  json["results"] = Json::array();
  for (const JobResult& result : benchmark.results) {
    json["results"].push_back(result_json(result));
  }
  return json;
}

std::string duration(double seconds) {
  if (seconds < 0.9995e-3) {
    return fmt::format("{:.3g} us", 1e6 * seconds);
  }
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", 1e3 * seconds)
                          : fmt::format("{:.3g} s", seconds);
}

std::string heading(const Benchmark& benchmark, const BenchmarkOptions& options) {
  const std::string device = describe_device(benchmark, options.precision);
  if (options.check_only) {
    return device + "\n\n" + fmt::format(untimed_row, "Job", "Size", "Result");
  }
  return fmt::format("{}\n{}\n\n", device, describe_ceilings(benchmark.ceilings)) +
         fmt::format(timed_row, "Job", "Size", "One run", "Rate", "", "Spread", "Share of ceiling");
}

std::string row(const JobResult& result) {
  const std::string_view unit = result.size_unit;
  const std::string one =
      unit == "bodies" ? std::string("body") : std::string(unit.substr(0, unit.size() - 1));
  const std::string size = counted(result.size, one, unit);
  if (result.status != JobStatus::ok) {
    return fmt::format(untimed_row, result.job, size,
                       fmt::format("{}: {}", status_word(result.status), result.message));
  }
  if (result.seconds.empty()) {
    return fmt::format(
        untimed_row, result.job, size,
        fmt::format("ok: {:.2g} of {:.2g} ({})", result.error, result.tolerance, result.check));
  }
  const double percent = 100 * result.share;
  const int decimals = percent < 0.1 ? 3 : percent < 10 ? 1 : 0;
  return fmt::format(timed_row, result.job, size, duration(result.median_seconds),
                     with_prefix(result.rate), result.item + "/s",
                     result.seconds.size() > 1 ? fmt::format("{:.1f}%", 100 * result.spread) : "",
                     fmt::format("{:>5.{}f}% of {}{}", percent, decimals, result.ceiling,
                                 result.bound ? "" : " *"));
}

std::string cannot_write(const std::string& path) {
  return fmt::format("cannot write {}: {}", path, std::strerror(errno));
}

/// Leaves what the file holds.
void check_writable(const std::optional<std::string>& path) {
  if (path && !std::ofstream(*path, std::ios::app)) {
    throw InputError(cannot_write(*path));
  }
}

void check_names(const Arguments& arguments) {
  if (!arguments.plot) {
    return;
  }
  const std::filesystem::path plot = std::filesystem::path(*arguments.plot).lexically_normal();
  if (arguments.out && plot == std::filesystem::path(*arguments.out).lexically_normal()) {
    throw InputError(fmt::format("--out and --plot both name {}", *arguments.plot));
  }
  if (plot.has_extension() && plot.extension() != ".svg" && plot.extension() != ".SVG") {
    throw InputError(fmt::format("--plot writes SVG, so {} must end in .svg", *arguments.plot));
  }
}

void write_file(const std::string& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush)) {
    throw Error(cannot_write(path));
  }
}

}  // namespace

Exit bench_command(const Arguments& arguments) {
  check_names(arguments);
  BenchmarkOptions options = arguments.benchmark;
  options.backend = arguments.batch.backend;
  options.precision = arguments.batch.precision;
  options.threads = arguments.batch.threads;
  std::FILE* table = arguments.json ? stderr : stdout;

  // The files follow every row, so that a run that is cut short keeps what it has measured.
  const auto save = [&](const Benchmark& benchmark, bool complete) {
    if (arguments.out) {
      write_file(*arguments.out, json_text(benchmark_json(benchmark, options, complete)));
    }
    if (arguments.plot) {
      write_file(*arguments.plot, plot_benchmark(benchmark, options.precision));
    }
  };
  const Benchmark benchmark = run_benchmark(options, [&](const Benchmark& so_far) {
    if (so_far.results.empty()) {
      check_writable(arguments.out);
      check_writable(arguments.plot);
      print_choice(so_far.device, so_far.device_reason);
      std::fputs(heading(so_far, options).c_str(), table);
    } else {
      std::fputs(row(so_far.results.back()).c_str(), table);
      save(so_far, false);
    }
    std::fflush(table);
  });
  save(benchmark, true);
  if (std::ranges::any_of(benchmark.results, [](const JobResult& result) {
        return !result.bound && !result.seconds.empty();
      })) {
    std::fputs("\n* Branches and latency limit this job, and neither ceiling does.\n", table);
  }
  if (arguments.json) {
    print_json(benchmark_json(benchmark, options, true));
  }
  return benchmark.passed() ? Exit::done : Exit::failed;
}

}  // namespace undula::cli
