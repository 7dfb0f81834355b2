#pragma once

#include <cstdint>

#include "core/run/piece.hpp"

// While chunks step, every other rank talks to rank 0 alone. It asks for worlds and sends pieces
// until it is halted, fails or is stopped, and then it leaves. Rank 0 halts each exactly once, so
// that no message is left over.
namespace undula {

enum class Topic : std::uint8_t {
  ask,    ///< With an Appetite.
  piece,  ///< With a Piece.
  leave,  ///< With a packed failure.
  grant,  ///< From rank 0, with a WorldRange. One without worlds is the halt.
};

/// Packs or unpacks a piece.
template <class Wire, class PieceType>
void transfer_piece(Wire& wire, PieceType& piece) {
  wire(piece.outcome.worlds, piece.outcome.numbers, piece.outcome.film, piece.first_frame,
       piece.frames, piece.values);
}

}  // namespace undula
