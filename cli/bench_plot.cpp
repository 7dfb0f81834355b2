#include "cli/bench_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "cli/terminal.hpp"

namespace undula::cli {
namespace {

// In pixels.
constexpr int panel_width = 300;
constexpr int panel_height = 220;
constexpr int columns = 4;
constexpr int heading_height = 92;
constexpr double left = 62;
constexpr double right = 280;
constexpr double top = 42;
constexpr double bottom = 172;

constexpr std::string_view style = R"(<style>
text { font: 11px sans-serif; fill: #444 }
.title { font-size: 16px; font-weight: bold; fill: #111 }
.job { font-size: 13px; font-weight: bold; fill: #111 }
.value { fill: #1f5fa8 }
.halo { stroke: white; stroke-width: 4 }
.grid { stroke: #ddd }
.rate { stroke: #1f5fa8; stroke-width: 2; fill: none }
.ceiling { stroke: #c2571a; stroke-width: 1.5; stroke-dasharray: 5 3; fill: none }
circle { fill: #1f5fa8 }
</style>
)";

using Rows = std::vector<const JobResult*>;

/// Logarithmic.
struct Axis {
  double low;
  double high;
  double start;  ///< In pixels, as is the next.
  double end;

  double operator()(double value) const {
    return start + (end - start) * std::log(value / low) / std::log(high / low);
  }
};

std::string text_at(double x, double y, std::string_view words, std::string_view anchor = "start",
                    std::string_view kind = "") {
  std::string escaped;
  for (const char letter : words) {
    escaped += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>)"
                     "\n",
                     x, y, anchor, kind, escaped);
}

std::string line(std::string_view kind, std::string_view points) {
  return fmt::format("<polyline class=\"{}\" points=\"{}\"/>\n", kind, points);
}

std::string point(double x, double y) {
  return fmt::format("{:.1f},{:.1f} ", x, y);
}

/// Where a job is bound by neither, its ceiling would dwarf it.
double highest(const JobResult& row) {
  const double fastest = row.items / std::ranges::min(row.seconds);
  return row.bound ? std::max(fastest, row.rate / row.share) : fastest;
}

double lowest(const JobResult& row) {
  const double slowest = row.items / std::ranges::max(row.seconds);
  return row.bound ? std::min(slowest, row.rate / row.share) : slowest;
}

/// From one power of ten to another.
Axis rate_axis(const Rows& rows) {
  constexpr double room_for_labels = 1.3;
  double low = lowest(*rows[0]);
  double high = 0;
  for (const JobResult* row : rows) {
    low = std::min(low, lowest(*row));
    high = std::max(high, room_for_labels * highest(*row));
  }
  return {std::pow(10, std::floor(std::log10(low))), std::pow(10, std::ceil(std::log10(high))),
          bottom, top};
}

std::string draw_panel(Rows rows) {
  constexpr double margin = 2;
  std::ranges::sort(rows, {}, &JobResult::size);
  const JobResult& first = *rows.front();
  const Axis x{static_cast<double>(first.size) / margin,
               static_cast<double>(rows.back()->size) * margin, left, right};
  const Axis y = rate_axis(rows);
  std::string svg = text_at(left, 18, first.job, "start", "job") +
                    text_at(left, 32, first.item + " per second") +
                    text_at((left + right) / 2, bottom + 31, first.size_unit, "middle");
  for (long decade = 0; decade <= std::lround(std::log10(y.high / y.low)); ++decade) {
    const double rate = y.low * std::pow(10, decade);
    svg += line("grid", point(left, y(rate)) + point(right, y(rate))) +
           text_at(left - 6, y(rate) + 4, with_prefix(rate), "end");
  }
  std::string rates;
  std::string ceilings;
  std::string marks;
  for (const JobResult* row : rows) {
    const double at = x(static_cast<double>(row->size));
    const auto [fastest, slowest] = std::ranges::minmax(row->seconds);
    svg += line("grid", point(at, top) + point(at, bottom)) +
           text_at(at, bottom + 15, with_prefix(static_cast<double>(row->size)), "middle");
    rates += point(at, y(row->rate));
    const double ceiling = y(row->rate / row->share);
    ceilings += point(at - 10, ceiling) + point(at + 10, ceiling);
    const std::string label = with_prefix(row->rate);
    marks += line("rate", point(at, y(row->items / slowest)) + point(at, y(row->items / fastest))) +
             fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\"/>\n", at, y(row->rate)) +
             text_at(at, y(row->rate) - 7, label, "middle", "halo") +
             text_at(at, y(row->rate) - 7, label, "middle", "value");
  }
  return svg + (first.bound ? line("ceiling", ceilings) : "") + line("rate", rates) + marks;
}

}  // namespace

std::string with_prefix(double value) {
  constexpr std::array<std::string_view, 6> prefixes{"", " k", " M", " G", " T", " P"};
  std::size_t index = 0;
  for (; value >= 999.5 && index + 1 < prefixes.size(); ++index) {
    value /= 1000;
  }
  return fmt::format("{:.3g}{}", value, prefixes[index]);
}

std::string describe_device(const Benchmark& benchmark, Precision precision) {
  return fmt::format(
      "{}: {}, {}{} precision", benchmark.device.backend, benchmark.device.name,
      benchmark.threads > 0 ? counted(benchmark.threads, "thread", "threads") + ", " : "",
      precision == Precision::float32 ? "single" : "double");
}

std::string describe_ceilings(const Ceilings& ceilings) {
  return fmt::format("Ceilings: copy {}B/s; multiply-add {}FLOP/s single, {}FLOP/s double",
                     with_prefix(ceilings.copy_bytes_per_second),
                     with_prefix(ceilings.single_operations_per_second),
                     with_prefix(ceilings.double_operations_per_second));
}

std::string plot_benchmark(const Benchmark& benchmark, Precision precision) {
  std::vector<Rows> panels;
  for (const JobResult& result : benchmark.results) {
    if (result.seconds.empty()) {
      continue;
    }
    if (panels.empty() || panels.back().back()->job != result.job) {
      panels.emplace_back();
    }
    panels.back().push_back(&result);
  }
  const auto count = static_cast<int>(panels.size());
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\">\n{2}<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
      panel_width * std::clamp(count, 3, columns),
      heading_height + panel_height * ((count + columns - 1) / columns), style);
  svg += text_at(20, 30, describe_device(benchmark, precision), "start", "title") +
         text_at(20, 52, describe_ceilings(benchmark.ceilings)) +
         text_at(20, 70,
                 "Dots: the median. Bars: the slowest and the fastest sample. Dashes: the rate "
                 "that the ceilings allow, for the jobs that they bind.");
  for (int i = 0; i < count; ++i) {
    svg += fmt::format("<g transform=\"translate({},{})\">\n{}</g>\n", i % columns * panel_width,
                       heading_height + i / columns * panel_height, draw_panel(panels[i]));
  }
  return svg + "</svg>\n";
}

}  // namespace undula::cli
