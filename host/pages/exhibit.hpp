// The runs that a result has to show, and the states along one.
#pragma once

#include <unordered_map>

#include "host/search/result.hpp"

namespace statewave {

// It points into the result.
struct Exhibit {
  const CheckResult* check = nullptr;
  const Counterexample* trace = nullptr;
  bool is_witness = false;

  // "Counterexample to 'no deadlock'".
  [[nodiscard]] std::string title() const;

  // "At the end, nothing can happen.", or nothing.
  [[nodiscard]] std::string ending() const;

  // Both of them.
  [[nodiscard]] std::string description() const;
};

// The counterexamples in the order of their checks, and then the witnesses.
std::vector<Exhibit> list_exhibits(const SearchResult& result);

// A step's label, with the event that it hides.
std::string spell_step(const TraceStep& step);

// Whether a name in a trace is one that the program has added, such as "(guide)".
bool is_auxiliary(std::string_view name);

// The state of a trace, as its steps are taken. It points into the trace.
class RunningState {
 public:
  explicit RunningState(const Counterexample& trace);

  void take(const TraceStep& step);

  // In the order of the initial state.
  [[nodiscard]] const std::vector<std::string_view>& values() const { return values_; }
  [[nodiscard]] std::size_t place_of(std::string_view name) const { return places_.at(name); }

 private:
  std::unordered_map<std::string_view, std::size_t> places_;
  std::vector<std::string_view> values_;
};

}  // namespace statewave
