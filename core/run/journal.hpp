#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "core/run/output_file.hpp"
#include "core/run/piece.hpp"

namespace undula {

/// The outcomes of a run's finished chunks, in a file that only grows. docs/sweeps.md gives its
/// layout. An entry counts only if a later mark says that the arrays are on the disk too.
class Journal {
 public:
  static constexpr const char* file_name = "run.journal";  ///< It never loses its partial_suffix.

  /// Opens or starts the folder's journal, and drops whatever follows its last sound mark. Throws
  /// InputError, and changes nothing, if it is of another version or another run.
  Journal(const std::filesystem::path& folder, std::int64_t worlds, std::int64_t outcome_numbers);

  /// The worlds of the entries that have not been taken, in order, with neighbours joined.
  std::vector<WorldRange> ranges() const;

  void add(const Outcome& outcome);
  bool has_unmarked() const { return unmarked_; }

  /// Makes the entries so far count.
  void mark();

  /// Reads the entry that starts at that world, if there is one. Each can be taken once.
  std::optional<Outcome> take(std::int64_t first);

  void clear();

 private:
  struct Entry;
  struct Place {
    std::int64_t offset;
    std::int64_t count;
  };

  std::optional<Outcome> read(std::int64_t& offset, std::int64_t size);
  void recover(std::int64_t size);

  OutputFile file_;
  std::int64_t worlds_;
  std::int64_t outcome_numbers_;
  std::int64_t end_ = 0;
  bool unmarked_ = false;
  std::map<std::int64_t, Place> entries_;  ///< By their first world.
};

}  // namespace undula
