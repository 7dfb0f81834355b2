#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include <undula/devices.hpp>
#include <undula/modes.hpp>

namespace undula::cli {

/// Writes a line to standard error. A failure to do so is not worth ending a run for.
void print_note(std::string_view text);
void print_warning(std::string_view text);

/// Says which backend was chosen, and why.
void print_choice(const Device& device, std::string_view reason);

/// A line of a report on standard output.
void print_row(std::string_view label, std::string_view value);

/// "1 world", "4,096 worlds".
std::string counted(std::int64_t count, std::string_view one, std::string_view many);

/// The last line of a terminal, rewritten as work goes on. Silent if standard error is no terminal.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  bool enabled() const { return enabled_; }

  void show(std::string_view text);
  void clear();

  /// Starts the clock behind the time that is left.
  void start_bar(double share_done);
  void show_bar(double share, std::int64_t steps);

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool visible_ = false;
  double share_at_start_ = 0;
  Clock::time_point started_;
  Clock::time_point drawn_;
};

/// Shows how eigen-solves are going: on the status line or, where there is none, in a note now and
/// then once they have taken a while.
class SolveMeter {
 public:
  explicit SolveMeter(StatusLine& status);

  void show(std::string_view subject, const ModalProgress& progress);

 private:
  StatusLine& status_;
  std::chrono::steady_clock::time_point started_;
  std::chrono::duration<double> next_note_;  ///< From the start.
};

}  // namespace undula::cli
