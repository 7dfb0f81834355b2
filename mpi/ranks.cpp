// Ranks, on top of MPI. Its blocking calls would keep a core busy that a chunk could use, and would
// shut out a second thread, so this polls and sleeps instead.

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <mutex>
#include <thread>
#include <vector>

#include <undula/error.hpp>

#include "core/run/mpi_plugin.hpp"

namespace undula {
namespace {

constexpr int tag = 0;

/// This process's cores, over the ranks on its machine that may run on them too.
int share_of_cores(MPI_Comm machine) {
  cpu_set_t own;
  CPU_ZERO(&own);
  const bool known = sched_getaffinity(0, sizeof own, &own) == 0;
  int count = 0;
  MPI_Comm_size(machine, &count);
  std::vector<cpu_set_t> all(count);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
  const auto overlaps = [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return !known || CPU_COUNT(&other) > 0;
  };
  const int cores = known ? CPU_COUNT(&own) : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, cores / static_cast<int>(std::ranges::count_if(all, overlaps)));
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait as an end to requests.
class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
      MPI_Finalize();
      throw Error("this MPI cannot be called from a second thread (MPI_THREAD_SERIALIZED)");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.count);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place_.local_rank);
    place_.cores = share_of_cores(machine);
    MPI_Comm_free(&machine);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() override { MPI_Finalize(); }

  Place place() const override { return place_; }

  void send(int to, std::string_view bytes) override {
    if (bytes.size() > std::numeric_limits<int>::max()) {
      throw Error(
          "a frame of one chunk is too large to send: it passes 2 GiB; use a smaller --chunk");
    }
    std::unique_lock lock(mutex_);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, tag, MPI_COMM_WORLD,
              &request);
    complete(request, lock);
  }

  std::optional<Message> poll(int from) override {
    std::unique_lock lock(mutex_);
    int arrived = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status{};
    // Twice, as the first may only move a message to where the second finds it.
    for (int attempt = 0; attempt < 2 && arrived == 0; ++attempt) {
      MPI_Improbe(from == anyone ? MPI_ANY_SOURCE : from, tag, MPI_COMM_WORLD, &arrived, &handle,
                  &status);
    }
    if (arrived == 0) {
      return std::nullopt;
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, std::string(size, '\0')};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Imrecv(message.bytes.data(), size, MPI_BYTE, &handle, &request);
    complete(request, lock);
    return message;
  }

 private:
  static void complete(MPI_Request& request, std::unique_lock<std::mutex>& lock) {
    // Each test may move a fragment of a long message.
    constexpr int tests_between_pauses = 16;
    constexpr std::chrono::microseconds pause{200};
    for (int done = 0, tests = 1;
         MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0; ++tests) {
      if (tests % tests_between_pauses == 0) {
        lock.unlock();
        std::this_thread::sleep_for(pause);
        lock.lock();
      }
    }
  }

  Place place_;
  std::mutex mutex_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace
}  // namespace undula

extern "C" [[gnu::visibility("default")]] const undula::MpiPlugin* undula_mpi_plugin() {
  static constexpr undula::MpiPlugin plugin{
      undula::mpi_plugin_version, []() -> undula::Ranks* { return new undula::MpiRanks; }};
  return &plugin;
}
