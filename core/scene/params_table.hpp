#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/scene/sheet.hpp"
#include "core/scene/target.hpp"

namespace undula {

/// A column of a table of parameters whose heading is a key.
struct ParamsColumn {
  std::size_t index = 0;  ///< Among the file's columns.
  std::string key;
  std::string place;  ///< Of its heading.
  Target target;
  std::vector<double> rows{};
};

struct ParamsHeader {
  SheetReader reader;  ///< At the header.
  std::vector<ParamsColumn> columns{};
  /// The place and heading of each column that is no key, and so may hold only remarks.
  std::vector<std::pair<std::size_t, std::string>> remarks{};
  std::vector<bool> named{};  ///< For each of the header's cells, whether a row may fill it.
};

/// "params.csv:7: column 2"
std::string cell_place(std::string_view file, std::int64_t line, std::size_t column);

/// Finds the header, below any title, and with it the separator. Throws InputError.
ParamsHeader read_params_header(Scene& scene, std::string_view text, std::string_view file);

/// Fills the columns, and checks their ranges. Throws InputError.
void read_params_rows(ParamsHeader& header, std::string_view file);

}  // namespace undula
