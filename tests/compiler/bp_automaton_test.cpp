// The automata of random protocols, against the sets of words that the operators define.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "compiler/bp/expand.hpp"

namespace statewave::bp {
namespace {

constexpr std::size_t kLongestWord = 6;
using Words = std::set<std::string>;

void add_interleavings(const std::string& done, std::string_view left, std::string_view right,
                       Words& words) {
  if (left.empty() && right.empty()) words.insert(done);
  if (!left.empty()) add_interleavings(done + left[0], left.substr(1), right, words);
  if (!right.empty()) add_interleavings(done + right[0], left, right.substr(1), words);
}

Words combine(std::string_view op, const Words& lefts, const Words& rights) {
  Words words;
  if (op == "+" || op == "||") {
    words = lefts;
    words.insert(rights.begin(), rights.end());
  }
  for (const std::string& left : lefts) {
    for (const std::string& right : rights) {
      if (left.size() + right.size() > kLongestWord) continue;
      if (op == ";") words.insert(left + right);
      if (op[0] == '|') add_interleavings("", left, right, words);
    }
  }
  return words;
}

struct Sample {
  std::string text;
  Words words;
};

Sample random_sample(std::mt19937& random, int depth) {
  if (depth == 0) {
    const std::string name(1, "abc"[random() % 3]);
    return random() % 8 == 0 ? Sample{"NULL", {""}} : Sample{"?" + name + "^", {name}};
  }
  const Sample left = random_sample(random, depth - 1);
  if (random() % 4 == 0) {
    Words words{""};
    for (std::size_t i = 0; i < kLongestWord; ++i) words.merge(combine(";", words, left.words));
    return {left.text + "*", words};
  }
  const Sample right = random_sample(random, static_cast<int>(random() % static_cast<u32>(depth)));
  const std::string op = std::array{";", ";", "+", "|", "||"}[random() % 5];
  return {"(" + left.text + op + right.text + ")", combine(op, left.words, right.words)};
}

struct Expansion {
  Alphabet alphabet;
  Automaton automaton;
};

void collect_words(const System& system, const Expansion& expansion, u32 state,
                   const std::string& word, Words& words) {
  if (expansion.automaton.is_final[state]) words.insert(word);
  if (word.size() == kLongestWord) return;
  for (const Edge edge : expansion.automaton.edges_of(state)) {
    const u32 operation = expansion.alphabet.letters[edge.letter].events[0].operation;
    collect_words(system, expansion, edge.to, word + system.operations[operation], words);
  }
}

// By rounds of refinement, which the product does not use.
std::size_t count_classes(const Automaton& automaton) {
  std::vector<u32> classes(automaton.is_final.begin(), automaton.is_final.end());
  for (std::size_t before = 0;;) {
    std::map<std::vector<u32>, u32> numbers;
    std::vector<u32> next;
    for (u32 state = 0; state < automaton.states(); ++state) {
      std::vector<u32> signature{classes[state]};
      for (const Edge edge : automaton.edges_of(state)) {
        signature.insert(signature.end(), {edge.letter, classes[edge.to]});
      }
      next.push_back(
          numbers.try_emplace(signature, static_cast<u32>(numbers.size())).first->second);
    }
    if (numbers.size() == before) return before;
    before = numbers.size();
    classes = next;
  }
}

TEST(ProtocolAutomaton, IsDeterministicMinimalAndAcceptsTheRightWords) {
  std::mt19937 random(7);
  for (int round = 0; round < 400; ++round) {
    const Sample sample = random_sample(random, 1 + round % 4);
    const Source source("m.bp", sample.text);
    ReadContext context;
    const System system = parse(source, context);
    Expansion expansion;
    expansion.automaton =
        expand(system.protocol, expansion.alphabet, limits::kAutomatonStates, context.poll);
    const Automaton& automaton = expansion.automaton;
    Words words;
    collect_words(system, expansion, 0, "", words);
    ASSERT_EQ(words, sample.words) << sample.text;
    ASSERT_EQ(count_classes(automaton), automaton.states()) << sample.text;
    for (u32 state = 0; state < automaton.states(); ++state) {
      const auto edges = automaton.edges_of(state);
      ASSERT_EQ(std::ranges::adjacent_find(edges, std::greater_equal(), &Edge::letter),
                edges.end());
    }
  }
}

}  // namespace
}  // namespace statewave::bp
