// Seeded random models, against a search that keeps no rows and a naive evaluator of TCTL.
#include <map>
#include <set>

#include "compiler/logic/events.hpp"
#include "tests/rebeca/acting.hpp"

namespace statewave::testing {
namespace {

// Every state is given to the evaluator, so it makes no difference what an answer says it has read.
struct WholeActorGraph {
  explicit WholeActorGraph(const Network& network) : states(network.initial_states) {
    const auto session = network.evaluator->open([] {});
    std::map<Valuation, u32> numbers{{states.at(0), 0}};
    for (u32 source = 0; source < states.size(); ++source) {
      edges.emplace_back();
      for (u32 table = 0; table < network.evaluator->chains().back(); ++table) {
        statewave::Answer answer;
        session->evaluate(table, states[source], answer);
        for (const auto& move : answer.moves) {
          Valuation target = states[source];
          for (u32 i = move.first_write; i < move.end_write; ++i)
            target[answer.writes[i].slot] = answer.writes[i].value;
          const auto [entry, is_new] = numbers.emplace(target, states.size());
          if (is_new) states.push_back(target);
          edges.back().emplace(network.evaluator->show_label(move.label), entry->second);
        }
      }
      transitions += edges.back().size();
    }
  }

  std::vector<Valuation> states;
  std::vector<std::set<std::pair<std::string, u32>>> edges;
  u64 transitions = 0;
};

class RandomActors {
 public:
  RandomActors(u32 seed, bool is_timed) : dice_(seed), is_timed_(is_timed) {}

  std::string model() {
    std::string text =
        "reactiveclass A(3) { knownrebecs { A peer; } statevars { byte x; boolean[2] b; byte[17] "
        "big; }"
        "A(boolean starts) { if (starts) m0(0); }";
    for (int i = 0; i < 2; ++i) {
      text += fmt::format("{} msgsrv m{}(byte p) {{ ",
                          priority(dice_.below(4) == 0 ? "globalPriority" : "priority"), i);
      for (u32 left = 1 + dice_.below(2); left != 0; --left) text += statement();
      text += send() + " }";
    }
    text += "} main { " + priority("priority") + " A a(c):(true); A b(a):(true);";
    return text + priority("priority") + " A c(b):(false); }";
  }

 private:
  std::string pick(std::initializer_list<const char*> texts) {
    return texts.begin()[dice_.below(texts.size())];
  }
  std::string bit() { return pick({"0", "1", "p", "x", "?(0, 1)", "1 - x", "big[16]"}); }
  std::string priority(const char* name) {
    return is_timed_ && dice_.below(3) == 0 ? fmt::format("@{}({})", name, dice_.below(2)) : "";
  }

  std::string send() {
    std::string text = pick({"self", "peer", "peer", "((A)sender)"});
    text += pick({".m0(", ".m1("});
    text += bit() + ")";
    return text +
           (is_timed_ ? pick({"", " after(1)", " after(?(1, 2))", " after(1) deadline(1)"}) : "") +
           ";";
  }

  std::string statement() {
    const u32 kind = dice_.below(is_timed_ ? 6 : 5);
    if (kind == 0) {
      const std::string test = pick({"b[0]", "?(true, false)", "sender == self", "x == p"});
      return "if (" + test + ") " + statement();
    }
    if (kind == 1) return pick({"b[x] = true;", "b[1] = !b[0];", "b[0] = ?(true, false);"});
    if (kind == 5) return pick({"delay(1);", "delay(?(0, 1));"});
    const std::string target = kind == 2 ? "big[16] = " : "x = ";
    return target + bit() + ";";
  }

  Dice dice_;
  bool is_timed_;
};

class RebecaRandom : public Acting {
 protected:
  Network compile(const std::string& model) {
    folder.context.companions.clear();
    folder.context.settings = settings;
    return compile_file(folder.write("m.rebeca", model), folder.context);
  }
};

TEST_F(RebecaRandom, RowsAreRightForEveryStateThatSharesThem) {
  const std::string properties =
      "define { same = a.x == b.x; } Assertion { apart: same || !c.b[0]; }";
  u32 compared = 0;
  for (u32 seed = 0; seed < 90; ++seed) {
    settings = {.semantics = seed % 3 == 0 ? "core" : seed % 3 == 1 ? "tts" : "ftts"};
    const std::string model = RandomActors(seed, seed % 3 != 0).model();
    SCOPED_TRACE(model);
    SearchOptions bounded = on_cpu();
    bounded.max_states = 3000;
    const SearchResult found = check(model, properties, bounded);
    if (!found.is_explored) continue;
    ++compared;
    const WholeActorGraph whole(compile(model));
    EXPECT_EQ(found.counts.states, whole.states.size());
    EXPECT_EQ(found.counts.transitions, whole.transitions);
    expect_same(check(model, properties, on_cpu(3, true)), found);
    if (found.counts.states < 150) expect_same(check(model, properties, on_gpu()), found);
    settings.flatten = false;
    expect_same(check(model, properties), found);
  }
  EXPECT_GT(compared, 50U);
}

// The same run passes a state with different times left, so the naive fixed point is over pairs.
class NaiveTctl {
 public:
  using Set = std::vector<bool>;

