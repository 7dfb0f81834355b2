#include "core/io/mesh_sources.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <undula/error.hpp>

#include "core/io/contents.hpp"

namespace undula::io {
namespace {

constexpr std::size_t most_files = 1000;
constexpr std::size_t deepest_include = 8;
constexpr std::size_t longest_name = 4096;

}  // namespace

MeshSources::MeshSources(std::filesystem::path path, std::string_view contents, FileLoader loader)
    : path_(std::move(path)), loader_(std::move(loader)), ends_{contents.size() + 1} {
  scanners_.emplace_back(path_.string(), contents);
}

Scanner& MeshSources::open(const Scanner& from,
                           const std::vector<std::filesystem::path>& candidates) {
  if (!loader_) {
    from.fail("a mesh in memory cannot refer to another file");
  }
  if (scanners_.size() == most_files) {
    from.fail(fmt::format("the mesh is spread over more than {} files, the limit", most_files));
  }
  std::string first_failure;
  for (const std::filesystem::path& candidate : candidates) {
    try {
      contents_.push_back(loader_(candidate));
    } catch (const InputError& error) {
      first_failure = first_failure.empty() ? error.what() : first_failure;
      continue;
    }
    const std::size_t start = ends_.back();
    if (start + contents_.back().size() > largest_file) {
      from.fail("the mesh's files together are past the limit of 1 GiB");
    }
    ends_.push_back(start + contents_.back().size() + 1);
    return scanners_.emplace_back(candidate.string(), contents_.back(), start);
  }
  from.fail(fmt::format("this file needs another: {}", first_failure));
}

void MeshSources::fail_at(std::size_t place, std::string_view cause) const {
  if (ends_.back() == 1) {  // Without any contents, the mesh came from arrays.
    throw InputError(fmt::format("{}: {}", name(), cause));
  }
  const auto file = std::upper_bound(ends_.begin(), ends_.end() - 1, place) - ends_.begin();
  scanners_[file].fail_at(place, cause);
}

std::string_view SourceLines::next() {
  while (true) {
    const std::string_view line = file().line();
    if (line.empty() && open_.size() > 1) {
      open_.pop_back();
    } else if (!line.starts_with(comment_)) {
      return line;
    }
  }
}

void SourceLines::include(std::string_view name) {
  if (name.empty() || name.size() > longest_name) {
    file().fail("expected the name of a file to include");
  }
  if (open_.size() > deepest_include) {
    file().fail(
        fmt::format("includes nest more than {} deep, the limit; does a file include itself?",
                    deepest_include));
  }
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  open_.push_back(
      &sources_.open(file(), {sources_.path().parent_path() / portable,
                              std::filesystem::path(file().name()).parent_path() / portable}));
}

}  // namespace undula::io
