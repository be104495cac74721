// The kinds of record in a checkpoint. docs/checkpoints.md describes them.
#pragma once

#include "compiler/network/fingerprint.hpp"
#include "host/checkpoint/archive.hpp"

namespace statewave {

// These numbers are in users' files.
enum RecordKind : u8 {
  kFingerprint = 1,
  kLayout = 2,
  kStates = 3,
  kValues = 4,
  kMilestone = 5,
  kOutcome = 6,
};

inline void confirm_fingerprint(const Archive& archive, NumberReader& reader,
                                const Network& network) {
  if (reader.next() == fingerprint(network)) return;
  archive.refuse("does not fit this program: the model compiles to other tables");
}

}  // namespace statewave
