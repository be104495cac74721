// Formulas that tell two states apart, built from the round that parted them. For branching
// bisimulation the one modality is <"i"*> (F and <A> G), where a hidden A may be
// left out; bisimilar states agree on it, so what holds of the minimal graph holds of the models.
#include <fmt/format.h>

#include <map>
#include <stdexcept>
#include <unordered_map>

#include "compiler/store/sorted.hpp"
#include "host/explore/graphs/pair.hpp"
#include "host/explore/graphs/rounds.hpp"

namespace statewave::explore {
namespace {

constexpr u32 kMostRounds = 1000;
constexpr u32 kDeepestFormula = 200;
constexpr std::size_t kLongestFormula = 1 << 20;

std::string mcl_string(std::string_view label) {
  std::string text = "\"";
  for (const char letter : label) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
  }
  return text + '"';
}

// It fits either side.
std::string action_of(const Pair& pair, u32 label) {
  if (label == Pair::kHidden) return pair.hidden_events.empty() ? "\"i\"" : "HIDDEN()";
  const auto& [left, right] = pair.spellings[label];
  if (left == right) return mcl_string(left);
  return fmt::format("({} or {})", mcl_string(left), mcl_string(right));
}

std::string macros_of(const Pair& pair) {
  if (pair.hidden_events.empty()) return "";
  std::string text = "macro HIDDEN () = (\"i\"";
  for (const std::string& event : pair.hidden_events) text += " or " + mcl_string(event);
  return text + ") end_macro ";
}

class Distinguisher {
 public:
  Distinguisher(const Pair& pair, u32 hidden, const std::function<void()>& poll)
      : pair_(pair),
        graph_(pair.graph),
        hidden_(hidden),
        pulse_(poll),
        closure_(graph_, hidden, pulse_),
        rounds_(graph_, hidden, pulse_) {}

  Distinction run() {
    u32 side = 0;
    const auto is_alone = [&](u32 state) {
      return !std::ranges::binary_search(pair_.initial[1 - side], state);
    };
    if (std::ranges::none_of(pair_.initial[0], is_alone)) side = 1;
    const u32 state = *std::ranges::find_if(pair_.initial[side], is_alone);
    const std::vector<u32>& others = pair_.initial[1 - side];
    for (const u32 other : others) {
      while (rounds_.parting(state, other) == kNone) {
        if (rounds_.count() == kMostRounds) {
          throw std::length_error(fmt::format("it would look over {} steps ahead", kMostRounds));
        }
        if (!rounds_.refine()) throw std::logic_error("two classes cannot be told apart");
      }
    }
    const Conjunction formula = exclude(state, others);
    if (!holds(formula, state) ||
        std::ranges::any_of(others, [&](u32 other) { return holds(formula, other); })) {
      throw std::logic_error("a formula does not tell its states apart");
    }
    const bool is_positive = pair_.initial[side].size() == 1;
    write(formula, is_positive, 0);
    return {is_positive ? side : 1 - side, macros_of(pair_) + text_};
  }

 private:
  struct Literal {
    u32 modality = 0;
    bool is_positive = true;
  };

  using Conjunction = std::vector<Literal>;

  struct Modality {
    Conjunction before;
    u32 label = 0;
    Conjunction after;
  };

  std::vector<u32> reach(u32 state) {
    std::vector<u32> states{state};
    closure_.close(states);
    return states;
  }

  [[nodiscard]] std::vector<u32> after(u32 state, u32 label) const {
    std::vector<u32> states;
    if (label == hidden_) states.push_back(state);
    for (const Graph::Edge edge :
         std::ranges::equal_range(graph_.from(state), label, {}, &Graph::Edge::label)) {
      states.push_back(edge.target);
    }
    return states;
  }

  bool holds(const Conjunction& formula, u32 state) {
    return std::ranges::all_of(formula, [&](Literal literal) {
      return holds(literal.modality, state) == literal.is_positive;
    });
  }

  bool steps_into(u32 state, u32 label, const Conjunction& formula) {
    return std::ranges::any_of(after(state, label), [&](u32 next) { return holds(formula, next); });
  }

  bool holds(u32 number, u32 state) {
    const auto key = [number](u32 of) { return u64{number} << 32 | of; };
    if (const auto known = truth_.find(key(state)); known != truth_.end()) return known->second;
    const Modality& modality = modalities_[number];
    const std::vector<u32> reached = reach(state);
    const bool is_true = std::ranges::any_of(reached, [&](u32 at) {
      return steps_into(at, modality.label, modality.after) && holds(modality.before, at);
    });
    if (!is_true) {
      for (const u32 at : reached) truth_[key(at)] = false;
    }
    return truth_[key(state)] = is_true;
  }

  // It holds in the state, and in none of the others.
  Conjunction exclude(u32 state, std::vector<u32> others) {
    std::ranges::stable_sort(others, {}, [&](u32 other) { return rounds_.parting(state, other); });
    Conjunction formula;
    for (const u32 other : others) {
      if (holds(formula, other)) formula.push_back(tell(state, other));
    }
    return formula;
  }

