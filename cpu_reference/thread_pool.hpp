#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace undula::cpu {

/// Threads that belong to one batch, so that batches never wait for each other. The caller works
/// too, and running a job allocates nothing.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return static_cast<int>(workers_.size()) + 1; }

  /// Calls `work(thread, first, last)`, which must not throw, on pieces of [0, count) of at least
  /// `grain` items. A thread starts with the same share in every job, so that its worlds stay in
  /// its cache, and then helps with the others' shares, since worlds differ in cost.
  template <class Work>
  void run(std::int64_t count, std::int64_t grain, const Work& work) {
    run({[](const void* context, int thread, std::int64_t first, std::int64_t last) {
           (*static_cast<const Work*>(context))(thread, first, last);
         },
         &work, count, grain});
  }

 private:
  struct Job {
    void (*call)(const void* context, int thread, std::int64_t first, std::int64_t last);
    const void* context;
    std::int64_t count;
    std::int64_t piece;
  };

  /// On a cache line of its own.
  struct alignas(64) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end;
  };

  void run(Job job);
  void take_pieces(int thread);
  void serve(int thread);
  void stop();

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  Job job_{};
  std::atomic<std::uint64_t> job_number_ = 0;
  bool open_ = false;  ///< Whether a worker may still join the job.
  std::atomic<int> busy_ = 0;
  bool stopping_ = false;
  std::vector<Share> shares_;
  std::vector<std::thread> workers_;
};

}  // namespace undula::cpu
