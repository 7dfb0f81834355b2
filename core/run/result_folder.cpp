#include "core/run/result_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include <fmt/format.h>
#include <undula/error.hpp>

#include "core/run/array_requests.hpp"
#include "core/run/journal.hpp"
#include "core/run/output_file.hpp"
#include "core/run/saved_run.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_folder(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

/// True for a link to nowhere too.
bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path nearest_present(fs::path path) {
  while (!path.empty() && !is_present(path) && path != path.parent_path()) {
    path = path.parent_path();
  }
  return path.empty() ? "." : path;
}

}  // namespace

ResultFolder::ResultFolder(const fs::path& path, IfTaken if_taken, std::vector<std::string> files)
    : path_(path.has_filename() ? path : path.parent_path()),
      if_taken_(if_taken),
      files_(std::move(files)) {
  if (path_.empty()) {
    throw InputError("a run needs the name of a folder for its results");
  }
  const fs::path home = nearest_present(if_taken == IfTaken::number ? path_.parent_path() : path_);
  if (std::error_code ignored; !fs::is_directory(home, ignored)) {
    refuse_folder(path_, fmt::format("cannot hold results: {} is not a folder", home.string()));
  }
  if (access(home.c_str(), W_OK | X_OK) != 0) {
    const std::string cause = std::generic_category().message(errno);
    refuse_folder(path_, fmt::format("cannot write in {}: {}", home.string(), cause));
  }
  if (if_taken == IfTaken::resume && is_present(path_)) {
    lock();
    resumes_ = is_present(path_ / "run.json");
  }
  refuse_if_taken();
}

ResultFolder::~ResultFolder() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

std::vector<fs::path> ResultFolder::old_results() const {
  if (if_taken_ == IfTaken::number || resumes_) {
    return {};
  }
  // run.json is first, so that it never outlives the files that it vouches for.
  std::vector<std::string> names{"run.json", "summary.csv", Journal::file_name};
  std::ranges::move(common_array_files(), std::back_inserter(names));
  names.insert(names.end(), files_.begin(), files_.end());
  // A name like modal_fit.npy may be the user's own, unless the old run says that it wrote it.
  std::ranges::copy_if(listed_files(path_ / "run.json"), std::back_inserter(names), is_array_file);

  std::vector<fs::path> found;
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) {
      continue;
    }
    for (const fs::path& file : {path_ / name, path_ / (name + std::string(partial_suffix))}) {
      if (is_present(file)) {
        found.push_back(file);
      }
    }
  }
  return found;
}

void ResultFolder::refuse_if_taken() const {
  for (const fs::path& file : old_results()) {
    if (if_taken_ == IfTaken::refuse) {
      const bool unfinished = is_present(partial_path_of(path_ / Journal::file_name));
      refuse_folder(path_, fmt::format("the output folder already holds results ({}); {}choose "
                                       "another, or replace them with --overwrite",
                                       file.filename().string(),
                                       unfinished ? "finish them with --resume, " : ""));
    }
    // A run that is killed as it starts leaves only this.
    if (if_taken_ == IfTaken::resume && file != partial_path_of(path_ / "run.json")) {
      refuse_folder(path_, fmt::format("cannot resume: the folder holds {}, but no run.json that "
                                       "says what ran; replace the results with --overwrite",
                                       file.filename().string()));
    }
    if (std::error_code ignored; fs::is_directory(fs::symlink_status(file, ignored))) {
      refuse_folder(file, "cannot be overwritten, because it is a folder");
    }
  }
}

void ResultFolder::check_space(double bytes) const {
  std::error_code error;
  auto room = static_cast<double>(fs::space(nearest_present(path_), error).available);
  if (error) {
    return;  // Not every file system can tell.
  }
  for (const fs::path& file : old_results()) {
    const std::uintmax_t size = fs::file_size(file, error);
    room += error ? 0 : static_cast<double>(size);
  }
  if (bytes > room && resumes_) {
    refuse_folder(path_, fmt::format("the rest of the run needs {:.3g} GB, but the disk has {:.3g} "
                                     "GB free; make room, or move the folder to another disk",
                                     bytes / 1e9, room / 1e9));
  }
  if (bytes > room) {
    refuse_folder(path_, fmt::format("the results need {:.3g} GB, but the disk has {:.3g} GB free; "
                                     "only memory is reused from chunk to chunk, so ask for fewer "
                                     "worlds or output.fields, or a larger output.every",
                                     bytes / 1e9, room / 1e9));
  }
}

void ResultFolder::create() {
  std::error_code error;
  if (if_taken_ != IfTaken::number) {
    fs::create_directories(path_, error);
  } else {
    if (path_.has_parent_path()) {
      fs::create_directories(path_.parent_path(), error);
    }
    // Creating is the test, so that runs that start together get a folder each.
    const std::string stem = path_.string();
    for (int number = 2; !fs::create_directory(path_, error) && is_present(path_); ++number) {
      path_ = fmt::format("{}-{}", stem, number);
    }
  }
  if (error) {
    refuse_folder(path_, "cannot create the output folder: " + error.message());
  }
}

void ResultFolder::lock() {
  // The lock ends with the process. A file system without locks is used without one.
  descriptor_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    refuse_folder(path_, "another run is writing its results here");
  }
}

void ResultFolder::claim(double bytes) {
  check_space(bytes);
  create();
  if (descriptor_ < 0) {
    lock();
  }
  refuse_if_taken();  // Another run may have come and gone during set-up.
  for (const fs::path& file : old_results()) {
    if (std::error_code error; !fs::remove(file, error) && error) {
      throw Error(fmt::format("{}: cannot remove: {}", file.string(), error.message()));
    }
  }
}

}  // namespace undula
