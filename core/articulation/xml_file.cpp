#include "core/articulation/xml_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>

#include <fmt/core.h>
#include <pugixml.hpp>
#include <undula/error.hpp>

namespace undula::articulated {
namespace {

namespace fs = std::filesystem;

// Far above any real model. The last two count over all included files.
constexpr std::uintmax_t max_file_bytes = 64 << 20;
constexpr int max_elements = 500'000;
constexpr int max_depth = 500;

/// `refusal` starts each message.
std::string read_bytes(const fs::path& path, const std::string& refusal) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) {
    throw InputError(refusal +
                     (error == std::errc::not_supported ? "not a regular file" : error.message()));
  }
  if (size == 0 || size > max_file_bytes) {
    throw InputError(refusal + (size == 0 ? "the file is empty" : "it is larger than 64 MiB"));
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || !file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw InputError(refusal + std::generic_category().message(errno));
  }
  return bytes;
}

/// Where each line after the first starts in the UTF-8 that pugixml makes of the file.
std::vector<std::ptrdiff_t> line_starts(std::string_view bytes, pugi::xml_encoding encoding) {
  const bool big = encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be;
  const bool wide = encoding == pugi::encoding_utf32_le || encoding == pugi::encoding_utf32_be;
  const std::size_t width = wide ? 4 : big || encoding == pugi::encoding_utf16_le ? 2 : 1;
  std::vector<std::ptrdiff_t> starts;
  std::ptrdiff_t offset = 0;
  std::uint32_t previous = 0;
  for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width; ++i) {
      unit = unit << 8U | static_cast<unsigned char>(bytes[at + (big ? i : width - 1 - i)]);
    }
    const bool surrogate = unit >= 0xD800 && unit < 0xE000;  // Half of four bytes.
    const int utf8_bytes = unit < 0x80 ? 1 : unit < 0x800 || surrogate ? 2 : unit < 0x10000 ? 3 : 4;
    offset += encoding == pugi::encoding_utf8 ? 1 : utf8_bytes;
    if (unit == '\r' || (unit == '\n' && previous != '\r')) {
      starts.push_back(offset);
    }
    previous = unit;
  }
  return starts;
}

struct Source {
  fs::path path;
  std::vector<std::ptrdiff_t> starts;

  std::string place(std::ptrdiff_t offset) const {
    const auto line = std::ranges::upper_bound(starts, offset) - starts.begin() + 1;
    return fmt::format("{}:{}", path.string(), line);
  }
};

class Loader {
 public:
  explicit Loader(const fs::path& model) : model_(model) {}

  Element load(const fs::path& path, const std::string& refusal, int depth) {
    const std::string bytes = read_bytes(path, refusal);
    std::error_code ignored;
    if (!files_.insert(fs::canonical(path, ignored)).second) {
      throw InputError(refusal + "it is included twice, or includes itself");
    }
    return parse(bytes, path, depth);
  }

  Element parse(std::string_view bytes, const fs::path& path, int depth) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
    const Source source{path, line_starts(bytes, result.encoding)};
    if (!result) {
      throw InputError(
          fmt::format("{}: not valid XML: {}", source.place(result.offset), result.description()));
    }
    const pugi::xml_node root = document.document_element();
    if (const pugi::xml_node second = root.next_sibling(); second.type() == pugi::node_element) {
      throw InputError(source.place(second.offset_debug()) +
                       ": not valid XML: the file has a second root element");
    }
    includes_ = includes_ || std::string_view(root.name()) == "mujoco";
    return convert(root, source, depth);
  }

 private:
  Element convert(const pugi::xml_node& node, const Source& source, int depth) {
    Element element{node.name(), source.place(node.offset_debug()), {}, {}};
    if (depth > max_depth) {
      element.fail(fmt::format("elements are nested more than {} deep", max_depth));
    }
    if (++elements_ > max_elements) {
      element.fail(fmt::format("the model has more than {} elements", max_elements));
    }
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      element.attributes.push_back({attribute.name(), attribute.value()});
    }
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() != pugi::node_element) {
        continue;
      }
      element.children.push_back(convert(child, source, depth + 1));
      if (includes_ && element.children.back().name == "include") {
        splice(element.children, source.path, depth + 1);
      }
    }
    return element;
  }

  /// Replaces the last of `siblings`, an <include>.
  void splice(std::vector<Element>& siblings, const fs::path& includer, int depth) {
    const Element include = std::move(siblings.back());
    siblings.pop_back();
    fs::path path = model_.parent_path() / include.require("file");
    if (std::error_code ignored; !fs::exists(path, ignored)) {
      path = includer.parent_path() / include.require("file");
    }
    Element contents =
        load(path, fmt::format("{}: cannot include {}: ", include.place, path.string()), depth);
    std::ranges::move(contents.children, std::back_inserter(siblings));
  }

  const fs::path& model_;
  std::set<fs::path> files_;
  bool includes_ = false;
  int elements_ = 0;
};

}  // namespace

Element read_xml(const fs::path& path) {
  return Loader(path).load(path, path.string() + ": cannot read the model: ", 0);
}

Element parse_xml(std::string_view text, const fs::path& path) {
  return Loader(path).parse(text, path, 0);
}

}  // namespace undula::articulated
