// What the search loop asks of a processor.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "kernels/capacity.hpp"
#include "kernels/log.hpp"
#include "kernels/reverse_graph.hpp"
#include "kernels/selection.hpp"

namespace statewave {

using State = std::vector<u64>;

// The log and the nodes behind its keys, on the host. Everything else is built from these.
struct Contents {
  std::span<const u64> log;
  std::span<const u64> node_values;  // From the unused node 0.
  u32 words = 1;

  [[nodiscard]] u64 word_of(u64 key, u32 word) const {
    return state_word(node_values.data(), words, key, word);
  }

  // Appends the words of the states behind the keys.
  void unfold(std::span<const u64> keys, std::vector<u64>& states) const {
    if (words == 1) {
      states.insert(states.end(), keys.begin(), keys.end());
      return;
    }
    for (const u64 key : keys) {
      for (u32 word = 0; word < words; ++word) states.push_back(word_of(key, word));
    }
  }
};

struct Wave {
  u64 transitions = 0;
  u64 failed_checks = 0;
  u64 full = 0;    // Bits of Shortage. If any is set, grow and expand the same range again.
  u64 picked = 0;  // States that wait for rows. They are left out of the other results.
};

// The totals of a reverse graph so far.
struct Linked {
  u64 edges = 0;
  u64 queued = 0;
};

// Takes a wave's results out of the counters, and leaves them ready for the next.
inline Wave finish_wave(Counters& counters, const Store& store) {
  const Wave wave{counters.transitions, counters.failed_checks, counters.full, counters.picked};
  counters = {.states = std::min(counters.states, store.log_end),
              .nodes = std::min(counters.nodes, store.nodes.capacity)};
  return wave;
}

class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A log of states that can be expanded: that of one processor, or those of many ranks seen as one.
// Every call may throw std::bad_alloc.
class Explorer {
 public:
  Explorer() = default;
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;
  virtual ~Explorer() = default;

  [[nodiscard]] virtual Capacity used() const = 0;

  // Checks the states of the range and logs their new successors.
  virtual Wave expand(Range range) = 0;

  // The least state of the range that satisfies the query.
  virtual std::optional<State> least(Range range, const Query& query) = 0;

  // The words of the range, state after state.
  virtual void read(Range range, std::vector<u64>& words) = 0;

  // For tables on demand, `expand` and `pick` each leave a list of picked states, which lasts until
  // the next of those calls.

  // Picks the states of the range that may satisfy the query, and returns how many.
  virtual u64 pick(Range range, const Query& query) = 0;

  // The words of a part of the list.
  virtual void read_picked(Range part, std::vector<u64>& words) = 0;

  // Expands a part of the list, whose rows must all be there by now.
  virtual Wave expand_picked(Range part) = 0;
};

class Backend : public Explorer {
 public:
  // The bytes that a store could take here, asked before `load`.
  [[nodiscard]] virtual u64 free_bytes() const = 0;

  // Goes on with a log, which must outlive the back end, and a copy of the nodes. False when memory
  // runs out.
  [[nodiscard]] virtual bool load(Log& log, std::span<const u64> node_values,
                                  Capacity capacity) = 0;

  // Must follow every wave that was full, on any rank, and give more to what was full here.
  // False when memory runs out; after that
  // the set is lost, but the log can still be read with `least` and `contents`.
  [[nodiscard]] virtual bool resize(Capacity capacity) = 0;

  // Frees the set, as a failed `resize` would.
  virtual void drop_set() = 0;

  // The words of the successors that the last wave, which was not full, has for another rank.
  [[nodiscard]] virtual std::span<const u64> outgoing(u32 rank) = 0;

  // Logs those of another rank's successors that are new, and returns the bits of Shortage.
  [[nodiscard]] virtual u64 admit(std::span<const u64> words) = 0;

  // Makes room for marks, once the search is complete. False when memory runs out.
  [[nodiscard]] virtual bool start_marking() = 0;

  // Marks the states of the range that have a marked successor and, if asked, those that are ends.
  // Returns how many were not marked before.
  virtual u64 mark(Range range, bool with_ends) = 0;

  // Enters the edges of the range's unmarked states into the reverse graph or, before
  // `start_linking`, only counts them.
  virtual Linked link(Range range) = 0;

  // Makes room for the graph, in at most `bytes`. False when that is not to be had.
  [[nodiscard]] virtual bool start_linking(u64 edges, u64 unmarked, u64 bytes) = 0;

  // Marks the predecessors of a range of the graph's queue.
  virtual Linked spread(Range queue) = 0;

  // Valid until the next call that changes the store.
  [[nodiscard]] virtual Contents contents() = 0;

  // Sets the flag of each label that a transition has had.
  virtual void collect_fired(std::vector<bool>& fired) const = 0;

  void read(Range range, std::vector<u64>& words) final {
    const Contents all = contents();
    words.clear();
    host_log_->in_parts(
        range, [&](Range part) { all.unfold(all.log.subspan(part.begin, part.size()), words); });
  }

 protected:
  Log* host_log_ = nullptr;
};

}  // namespace statewave
