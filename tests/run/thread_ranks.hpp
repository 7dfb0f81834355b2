#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include <undula/ranks.hpp>

namespace undula::test {

/// Ranks that are threads of one process, so that a test can hold up or fail any one of them.
class ThreadRanks final : public Ranks {
 public:
  /// Calls `work` with each rank, all at once. Returns how many messages nobody received.
  static std::size_t run(int count, const std::function<void(Ranks&)>& work) {
    Post post{{}, std::vector<std::deque<Message>>(count)};
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int rank = 0; rank < count; ++rank) {
      threads.emplace_back([&, rank] {
        ThreadRanks ranks(post, {rank, count, rank, 1});
        work(ranks);
      });
    }
    std::ranges::for_each(threads, &std::thread::join);
    return std::ranges::max(post.boxes, {}, &std::deque<Message>::size).size();
  }

  Place place() const override { return place_; }

  void send(int to, std::string_view bytes) override {
    const std::scoped_lock lock(post_.mutex);
    post_.boxes[to].push_back({place_.rank, std::string(bytes)});
  }

  std::optional<Message> poll(int from) override {
    const std::scoped_lock lock(post_.mutex);
    std::deque<Message>& box = post_.boxes[place_.rank];
    const auto found = from == anyone ? box.begin() : std::ranges::find(box, from, &Message::from);
    if (found == box.end()) {
      return std::nullopt;
    }
    Message message = std::move(*found);
    box.erase(found);
    return message;
  }

 private:
  struct Post {
    std::mutex mutex;
    std::vector<std::deque<Message>> boxes;
  };

  ThreadRanks(Post& post, Place place) : post_(post), place_(place) {}

  Post& post_;
  Place place_;
};

}  // namespace undula::test
