// One rank's part of a search. It knows the tables, and nothing of the model.
#pragma once

#include <atomic>

#include "host/ranks/messages.hpp"
#include "host/ranks/transport.hpp"
#include "host/search/local_engine.hpp"

namespace statewave {

class Member {
 public:
  Member(Transport& transport, std::function<EngineOptions()> options,
         const std::atomic<bool>* interrupt = nullptr)
      : transport_(transport), options_(std::move(options)), interrupt_(interrupt) {}

  // Whatever goes wrong is told in the reply, so that no other rank is left waiting.
  void answer(std::span<const u64> message, Numbers& reply);

  // Answers rank 0 until it gives the exit status.
  int serve();

  // Throws std::bad_alloc if there is none.
  [[nodiscard]] LocalEngine& engine();

 private:
  void carry_out(const Request& request, NumberReader& reader, Numbers& results);
  void follow_trees(NumberReader& reader);
  Wave run_wave(const Request& request, NumberReader& reader);
  void exchange();

  Transport& transport_;
  std::function<EngineOptions()> options_;
  const std::atomic<bool>* interrupt_;
  PackedTables tables_;
  std::optional<LocalEngine> engine_;
  std::unique_ptr<FoldedStates> arriving_;
  std::vector<std::span<const u64>> outgoing_;
  Numbers inbox_;
  Numbers results_;
  Capacity used_;
  u64 full_ = 0;  // This rank's own shortages in the last wave.
  u64 sent_bytes_ = 0;
};

}  // namespace statewave
