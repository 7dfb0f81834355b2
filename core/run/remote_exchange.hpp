#pragma once

#include <undula/run.hpp>

#include "core/run/exchange.hpp"
#include "core/run/piece_queue.hpp"

namespace undula {

/// The exchange of every rank but 0. Its pieces travel while the next chunk steps.
class RemoteExchange final : public Exchange {
 public:
  explicit RemoteExchange(const RunOptions& options);

  WorldRange take(Appetite appetite) override;
  void deliver(Piece piece) override { queue_.push(std::move(piece)); }
  bool carry_on(double worlds_done) override;

  /// Sends the last pieces, and the failure if there is one.
  void leave(const std::exception_ptr& failure);

 private:
  const RunOptions& options_;
  Ranks& ranks_;
  PieceQueue queue_;
  bool halted_ = false;
};

}  // namespace undula
