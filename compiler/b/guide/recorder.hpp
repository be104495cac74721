// Keeps the calls that made a guide number something. Made again in that order, they give a fresh
// guide the same numbers, which is how a checkpoint holds the states of any dialect.
#pragma once

#include <mutex>

#include "compiler/b/guide/guide.hpp"
#include "compiler/network/numbers.hpp"

namespace statewave::b::guide {

// It also lets many threads share the guide.
class Recorder {
 public:
  Recorder(std::unique_ptr<Guide> guide, const Model& model)
      : guide_(std::move(guide)), model_(model) {}

  std::vector<std::optional<Datum>> asks(u32 state, u32 channel, std::size_t field);
  bool admits(u32 state, u32 channel, std::span<const Datum> fields);
  std::vector<u32> after(u32 state, u32 channel, std::span<const Datum> fields);
  std::vector<std::pair<u32, u32>> own_steps(u32 state);
  bool precedes(u32 left, u32 right);
  std::string show_state(u32 state);
  std::string show_event(u32 event);

  [[nodiscard]] std::span<const u64> calls() const { return calls_; }

  // Makes the calls that follow the first `known` numbers of another recorder's. Throws Misread.
  void replay(std::span<const u64> calls, u64 known);

 private:
  enum Kind : u8 { kAsks, kAdmits, kAfter, kOwnSteps, kKinds };

  struct Call {
    Kind kind;
    u32 state;
    u32 channel = 0;
    std::size_t field = 0;
    std::span<const Datum> fields;
  };

  template <class Work>
  auto record(const Call& call, Work work);

  std::mutex mutex_;
  std::unique_ptr<Guide> guide_;
  const Model& model_;
  Numbers calls_;
  bool is_exact_ = true;  // A call that was broken off cannot be made again.
};

}  // namespace statewave::b::guide
