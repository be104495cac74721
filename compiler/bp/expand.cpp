#include "compiler/bp/expand.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace statewave::bp {
namespace {

// Appends a copy of `part`. With `next`, its final states lead there instead of being final.
void append(Automaton& whole, const Automaton& part, std::optional<u32> next) {
  const u32 base = whole.states();
  for (u32 state = 0; state < part.states(); ++state) {
    for (const Edge edge : part.edges_of(state))
      whole.edges.push_back({edge.letter, base + edge.to});
    if (part.is_final[state] && next) whole.edges.push_back({kEmptyWord, *next});
    whole.close_state(part.is_final[state] && !next);
  }
}

Automaton repetition(const Automaton& body) {
  Automaton result;
  result.edges.push_back({kEmptyWord, 1});
  result.close_state(true);
  append(result, body, 0);
  return result;
}

Automaton alternative(std::span<const Automaton> parts) {
  Automaton result;
  u32 base = 1;
  for (const Automaton& part : parts) {
    result.edges.push_back({kEmptyWord, base});
    base += part.states();
  }
  result.close_state(false);
  for (const Automaton& part : parts) append(result, part, std::nullopt);
  return result;
}

Automaton sequence(std::span<const Automaton> parts) {
  Automaton result;
  for (const Automaton& part : parts.first(parts.size() - 1)) {
    append(result, part, result.states() + part.states());
  }
  append(result, parts.back(), std::nullopt);
  return result;
}

Automaton interleaving(const Automaton& left, const Automaton& right) {
  const u32 width = right.states();
  Automaton result;
  for (u32 a = 0; a < left.states(); ++a) {
    for (u32 b = 0; b < width; ++b) {
      for (const Edge edge : left.edges_of(a))
        result.edges.push_back({edge.letter, edge.to * width + b});
      for (const Edge edge : right.edges_of(b))
        result.edges.push_back({edge.letter, a * width + edge.to});
      result.close_state(left.is_final[a] && right.is_final[b]);
    }
  }
  return result;
}

// Every subexpression is minimised before it is used, which keeps the products small.
class Expander {
 public:
  Expander(Alphabet& alphabet, u64 most_states, const std::function<void()>& poll)
      : alphabet_(alphabet), most_states_(most_states), poll_(poll) {}

  Automaton expand(const Protocol& protocol) {
    if (protocol.operands.empty()) return leaf(protocol);
    std::vector<Automaton> parts;
    u64 states = 0;
    for (const Protocol& operand : protocol.operands) {
      states += parts.emplace_back(expand(operand)).states();
      check_size(states, 0, most_states_);
    }
    switch (protocol.kind) {
      case Protocol::kRepetition:
        return reduce(repetition(parts.front()));
      case Protocol::kSequence:
        return reduce(sequence(parts));
      case Protocol::kAlternative:
        return reduce(alternative(parts));
      default:
        return parallel(parts, protocol.kind == Protocol::kOrParallel);
    }
  }

 private:
  [[nodiscard]] Automaton reduce(const Automaton& automaton) const {
    return minimise(determinise(automaton, most_states_, poll_));
  }

  [[nodiscard]] Automaton parallel(const std::vector<Automaton>& parts, bool either_alone) const {
    Automaton result = parts.front();
    for (const Automaton& part : std::span(parts).subspan(1)) {
      check_size(u64{result.states()} * part.states(),
                 result.edges.size() * part.states() + part.edges.size() * result.states(),
                 most_states_);
      Automaton both = interleaving(result, part);
      if (either_alone) both = alternative(std::array{result, part, both});
      result = reduce(both);
    }
    return result;
  }

  Automaton leaf(const Protocol& protocol) {
    Automaton result;
    if (protocol.kind == Protocol::kLetter) {
      result.edges.push_back({alphabet_.number_of(protocol.letter, protocol.offset), 1});
      result.close_state(false);
    }
    result.close_state(true);
    return result;
  }

  Alphabet& alphabet_;
  u64 most_states_;
  const std::function<void()>& poll_;
};

}  // namespace

u32 Alphabet::number_of(const Letter& letter, std::size_t offset) {
  const auto [entry, is_new] = numbers.try_emplace(letter, static_cast<u32>(letters.size()));
  if (is_new) {
    letters.push_back(letter);
    offsets.push_back(offset);
  }
  return entry->second;
}

Automaton expand(const Protocol& protocol, Alphabet& alphabet, u64 most_states,
                 const std::function<void()>& poll) {
  return Expander(alphabet, most_states, poll).expand(protocol);
}

}  // namespace statewave::bp