  NaiveTctl(const Network& network, u32 seed) : graph_(network), dice_(seed) {
    for (const Valuation& state : graph_.states)
      places_.push_back(value_in(network.evaluator->show(state), "a.at"));
  }

  std::pair<std::string, Set> formula(u32 depth) {
    const u32 kind = depth == 0 ? 0 : 1 + dice_.below(7);
    Set set(places_.size());
    if (kind == 0) {
      const std::string place = std::to_string(dice_.below(4));
      const bool is_equal = dice_.below(2) == 0;
      for (u32 i = 0; i < set.size(); ++i) set[i] = (places_[i] == place) == is_equal;
      return {"a.at " + std::string(is_equal ? "== " : "!= ") + place, set};
    }
    auto [left_text, left] = formula(dice_.below(depth));
    auto [right_text, right] = formula(depth - 1);
    if (kind == 1) {
      for (u32 i = 0; i < set.size(); ++i) set[i] = !left[i] || right[i];
      return {"(" + left_text + " -> " + right_text + ")", set};
    }
    const char quantifier = "AE"[kind % 2];
    const char form = "UFG"[kind / 2 - 1];
    const std::string sign = std::array{"<", "<=", "==", ">=", ">"}[dice_.below(5)];
    const u32 bound = dice_.below(7);
    if (form != 'U') left.assign(set.size(), true);
    if (form == 'G') right.flip();
    set = until((quantifier == 'A') != (form == 'G'), sign, bound, left, right);
    if (form == 'G') set.flip();
    return {fmt::format("{}{}(time {} {}, {}{})", quantifier, form, sign, bound,
                        form == 'U' ? left_text + ", " : "", right_text),
            set};
  }

 private:
  Set until(bool on_all, const std::string& sign, u32 bound, const Set& before, const Set& goal) {
    const auto in_time = [&](u32 time) {
      return time == bound ? sign.ends_with('=') : sign.starts_with(time < bound ? '<' : '>');
    };
    std::vector<Set> holds(bound + 2, Set(goal.size()));  // By the time that has passed.
    for (std::vector<Set> earlier; earlier != holds;) {
      earlier = holds;
      for (u32 time = 0; time < holds.size(); ++time) {
        for (u32 state = 0; state < goal.size(); ++state) {
          std::size_t good = 0;
          for (const auto& [label, target] : graph_.edges[state]) {
            const u64 later =
                time + (label.starts_with("time") ? std::stoul(split_event(label).fields[0]) : 0);
            good += earlier[std::min<u64>(later, bound + 1)][target] ? 1U : 0U;
          }
          const bool goes_on = good != 0 && (!on_all || good == graph_.edges[state].size());
          holds[time][state] = (goal[state] && in_time(time)) || (before[state] && goes_on);
        }
      }
    }
    return holds[0];
  }

  WholeActorGraph graph_;
  Dice dice_;
  std::vector<std::string> places_;
};

// The graphs have dead ends, and loops that take no time.
TEST_F(RebecaRandom, TctlAgreesWithANaiveEvaluator) {
  settings.semantics = "tts";
  std::map<Verdict, u32> verdicts;
  for (u32 seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    std::string body = "switch (at) {";
    for (u32 place = 0; place < 4; ++place) {
      const std::array numbers{dice.below(4), dice.below(4), dice.below(3),
                               dice.below(3) * (1 + seed % 2)};
      body += fmt::format("case {}: at = ?({}, {}); ", place, numbers[0], numbers[1]);
      if (dice.below(8) != 0) body += fmt::format("go() after(?({}, {}));", numbers[2], numbers[3]);
      body += "break;";
    }
    const std::string model = one_rebec("byte at;", body + "}");
    NaiveTctl naive(compile(model), seed);
    std::string formulas;
    std::vector<bool> expected;
    for (u32 i = 0; i < 20; ++i) {
      const auto [text, holds] = naive.formula(1 + i % 3);
      formulas += fmt::format("f{}: {};\n", i, text);
      expected.push_back(holds[0]);
    }
    const SearchResult found = check(model, "TCTL {" + formulas + "}");
    for (u32 i = 0; i < expected.size(); ++i) {
      const Verdict verdict = std::span(found.checks).last(expected.size())[i].verdict;
      EXPECT_EQ(verdict, expected[i] ? Verdict::kPass : Verdict::kFail) << model << formulas << i;
      ++verdicts[verdict];
    }
  }
  EXPECT_GT(std::min(verdicts[Verdict::kPass], verdicts[Verdict::kFail]), 300U);
}

}  // namespace
}  // namespace statewave::testing
