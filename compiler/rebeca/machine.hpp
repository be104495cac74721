// Runs the code of one rebec, or of an expression, and collects what it sends.
#pragma once

#include "compiler/rebeca/program.hpp"

namespace statewave::rebeca {

class StateView;

class Machine {
 public:
  enum End : u8 {
    kDone,
    kDelayed,  // It waits at `last`, until `clock`.
    kFaulted,
    kFlooded,  // It has sent more than all queues hold.
    kGaveUp,
  };

  struct Task {
    u32 entry = 0;
    u32 frame = 0;
    std::span<const Cell> arguments;
    u32 rebec = kNobody;
    Cell sender = 0;
    Cell arrival = 0;  // Of the message. All times count from the start of the step.
  };

  struct Post {
    u32 receiver;
    u32 signature;
    u32 first_argument;
    u32 instruction;
    Cell arrival;
    Cell deadline;
  };

  // The state is null for a constant. `poll` may throw.
  Machine(const Program& program, StateView* state, std::function<void()> poll);

  // Each run takes the same choices as the one before, as far as that came.
  End run(const Task& task);
  End run(const Query& query) { return run({.entry = program_.methods[query.method].entry}); }

  // Goes on to the next way to make the choices. After the last, the first is next again.
  bool choose_anew();
  void forget_choices() { choices_.clear(); }

  // The rest is about the last run.
  [[nodiscard]] std::span<const Cell> result() const { return stack_; }
  [[nodiscard]] const std::vector<Post>& posts() const { return posts_; }
  [[nodiscard]] std::span<const Cell> arguments_of(const Post& post) const {
    return std::span(arguments_)
        .subspan(post.first_argument, program_.signatures[post.signature].cells);
  }
  [[nodiscard]] Cell clock() const { return clock_; }
  [[nodiscard]] u32 next_instruction() const { return next_; }
  [[nodiscard]] const Instruction& last() const { return program_.code[next_ - 1]; }

  // If it has faulted or given up.
  [[nodiscard]] std::string describe_trouble() const;

 private:
  static constexpr End kGoesOn{0xFF};

  struct Caller {
    u32 next;
    u64 frame;
  };

  struct Choice {
    u32 instruction;
    u32 taken;
    u32 count;
  };

  Cell pop() {
    const Cell top = stack_.back();
    stack_.pop_back();
    return top;
  }
  Cell& below(u64 depth) { return stack_[stack_.size() - 1 - depth]; }
  void slide(u64 dropped, u64 kept);

  End execute(const Instruction& instruction);
  void load(Space space, u64 count);
  void store(Space space, u64 count);
  End calculate(const Instruction& instruction);
  End count_round();
  End enter(const Method& method);
  End leave(u32 count);
  void choose(u32 count);
  End send(const Instruction& instruction);
  End delay();
  End fail(End end, const char* reason, Cell value = 0);

  const Program& program_;
  StateView* state_;
  std::function<void()> poll_;
  u64 most_posts_ = 0;
  Task task_;
  u32 next_ = 0;
  u64 frame_ = 0;
  u64 rounds_ = 0;
  Cell clock_ = 0;
  std::vector<Cell> stack_;
  std::vector<Caller> callers_;
  std::vector<Choice> choices_;  // In the order in which they were met.
  std::vector<Post> posts_;
  std::vector<Cell> arguments_;
  const char* trouble_ = "";  // A format, for the text of the instruction and for this value.
  Cell troubled_value_ = 0;
};

}  // namespace statewave::rebeca
