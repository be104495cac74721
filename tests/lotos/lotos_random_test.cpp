// Random specifications against the rules of the standard, which are applied here with every value
// of every offer, and with gates renamed after the fact.
#include <random>

#include "tests/lotos/behaving.hpp"

namespace statewave::testing {
namespace {

// The gates are a, b and c. The values are 0, 1 and 2, and x and y are always in scope.
struct Sos {
  enum Kind : u8 {
    kStop,
    kExit,
    kPrefix,
    kGuard,
    kChoice,
    kParallel,
    kDisable,
    kEnable,
    kHide,
    kSum,
    kCall,
    kRename
  };

  Kind kind = kStop;
  std::string gates;   // "i" for a hidden prefix.
  std::string offers;  // A digit, or a variable that is given (x, y) or gets a value (X, Y, and ?
                       // for `any`).
  std::string test;    // Two operands that must differ.
  std::vector<Sos> operands;
  std::string values;  // Of x and y, once it runs.

  bool operator==(const Sos&) const = default;
  bool operator<(const Sos& other) const {
    return std::tie(kind, gates, offers, test, values, operands) <
           std::tie(other.kind, other.gates, other.offers, other.test, other.values,
                    other.operands);
  }
};

class RandomSpecification {
 public:
  // `padding` adds components that never move, but look large enough to get slots of their own.
  RandomSpecification(u32 seed, bool is_padded) : random_(seed), is_padded_(is_padded) {
    for (int process = 0; process < 3; ++process) bodies_.push_back(prefix(3, true));
    for (int depth = 0; depth < 3; ++depth) {
      Sos next = pick(2) == 0 ? call() : behaviour(3, false);
      whole_ = depth == 0 ? next : Sos{Sos::kParallel, gate_set(), "", "", {next, whole_}};
      if (pick(4) == 0) whole_ = {Sos::kHide, std::string(1, gate()), "", "", {whole_}};
    }
  }

  [[nodiscard]] std::string text() const {
    std::string processes;
    for (std::size_t i = 0; i < bodies_.size(); ++i)
      processes += fmt::format("process P{} [a, b, c] (x, y : V) : exit (V) := {} endproc\n", i,
                               show(bodies_[i]));
    return fmt::format(R"(specification S [a, b, c] : exit (V) library BOOLEAN endlib
      type V is Boolean sorts V opns 0, 1, 2 : -> V  _ne_ : V, V -> Bool
        eqns forall u, v : V ofsort Bool u ne u = false; u ne v = true endtype
      behaviour let x, y : V = 0 in {} where
      {} process Pad [z] : exit (V) := exit (any V) [] {} stop endproc endspec)",
                       show(whole_), processes, repeated("z; ", 70));
  }

  [[nodiscard]] std::optional<StateSpace> space() const {
    const auto successors = [this](const Sos& state) {
      std::vector<std::pair<std::string, Sos>> found;
      for (auto& [event, target] : steps(state)) {
        std::string label = event[0] == 'e'   ? "exit"
                            : event[0] == 'i' ? "i"
                                              : capitals(event.substr(0, 1));
        for (const char value : event.substr(1)) label += std::string(" !") + value;
        found.emplace_back(label, std::move(target));
      }
      return found;
    };
    return list_space(start(whole_, "00"), successors, 300);
  }

 private:
  using Moves =
      std::vector<std::pair<std::string, Sos>>;  // An event is a gate, i or e, and digits.

  u32 pick(u32 bound) { return static_cast<u32>(random_() % bound); }
  char among(std::string_view letters) { return letters[pick(static_cast<u32>(letters.size()))]; }
  char gate() { return among("aabc"); }
  std::string gate_set() { return std::array{"", "a", "a", "ab", "bc", "abc"}[pick(6)]; }

  Sos call() {
    return {Sos::kCall, {gate(), gate(), gate()}, {among("01xy"), among("xy")}, {among("012")}};
  }

  Sos prefix(int depth, bool may_call) {
    if (pick(7) == 0) return {Sos::kPrefix, "i", "", "", {behaviour(depth - 1, may_call)}};
    const char on = gate();
    std::string offers = on == 'c' ? "" : std::string{among("01xXXX")};
    if (on == 'b') offers += among("2yYY");
    const std::string test = pick(3) == 0 ? std::string{among("xy"), among("01y")} : "";
    return {Sos::kPrefix,
            {on},
            offers,
            test,
            {pick(3) == 0 && may_call ? call() : behaviour(depth - 1, may_call)}};
  }

