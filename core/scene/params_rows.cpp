// Reads the numbers below the header of a table of parameters.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/scene/params_table.hpp"
#include "core/scene/sheet_number.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

constexpr std::size_t longest_quote = 40;

/// How the file uses the dot, or the comma.
struct Habit {
  bool decimal = false;
  bool thousands = false;

  /// The cells, counted along the rows, that leave it open; and the first one's text.
  std::vector<std::size_t> open_cells{};
  std::string_view example{};
};

class RowReader {
 public:
  RowReader(ParamsHeader& header, std::string_view file)
      : header_(header), reader_(header.reader), columns_(header.columns), file_(file) {}

  void read() {
    const std::int64_t header_line = reader_.line();
    while (reader_.next()) {
      const std::vector<std::string_view>& cells = reader_.cells();
      if (reader_.unclosed()) {
        fail(cells.size() - 1, "a quote opens here and never closes");
      }
      // Not "#N/A" or "#DIV/0!", which a spreadsheet leaves for a formula that fails.
      const bool comment = cells[0].starts_with("# ") || cells[0] == "#";
      if (!comment && !std::ranges::all_of(cells, &std::string_view::empty)) {
        read_row(cells);
      }
    }
    if (lines_.empty()) {
      refuse(fmt::format("{}:{}", file_, header_line), "no rows follow the header");
    }
    settle('.', dot_, comma_);
    settle(',', comma_, dot_);
    std::ranges::for_each(columns_, [&](const ParamsColumn& column) { check_range(column); });
  }

 private:
  [[noreturn]] void fail(std::size_t column, std::string_view cause) const {
    refuse(cell_place(file_, reader_.line(), column), cause);
  }

  Habit& habit_of(char mark) { return mark == '.' ? dot_ : comma_; }

  void read_row(const std::vector<std::string_view>& cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      if (!cells[index].empty() && (index >= header_.named.size() || !header_.named[index])) {
        fail(index, fmt::format("'{}' has no heading{}", cells[index].substr(0, longest_quote),
                                reader_.separator() == ','
                                    ? "; commas separate this file's cells, so write numbers "
                                      "with a decimal point and no separator of thousands"
                                    : ""));
      }
    }
    for (const auto& [index, heading] : header_.remarks) {
      if (index < cells.size() && read_sheet_number(cells[index])) {
        fail(index, fmt::format("'{}' holds numbers, but is not a full key; write a name, a dot "
                                "and the field, or remove the column",
                                heading));
      }
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::size_t index = columns_[column].index;
      read_cell(column, index < cells.size() ? cells[index] : "");
    }
    lines_.push_back(reader_.line());
  }

  void read_cell(std::size_t number, std::string_view cell) {
    ParamsColumn& column = columns_[number];
    const std::optional<SheetNumber> found = read_sheet_number(cell);
    if (!found) {
      fail(column.index, cell.empty() ? fmt::format("{} has no value in this row", column.key)
                                      : fmt::format("{} must be a finite number, not '{}'",
                                                    column.key, cell.substr(0, longest_quote)));
    }
    column.rows.push_back(found->value);
    if (found->thousands_mark != 0) {
      habit_of(found->thousands_mark).thousands = true;
    }
    if (found->ambiguous) {
      Habit& habit = habit_of(found->decimal_mark);
      habit.example = habit.open_cells.empty() ? cell : habit.example;
      habit.open_cells.push_back(lines_.size() * columns_.size() + number);
    } else if (found->decimal_mark != 0) {
      habit_of(found->decimal_mark).decimal = true;
    }
  }

  /// Decides the likes of 1.234 by the rest of the file, or refuses them.
  void settle(char mark, const Habit& habit, const Habit& other) {
    const bool usual = mark == '.' && (reader_.separator() == ',' || reader_.separator() == ' ');
    const bool decimal = habit.decimal || other.thousands || usual;
    if (habit.open_cells.empty() || (decimal && !habit.thousands && !other.decimal)) {
      return;
    }
    if (!habit.thousands || habit.decimal) {
      const std::size_t cell = habit.open_cells.front();
      const ParamsColumn& column = columns_[cell % columns_.size()];
      const double value = column.rows[cell / columns_.size()];
      refuse(cell_place(file_, lines_[cell / columns_.size()], column.index),
             fmt::format("'{0}' is ambiguous: {1} could be {2} or {3}; write {0}0 or {3}",
                         habit.example, column.key, value, std::round(1000 * value)));
    }
    for (const std::size_t cell : habit.open_cells) {
      double& value = columns_[cell % columns_.size()].rows[cell / columns_.size()];
      value = std::round(1000 * value);
    }
  }

  void check_range(const ParamsColumn& column) const {
    const Range& range = column.target.key->range;
    for (std::size_t row = 0; row < column.rows.size(); ++row) {
      if (!range.contains(column.rows[row])) {
        refuse(cell_place(file_, lines_[row], column.index),
               fmt::format("{} must be {}, not {}", column.key, range.words, column.rows[row]));
      }
    }
  }

  const ParamsHeader& header_;
  SheetReader& reader_;
  std::vector<ParamsColumn>& columns_;
  std::string_view file_;
  std::vector<std::int64_t> lines_;  ///< Of each row.
  Habit dot_;
  Habit comma_;
};

}  // namespace

void read_params_rows(ParamsHeader& header, std::string_view file) {
  RowReader(header, file).read();
}

}  // namespace undula
