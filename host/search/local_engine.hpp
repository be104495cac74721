// The back end of one process: choosing it, growing its store and moving between processors.
#pragma once

#include <memory>

#include "host/search/engine.hpp"
#include "host/search/folded_states.hpp"

namespace statewave {

class LocalEngine final : public Engine {
 public:
  // Throws DeviceError when a GPU is demanded and none is usable.
  LocalEngine(const PackedTables& tables, const EngineOptions& options, Rank rank = {});

  void load(const Layout& layout, std::span<const Range> levels, const StateFeed& feed,
            const std::function<void()>& change) override;

  // The two halves of `load`, for states that arrive bit by bit. `taken` is memory that only the
  // change will free.
  [[nodiscard]] FoldedStates begin_load(u32 words, u64 taken = 0);
  void finish_load(FoldedStates states, u32 bits, const std::function<void()>& change);

  // It counts from the next load on.
  void set_owner_bits(OwnerBits bits) { rank_.bits = bits; }

  [[nodiscard]] bool set_aside(u64 bytes) override;
  [[nodiscard]] bool grow(u64 full) override;

  // For a wave that another rank found full. Grows what is nearly full here, if the budget allows.
  // False when memory runs out even so.
  [[nodiscard]] bool grow_early();

  void begin_level(u64 width) override;
  [[nodiscard]] Backend& explorer() override;

  [[nodiscard]] u64 host_budget() const override { return options_.cpu.free_bytes; }
  [[nodiscard]] u64 device_bytes() const override { return on_gpu_ ? capacity_.bytes() : 0; }
  [[nodiscard]] std::vector<bool> fired_labels() override;
  [[nodiscard]] Resources resources() override;

  // What the store leaves of the budget: on its own processor, and on the host.
  [[nodiscard]] u64 spare_bytes() const { return less(store_budget(), capacity_.bytes()); }
  [[nodiscard]] u64 spare_host_bytes() const;

 private:
  static u64 less(u64 bytes, u64 taken) { return bytes - std::min(bytes, taken); }

  [[nodiscard]] u64 store_budget() const { return on_gpu_ ? budget_ : less(budget_, aside_); }
  [[nodiscard]] std::unique_ptr<Backend> make_backend(bool on_gpu) const;
  [[nodiscard]] u64 budget_of(const Backend& backend, bool on_gpu) const;
  [[nodiscard]] bool resize(Capacity capacity);

  // Goes to the other processor, which first grows what is `full`. The present back end is dropped
  // only once the next holds everything.
  [[nodiscard]] bool move_over(u64 full);

  const PackedTables& tables_;
  EngineOptions options_;
  Rank rank_;
  std::unique_ptr<Log> log_;
  std::unique_ptr<Backend> backend_;
  bool may_try_gpu_;
  bool on_gpu_;
  std::string reason_;
  std::string device_;
  Capacity capacity_;
  u64 budget_;
  u64 aside_ = 0;
  std::vector<bool> fired_earlier_;  // On the back ends before this one.
};

}  // namespace statewave
