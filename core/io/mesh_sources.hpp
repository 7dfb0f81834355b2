#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/scanner.hpp"

namespace undula::io {

/// Gives the bytes of a file that a mesh refers to. Throws InputError if it cannot.
using FileLoader = std::function<std::string(const std::filesystem::path&)>;

/// The files of one mesh: the first, and those that it includes or is paired with. Their scanners
/// share one range of places, so a place also says which file it is in.
class MeshSources {
 public:
  /// `contents` must outlive this. Without a loader, no other file can be opened.
  MeshSources(std::filesystem::path path, std::string_view contents, FileLoader loader = {});

  const std::filesystem::path& path() const { return path_; }
  Scanner& first() { return scanners_.front(); }
  const std::string& name() const { return scanners_.front().name(); }

  /// Opens the first of `candidates` that can be read. Fails at the place of `from`.
  Scanner& open(const Scanner& from, const std::vector<std::filesystem::path>& candidates);

  [[noreturn]] void fail_at(std::size_t place, std::string_view cause) const;

 private:
  std::filesystem::path path_;
  FileLoader loader_;
  std::deque<std::string> contents_;
  std::deque<Scanner> scanners_;
  std::vector<std::size_t> ends_;  ///< [file] One past its last place.
};

/// The lines of a mesh's files, with included files read in their place.
class SourceLines {
 public:
  /// `comment` begins the lines that are passed over.
  SourceLines(MeshSources& sources, Scanner& file, std::string_view comment)
      : sources_(sources), open_{&file}, comment_(comment) {}

  /// Trimmed; empty only after the last one.
  std::string_view next();

  /// The file that the latest line came from, whose place is that line's.
  Scanner& file() const { return *open_.back(); }

  /// Goes on with a file named relative to the first one or, failing that, to the current one.
  void include(std::string_view name);

 private:
  MeshSources& sources_;
  std::vector<Scanner*> open_;
  std::string_view comment_;
};

}  // namespace undula::io
