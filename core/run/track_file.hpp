#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/run/layout.hpp"
#include "core/run/output_file.hpp"
#include "core/run/piece.hpp"

namespace undula {

/// The file of one track, which pieces fill in any order. Its header comes last, so that no reader
/// takes the gaps for results.
class TrackFile {
 public:
  /// Goes on with what an earlier run left, even if that had given the file its name.
  TrackFile(const std::filesystem::path& folder, const Layout& layout, const Track& track);

  /// Whether it is long enough to hold that many worlds.
  bool reaches(std::int64_t worlds);

  /// `scratch` is memory to reuse.
  void write(const Piece& piece, std::vector<char>& scratch);

  void finish();

  OutputFile& file() { return file_; }

 private:
  std::int64_t offset_of(std::int64_t world, std::int64_t frame) const;

  const Layout& layout_;
  const Track& track_;
  std::string header_;
  OutputFile file_;
};

}  // namespace undula
