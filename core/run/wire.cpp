#include "core/run/wire.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

namespace undula {
namespace {

// The first letter of a packed failure.
constexpr char bad_input = 'i';
constexpr char no_memory = 'm';
constexpr char other_failure = 'e';

}  // namespace

std::exception_ptr failure_of(const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

std::string pack_failure(const std::exception_ptr& failure, int from) {
  const auto packed = [&](char kind, const char* text) {
    return from == 0 ? fmt::format("{}{}", kind, text)
                     : fmt::format("{}rank {}: {}", kind, from, text);
  };
  try {
    if (failure) {
      std::rethrow_exception(failure);
    }
    return "";
  } catch (const OutOfMemory& error) {
    return packed(no_memory, error.what());
  } catch (const InputError& error) {
    return packed(bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return packed(other_failure, "out of memory");
  } catch (const std::exception& error) {
    return packed(other_failure, error.what());
  } catch (...) {
    return packed(other_failure, "an unknown exception");
  }
}

std::exception_ptr unpack_failure(std::string_view bytes) {
  if (bytes.empty()) {
    return nullptr;
  }
  const std::string text(bytes.substr(1));
  return bytes[0] == no_memory   ? std::make_exception_ptr(OutOfMemory(text))
         : bytes[0] == bad_input ? std::make_exception_ptr(InputError(text))
                                 : std::make_exception_ptr(Error(text));
}

Ranks::Message receive(Ranks& ranks, int from) {
  constexpr std::chrono::microseconds longest_pause{2000};
  for (std::chrono::microseconds pause{50};; pause = std::min(2 * pause, longest_pause)) {
    if (std::optional<Ranks::Message> message = ranks.poll(from)) {
      return std::move(*message);
    }
    std::this_thread::sleep_for(pause);
  }
}

std::string from_first_rank(Ranks* ranks, const std::function<std::string()>& work) {
  if (ranks == nullptr) {
    return work();
  }
  std::string news;
  std::exception_ptr failure;
  if (ranks->place().rank == 0) {
    failure = failure_of([&] { news = work(); });
    const std::string message = Packer()(pack_failure(failure, 0), news).bytes;
    for (int rank = 1; rank < ranks->place().count; ++rank) {
      ranks->send(rank, message);
    }
  } else {
    const Ranks::Message message = receive(*ranks, 0);
    Unpacker unpacker{message.bytes};
    failure = unpack_failure(unpacker.next<std::string>());
    unpacker(news);
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
  return news;
}

void on_all_ranks(Ranks* ranks, const std::function<void()>& work) {
  std::exception_ptr failure = failure_of(work);
  if (ranks != nullptr && ranks->place().rank != 0) {
    ranks->send(0, pack_failure(failure, ranks->place().rank));
  }
  from_first_rank(ranks, [&] {
    for (int rank = 1; ranks != nullptr && rank < ranks->place().count; ++rank) {
      const std::exception_ptr theirs = unpack_failure(receive(*ranks, rank).bytes);
      failure = failure ? failure : theirs;
    }
    if (failure) {
      std::rethrow_exception(failure);
    }
    return std::string();
  });
}

}  // namespace undula
