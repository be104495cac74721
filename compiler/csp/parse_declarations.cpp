#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "compiler/csp/parser.hpp"
#include "compiler/limits.hpp"
#include "compiler/syntax/stack.hpp"

namespace statewave::csp {
namespace {

using process::Question;

Nodes parts_of(Node* dotted) {
  return dotted->op == Op::kDot ? dotted->operands : Nodes{dotted};
}

std::optional<Question::Model> model_named(std::string_view name) {
  if (name == "T") return Question::kTraces;
  if (name == "F") return Question::kFailures;
  return name == "FD" ? std::optional(Question::kFailuresDivergences) : std::nullopt;
}

}  // namespace

void expect_stack(const Node& node) {
  if (stack_is_low()) node.place.fail("this is nested too deeply");
}

Parser::Parser(Script& script, Source source, ReadContext& context)
    : script_(script),
      context_(context),
      source_(script.sources.emplace_back(std::move(source))),
      words_(source_) {}

Node* Parser::add(Op op, const Place& start, Nodes operands, i64 number) {
  if (script_.nodes.size() % 1024 == 0) context_.poll();
  return &script_.nodes.emplace_back(
      Node{op, words_.since(start), std::move(operands), {}, number});
}

void Parser::read_script(std::set<std::filesystem::path>& included) {
  included.insert(weakly_canonical(source_.path()));
  while (words_.peek().kind != Token::kEnd) declaration(included);
}

Node* Parser::read_expression() {
  Node* node = expression();
  if (words_.peek().kind != Token::kEnd) words_.fail_expected("the end of the expression");
  return node;
}

Nodes Parser::read_signatures() {
  Nodes all;
  while (signatures(all)) {
  }
  return all;
}

Node* Parser::name() {
  if (!words_.at_name()) words_.fail_expected("a name");
  const Word& word = words_.next();
  Node* node = add(Op::kName, word.place);
  node->name = word.text;
  return node;
}

void Parser::declaration(std::set<std::filesystem::path>& included) {
  const Place start = words_.peek().place;
  if (words_.at("module") || words_.at("instance")) start.fail("modules are not supported");
  if (words_.at("Timed") && words_.at("(", 1)) start.fail("timed sections are not supported");
  if (words_.accept("include")) {
    include(included);
  } else if (words_.accept("channel")) {
    channels();
  } else if (words_.at("datatype") || words_.at("subtype")) {
    datatype(words_.next().text == "subtype");
  } else if (words_.accept("nametype")) {
    Node* defined = name();
    words_.expect("=");
    Node* members = expression();
    script_.declarations.push_back(
        add(Op::kDefine, start, {defined, add(Op::kMembers, members->place, {members})}));
  } else if (words_.accept("transparent") || words_.accept("external")) {
    for (bool more = true; more; more = words_.accept(",")) script_.imports.push_back(name());
  } else if (words_.accept("assert")) {
    assertion(start);
  } else if (words_.accept("print")) {
    script_.queries.push_back(expression());
    context_.warn(source_, start.begin, "'print' checks nothing; 'statewave eval' shows a value");
  } else {
    definition(script_.declarations);
  }
}

void Parser::include(std::set<std::filesystem::path>& included) {
  if (words_.peek().kind != Token::kString) words_.fail_expected("the name of a file, in quotes");
  const Word& file = words_.next();
  const std::filesystem::path path = context_.find(source_, file.offset, {std::string(file.text)});
  if (stack_is_low()) file.place.fail("files are included too deeply");
  if (!included.contains(weakly_canonical(path)))
    Parser(script_, context_.read(path), context_).read_script(included);
}

void Parser::channels() {
  Nodes names{name()};
  while (words_.accept(",")) names.push_back(name());
  const std::size_t fields = words_.position();
  for (Node* channel : names) {
    words_.return_to(fields);
    Nodes operands = words_.accept(":") ? parts_of(expression(kDotted)) : Nodes();
    operands.insert(operands.begin(), channel);
    script_.declarations.push_back(add(Op::kConstructor, channel->place, std::move(operands)));
  }
}

void Parser::datatype(bool is_subtype) {
  Node* defined = name();
  words_.expect("=");
  Nodes alternatives;
  for (bool more = true; more; more = words_.accept("|")) {
    Nodes parts = parts_of(expression(kDotted));
    if (parts[0]->op != Op::kName) parts[0]->place.fail("expected the name of a constructor");
    const Place place = parts[0]->place;
    if (!is_subtype) {
      Node* use = &script_.nodes.emplace_back(*parts[0]);
      script_.declarations.emplace_back(add(Op::kConstructor, place, std::exchange(parts, {use})))
          ->name = defined->name;
    }
    alternatives.push_back(add(Op::kTuple, place, std::move(parts)));
  }
  Node* data = add(Op::kData, defined->place, std::move(alternatives));
  if (!is_subtype) data->name = defined->name;
  script_.declarations.push_back(add(Op::kDefine, defined->place, {defined, data}));
}

// The clauses of a function are joined when its scope is known.
void Parser::definition(Nodes& declarations) {
  if (signatures(declarations)) return;
  const Place start = words_.peek().place;
  if (!words_.at_name() && !words_.at("(") && !words_.at("<") && !words_.at("{"))
    words_.fail_expected("a definition");
  Node* head = enclosed(kDotted);
  words_.expect("=");
  Node* value = expression();
  if (head->op == Op::kApply) {
    Nodes clause{value};
    for (; head->op == Op::kApply; head = head->operands[0]) {
      clause.insert(clause.begin(), add(Op::kTuple, head->place,
                                        {head->operands.begin() + 1, head->operands.end()}));
    }
    if (head->op != Op::kName) head->place.fail("expected the name of a function");
    value = add(Op::kFunction, start, {add(Op::kClause, start, std::move(clause))});
    value->name = head->name;
  }
  declarations.push_back(add(Op::kDefine, start, {head, value}));
}

bool Parser::signatures(Nodes& declarations) {
  std::size_t ahead = 0;
  while (words_.at_name(ahead) && words_.at(",", ahead + 1)) ahead += 2;
  if (!words_.at_name(ahead) || !words_.at("::", ahead + 1)) return false;
  Nodes names{name()};
  while (words_.accept(",")) names.push_back(name());
  words_.expect("::");
  // The classes of its variables are checked as the script runs.
  const std::size_t first = words_.at("(") ? 1 : 0;
  const auto is_class = [&](std::string_view text) {
    return words_.at(text, first) && words_.at_name(first + 1);
  };
  if (is_class("Eq") || is_class("Ord") || is_class("Set") || is_class("Inputable") ||
      is_class("Complete")) {
    while (!words_.accept("=>")) {
      if (words_.next().kind == Token::kEnd) words_.fail_expected("'=>'");
    }
  }
  Node* given = type();
  for (Node* named : names)
    declarations.push_back(add(Op::kSignature, named->place, {named, given}));
  return true;
}

Node* Parser::type() {
  const Place start = words_.peek().place;
  if (stack_is_low()) start.fail("this is nested too deeply");
  Node* left = simple_type();
  if (words_.accept("->")) {
    if (left->op != Op::kTuple) left = add(Op::kTuple, start, {left});
    return add(Op::kFunction, start, {left, type()});
  }
  if (left->op == Op::kTuple && left->size() == 1) left = left->operands[0];
  if (words_.accept(".")) return add(Op::kDot, start, {left, type()});
  return words_.accept("=>") ? add(Op::kDotable, start, {left, type()}) : left;
}

Node* Parser::simple_type() {
  const Place start = words_.peek().place;
  Nodes parts;
  if (words_.at("{") || words_.at("<")) {
    const bool is_set = words_.next().text == "{";
    parts = {type()};
    words_.expect(is_set ? "}" : ">");
    return add(is_set ? Op::kSet : Op::kList, start, parts);
  }
  if (!words_.accept("(")) return name();
  const bool is_map = words_.accept("|");
  if (is_map) {
    parts = {simple_type()};
    words_.expect("=>");
    parts.push_back(type());
    words_.expect("|");
  }
  for (bool more = !is_map && !words_.at(")"); more; more = words_.accept(","))
    parts.push_back(type());
  words_.expect(")");
  return add(is_map ? Op::kMap : Op::kTuple, start, parts);
}

void Parser::assertion(const Place& start) {
  const std::size_t first = words_.position();
  const Place text = words_.peek().place;
  Assertion read{.is_negated = words_.accept("not")};
  read.subject = expression();
  const Word& symbol = words_.peek();
  if (symbol.kind == Token::kSymbol && symbol.text.starts_with('[') && symbol.text.ends_with('=')) {
    const auto model = model_named(symbol.text.substr(1, symbol.text.size() - 2));
    if (!model) symbol.place.fail("the refusal and revivals models are not supported");
    words_.next();
    read.question = Question{Question::kRefinement, *model};
    read.specification = std::exchange(read.subject, expression());
  }
  while (words_.accept(":")) property(read);
  if (!read.question) {
    words_.return_to(first);
    read = {.subject = expression()};
  }
  read.place =
      words_.since(text.source->text().find('\n', start.begin) < text.begin ? start : text);
  script_.assertions.push_back(read);
}

void Parser::property(Assertion& assertion) {
  words_.expect("[");
  const Place start = words_.peek().place;
  std::string named;
  while (words_.peek().kind == Token::kIdentifier) {
    named += fmt::format("{}{}", named.empty() ? "" : " ", words_.next().text);
    words_.accept("-");
  }
  const Word* tag = words_.accept("[") ? &words_.next() : nullptr;
  if (tag != nullptr) words_.expect("]");
  words_.expect("]");
  if (assertion.question && named.starts_with("partial order reduce"))
    return;  // It changes no verdict.
  const auto model = tag != nullptr ? model_named(tag->text) : Question::kFailuresDivergences;
  if (named == "has trace" && !assertion.question) {
    if (model != Question::kTraces) start.fail("'has trace' is supported only with the model [T]");
    words_.expect(":");
    Node* events = expression();
    assertion.question = Question{Question::kRefinement, Question::kTraces};
    assertion.specification =
        std::exchange(assertion.subject, add(Op::kTrace, events->place, {events}));
    return;
  }
  if (tag != nullptr && model != Question::kFailures && model != Question::kFailuresDivergences)
    tag->place.fail("expected the model 'F' or 'FD'");
  Question question{Question::kDivergence, model.value_or(Question::kFailuresDivergences)};
  if (named == "deadlock free") question.kind = Question::kDeadlock;
  if (named == "deterministic") question.kind = Question::kDeterminism;
  if (question.kind == Question::kDivergence) question.model = Question::kFailuresDivergences;
  if (assertion.question || (question.kind == Question::kDivergence && named != "divergence free" &&
                             named != "livelock free")) {
    start.fail(in_quotes(named) +
               " is not supported here; a process may be 'deadlock free', "
               "'divergence free' or 'deterministic'");
  }
  assertion.question = question;
}

}  // namespace statewave::csp