  // A process calls only where nothing is left to do afterwards.
  Sos behaviour(int depth, bool may_call) {
    const auto part = [&](bool is_last) { return behaviour(depth - 1, may_call && is_last); };
    if (depth <= 0) return pick(4) == 0 ? Sos() : Sos{Sos::kExit, "", {among("0x???")}};
    switch (pick(12)) {
      case 0:
        return {Sos::kGuard, "", "", {'x', among("12y")}, {part(true)}};
      case 1:
      case 2:
        return {Sos::kChoice, "", "", "", {part(true), part(true)}};
      case 3:
      case 4:
        return {Sos::kParallel, gate_set(), "", "", {part(false), part(false)}};
      case 5:
        return {Sos::kDisable, "", "", "", {part(false), part(true)}};
      case 6:
        return {Sos::kEnable, "", "", "", {part(false), part(true)}};
      case 7:
        return {pick(2) == 0 ? Sos::kSum : Sos::kHide, {gate()}, "", "", {part(false)}};
      default:
        return prefix(depth, may_call);
    }
  }

  static std::string listed(const std::string& letters) {
    std::vector<std::string> items;
    for (const char letter : letters) items.emplace_back(1, letter);
    return joined(items, ", ");
  }

  [[nodiscard]] std::string show(const Sos& term) const {
    const auto part = [&](std::size_t i) { return fmt::format("({})", show(term.operands[i])); };
    const std::string test =
        term.test.size() == 2 ? fmt::format("[{} ne {}]", term.test[0], term.test[1]) : "";
    std::string offers;
    for (const char offer : term.offers)
      offers += fmt::format(fmt::runtime(std::isupper(offer) != 0 ? " ?{} : V" : " !{}"), offer);
    switch (term.kind) {
      case Sos::kExit:
        return fmt::format("exit ({})", term.offers == "?" ? "any V" : term.offers);
      case Sos::kPrefix:
        return fmt::format("{}{} {}; {}", term.gates, offers, test, part(0));
      case Sos::kGuard:
        return test + " -> " + part(0);
      case Sos::kChoice:
        return part(0) + " [] " + part(1);
      case Sos::kParallel:
        return fmt::format(
            "{}{} {} {}",
            is_padded_ ? "(hide z in Pad [z] |[z]| Pad [z] |[z]| exit (any V)) ||| " : "", part(0),
            term.gates.empty() ? "|||" : fmt::format("|[{}]|", listed(term.gates)), part(1));
      case Sos::kDisable:
        return part(0) + " [> " + part(1);
      case Sos::kEnable:
        return part(0) + " >> accept y : V in " + part(1);
      case Sos::kHide:
        return fmt::format("hide {} in {}", term.gates, part(0));
      case Sos::kSum:
        return "choice x : V [] " + part(0);
      case Sos::kCall:
        return fmt::format("P{} [{}] ({})", term.test, listed(term.gates), listed(term.offers));
      default:
        return "stop";
    }
  }

  static char value_of(char operand, const std::string& values) {
    return operand == 'x' ? values[0] : operand == 'y' ? values[1] : operand;
  }

  static bool passes(const Sos& term, const std::string& values) {
    return term.test.empty() || value_of(term.test[0], values) != value_of(term.test[1], values);
  }

  static char image(const std::string& gates, char gate) {
    return gate <= 'c' ? gates[static_cast<std::size_t>(gate - 'a')] : gate;
  }

  // Two renamings in a row are one, or a process that calls itself would grow for ever.
  static Sos renamed(const std::string& gates, Sos inner) {
    if (inner.kind != Sos::kRename) return {Sos::kRename, gates, "", "", {std::move(inner)}};
    for (char& gate : inner.gates) gate = image(gates, gate);
    return inner;
  }

  [[nodiscard]] Sos start(Sos term, const std::string& values) const {
    if (term.kind == Sos::kCall) {
      const Sos& body = bodies_[static_cast<std::size_t>(term.test[0] - '0')];
      return renamed(term.gates, start(body, {value_of(term.offers[0], values),
                                              value_of(term.offers[1], values)}));
    }
    term.values = values;
    const bool runs_both = term.kind == Sos::kParallel || term.kind == Sos::kDisable;
    if (runs_both || term.kind == Sos::kEnable || term.kind == Sos::kHide)
      term.operands[0] = start(term.operands[0], values);
    if (runs_both) term.operands[1] = start(term.operands[1], values);
    return term;
  }

