#include <undula/pictures.hpp>

#include <algorithm>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/io/replace_file.hpp"
#include "core/view/exports.hpp"
#include "core/view/film.hpp"
#include "core/view/run_page.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

constexpr double form_bytes = 8e6;
constexpr double frame_bytes = 24e6;
constexpr std::size_t most_worlds = 100;

/// The ending also keeps a slip from replacing a scene or a result.
fs::path chosen_file(const ReplayOptions& options, const std::string& usual,
                     const std::vector<std::string>& endings) {
  const fs::path path = options.out.empty() ? options.folder / usual : options.out;
  if (std::ranges::find(endings, path.extension().string()) == endings.end()) {
    throw InputError(
        fmt::format("{}: the name must end in {}", path.string(), fmt::join(endings, " or ")));
  }
  io::prepare_to_write(path);
  return path;
}

}  // namespace

Pictures write_view(const ReplayOptions& options, const std::vector<std::int64_t>& worlds) {
  if (worlds.size() > most_worlds) {
    throw InputError(
        fmt::format("a page holds at most {} worlds, not {}", most_worlds, worlds.size()));
  }
  view::Replay replay(options, worlds, view::usual_worlds);
  view::require_player();
  const fs::path path = chosen_file(options, view::page_file, {".html", ".htm"});
  Pictures& result = replay.result();

  const std::int64_t count = std::ssize(result.worlds);
  view::Film film(replay.begin(result.worlds[0]), replay.schedule(),
                  {form_bytes, frame_bytes, worlds.empty() ? 1 : count, count, 1});
  result.worlds.resize(film.worlds());
  result.frames = film.frames();
  for (const std::int64_t world : result.worlds) {
    if (world != result.worlds[0]) {
      replay.begin(world);
    }
    film.begin(1);
    for (std::int64_t frame = 0; frame < film.frames(); ++frame) {
      replay.advance_to(film.next_step());
      film.take();
    }
    replay.end();
  }
  io::replace_file(path, view::page_text(replay.facts(), film.json(), replay.summary()));
  result.files = {path};
  return result;
}

Pictures export_world(const ReplayOptions& options, std::int64_t world, ExportFormat format) {
  view::Replay replay(options, {world}, 1);
  const std::string name = fmt::format("world_{}", world);
  if (format == ExportFormat::gltf) {
    const fs::path path = chosen_file(options, name + ".gltf", {".gltf", ".glb"});
    view::export_gltf(replay, replay.begin(world), path);
  } else {
    const fs::path folder = options.out.empty() ? options.folder / (name + "_vtk") : options.out;
    io::prepare_to_write(folder / "bodies.pvd");
    view::export_vtk(replay, replay.begin(world), folder);
  }
  replay.end();
  replay.result().frames = replay.schedule().frames();
  return replay.result();
}

}  // namespace undula
