// Messages between the processes that share a search.
#pragma once

#include <memory>

#include "compiler/network/numbers.hpp"
#include "kernels/outbox.hpp"

namespace statewave {

// The ranks on this machine.
struct Neighbours {
  u32 place = 0;  // This one's among them.
  u32 count = 1;
  u32 on_same_cores = 1;
};

// Messages from one rank to another arrive in order. If a rank is lost, so is the whole run.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  [[nodiscard]] virtual Rank rank() const = 0;
  [[nodiscard]] virtual Neighbours neighbours() const = 0;

  // The message must stay as it is until `finish` returns.
  virtual void post(u32 to, std::span<const u64> message) = 0;
  virtual void finish() = 0;

  // Waits for the next message, and appends it.
  virtual void receive(u32 from, Numbers& numbers) = 0;
};

// Null unless mpirun has started several processes. Throws InputError in a build without MPI.
std::unique_ptr<Transport> join_ranks();

}  // namespace statewave
