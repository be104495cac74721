// The strongly connected components among the expanded nodes of a product, and which of them have a
// loop that is sought.
#pragma once

#include <deque>

#include "host/logic/duties.hpp"

namespace statewave::logic {

class Components {
 public:
  // Without `wants_all` it passes over the modes that cannot repeat, and only `first_looping` and
  // `are_together` mean anything.
  Components(const Nodes& nodes, Fairness fairness, bool wants_all);

  // The first node that lies on such a loop.
  [[nodiscard]] std::optional<u32> first_looping() const { return first_looping_; }

  [[nodiscard]] bool are_together(u32 looping, u32 other) const {
    return other < marks_.size() && marks_[other] == marks_[looping];
  }

  // Whether a goal or such a loop can be reached.
  [[nodiscard]] bool succeeds(u32 node) const { return succeeds_[node]; }

 private:
  // Nodes::kNone is more than any mark, and the marks of finished nodes count down from it.
  static constexpr u32 kUnseen = 0;

  struct Visit {
    u32 node = 0;
    u32 next_edge = 0;
    bool is_root = true;
    bool has_loop = false;  // An edge leads back to a node that is open.
  };

  [[nodiscard]] bool can_repeat(u32 mode) const {
    return wants_all_ || (mode < repeating_.size() && repeating_[mode]);
  }
  void open(u32 node);
  bool descend(Visit& visit);
  void close(const Visit& visit);
  bool has_sought_loop(u32 root, std::size_t first_member);

  const Nodes& nodes_;
  bool wants_all_;
  std::vector<bool> repeating_;
  Duties duties_;
  Loan loan_;
  Loan stacks_;
  std::vector<u32> marks_;
  Bits succeeds_;
  std::deque<Visit> path_;
  std::deque<u32> waiting_;  // For the roots of their components.
  u32 next_open_ = 1;
  u32 next_finished_ = Nodes::kNone;
  std::optional<u32> first_looping_;
};

}  // namespace statewave::logic
