#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <undula/scene.hpp>
#include <undula/state.hpp>

// Which .npy files a scene's `[output]` asks for.

namespace undula {

struct ArrayRequest {
  std::string file;
  Field field = Field::position;
  int body = 0;
  std::string triangles_file{};  ///< Goes with `vertices`.
  std::string_view kind{};       ///< For a file of one body, its field's name in `[output]`.
};

/// Bodies come before articulations.
std::vector<std::string> body_names_of(const Scene& scene);

std::vector<ArrayRequest> requests_of(const Scene& scene);

/// The names of their files, after time.npy.
std::vector<std::string> array_files(const Scene& scene);

/// A warning for each field that nothing in the scene has.
std::vector<std::string> unmet_fields(const Scene& scene);

/// The arrays that any scene can ask for.
std::vector<std::string> common_array_files();

/// Whether some scene could ask for an array of this name.
bool is_array_file(std::string_view name);

}  // namespace undula
