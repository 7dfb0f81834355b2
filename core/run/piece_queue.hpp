#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "core/run/piece.hpp"

namespace undula {

/// Hands pieces, in order, to a thread of its own.
class PieceQueue {
 public:
  /// That thread calls `tend`, if there is one, after each piece and several times a second.
  PieceQueue(std::function<void(const Piece&)> consume, std::function<void()> tend = {});
  PieceQueue(const PieceQueue&) = delete;
  PieceQueue& operator=(const PieceQueue&) = delete;
  ~PieceQueue() { close(); }

  /// Waits while earlier pieces take too much memory. After a failure, pieces are dropped.
  void push(Piece piece);

  /// Returns when all pieces are consumed.
  void close();

  /// What `consume` or `tend` threw, if anything.
  std::exception_ptr failure() const;

 private:
  void serve();

  std::function<void(const Piece&)> consume_;
  std::function<void()> tend_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Piece> pieces_;
  std::size_t bytes_ = 0;
  bool closed_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace undula
