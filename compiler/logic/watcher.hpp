// An automaton for the runs that break a pattern, made as far as it is asked for.
//
// It reads the states and events of a run in turn, and guesses which occurrence of the scope and of
// the trigger is the one that goes wrong.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "compiler/logic/pattern.hpp"

namespace statewave::logic {

class Watcher {
 public:
  static constexpr u32 kStart = 0;

  // An item of states, from which the object of a pattern cannot be reached.
  static constexpr u64 kIsLost = u64{1} << 63;

  struct Letter {
    enum Kind : u8 { kState, kEvent, kHidden };

    Kind kind = kState;
    u64 items = 0;  // Those that match.
  };

  // For kSometimes it finds the runs that bear the pattern out. kNever without a subject finds
  // those that have the scope at all.
  explicit Watcher(Pattern::Shape shape);

  // The result lasts as long as the watcher.
  const std::vector<u32>& after(u32 mode, Letter letter) {
    const std::vector<u32>* known = modes_[mode].after_nothing[letter.kind];
    return letter.items == 0 && known != nullptr ? *known : look_up(mode, letter);
  }

  // Whether the run so far is one that is sought.
  [[nodiscard]] bool has_found(u32 mode) const { return modes_[mode].mode.phase == kFound; }

  // Whether it is one if it ends here, or stays like this for ever.
  [[nodiscard]] bool is_waiting(u32 mode) const {
    return modes_[mode].mode.phase == kPending && !shape_.must_close;
  }

  [[nodiscard]] u64 bytes() const { return 160 * steps_.size(); }

 private:
  enum Phase : u8 { kOutside, kInside, kPending, kBroken, kFound };

  // The masks say how much of a sequence has happened: bit n is set while choice n is awaited.
  struct Mode {
    Phase phase = kOutside;
    u64 scope = 0;  // Of the opening or the closing.
    u64 subject = 0;
    u64 object = 0;
    bool follows_object = false;

    auto operator<=>(const Mode&) const = default;
  };

  struct Entry {
    Mode mode;
    std::array<const std::vector<u32>*, 3> after_nothing{};  // By kind of letter.
  };

  const std::vector<u32>& look_up(u32 mode, Letter letter);
  u32 number_of(const Mode& mode);
  [[nodiscard]] Mode entered(Mode mode) const;
  [[nodiscard]] Mode broken(const Mode& mode) const;
  void step(Mode mode, Letter letter, std::vector<Mode>& next) const;
  void step_in_scope(Mode mode, Letter letter, bool followed_object, std::vector<Mode>& next) const;
  void step_pending(Mode mode, Letter letter, bool closes, std::vector<Mode>& next) const;

  Pattern::Shape shape_;
  std::vector<Entry> modes_;
  std::map<Mode, u32> numbers_;
  std::map<std::tuple<u32, Letter::Kind, u64>, std::vector<u32>> steps_;
};

}  // namespace statewave::logic
