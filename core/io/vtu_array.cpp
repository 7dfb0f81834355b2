#include "core/io/vtu_array.hpp"

#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "core/io/raw_mesh.hpp"

namespace undula::io {
namespace {

/// Comments and InformationKey elements may lie between runs of text.
pugi::xml_node next_text(pugi::xml_node node) {
  while (!node.empty() && node.type() != pugi::node_pcdata && node.type() != pugi::node_cdata) {
    node = node.next_sibling();
  }
  return node;
}

}  // namespace

Scanner VtuLayout::at(pugi::xml_node node) const {
  return file.window(std::max<std::ptrdiff_t>(node.offset_debug(), 0), file.remaining());
}

std::int64_t VtuLayout::count(pugi::xml_node element, const char* attribute, std::int64_t limit,
                              std::string_view things) const {
  const std::string_view text = trimmed(element.attribute(attribute).value());
  const Scanner place = at(element);
  return text.empty() ? 0 : limited_count(place, place.to_integer(text, attribute), limit, things);
}

VtuArray::VtuArray(const VtuLayout& layout, pugi::xml_node element, std::string_view name)
    : layout_(layout), name_(name), file_(layout.at(element)) {
  const std::string_view type_name = trimmed(element.attribute("type").value());
  const std::optional<NumberType> type = vtk_number_type(type_name);
  if (!type) {
    file_.fail(fmt::format("the array '{}' has the type '{}', which is not a number's", name,
                           excerpt(type_name)));
  }
  type_ = {type->kind, type->width, layout.header_type.big_endian};
  const std::string_view format = trimmed(element.attribute("format").as_string("ascii"));
  if (same_word(format, "ascii")) {
    next_child_ = next_text(element.first_child());
    file_ = file_.window(0, 0);
  } else if (format == "binary" || format == "appended") {
    open_binary(element, format == "appended");
  } else {
    file_.fail(fmt::format("an array's format must be ascii, binary or appended, not '{}'",
                           excerpt(format)));
  }
}

void VtuArray::open_binary(pugi::xml_node element, bool appended) {
  const bool compressed = !layout_.compressor.empty();
  if (compressed && layout_.compressor != "vtkZLibDataCompressor") {
    file_.fail(fmt::format("the compressor {} is not supported; save with zlib or with none",
                           excerpt(layout_.compressor)));
  }
  std::string_view text = next_text(element.first_child()).value();
  if (appended) {
    text = layout_.appended.substr(layout_.count(element, "offset", std::ssize(layout_.appended),
                                                 "bytes of offset into the appended data"));
  }
  bytes_.emplace(file_, EncodedBytes(text, !appended || layout_.appended_base64),
                 layout_.header_type, compressed);
}

bool VtuArray::find_word() {
  while (file_.peek_word().empty()) {
    if (next_child_.empty()) {
      return false;
    }
    file_ = layout_.at(next_child_).window(0, std::strlen(next_child_.value()));
    next_child_ = next_text(next_child_.next_sibling());
  }
  return true;
}

std::string_view VtuArray::next_value() {
  if (bytes_ ? std::cmp_less(bytes_->left(), type_.width) : !find_word()) {
    file_.fail(fmt::format("the array '{}' has fewer values than the counts call for", name_));
  }
  if (!bytes_) {
    return file_.word();
  }
  bytes_->read(std::span(value_).first(type_.width));
  return {value_.data(), type_.width};
}

double VtuArray::real() {
  const std::string_view value = next_value();
  return bytes_ ? type_.to_real(value) : file_.to_real(value, "a coordinate");
}

std::int64_t VtuArray::integer() {
  const std::string_view value = next_value();
  return bytes_ ? type_.to_integer(value, file_) : type_.parse_integer(value, file_, "an integer");
}

void VtuArray::finish() {
  if (bytes_ ? bytes_->left() > 0 : find_word()) {
    file_.fail(fmt::format("the array '{}' has more values than the counts call for", name_));
  }
}

}  // namespace undula::io
