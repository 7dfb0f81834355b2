#include "core/run/remote_exchange.hpp"

#include "core/run/protocol.hpp"
#include "core/run/wire.hpp"

namespace undula {

RemoteExchange::RemoteExchange(const RunOptions& options)
    : options_(options), ranks_(*options.ranks), queue_([this](const Piece& piece) {
        Packer packer;
        packer.bytes.reserve(piece.bytes() + piece.outcome.film.size());
        transfer_piece(packer(Topic::piece), piece);
        ranks_.send(0, packer.bytes);
      }) {}

WorldRange RemoteExchange::take(Appetite appetite) {
  ranks_.send(0, Packer()(Topic::ask, appetite).bytes);
  const Ranks::Message message = receive(ranks_, 0);
  Topic topic{};
  WorldRange worlds;
  Unpacker{message.bytes}(topic, worlds);
  halted_ = worlds.count == 0;
  return worlds;
}

bool RemoteExchange::carry_on(double /*worlds_done*/) {
  halted_ = halted_ || ranks_.poll(0).has_value();  // Nothing else comes unasked.
  return !halted_ && !queue_.failure() && !(options_.should_stop && options_.should_stop());
}

void RemoteExchange::leave(const std::exception_ptr& failure) {
  queue_.close();
  const std::string packed =
      pack_failure(failure ? failure : queue_.failure(), ranks_.place().rank);
  ranks_.send(0, Packer()(Topic::leave, packed).bytes);
  if (!halted_) {
    receive(ranks_, 0);
  }
}

}  // namespace undula
