// Lets a person step through a model.
#pragma once

#include <ostream>

#include "host/explore/commands/feed.hpp"
#include "host/explore/stepping/walk.hpp"

namespace statewave::explore {

class Dialogue {
 public:
  // The model must have an initial state. Of the options, only the seed and the checks count.
  Dialogue(Stepper& stepper, const HuntOptions& options, std::ostream& out,
           std::function<void()> poll);

  // Until the input ends or says so. With `echoes`, each line is written after its prompt.
  void run(Feed& input, bool echoes);

  // Empty until one of several initial states is picked.
  [[nodiscard]] const Walk& walk() const { return walk_; }

  // The lines that were not understood, or asked for a step that was not there.
  [[nodiscard]] u64 mistakes() const { return mistakes_; }

 private:
  struct Option {
    std::string label;
    std::string changes;
    Stride stride;
  };

  void look();
  void show_place(std::size_t most_options);
  void show_options(const std::vector<std::size_t>& numbers, std::size_t most);
  void show_history(bool with_steps);
  void obey(std::string_view line);
  void take(std::size_t option);
  void take_event(std::string_view text);
  void wander(u64 steps);
  void undo(u64 steps);
  void say(std::string_view line);
  void complain(std::string_view line);

  Stepper& stepper_;
  bool check_deadlock_;
  std::mt19937_64 random_;
  std::ostream& out_;
  std::function<void()> poll_;
  Walk walk_;
  // Of the last state.
  Choices choices_;
  std::vector<Option> options_;
  std::vector<u32> failed_;
  u64 mistakes_ = 0;
};

}  // namespace statewave::explore
