// Numbers the calls of operations as they turn up, for all threads.
#pragma once

#include "compiler/b/model.hpp"
#include "compiler/b/values/dictionary.hpp"

namespace statewave::b {

class Labels {
 public:
  explicit Labels(Model& model);

  // `fields` is the tuple of the parameters and results.
  u32 number(u32 operation, Value fields);
  [[nodiscard]] std::string show(u32 operation, Value fields) const;
  [[nodiscard]] std::string show(u32 label) const;

  [[nodiscard]] bool has_run(std::size_t operation) const {
    return calls_[operation].size() != 0 || ran_before_[operation];
  }
  void note_earlier_run(std::size_t operation) { ran_before_[operation] = true; }

  [[nodiscard]] std::vector<std::string> operations(bool that_have_run) const;
  [[nodiscard]] u32 size() const { return labels_.size(); }
  [[nodiscard]] u64 bytes() const;

 private:
  const Model& model_;
  std::vector<const Type*> types_;
  std::deque<Dictionary> calls_;  // By operation.
  Dictionary labels_;             // Of an operation's number and that of one of its calls.
  std::vector<bool> ran_before_;
};

}  // namespace statewave::b
