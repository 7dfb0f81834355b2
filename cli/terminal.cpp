#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

namespace undula::cli {
namespace {

constexpr std::string_view erase_rest_of_line = "\x1b[K";
constexpr std::chrono::milliseconds redraw_interval{100};

/// The wait for a solve's first note. Later waits grow with the time spent, up to the longest.
constexpr std::chrono::duration<double> shortest_silence{2};
constexpr std::chrono::duration<double> longest_silence{30};

void write_error(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

bool can_rewrite_lines() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

/// One less than the terminal has, because a full line wraps and cannot be rewritten.
int usable_columns() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return (known ? size.ws_col : 80) - 1;
}

std::string rough_duration(double seconds) {
  if (seconds < 100) {
    return fmt::format("{:.0f} s", std::ceil(seconds));
  }
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void print_note(std::string_view text) {
  write_error(fmt::format("undula: {}\n", text));
}

void print_warning(std::string_view text) {
  print_note(fmt::format("warning: {}", text));
}

void print_choice(const Device& device, std::string_view reason) {
  print_note(fmt::format("using the {} backend: {}", device.backend, reason));
}

void print_row(std::string_view label, std::string_view value) {
  fmt::print("{:<13}{}\n", label, value);
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  std::string digits = std::to_string(count);
  for (auto position = std::ssize(digits) - 3; position > 0; position -= 3) {
    digits.insert(position, 1, ',');
  }
  return fmt::format("{} {}", digits, count == 1 ? one : many);
}

StatusLine::StatusLine() : enabled_(can_rewrite_lines()) {}

void StatusLine::show(std::string_view text) {
  if (enabled_) {
    write_error(fmt::format("\r{}{}", text.substr(0, usable_columns()), erase_rest_of_line));
    visible_ = true;
  }
}

void StatusLine::clear() {
  if (visible_) {
    write_error("\r");
    write_error(erase_rest_of_line);
    visible_ = false;
  }
}

void StatusLine::start_bar(double share_done) {
  started_ = Clock::now();
  share_at_start_ = share_done;
}

void StatusLine::show_bar(double share, std::int64_t steps) {
  const Clock::time_point now = Clock::now();
  if (share <= share_at_start_ || (share < 1 && now - drawn_ < redraw_interval)) {
    return;
  }
  drawn_ = now;
  const double spent = std::chrono::duration<double>(now - started_).count();
  const double left = spent * (1 - share) / (share - share_at_start_);
  constexpr int columns_of_text = 45;
  const int width = std::clamp(usable_columns() - columns_of_text, 10, 40);
  const std::string bar(static_cast<std::size_t>(share * width), '#');
  show(fmt::format("[{:.<{}}] {:3.0f}%  step {:.0f} of {}, {}", bar, width, std::floor(100 * share),
                   std::floor(share * static_cast<double>(steps)), steps,
                   share < 1 ? rough_duration(left) + " left" : "writing"));
}

SolveMeter::SolveMeter(StatusLine& status)
    : status_(status), started_(std::chrono::steady_clock::now()), next_note_(shortest_silence) {}

void SolveMeter::show(std::string_view subject, const ModalProgress& progress) {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started_;
  const std::string text = fmt::format("{}, {} of {} modes after {:.0f} s: {}", progress.stage,
                                       progress.found, progress.wanted, spent.count(), subject);
  if (status_.enabled()) {
    status_.show(text);
  } else if (spent >= next_note_) {
    print_note(text);
    next_note_ = spent + std::clamp(spent / 2, shortest_silence, longest_silence);
  }
}

}  // namespace undula::cli
