#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What goes from a chunk that steps to the files.
namespace undula {

/// Consecutive worlds of a run, counted from its first.
struct WorldRange {
  std::int64_t first = 0;
  std::int64_t count = 0;

  std::int64_t end() const { return first + count; }
};

/// What a chunk leaves besides its frames.
struct Outcome {
  WorldRange worlds;
  std::vector<double> numbers{};  ///< [world][OutcomeNumber]
  std::string film{};             ///< For the run's page, from the chunk with the first world.
};

/// Those from `couple_faces_number` on are there only with a fluid.
enum OutcomeNumber : std::uint8_t {
  status_number,
  stiff_number,
  penetration_number,
  strain_number,
  first_energy_number,
  last_energy_number,
  couple_faces_number,
  sampled_faces_number,
  iterations_number,
  substeps_number,
};

constexpr std::int64_t outcome_width(bool fluid) {
  return fluid ? substeps_number + 1 : last_energy_number + 1;
}

/// Consecutive frames of one chunk: all of them, unless they are large.
struct Piece {
  Outcome outcome;  ///< It has numbers only in the chunk's last piece.
  std::int64_t first_frame = 0;
  std::int64_t frames = 0;
  std::string values{};  ///< [frame][track][world], in the run's precision.

  bool is_last() const { return !outcome.numbers.empty(); }

  std::size_t bytes() const {
    return sizeof(Piece) + values.size() + outcome.numbers.size() * sizeof(double);
  }
};

}  // namespace undula
