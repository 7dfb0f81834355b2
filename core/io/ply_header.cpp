#include "core/io/ply_header.hpp"

#include <bit>

#include <fmt/core.h>

#include "core/io/raw_surface.hpp"

namespace undula::io {
namespace {

template <class Number>
double read_as(Scanner& file, std::string_view what) {
  return static_cast<double>(file.binary<Number>(what));
}

struct NamedType {
  std::string_view name;
  std::string_view sized_name;
  PlyType type;
};

/// The 64-bit integers are not in the specification, but programs that use NumPy write them.
constexpr std::array<NamedType, 10> types{{{"char", "int8", read_as<std::int8_t>},
                                           {"uchar", "uint8", read_as<std::uint8_t>},
                                           {"short", "int16", read_as<std::int16_t>},
                                           {"ushort", "uint16", read_as<std::uint16_t>},
                                           {"int", "int32", read_as<std::int32_t>},
                                           {"uint", "uint32", read_as<std::uint32_t>},
                                           {"int64", "int64", read_as<std::int64_t>},
                                           {"uint64", "uint64", read_as<std::uint64_t>},
                                           {"float", "float32", read_as<float>},
                                           {"double", "float64", read_as<double>}}};

/// No statement has more; a comment's other words are dropped.
constexpr std::size_t most_words = 5;

/// A line's words in lower case, and then empty ones.
struct Line {
  std::array<std::string, most_words> words;
  char end = '\n';
};

/// Byte by byte, because a comment may hold anything and binary data follows the last line.
Line read_line(Scanner& file) {
  Line line;
  for (std::size_t word = 0;;) {
    const char letter = file.binary<char>("the rest of the header");
    if (letter == '\n' || letter == '\r') {
      line.end = letter;
      return line;
    }
    if (word == most_words) {
      continue;
    }
    if (letter == ' ' || letter == '\t') {
      word += line.words[word].empty() ? 0 : 1;
    } else {
      line.words[word] +=
          letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
}

PlyType type_named(const Scanner& file, std::string_view name) {
  for (const NamedType& known : types) {
    if (name == known.name || name == known.sized_name) {
      return known.type;
    }
  }
  file.fail(fmt::format("'{}' is not a PLY type, such as float, int or uchar", excerpt(name)));
}

void add_property(const Scanner& file, const Line& line, PlyHeader& header) {
  if (header.elements.empty()) {
    file.fail("a property comes before any element");
  }
  const auto& words = line.words;
  header.elements.back().properties.push_back(
      words[1] == "list"
          ? PlyProperty{words[4], type_named(file, words[3]), type_named(file, words[2])}
          : PlyProperty{words[2], type_named(file, words[1])});
}

void set_format(Scanner& file, std::string_view format, PlyHeader& header) {
  const bool big = format == "binary_big_endian";
  header.binary = big || format == "binary_little_endian";
  if (!header.binary && format != "ascii") {
    file.fail(fmt::format("the format '{}' is not ascii, binary_little_endian or binary_big_endian",
                          excerpt(format)));
  }
  file.set_swapped_bytes(big != (std::endian::native == std::endian::big));
}

}  // namespace

PlyHeader read_ply_header(Scanner& file) {
  if (const std::string_view word = next_word(file); !same_word(word, "ply")) {
    file.fail(fmt::format("a PLY file begins with 'ply', and not '{}'", excerpt(word)));
  }
  PlyHeader header;
  bool has_format = false;
  bool has_line_feeds = false;
  Line line;
  // Comments are not the only lines to pass over: some writers leave out the word `comment`.
  for (; line.words[0] != "end_header"; line = read_line(file)) {
    const std::string& keyword = line.words[0];
    if (keyword == "format") {
      set_format(file, line.words[1], header);
      has_format = true;
    } else if (keyword == "element") {
      if (line.words[2].empty()) {
        file.fail("an element needs a name and a count");
      }
      header.elements.push_back(
          {line.words[1], file.to_integer(line.words[2], "a count"), file.place(), {}});
      check_count(file, header.elements.back().count,
                  fmt::format("'{}' elements", excerpt(line.words[1])));
    } else if (keyword == "property") {
      add_property(file, line, header);
    }
    has_line_feeds = has_line_feeds || (has_format && line.end == '\n');
  }
  if (!has_format) {
    file.fail("the header has no `format` line");
  }
  if (header.binary && line.end == '\r' && has_line_feeds) {
    file.binary<char>("the line feed after end_header");
  }
  if (header.binary) {
    file.begin_binary();
  }
  return header;
}

}  // namespace undula::io
