#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <undula/scene.hpp>

namespace undula {

/// Gives the scene a world for each row of a CSV file whose headings are keys, as docs/sweeps.md
/// describes. A column takes the place of its key's rule in `[vary]`. `overrides` are those that
/// the scene was loaded with: they take the place of columns in turn.
///
/// Throws InputError, with the line, the column and the cause, and then leaves the scene as it was.
void load_params(Scene& scene, const std::filesystem::path& path,
                 const std::vector<std::string>& overrides = {});

/// The same from the bytes of such a file. `path` names it in messages.
void parse_params(Scene& scene, std::string_view bytes,
                  const std::filesystem::path& path = "params.csv",
                  const std::vector<std::string>& overrides = {});

}  // namespace undula
