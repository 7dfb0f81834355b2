#include "core/run/coordinator.hpp"

#include <algorithm>

#include "core/run/protocol.hpp"
#include "core/run/wire.hpp"

namespace undula {
namespace {

/// A rank waits this long for an answer, about once a second.
constexpr std::chrono::milliseconds pause{2};

}  // namespace

Coordinator::Coordinator(ResultWriter& writer, const Layout& layout, const RunOptions& options)
    : layout_(layout),
      options_(options),
      ranks_(options.ranks != nullptr ? options.ranks->place().count : 1),
      queue_([&writer](const Piece& piece) { writer.write(piece); }, [&writer] { writer.tend(); }),
      waiting_(writer.unfinished().begin(), writer.unfinished().end()),
      ranks_at_work_(ranks_ - 1),
      halted_(ranks_) {
  for (const WorldRange& range : waiting_) {
    waiting_worlds_ += range.count;
  }
  finished_worlds_ = layout.worlds - waiting_worlds_;
  if (ranks_ > 1) {
    server_ = std::thread([this] { serve(); });
  }
}

Coordinator::~Coordinator() {
  stopping_ = true;
  if (server_.joinable()) {
    server_.join();
  }
}

WorldRange Coordinator::take(Appetite appetite) {
  const std::scoped_lock lock(mutex_);
  if (stopping_ || waiting_.empty()) {
    return {};
  }
  // Shares shrink towards the end, so that the ranks finish together.
  const std::int64_t share = ranks_ == 1 ? waiting_worlds_ : waiting_worlds_ / 2 / ranks_;
  const std::int64_t wanted = std::max(appetite.least, std::min(appetite.most, share));
  WorldRange& next = waiting_.front();
  const WorldRange taken{next.first, std::min(wanted, next.count)};
  next = {taken.end(), next.count - taken.count};
  if (next.count == 0) {
    waiting_.pop_front();
  }
  waiting_worlds_ -= taken.count;
  return taken;
}

void Coordinator::deliver(Piece piece) {
  finished_worlds_ += piece.is_last() ? piece.outcome.worlds.count : 0;
  queue_.push(std::move(piece));
}

bool Coordinator::carry_on(double worlds_done) {
  fail(queue_.failure());
  shown_ = std::max(shown_, static_cast<double>(finished_worlds_) + worlds_done);
  if (options_.on_worlds_done) {
    options_.on_worlds_done(shown_, layout_.worlds);
  }
  if (const std::int64_t steps = layout_.schedule.steps(); options_.on_progress && steps > 0) {
    const double share = shown_ / static_cast<double>(layout_.worlds);
    constexpr double rounding = 1e-6;
    options_.on_progress(static_cast<std::int64_t>(share * static_cast<double>(steps) + rounding),
                         steps);
  }
  if (options_.should_stop && options_.should_stop()) {
    stopping_ = true;
  }
  return !stopping_;
}

void Coordinator::fail(const std::exception_ptr& failure) {
  if (failure) {
    const std::scoped_lock lock(mutex_);
    failure_ = failure_ ? failure_ : failure;
    stopping_ = true;
  }
}

void Coordinator::wait_for_ranks() {
  for (bool last = ranks_ == 1; !last; std::this_thread::sleep_for(pause)) {
    last = ranks_at_work_ == 0;
    if (!stopping_) {
      fail(failure_of([&] { carry_on(0); }));
    }
  }
}

std::exception_ptr Coordinator::close() {
  if (server_.joinable()) {
    server_.join();
  }
  queue_.close();
  fail(queue_.failure());
  return failure_;
}

void Coordinator::grant(int rank, WorldRange worlds) {
  if (!halted_[rank]) {
    halted_[rank] = worlds.count == 0;
    options_.ranks->send(rank, Packer()(Topic::grant, worlds).bytes);
  }
}

void Coordinator::answer(int rank, std::string_view message) {
  Unpacker unpacker{message};
  const auto topic = unpacker.next<Topic>();
  if (topic == Topic::ask) {
    grant(rank, take(unpacker.next<Appetite>()));
  } else if (topic == Topic::piece) {
    Piece piece;
    transfer_piece(unpacker, piece);
    deliver(std::move(piece));
  } else {
    if (!halted_[rank]) {  // It leaves of its own accord, and its worlds stay undone.
      stopping_ = true;
    }
    grant(rank, {});
    --ranks_at_work_;
    fail(unpack_failure(unpacker.next<std::string>()));
  }
}

void Coordinator::serve() {
  while (ranks_at_work_ > 0) {
    fail(failure_of([&] {
      for (int rank = 1; stopping_ && rank < ranks_; ++rank) {
        grant(rank, {});
      }
      if (const std::optional<Ranks::Message> message = options_.ranks->poll(Ranks::anyone)) {
        answer(message->from, message->bytes);
      } else {
        std::this_thread::sleep_for(pause);
      }
    }));
  }
}

}  // namespace undula
