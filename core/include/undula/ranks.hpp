#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace undula {

/// The processes that share a run, and the messages between them. Two threads may call it at once.
class Ranks {
 public:
  struct Place {
    int rank = 0;
    int count = 1;
    int local_rank = 0;  ///< Among the ranks on this machine. It chooses the GPU.
    int cores = 1;       ///< This rank's share of the cores that it may run on.
  };

  struct Message {
    int from = 0;
    std::string bytes;
  };

  static constexpr int anyone = -1;

  virtual ~Ranks() = default;

  virtual Place place() const = 0;

  /// May wait until the message is received. One thread's messages to a rank keep their order.
  virtual void send(int to, std::string_view bytes) = 0;

  /// The next message from that rank, or from anyone, if one has arrived.
  virtual std::optional<Message> poll(int from) = 0;
};

/// The ranks that mpirun or srun started, through the plug-in libundula_mpi.so; null without such a
/// launcher, or with one rank. It starts MPI and its result ends it, so call it once in a process.
/// Throws InputError under a launcher if the plug-in is missing, or is for another MPI.
std::unique_ptr<Ranks> join_ranks();

/// Every rank calls this. If `work` throws on any of them, all throw the lowest rank's error.
/// Without ranks, it only does the work.
void on_all_ranks(Ranks* ranks, const std::function<void()>& work);

}  // namespace undula
