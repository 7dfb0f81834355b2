#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The rows and cells of a CSV file, as spreadsheets and scripts save one.
namespace undula {

/// The file as UTF-8, without a byte-order mark. It points into `bytes` or `converted`. Throws
/// InputError for a file that is not text.
std::string_view sheet_text(std::string_view bytes, std::string& converted, std::string_view file);

/// Without spaces, tabs and no-break spaces at its ends.
std::string_view trimmed_cell(std::string_view text);

class SheetReader {
 public:
  /// A space as the separator stands for any run of spaces and tabs. `line` is the first line's.
  SheetReader(std::string_view text, char separator, std::int64_t line = 1)
      : rest_(text), separator_(separator), next_line_(line) {}

  /// Reads the next row; false after the last. Lines end in LF, CRLF or CR.
  bool next();

  /// Trimmed, and without their quotes; a quote within a cell is still doubled.
  const std::vector<std::string_view>& cells() const { return cells_; }

  std::int64_t line() const { return line_; }
  char separator() const { return separator_; }

  /// Whether the row's last cell opens a quote that never closes.
  bool unclosed() const { return unclosed_; }

 private:
  std::string_view take_cell();
  void skip_padding();

  std::string_view rest_;
  char separator_;
  std::int64_t next_line_;
  std::int64_t line_ = 0;
  bool unclosed_ = false;
  std::vector<std::string_view> cells_;
};

}  // namespace undula
