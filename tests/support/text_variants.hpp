#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace undula::test {

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

/// A text as other programs save it, each with a name. The format must take # comments.
inline std::vector<std::pair<std::string, std::string>> saved_otherwise(const std::string& text) {
  const std::string mark = "\xEF\xBB\xBF";
  const std::string fortran = replaced(replaced(text, "e+0", "D+0"), "e-0", "d-0");
  const std::string commented = "# Pièce № 1, the maker's\n" + replaced(text, "\n", " # 1 2\n#\n");
  return {{"CRLF", replaced(text, "\n", "\r\n")},
          {"byte-order mark", mark + text},
          {"tabs", replaced(replaced(text, " ", "\t"), "\n", "\t\n\t")},
          {"blank lines", "\n" + replaced(text, "\n", "\n\n  \n")},
          {"comments", commented},
          {"no final line end", text.substr(0, text.size() - 1)},
          {"Fortran exponents", fortran},
          {"several", mark + replaced(replaced(fortran, " ", " \t"), "\n", " # x\r\n\r\n")}};
}

}  // namespace undula::test