  [[nodiscard]] Moves act(const Sos& term) const {
    Moves found;
    for (int number = 0; number < 9; ++number) {
      std::string event = term.kind == Sos::kExit ? "e" : term.gates;
      std::string values = term.values;
      for (const char offer : term.offers) {
        const auto taken = static_cast<char>('0' + (offer == 'Y' ? number / 3 : number % 3));
        event += offer == '?' || std::isupper(offer) != 0 ? taken : value_of(offer, term.values);
        if (std::isupper(offer) != 0) values[offer == 'X' ? 0 : 1] = taken;
      }
      const bool is_new = std::ranges::count(found, event, &Moves::value_type::first) == 0;
      if (is_new && passes(term, values))
        found.emplace_back(event,
                           term.kind == Sos::kExit ? Sos() : start(term.operands[0], values));
    }
    return found;
  }

  [[nodiscard]] Moves steps(const Sos& term) const {
    if (term.kind == Sos::kExit || term.kind == Sos::kPrefix) return act(term);
    Moves found;
    const auto add_all = [&](const Sos& operand, const std::string& values) {
      std::ranges::move(steps(start(operand, values)), std::back_inserter(found));
    };
    for (const Sos& operand : term.operands) {
      if (term.kind == Sos::kChoice || (term.kind == Sos::kGuard && passes(term, term.values)))
        add_all(operand, term.values);
      for (char x = '0'; term.kind == Sos::kSum && x < '3'; ++x)
        add_all(operand, {x, term.values[1]});
    }
    if (term.kind <= Sos::kChoice || term.kind == Sos::kSum) return found;

    const auto with = [](Sos whole, std::size_t place, const Sos& operand) {
      whole.operands[place] = operand;
      return whole;
    };
    const auto is_named = [&](const std::string& event) {
      return term.gates.find(event[0]) != std::string::npos;
    };
    const auto is_joint = [&](const std::string& event) {
      return term.kind == Sos::kParallel && (event[0] == 'e' || is_named(event));
    };
    const Moves right = term.kind <= Sos::kDisable ? steps(term.operands[1]) : Moves();
    for (const auto& [event, target] : right) {
      if (!is_joint(event))
        found.emplace_back(event, term.kind == Sos::kDisable ? target : with(term, 1, target));
    }
    for (const auto& [event, target] : steps(term.operands[0])) {
      if (is_joint(event)) {
        for (const auto& other : right) {
          if (other.first == event)
            found.emplace_back(event, with(with(term, 0, target), 1, other.second));
        }
      } else if (term.kind == Sos::kRename) {
        found.emplace_back(image(term.gates, event[0]) + event.substr(1),
                           renamed(term.gates, target));
      } else if (event[0] == 'e' && term.kind == Sos::kEnable) {
        found.emplace_back("i", start(term.operands[1], {term.values[0], event[1]}));
      } else if (event[0] == 'e' && term.kind == Sos::kDisable) {
        found.emplace_back(event, target);
      } else {
        found.emplace_back(term.kind == Sos::kHide && is_named(event) ? "i" : event,
                           with(term, 0, target));
      }
    }
    return found;
  }

  std::mt19937 random_;
  bool is_padded_;
  std::vector<Sos> bodies_;
  Sos whole_;
};

class LotosRandom : public Behaving {
 protected:
  void compare(u32 first_seed, u32 count, bool is_padded) {
    u32 large = 0;
    for (u32 seed = first_seed; seed < first_seed + count; ++seed) {
      const RandomSpecification specification(seed, is_padded);
      const std::optional<StateSpace> expected = specification.space();
      if (!expected) continue;
      const std::string text = specification.text();
      large += expected->graph.states() >= 10 ? 1U : 0U;
      ASSERT_TRUE(are_bisimilar(space("s.lotos", text), *expected)) << "seed " << seed << '\n'
                                                                    << text;
      ASSERT_TRUE(are_bisimilar(space("leaf.exp", "\"s.lotos\""), *expected))
          << "as a leaf, seed " << seed;
    }
    EXPECT_GT(large, count / 5);
  }
};

TEST_F(LotosRandom, SpecificationsObeyTheRulesOfTheStandard) {
  compare(0, 800, false);
}

TEST_F(LotosRandom, SoDoThoseWhoseCompositionsGetSlotsOfTheirOwn) {
  compare(10'000, 400, true);
}

}  // namespace
}  // namespace statewave::testing
