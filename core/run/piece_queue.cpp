#include "core/run/piece_queue.hpp"

#include <optional>

namespace undula {
namespace {

/// Besides the piece that is being consumed. One piece may always wait, however large.
constexpr std::size_t most_waiting_bytes = 3 << 20;

constexpr std::chrono::milliseconds longest_sleep{50};

}  // namespace

PieceQueue::PieceQueue(std::function<void(const Piece&)> consume, std::function<void()> tend)
    : consume_(std::move(consume)), tend_(std::move(tend)), thread_([this] { serve(); }) {}

void PieceQueue::push(Piece piece) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return failure_ || pieces_.empty() || bytes_ + piece.bytes() <= most_waiting_bytes;
  });
  if (!failure_) {
    bytes_ += piece.bytes();
    pieces_.push_back(std::move(piece));
    changed_.notify_all();
  }
}

void PieceQueue::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) {
    thread_.join();
  }
}

std::exception_ptr PieceQueue::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void PieceQueue::serve() {
  try {
    while (true) {
      std::optional<Piece> piece;
      {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, longest_sleep, [&] { return closed_ || !pieces_.empty(); });
        if (!pieces_.empty()) {
          bytes_ -= pieces_.front().bytes();
          piece = std::move(pieces_.front());
          pieces_.pop_front();
          changed_.notify_all();
        } else if (closed_) {
          return;
        }
      }
      if (piece) {
        consume_(*piece);
        piece.reset();
      }
      if (tend_) {
        tend_();
      }
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace undula
