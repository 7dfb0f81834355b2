#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <undula/run.hpp>

namespace undula {

/// The folder of one run. Nothing on disk changes before claim().
class ResultFolder {
 public:
  /// `files` are the names that the run will write. Throws InputError if the folder cannot be used.
  /// A run to resume is locked at once, so that it does not change while it is examined.
  ResultFolder(const std::filesystem::path& path, IfTaken if_taken, std::vector<std::string> files);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  ~ResultFolder();

  /// Throws InputError if the disk has no room for `bytes`.
  void check_space(double bytes) const;

  /// Creates the folder, keeps other runs out of it and removes the results that are to be
  /// overwritten. Throws InputError if the disk has no room for `bytes`.
  void claim(double bytes);

  /// Final only after claim().
  const std::filesystem::path& path() const { return path_; }

 private:
  std::vector<std::filesystem::path> old_results() const;
  void refuse_if_taken() const;
  void create();
  void lock();

  std::filesystem::path path_;
  IfTaken if_taken_;
  std::vector<std::string> files_;
  bool resumes_ = false;
  int descriptor_ = -1;
};

}  // namespace undula
