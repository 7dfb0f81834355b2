#include <array>
#include <string>

#include <fmt/core.h>

#include <undula/error.hpp>
#include <undula/mesh.hpp>
#include <undula/surface.hpp>

#include "core/io/contents.hpp"
#include "core/io/gmsh.hpp"

namespace undula {
namespace {

struct Format {
  std::string_view description;
  std::string_view extension;
  bool (*recognises)(io::Scanner);
  io::RawMesh (*read)(io::Scanner&);
};

constexpr std::array formats{
    Format{"Gmsh 2.2 and 4.1 (.msh), text or binary", ".msh", io::looks_like_gmsh, io::read_gmsh}};

/// The contents decide; the extension only chooses who explains what is wrong with them.
const Format& choose_format(const std::filesystem::path& path, const io::Scanner& file) {
  for (const Format& format : formats) {
    if (format.recognises(file)) {
      return format;
    }
  }
  const std::string extension = io::lower_case_extension(path);
  std::string known;
  for (const Format& format : formats) {
    if (format.extension == extension) {
      return format;
    }
    known += fmt::format("{}{}", known.empty() ? "" : "; ", format.description);
  }
  if (is_surface_file(path)) {
    throw InputError(fmt::format("{}: an OBJ file holds only a surface; for tets, Undula reads {}",
                                 file.name(), known));
  }
  throw InputError(
      fmt::format("{}: unsupported mesh format; Undula reads {}; and, as a surface, OBJ (.obj)",
                  file.name(), known));
}

}  // namespace

MeshFile read_mesh(const std::filesystem::path& path) {
  const std::string contents = io::read_contents(path);
  io::Scanner file(path.string(), contents);
  const io::RawMesh raw = choose_format(path, file).read(file);
  return io::finish_mesh(raw, file);
}

}  // namespace undula
