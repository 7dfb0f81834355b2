#include "core/run/journal.hpp"

#include <array>

#include <fmt/core.h>
#include <undula/error.hpp>

#include "core/run/checksum.hpp"

namespace undula {
namespace {

constexpr std::int64_t format_version = 1;

struct Header {
  std::array<char, 8> magic{'U', 'N', 'D', 'U', 'L', 'A', 'J', 'L'};
  std::int64_t version = format_version;
  std::int64_t worlds = 0;
  std::int64_t outcome_numbers = 0;

  bool operator==(const Header&) const = default;
};

constexpr std::int64_t header_bytes = sizeof(Header);

}  // namespace

/// Its numbers and its film follow. One without worlds is a mark.
struct Journal::Entry {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t film_bytes = 0;
  std::int64_t checksum = 0;

  static Entry of(const Outcome& outcome) {
    const std::array<std::int64_t, 3> words{outcome.worlds.first, outcome.worlds.count,
                                            std::ssize(outcome.film)};
    return {words[0], words[1], words[2],
            Checksum().add(words).add(outcome.numbers).add(outcome.film).value()};
  }
};

Journal::Journal(const std::filesystem::path& folder, std::int64_t worlds,
                 std::int64_t outcome_numbers)
    : file_(folder / file_name, OutputFile::Unfinished::kept),
      worlds_(worlds),
      outcome_numbers_(outcome_numbers) {
  const Header expected{.worlds = worlds, .outcome_numbers = outcome_numbers};
  Header found{.magic = {}};
  const std::int64_t size = file_.size();
  if (size >= header_bytes) {
    file_.read_at(0, std::as_writable_bytes(std::span(&found, 1)));
  }
  if (found.magic != expected.magic) {  // It is new, or its start never reached the disk.
    clear();
    file_.write_at(0, std::as_bytes(std::span(&expected, 1)));
  } else if (found == expected) {
    recover(size);
  } else {
    throw InputError(fmt::format(
        "{}: cannot resume: the journal {}; start again with --overwrite", folder.string(),
        found.version == format_version
            ? "belongs to another run"
            : fmt::format("has version {}, but this Undula reads version {}", found.version,
                          format_version)));
  }
}

/// Nothing if the entry is cut short or damaged. Otherwise `offset` moves past it.
std::optional<Outcome> Journal::read(std::int64_t& offset, std::int64_t size) {
  Entry entry;
  const std::int64_t start = offset + std::int64_t{sizeof entry};
  if (start > size) {
    return std::nullopt;
  }
  file_.read_at(offset, std::as_writable_bytes(std::span(&entry, 1)));
  if (entry.first < 0 || entry.count < 0 || entry.count > worlds_ - entry.first) {
    return std::nullopt;
  }
  const std::int64_t film = start + entry.count * outcome_numbers_ * std::int64_t{sizeof(double)};
  if (entry.film_bytes < 0 || entry.film_bytes > size - film) {
    return std::nullopt;
  }
  Outcome outcome{{entry.first, entry.count},
                  std::vector<double>(entry.count * outcome_numbers_),
                  std::string(entry.film_bytes, '\0')};
  file_.read_at(start, std::as_writable_bytes(std::span(outcome.numbers)));
  file_.read_at(film, std::as_writable_bytes(std::span(outcome.film)));
  if (Entry::of(outcome).checksum != entry.checksum) {
    return std::nullopt;
  }
  offset = film + entry.film_bytes;
  return outcome;
}

void Journal::recover(std::int64_t size) {
  std::map<std::int64_t, Place> unmarked;
  end_ = header_bytes;
  for (std::int64_t offset = end_, next = end_; const auto outcome = read(next, size);
       offset = next) {
    if (outcome->worlds.count > 0) {
      unmarked[outcome->worlds.first] = {offset, outcome->worlds.count};
    } else {
      entries_.merge(unmarked);
      end_ = next;
    }
  }
  file_.cut_to(end_);
}

std::vector<WorldRange> Journal::ranges() const {
  std::vector<WorldRange> joined;
  for (const auto& [first, place] : entries_) {
    if (joined.empty() || joined.back().end() != first) {
      joined.push_back({first, 0});
    }
    joined.back().count += place.count;
  }
  return joined;
}

void Journal::add(const Outcome& outcome) {
  // The end moves only after the last write, so a mark can take the place of half an entry.
  const Entry entry = Entry::of(outcome);
  std::int64_t offset = end_;
  for (const std::span<const std::byte> bytes :
       {std::span<const std::byte>(std::as_bytes(std::span(&entry, 1))),
        std::as_bytes(std::span(outcome.numbers)), std::as_bytes(std::span(outcome.film))}) {
    file_.write_at(offset, bytes);
    offset += std::ssize(bytes);
  }
  unmarked_ = outcome.worlds.count > 0;
  if (unmarked_) {
    entries_[entry.first] = {end_, entry.count};
  }
  end_ = offset;
}

void Journal::mark() {
  add({});
  file_.sync();
}

std::optional<Outcome> Journal::take(std::int64_t first) {
  const auto found = entries_.find(first);
  if (found == entries_.end()) {
    return std::nullopt;
  }
  std::optional<Outcome> outcome = read(found->second.offset, end_);
  if (!outcome) {
    throw Error(fmt::format("{}{} has changed during the run", file_name, partial_suffix));
  }
  entries_.erase(found);
  return outcome;
}

void Journal::clear() {
  entries_.clear();
  end_ = header_bytes;
  file_.cut_to(end_);
}

}  // namespace undula
