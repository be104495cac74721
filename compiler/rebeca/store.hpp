// How a state of the rebecs lies in slots, and what the numbers in those stand for.
//
// The fewer values a step reads, the more states share its row. So each variable has a slot, as has
// each element of a small array. A queue of Core Rebeca has one for its length and one for each of
// its first places, so that a sender reads only the length. A timed queue is sorted, and is one
// slot, with another that says whether its rebec can move now.
#pragma once

#include "compiler/network/network.hpp"
#include "compiler/rebeca/lists.hpp"

namespace statewave::rebeca {

// As the receiver's list of messages has it.
struct Message {
  static constexpr std::size_t kHead = 2;

  explicit Message(std::span<const Cell> cells)
      : signature(static_cast<u32>(cells[0])), sender(cells[1]), arguments(cells.subspan(kHead)) {}

  u32 signature;
  Cell sender;
  std::span<const Cell> arguments;
};

// The queue of a timed rebec. Its times count from the present.
struct Mailbox {
  struct Entry {
    Cell arrival = 0;
    Cell deadline = 0;
    u32 message = 0;

    auto operator<=>(const Entry&) const = default;
  };

  Cell busy = 0;      // Until its delay ends or, with floating time, its clock.
  u32 resume_at = 0;  // The instruction after that delay, or zero.
  Entry served;       // While it is in a delay.
  std::vector<Entry> entries;

  void decode(std::span<const Cell> cells);

  // The entries must be sorted. False if a time is too far past.
  [[nodiscard]] bool encode(std::vector<Cell>& cells) const;
};

class Store {
 public:
  struct Part {
    enum Kind : u8 { kVariables, kLength, kPlace, kList, kRank };

    Kind kind = kVariables;
    u32 rebec = 0;
    u32 first = 0;  // The cell of variables, or which place it is.
    u32 cells = 0;
    Lists* values = nullptr;
    std::atomic<u32>* crowd = nullptr;  // The most values of this slot in any rebec of its class.
  };

  struct Home {
    u32 first_slot = 0;
    u32 head = 0;    // The slot of the length or the rank. The places follow.
    u32 places = 0;  // After them comes the list, with the rest of the queue.
    Lists* messages = nullptr;
    std::atomic<u32> longest = 0;

    [[nodiscard]] u32 list() const { return head + 1 + places; }
  };

  // What a label has before the number of a message or, for a step of time, the time.
  enum LabelKind : u8 { kServes, kResumes, kWaits };
  static constexpr const char* kTimeEvent = "time";

  // Unless `flattens`, a rebec has one slot for its variables and one for its messages.
  Store(const Program& program, bool flattens);

  const Program& program;
  std::vector<Part> parts;  // By slot.
  std::vector<u32> slot_of_cell;
  std::deque<Home> homes;  // By rebec.
  std::deque<Lists> lists;
  Lists& labels;
  std::vector<Cell> global_priorities;  // Sorted. Empty if no server has one.

  u32 label(LabelKind kind, u32 rebec, Cell what) {
    return labels.intern(std::array<Cell, 3>{kind, rebec, what});
  }
  [[nodiscard]] Message message(u32 rebec, u32 number) const {
    return Message((*homes[rebec].messages)[number]);
  }
  void note_length(u32 rebec, u32 length) { raise(homes[rebec].longest, length); }
  void note_write(SlotValue change) {
    if (std::atomic<u32>* crowd = parts[change.slot].crowd) raise(*crowd, change.value + 1);
  }

  [[nodiscard]] u32 count_values(u32 slot) const;
  [[nodiscard]] std::vector<Slot> describe_slots() const;

  // The messages of a queue of Core Rebeca, from its place `first` on. `read` gives a slot's value.
  template <class Read>
  void list_queue(u32 rebec, u32 first, Read read, std::vector<Cell>& messages) const {
    const Home& home = homes[rebec];
    const u32 length = read(home.head);
    messages.clear();
    for (u32 place = first; place < std::min(length, home.places); ++place)
      messages.push_back(read(home.head + 1 + place));
    if (length <= home.places) return;
    const std::span<const Cell> rest = (*parts[home.list()].values)[read(home.list())];
    messages.insert(messages.end(), rest.begin(), rest.end());
  }

 private:
  static void raise(std::atomic<u32>& most, u32 value) {
    for (u32 known = most; known < value && !most.compare_exchange_weak(known, value);) {
    }
  }

  void find_crowds();
  [[nodiscard]] u32 count_own_values(u32 slot) const;
  void add_variables(u32 rebec, u32 first, u32 cells);
  void add_queue(u32 rebec, bool flattens);
  [[nodiscard]] std::string name_of(const Part& part) const;

  std::deque<std::atomic<u32>> crowds_;
};

}  // namespace statewave::rebeca
