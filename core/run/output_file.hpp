#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace undula {

/// Ends the name of a file until it is whole.
inline constexpr std::string_view partial_suffix = ".partial";

/// A file that takes its name only when it is finished, so that no reader sees half of one.
/// Every failure throws an Error that names the file.
class OutputFile {
 public:
  /// What becomes of an unfinished file: one from an earlier run, and this one if it is abandoned.
  enum class Unfinished { removed, kept };

  explicit OutputFile(std::filesystem::path path, Unfinished unfinished = Unfinished::removed);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write_at(std::int64_t offset, std::span<const std::byte> bytes);
  void read_at(std::int64_t offset, std::span<std::byte> bytes);

  /// Writes after what was appended before.
  void append(std::span<const std::byte> bytes);
  void append(std::string_view text) { append(std::as_bytes(std::span(text))); }

  std::int64_t size();

  /// Drops all but that many bytes, after which append() goes on.
  void cut_to(std::int64_t bytes);

  /// Returns when the disk holds all that was written. Once this or rest() has failed it always
  /// does, because the system reports lost bytes only once, and would call a second try a success.
  void sync();

  /// Closes the file until its next use, because a process may hold only so many open.
  void rest();

  /// Syncs the file and gives it its name, replacing any file of that name in one step.
  void finish();

 private:
  int descriptor();
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  std::filesystem::path partial_path_;
  int descriptor_ = -1;  ///< -1 while it rests.
  bool kept_;
  bool synced_ = false;
  int loss_ = 0;  ///< The error that told of lost bytes.
  std::int64_t appended_ = 0;
};

std::filesystem::path partial_path_of(const std::filesystem::path& path);

/// Returns when the disk holds the names of the folder's files, where the file system can tell.
void sync_folder(const std::filesystem::path& folder);

}  // namespace undula
