#include "core/io/read_mesh.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/io/abaqus.hpp"
#include "core/io/contents.hpp"
#include "core/io/finish_mesh.hpp"
#include "core/io/gmsh.hpp"
#include "core/io/medit.hpp"
#include "core/io/tetgen.hpp"
#include "core/io/vtk.hpp"
#include "core/io/vtu.hpp"

namespace undula::io {
namespace {

struct Format {
  std::array<std::string_view, 2> extensions;
  bool (*recognises)(Scanner);
  RawMesh (*read)(MeshSources&);
};

/// Vega comes before Abaqus, since both begin with a star. TetGen's files have no mark.
constexpr std::array formats{Format{{".msh", ".gmsh"}, looks_like_gmsh, read_gmsh},
                             Format{{".node", ".ele"}, nullptr, read_tetgen},
                             Format{{".vtk", ".vtk"}, looks_like_vtk, read_vtk},
                             Format{{".vtu", ".vtp"}, looks_like_vtu, read_vtu},
                             Format{{".mesh", ".meshb"}, looks_like_medit, read_medit},
                             Format{{".veg", ".veg"}, looks_like_vega, read_vega},
                             Format{{".inp", ".inp"}, looks_like_abaqus, read_abaqus}};

constexpr std::string_view formats_read =
    "Gmsh (.msh), TetGen (.node, .ele), VTK (.vtk, .vtu), Medit (.mesh, .meshb), Vega (.veg) and "
    "Abaqus (.inp)";

/// The end of `formats` if none has that extension.
const Format* named_format(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  return std::ranges::find_if(formats, [&](const Format& format) {
    return format.extensions[0] == extension || format.extensions[1] == extension;
  });
}

/// The contents decide; the extension only chooses who explains what is wrong with them.
const Format& choose_format(const std::filesystem::path& path, const Scanner& file) {
  if (file.rest().starts_with("\xFF\xFE") || file.rest().starts_with("\xFE\xFF")) {
    file.fail("the text is in UTF-16; save it as UTF-8 or ASCII");
  }
  const Format* named = named_format(path);
  const auto* recognised = std::ranges::find_if(formats, [&](const Format& format) {
    return format.recognises != nullptr && format.recognises(file);
  });
  // A star alone is too weak a mark to overrule an extension.
  if (recognised != formats.end() && (recognised->read != read_abaqus || named == formats.end())) {
    return *recognised;
  }
  if (named != formats.end()) {
    return *named;
  }
  if (is_surface_file(path)) {
    throw InputError(fmt::format("{}: the file holds only a surface; for tets, Undula reads {}",
                                 file.name(), formats_read));
  }
  throw InputError(fmt::format(
      "{}: unsupported mesh format; Undula reads {}; and, as surfaces, OBJ, STL, PLY and OFF",
      file.name(), formats_read));
}

std::filesystem::path with_tetgen_extension(const std::filesystem::path& path) {
  std::error_code ignored;
  for (const char* extension : {"", ".node", ".NODE"}) {
    std::filesystem::path candidate = path;
    candidate += extension;
    if (std::filesystem::is_regular_file(candidate, ignored)) {
      return candidate;
    }
  }
  return path;
}

}  // namespace

bool is_volume_file(const std::filesystem::path& path) {
  return named_format(path) != formats.end();
}

VolumeFile parse_volume_file(const std::filesystem::path& path, std::string_view contents,
                             const FileLoader& loader) {
  try {
    MeshSources sources(path, contents, loader);
    RawMesh raw = choose_format(path, sources.first()).read(sources);
    if (!raw.tets.empty()) {
      return {finish_mesh(std::move(raw), sources), {}};
    }
    if (raw.faces.empty()) {
      sources.first().fail("the file holds no tets and no faces; it may be truncated");
    }
    return {{}, finish_surface(std::move(raw), sources)};
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("{}: there is not enough memory to read the mesh", path.string()));
  }
}

VolumeFile read_volume_file(const std::filesystem::path& path) {
  const std::filesystem::path file = with_tetgen_extension(path);
  return parse_volume_file(file, read_contents(file), read_contents);
}

}  // namespace undula::io

namespace undula {

MeshFile read_mesh(const std::filesystem::path& path) {
  io::VolumeFile file = io::read_volume_file(path);
  if (file.solid.mesh.tets.empty()) {
    throw InputError(fmt::format("{}: the file holds no tets, only a surface", path.string()));
  }
  return std::move(file.solid);
}

}  // namespace undula
