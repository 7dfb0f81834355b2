#pragma once

#include <filesystem>
#include <string_view>

#include "core/articulation/element.hpp"

namespace undula::articulated {

/// A file's root element. If that is <mujoco>, each <include> is replaced by the contents of the
/// file that it names. Throws InputError.
Element read_xml(const std::filesystem::path& path);

/// The same from text. `path` names it in messages, and includes are found relative to it.
Element parse_xml(std::string_view text, const std::filesystem::path& path);

}  // namespace undula::articulated
