#include "core/scene/sheet.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "core/scene/suggest.hpp"

namespace undula {
namespace {

/// The byte-order mark tells iconv the order, and is dropped.
std::string from_utf16(std::string_view bytes, std::string_view file) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    refuse(file, "this system cannot convert UTF-16; save the file as UTF-8");
  }
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = const_cast<char*>(bytes.data());  // NOLINT: iconv only reads it.
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) {
    refuse(file, "the file starts as UTF-16, but is damaged or cut short");
  }
  text.resize(text.size() - room);
  return text;
}

std::int64_t line_ends_in(std::string_view text) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    count += text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n") ? 1 : 0;
  }
  return count;
}

}  // namespace

std::string_view sheet_text(std::string_view bytes, std::string& converted, std::string_view file) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    refuse(file, "this is a workbook; save its sheet as CSV");
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    converted = from_utf16(bytes, file);
    bytes = converted;
  }
  if (bytes.find('\0') != bytes.npos) {
    refuse(file, "this is not text in UTF-8, nor in UTF-16 with a byte-order mark; save it as CSV");
  }
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; bytes.starts_with(mark)) {
    bytes.remove_prefix(mark.size());
  }
  if (bytes.ends_with('\x1a')) {  // How DOS ends a file.
    bytes.remove_suffix(1);
  }
  return bytes;
}

std::string_view trimmed_cell(std::string_view text) {
  constexpr std::string_view no_break = "\xc2\xa0";
  while (text.starts_with(' ') || text.starts_with('\t') || text.starts_with(no_break)) {
    text.remove_prefix(text.starts_with(no_break) ? no_break.size() : 1);
  }
  while (text.ends_with(' ') || text.ends_with('\t') || text.ends_with(no_break)) {
    text.remove_suffix(text.ends_with(no_break) ? no_break.size() : 1);
  }
  return text;
}

void SheetReader::skip_padding() {
  while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) {
    rest_.remove_prefix(1);
  }
}

std::string_view SheetReader::take_cell() {
  skip_padding();
  std::size_t closed = 0;  // Just past the closing quote.
  while (rest_.substr(closed).starts_with('"')) {
    const std::size_t quote = rest_.find('"', closed + 1);
    unclosed_ = quote == rest_.npos;
    closed = unclosed_ ? rest_.size() : quote + 1;
  }
  next_line_ += line_ends_in(rest_.substr(0, closed));
  const auto is_end = [&](char letter) {
    return letter == separator_ || letter == '\n' || letter == '\r' ||
           (letter == '\t' && separator_ == ' ');
  };
  const std::size_t end = std::ranges::find_if(rest_.substr(closed), is_end) - rest_.begin();
  const std::string_view cell = trimmed_cell(rest_.substr(0, end));
  rest_.remove_prefix(end);
  // With text after the closing quote the quotes stay, so that the cell is no key and no number.
  const bool quoted = closed > 0 && !unclosed_ && cell.size() == closed;
  return quoted ? trimmed_cell(cell.substr(1, closed - 2)) : cell;
}

bool SheetReader::next() {
  if (rest_.empty()) {
    return false;
  }
  line_ = next_line_++;
  cells_.clear();
  for (bool more = true; more;) {
    cells_.push_back(take_cell());
    more = !rest_.empty() && rest_.front() != '\n' && rest_.front() != '\r';
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  }
  return true;
}

}  // namespace undula