  // It holds in the first, and not in the second.
  Literal tell(u32 state, u32 other) {
    if (const auto known = told_.find({state, other}); known != told_.end()) return known->second;
    const u32 round = rounds_.parting(state, other) - 1;
    std::optional<Modality> modality = unmatched_step(state, other, round);
    const bool is_positive = modality.has_value();
    if (!modality) modality = unmatched_step(other, state, round);
    if (!modality) throw std::logic_error("two states were parted by no step");
    modalities_.push_back(std::move(*modality));
    return told_[{state, other}] = {static_cast<u32>(modalities_.size() - 1), is_positive};
  }

  // The two are in one block after the round. Whatever this looks at was parted by then.
  std::optional<Modality> unmatched_step(u32 state, u32 other, u32 round) {
    const auto block_of = [&](u32 of) { return rounds_.block_of(of, round); };
    const u32 block = block_of(state);
    std::vector<u32> inside = reach(other);
    const auto is_inside = [&](u32 at) { return block_of(at) == block; };
    const auto split = std::stable_partition(inside.begin(), inside.end(), is_inside);
    std::vector<u32> outside(split, inside.end());
    inside.erase(split, inside.end());
    std::vector<Graph::Edge> matched{{hidden_, block}};
    for (const u32 at : inside) {
      for (const auto [label, to] : graph_.from(at)) matched.push_back({label, block_of(to)});
    }
    sort_and_drop_repeats(matched);

    for (const u32 source : reach(state)) {
      if (!is_inside(source)) continue;
      for (const Graph::Edge edge : graph_.from(source)) {
        if (std::ranges::binary_search(matched, Graph::Edge{edge.label, block_of(edge.target)})) {
          continue;
        }
        std::vector<u32> rivals;
        for (const u32 at : inside) {
          std::ranges::copy(after(at, edge.label), std::back_inserter(rivals));
        }
        Conjunction then = exclude(edge.target, std::move(rivals));
        std::erase_if(outside, [&](u32 at) { return !steps_into(at, edge.label, then); });
        return Modality{exclude(source, std::move(outside)), edge.label, std::move(then)};
      }
    }
    return std::nullopt;
  }

  // Negations are pushed inwards, so none is written.
  void write(const Conjunction& formula, bool is_positive, u32 depth) {
    if (depth > kDeepestFormula || text_.size() > kLongestFormula) {
      throw std::length_error(fmt::format("it would be nested over {} deep, or over {} bytes long",
                                          kDeepestFormula, kLongestFormula));
    }
    if (formula.empty()) text_ += is_positive ? "true" : "false";
    if (formula.size() > 1) text_ += '(';
    for (const Literal& literal : formula) {
      if (&literal != formula.data()) text_ += is_positive ? " and " : " or ";
      write(&modalities_[literal.modality], literal.is_positive == is_positive,
            formula.size() > 1 ? depth + 1 : depth);
    }
    if (formula.size() > 1) text_ += ')';
  }

  void write(const Modality* modality, bool is_positive, u32 depth) {
    const char open = is_positive ? '<' : '[';
    const char* close = is_positive ? "> " : "] ";
    const std::string hidden = action_of(pair_, Pair::kHidden);
    const bool has_test = !modality->before.empty();
    if (has_test) {
      text_ += fmt::format("{}{}*{}(", open, hidden, close);
      write(modality->before, is_positive, depth += 2);
      text_ += is_positive ? " and " : " or ";
    }
    text_ += open;
    // A run of modalities of one kind is one sequence.
    for (bool is_settled = has_test;; is_settled = false) {
      if (modality->label == hidden_) {
        text_ += hidden + (is_settled ? '?' : '*');
      } else {
        if (hidden_ != kNone && !is_settled) text_ += hidden + "* . ";
        text_ += action_of(pair_, modality->label);
      }
      const Conjunction& rest = modality->after;
      if (rest.size() != 1 || !rest[0].is_positive) break;
      if (!modalities_[rest[0].modality].before.empty()) break;
      modality = &modalities_[rest[0].modality];
      text_ += " . ";
    }
    text_ += close;
    write(modality->after, is_positive, depth + 1);
    if (has_test) text_ += ')';
  }

  const Pair& pair_;
  const Graph& graph_;
  u32 hidden_;
  Pulse pulse_;
  Closure closure_;
  Rounds rounds_;
  std::vector<Modality> modalities_;
  std::map<std::pair<u32, u32>, Literal> told_;
  std::unordered_map<u64, bool> truth_;  // By modality and state.
  std::string text_;
};

}  // namespace

Distinction as_formula(const Pair& pair, const TraceDifference& trace, u32 hidden) {
  std::vector<std::string> steps;
  steps.reserve(trace.labels.size());
  const std::string before = hidden == kNone ? "" : action_of(pair, hidden) + "* . ";
  for (const u32 label : trace.labels) steps.push_back(before + action_of(pair, label));
  return {1 - trace.side, fmt::format("{}[{}] false", macros_of(pair), fmt::join(steps, " . "))};
}

Distinction distinguish(const Pair& pair, u32 hidden, const std::function<void()>& poll) {
  return Distinguisher(pair, hidden, poll).run();
}

}  // namespace statewave::explore
