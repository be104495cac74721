// Behaviour expressions. Every operator groups to the right.
#include "compiler/limits.hpp"
#include "compiler/lotos/parser.hpp"

namespace statewave::lotos {

Behaviour& Parser::add(Behaviour::Kind kind, const Place& start) {
  const auto number = static_cast<u32>(specification_.behaviours.size());
  if (number == limits::kSyntaxNodes)
    start.fail("the specification has more than " + std::to_string(number) + " behaviours");
  return specification_.behaviours.emplace_back(Behaviour{kind, number, words_.since(start)});
}

std::vector<Gate> Parser::gates() {
  std::vector<Gate> list;
  for (Name& gate : names("a gate")) {
    if (gate.text == "I") gate.place.fail("'i' is the hidden action, and cannot be a gate");
    list.push_back({std::move(gate)});
  }
  return list;
}

Behaviour* Parser::behaviour() {
  Behaviour* left = disabling();
  const Place start = words_.peek().place;
  if (!words_.accept(">>")) return left;
  const Nesting nesting(behaviour_depth_, limits::kProcessNesting, start);
  Behaviour& node = add(Behaviour::kEnable, start);
  Behaviour& rest = add(Behaviour::kAccept, start);
  if (words_.accept("accept")) {
    rest.variables = declarations();
    words_.expect("in");
  }
  rest.operands = {behaviour()};
  rest.place = rest.operands[0]->place;
  node.operands = {left, &rest};
  return &node;
}

Behaviour* Parser::disabling() {
  Behaviour* left = parallel();
  const Place start = words_.peek().place;
  if (!words_.accept("[>")) return left;
  const Nesting nesting(behaviour_depth_, limits::kProcessNesting, start);
  Behaviour& node = add(Behaviour::kDisable, start);
  node.operands = {left, disabling()};
  return &node;
}

Behaviour* Parser::parallel() {
  Behaviour* left = choice();
  const Place start = words_.peek().place;
  if (!words_.at("|")) return left;
  const Nesting nesting(behaviour_depth_, limits::kProcessNesting, start);
  Behaviour& node = add(Behaviour::kParallel, start);
  parallel_operator(node);
  node.operands = {left, parallel()};
  return &node;
}

void Parser::parallel_operator(Behaviour& node) {
  if (words_.accept("|||")) return;
  node.meets_on_all = words_.accept("||");
  if (node.meets_on_all) return;
  if (!words_.accept("|[")) words_.fail_expected("'|||', '||' or '|['");
  if (!words_.at("]")) node.gates = gates();
  words_.expect("]|");
}

Behaviour* Parser::choice() {
  Behaviour* first = prefixed();
  if (!words_.at("[]")) return first;
  Behaviour& node = add(Behaviour::kChoice, words_.peek().place);
  node.operands = {first};
  while (words_.accept("[]")) node.operands.push_back(prefixed());
  return &node;
}

// "g [x];" is an action, and "P [x]" a call.
bool Parser::at_action() const {
  if (words_.peek().kind != Word::kName) return false;
  if (!words_.at("[", 1)) return words_.at(";", 1) || words_.at("!", 1) || words_.at("?", 1);
  std::size_t close = 2;
  while (!words_.at("]", close) && words_.peek(close).kind != Word::kEnd) ++close;
  return words_.at(";", close + 1);
}

Behaviour* Parser::prefixed() {
  const Place start = words_.peek().place;
  const Nesting nesting(behaviour_depth_, limits::kProcessNesting, start);
  if (!words_.at("[") && !at_action()) return atom();
  Behaviour& node = add(Behaviour::kGuard, start);
  if (words_.accept("[")) {
    node.condition = condition();
    words_.expect("]");
    words_.expect("->");
  } else {
    action(node);
    node.place = words_.since(start);
    words_.expect(";");
  }
  node.operands = {prefixed()};
  return &node;
}

void Parser::action(Behaviour& node) {
  node.kind = words_.accept("i") ? Behaviour::kInternal : Behaviour::kPrefix;
  if (node.kind == Behaviour::kInternal) return;
  node.gates = {{name("a gate")}};
  for (;;) {
    const Place start = words_.peek().place;
    if (words_.accept("!")) {
      node.values.push_back(expression());
    } else if (words_.accept("?")) {
      Name variable = name("a variable");
      words_.expect(":");
      open_offer(node, std::move(variable), start);
    } else {
      break;
    }
  }
  if (words_.at("[]") || !words_.accept("[")) return;
  node.condition = condition();
  words_.expect("]");
}

void Parser::open_offer(Behaviour& node, Name variable, const Place& start) {
  const auto index = static_cast<u32>(node.variables.size());
  node.variables.push_back({std::move(variable), name("a sort")});
  node.values.push_back({.kind = Expression::kOpen, .place = words_.since(start), .index = index});
}

void Parser::gate_ranges(Behaviour& node) {
  do {
    const std::vector<Gate> variables = gates();
    words_.expect("in");
    words_.expect("[");
    const std::vector<Gate> list = gates();
    words_.expect("]");
    for (const Gate& variable : variables) node.ranges.push_back({variable, list});
  } while (words_.accept(","));
}

// These reach as far to the right as they can.
Behaviour* Parser::binder() {
  const Word& keyword = words_.next();
  Behaviour& node = add(Behaviour::kHide, keyword.place);
  if (keyword.text == "HIDE") {
    node.gates = gates();
    words_.expect("in");
  } else if (keyword.text == "LET") {
    node.kind = Behaviour::kLet;
    do {
      declare(node.variables);
      words_.expect("=");
      node.values.resize(node.variables.size(), expression());
    } while (words_.accept(","));
    words_.expect("in");
  } else if (keyword.text == "PAR") {
    node.kind = Behaviour::kGateParallel;
    gate_ranges(node);
    parallel_operator(node);
  } else {
    std::size_t ahead = 1;
    while (words_.at(",", ahead)) ahead += 2;
    node.kind = words_.at("in", ahead) ? Behaviour::kGateChoice : Behaviour::kValueChoice;
    if (node.kind == Behaviour::kGateChoice) {
      gate_ranges(node);
    } else {
      node.variables = declarations();
    }
    words_.expect("[]");
  }
  node.operands = {behaviour()};
  return &node;
}

Behaviour* Parser::atom() {
  const Place start = words_.peek().place;
  if (words_.at("hide") || words_.at("let") || words_.at("choice") || words_.at("par"))
    return binder();
  if (words_.accept("stop")) return &add(Behaviour::kStop, start);
  if (words_.accept("(")) {
    Behaviour* inner = behaviour();
    words_.expect(")");
    return inner;
  }
  const bool is_exit = words_.accept("exit");
  Behaviour& node = add(is_exit ? Behaviour::kExit : Behaviour::kCall, start);
  if (!is_exit) node.callee = name("a behaviour");
  if (!is_exit && !words_.at("[]") && words_.accept("[")) {
    node.gates = gates();
    words_.expect("]");
  }
  if (words_.accept("(")) {
    do {
      if (const Place any = words_.peek().place; is_exit && words_.accept("any")) {
        open_offer(node, {"", any}, any);
      } else {
        node.values.push_back(expression());
      }
    } while (words_.accept(","));
    words_.expect(")");
  }
  node.place = words_.since(start);
  return &node;
}

}  // namespace statewave::lotos
