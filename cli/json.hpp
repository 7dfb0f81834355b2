#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace undula::cli {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& json) {
  // A path need not be UTF-8, but JSON must.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline void print_json(const Json& json) {
  fmt::print("{}", json_text(json));
}

}  // namespace undula::cli
