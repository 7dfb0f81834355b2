#include "core/run/track_file.hpp"

#include <algorithm>
#include <cstring>

namespace undula {
namespace {

namespace fs = std::filesystem;

/// Worlds are put in the file's order this much at a time, which stays in the processor's cache.
constexpr std::int64_t block_bytes = 256 << 10;

fs::path unfinished_again(const fs::path& path) {
  if (std::error_code ignored; !exists(partial_path_of(path), ignored)) {
    rename(path, partial_path_of(path), ignored);
  }
  return path;
}

/// From [frame][world] to [world][frame]. `Bytes` is the size of an item, or 0 for `bytes`.
template <std::int64_t Bytes>
void turn_over(const char* from, std::int64_t frame_stride, std::int64_t worlds,
               std::int64_t frames, std::int64_t bytes, char* to) {
  const std::int64_t size = Bytes > 0 ? Bytes : bytes;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    for (std::int64_t world = 0; world < worlds; ++world) {
      std::memcpy(to + (world * frames + frame) * size, from + frame * frame_stride + world * size,
                  size);
    }
  }
}

}  // namespace

TrackFile::TrackFile(const fs::path& folder, const Layout& layout, const Track& track)
    : layout_(layout),
      track_(track),
      header_(npy_header(layout.type, track.shape)),
      file_(unfinished_again(folder / track.request.file), OutputFile::Unfinished::kept) {}

std::int64_t TrackFile::offset_of(std::int64_t world, std::int64_t frame) const {
  return std::ssize(header_) + (world * layout_.frames + frame) * track_.bytes;
}

bool TrackFile::reaches(std::int64_t worlds) {
  return track_.bytes == 0 || file_.size() >= offset_of(worlds, 0);
}

void TrackFile::write(const Piece& piece, std::vector<char>& scratch) {
  const WorldRange worlds = piece.outcome.worlds;
  const std::int64_t world_bytes = piece.frames * track_.bytes;
  if (world_bytes == 0) {
    return;
  }
  // Worlds follow one another in the file only if they have all their frames.
  const std::int64_t block =
      piece.frames == layout_.frames ? std::max<std::int64_t>(1, block_bytes / world_bytes) : 1;
  constexpr std::int64_t three_floats = 12;  // The usual item, and too small for a call to copy.
  const auto copy = track_.bytes == three_floats ? turn_over<three_floats> : turn_over<0>;
  for (std::int64_t first = 0; first < worlds.count; first += block) {
    const std::int64_t count = std::min(block, worlds.count - first);
    const char* values = &piece.values[worlds.count * track_.bytes_before + first * track_.bytes];
    if (piece.frames > 1) {  // One frame is in the file's order already, and may be very large.
      scratch.resize(count * world_bytes);
      copy(values, worlds.count * layout_.frame_bytes, count, piece.frames, track_.bytes,
           scratch.data());
      values = scratch.data();
    }
    file_.write_at(offset_of(worlds.first + first, piece.first_frame),
                   std::as_bytes(std::span(values, count * world_bytes)));
  }
}

void TrackFile::finish() {
  file_.write_at(0, std::as_bytes(std::span(header_)));
  file_.finish();
}

}  // namespace undula
