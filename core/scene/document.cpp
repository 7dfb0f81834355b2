#include "core/scene/document.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "core/scene/plain_toml.hpp"
#include "core/scene/suggest.hpp"

namespace undula {
namespace {

using PlaceOf = std::function<std::string(const toml::source_region&)>;

Node convert(const toml::node& source, const PlaceOf& place_of) {
  Node node;
  node.place = place_of(source.source());
  node.position = {source.source().begin.line, source.source().begin.column};
  if (const auto* integer = source.as_integer()) {
    node.kind = Node::Kind::integer;
    node.integer = integer->get();
    node.number = static_cast<double>(node.integer);
  } else if (const auto* real = source.as_floating_point()) {
    node.kind = Node::Kind::real;
    node.number = real->get();
  } else if (const auto* boolean = source.as_boolean()) {
    node.kind = Node::Kind::boolean;
    node.integer = boolean->get() ? 1 : 0;
  } else if (const auto* text = source.as_string()) {
    node.kind = Node::Kind::text;
    node.text = text->get();
  } else if (const auto* array = source.as_array()) {
    node.kind = Node::Kind::array;
    for (const toml::node& item : *array) {
      node.items.push_back(convert(item, place_of));
    }
  } else if (const auto* table = source.as_table()) {
    node.kind = Node::Kind::table;
    std::vector<const toml::key*> keys;
    for (const auto& [key, value] : *table) {
      keys.push_back(&key);
    }
    std::ranges::sort(keys, [](auto* a, auto* b) { return a->source().begin < b->source().begin; });
    for (const toml::key* key : keys) {
      node.items.push_back(convert(*table->get(key->str()), place_of));
      node.items.back().key = key->str();
    }
  } else {
    node.text = "a date or a time";
  }
  return node;
}

}  // namespace

std::string Node::describe() const {
  switch (kind) {
    case Kind::integer:
    case Kind::real:
      return fmt::format("the number {}", number);
    case Kind::boolean:
      return "true or false";
    case Kind::text:
      return fmt::format("the text \"{}\"", text);
    case Kind::array:
      return fmt::format("a list of {}", items.size());
    case Kind::table:
      return "a table";
    case Kind::other:
      break;
  }
  return text;
}

Node parse_document(std::string_view text, const std::string& file) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    refuse(file + ":1", "the file is saved as UTF-16; save it as UTF-8");
  }
  const PlaceOf place_of = [&](const toml::source_region& region) {
    return fmt::format("{}:{}", file, region.begin.line);
  };
  try {
    return convert(toml::parse(to_plain_toml(text, file)), place_of);
  } catch (const toml::parse_error& error) {
    refuse(place_of(error.source()), fmt::format("not valid TOML: {}", error.description()));
  }
}

std::optional<Node> parse_value(std::string_view text, const std::string& place) {
  try {
    const toml::table table = toml::parse(to_plain_toml(fmt::format("value = {}", text), place));
    if (table.size() != 1) {
      return std::nullopt;
    }
    return convert(*table.get("value"), [&](const toml::source_region&) { return place; });
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

}  // namespace undula
