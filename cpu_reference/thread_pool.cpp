#include "cpu_reference/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <system_error>

#include <undula/error.hpp>

namespace undula::cpu {
namespace {

/// Waking a thread takes tens of microseconds, so each looks out for as long before it sleeps.
template <class Condition>
void look_out_for(const Condition& condition) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + std::chrono::microseconds(50);
  while (!condition() && Clock::now() < end) {
    std::this_thread::yield();
  }
}

}  // namespace

ThreadPool::ThreadPool(int threads) : shares_(std::max(threads, 1)) {
  busy_ = std::max(threads, 1) - 1;
  try {
    for (int thread = 1; thread < threads; ++thread) {
      workers_.emplace_back(&ThreadPool::serve, this, thread);
    }
  } catch (const std::system_error& error) {
    stop();
    throw InputError("cannot start " + std::to_string(threads) + " threads: " + error.what());
  }
  // Starting a thread may allocate, which must be over before the first step.
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return busy_ == 0; });
}

ThreadPool::~ThreadPool() {
  stop();
}

void ThreadPool::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_all();
  for (std::thread& worker : workers_) {
    worker.join();
  }
}

void ThreadPool::run(Job job) {
  if (workers_.empty() || job.count <= job.piece) {
    job.call(job.context, 0, 0, job.count);
    return;
  }
  constexpr int pieces_per_thread = 64;  // The last piece then idles the others for under 2%.
  job.piece = std::max(job.piece, job.count / (pieces_per_thread * size()));
  {
    const std::scoped_lock lock(mutex_);
    job_ = job;
    for (int thread = 0; thread < size(); ++thread) {
      shares_[thread].next = job.count / size() * thread;
      shares_[thread].end = thread + 1 < size() ? job.count / size() * (thread + 1) : job.count;
    }
    open_ = true;
    ++job_number_;
  }
  posted_.notify_all();
  take_pieces(0);
  const auto done = [this] { return busy_ == 0; };
  look_out_for(done);
  std::unique_lock lock(mutex_);
  open_ = false;
  finished_.wait(lock, done);
}

void ThreadPool::take_pieces(int thread) {
  const auto threads = static_cast<int>(shares_.size());
  for (int offset = 0; offset < threads; ++offset) {
    Share& share = shares_[(thread + offset) % threads];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      if (const std::int64_t first = share.next.fetch_add(job_.piece); first < share.end) {
        job_.call(job_.context, thread, first, std::min(first + job_.piece, share.end));
      }
    }
  }
}

void ThreadPool::serve(int thread) {
  if (const std::scoped_lock lock(mutex_); --busy_ == 0) {
    finished_.notify_one();
  }
  for (std::uint64_t served = 0;;) {
    const auto posted = [&] { return job_number_ > served; };
    look_out_for(posted);
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [&] { return stopping_ || posted(); });
    if (stopping_) {
      return;
    }
    served = job_number_;
    if (!open_) {
      continue;
    }
    ++busy_;
    lock.unlock();
    take_pieces(thread);
    lock.lock();
    if (--busy_ == 0) {
      finished_.notify_one();
    }
  }
}

}  // namespace undula::cpu
