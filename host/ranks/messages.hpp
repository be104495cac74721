// What rank 0 asks of every rank, itself included, and how they answer. All run the same program,
// so plain structures travel as they are.
#pragma once

#include <string>
#include <type_traits>

#include "compiler/network/numbers.hpp"
#include "kernels/backend.hpp"

namespace statewave {

// A request starts with this. The comments say what follows it, and what follows the reply.
struct Request {
  enum Kind : u8 {
    kOpen,          // The header and the image of the tables.
    kBeginLoad,     // `number` is the width of a state.
    kAdd,           // States.
    kFinishLoad,    // `number` is the bits of a state. The OwnerBits and the header.
    kExpand,        // `number` is the width of a level that begins. Changes of the trees -> a Wave.
    kExpandPicked,  // Likewise.
    kGrow,
    kLeast,       // A query and its target -> a state or nothing.
    kPick,        // Changes of the trees, a query and its target -> a Wave.
    kRead,        // -> states.
    kReadPicked,  // -> states.
    kFired,       // -> labels.
    kResources,   // -> Holdings.
    kClose,
    kExit,  // `number` is the status.
  };

  Kind kind = kExit;
  u64 number = 0;
  Range range;
};

// A reply starts with this. After kNoDisk and kFailed comes a message.
struct Reply {
  enum Outcome : u8 { kDone, kNoMemory, kNoDisk, kFailed };

  Outcome outcome = kDone;
  bool is_interrupted = false;
  u64 states = 0;
  u64 nodes = 0;
};

struct Holdings {
  u64 on_gpu = 0;
  u64 memory_budget = 0;
  u64 store_bytes = 0;
  u64 set_bytes = 0;
  u64 disk_bytes = 0;
  u64 peak_bytes = 0;
  u64 sent_bytes = 0;
};

template <class Plain>
void put_plain(Numbers& numbers, const Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  put_bytes(numbers, {reinterpret_cast<const char*>(&value), sizeof value});
}

template <class Plain>
Plain take_plain(NumberReader& reader) {
  const std::string_view bytes = reader.bytes();
  if (bytes.size() != sizeof(Plain)) throw Misread("the ranks run different programs");
  Plain value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace statewave
