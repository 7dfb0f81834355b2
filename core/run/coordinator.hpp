#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "core/run/exchange.hpp"
#include "core/run/piece_queue.hpp"
#include "core/run/result_writer.hpp"

namespace undula {

/// The exchange of rank 0, or of the only rank. It hands out worlds and has all pieces written.
/// Other ranks are served by a thread of its own, so they never wait for a chunk of this one.
class Coordinator final : public Exchange {
 public:
  Coordinator(ResultWriter& writer, const Layout& layout, const RunOptions& options);
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;
  ~Coordinator() override;

  WorldRange take(Appetite appetite) override;
  void deliver(Piece piece) override;
  bool carry_on(double worlds_done) override;

  /// Stops every rank if there is a failure. The first is kept.
  void fail(const std::exception_ptr& failure);

  /// Returns when all other ranks have left.
  void wait_for_ranks();

  /// Returns, with the run's failure if it has one, when all pieces are written.
  std::exception_ptr close();

 private:
  void serve();
  void answer(int rank, std::string_view message);
  void grant(int rank, WorldRange worlds);

  const Layout& layout_;
  const RunOptions& options_;
  int ranks_;
  PieceQueue queue_;

  std::mutex mutex_;  ///< Of the next three.
  std::deque<WorldRange> waiting_;
  std::int64_t waiting_worlds_ = 0;
  std::exception_ptr failure_;

  std::atomic<std::int64_t> finished_worlds_;
  std::atomic<bool> stopping_ = false;
  std::atomic<int> ranks_at_work_;
  double shown_ = 0;          ///< Progress never goes back.
  std::vector<bool> halted_;  ///< Only for the server.
  std::thread server_;
};

}  // namespace undula
