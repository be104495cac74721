#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/bp/syntax.hpp"
#include "compiler/limits.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::bp {
namespace {

constexpr std::string_view kSectionEnd = "#eop";

struct Operator {
  std::string_view symbol;
  Protocol::Kind kind;
};

// From the loosest to the tightest.
constexpr std::array<Operator, 4> kOperators{{{"+", Protocol::kAlternative},
                                              {";", Protocol::kSequence},
                                              {"|", Protocol::kAndParallel},
                                              {"||", Protocol::kOrParallel}}};

const Lexicon& lexicon() {
  static const Lexicon tokens{.symbols = {"?", "!", ".", ";", "+", "*", "||", "|", "(", ")", "{",
                                          "}", "[", "]", ",", "^", "$", "↑", "↓"},
                              .line_comment = "#",
                              .marker = kSectionEnd};
  return tokens;
}

// A run of one operator is one node, so a tree is only as deep as its brackets.
class Parser {
 public:
  Parser(const Source& source, ReadContext& context)
      : source_(source), context_(context), lexer_(source, lexicon()) {}

  System parse() {
    system_.protocol = system();
    if (lexer_.peek().kind != Token::kEnd) {
      system_.has_frame = true;
      system_.protocol = sections(std::move(system_.protocol));
    }
    return std::move(system_);
  }

  System parse_frame() {
    has_collections_ = true;
    system_.protocol = system();
    refuse_sync(system_.protocol, "in a frame");
    if (lexer_.peek().kind != Token::kEnd) {
      lexer_.fail_expected("an operator or the end of the protocol");
    }
    return std::move(system_);
  }

 private:
  Protocol sections(Protocol frame) {
    if (!lexer_.accept(kSectionEnd)) lexer_.fail_expected("an operator or the end of the protocol");
    refuse_sync(frame, "in a frame");
    Protocol top{.kind = Protocol::kSync};
    top.operands.push_back(std::move(frame));
    for (;;) {
      if (lexer_.peek().kind == Token::kEnd) {
        lexer_.fail_expected(
            top.operands.size() == 1
                ? "the operations between the frame and the components"
                : "a list of operations (the last section lists the unbound ones)");
      }
      std::vector<Mention> list = names(kSectionEnd);
      if (lexer_.peek().kind == Token::kEnd && top.operands.size() > 1) {
        system_.unbound = std::move(list);
        return top;
      }
      top.bindings.push_back(std::move(list));
      top.operands.push_back(system());
      if (!lexer_.accept(kSectionEnd)) {
        lexer_.fail_expected("an operator, or '#eop' on a line of its own");
      }
    }
  }

  // A list that may be empty, with the symbol that closes it.
  std::vector<Mention> names(std::string_view close) {
    std::vector<Mention> list;
    if (lexer_.accept(close)) return list;
    do {
      const std::size_t offset = lexer_.peek().offset;
      list.push_back({name(), offset});
    } while (lexer_.accept(","));
    if (!lexer_.accept(close)) lexer_.fail_expected("',' or " + in_quotes(close));
    return list;
  }

  u32 name() {
    std::string text;
    do {
      if (lexer_.at("NULL") || lexer_.at("sync")) {
        source_.fail(lexer_.peek().offset,
                     in_quotes(lexer_.peek().text) + " is reserved and cannot name an operation");
      }
      if (!text.empty()) text += '.';
      text += lexer_.expect(Token::kIdentifier, "the name of an operation").text;
    } while (lexer_.accept("."));
    return system_.operations.intern(text);
  }

  void refuse_sync(const Protocol& protocol, std::string_view where) const {
    if (protocol.kind != Protocol::kSync) return;
    source_.fail(protocol.offset,
                 fmt::format("'sync' joins whole components and cannot stand {}", where));
  }

  Protocol component() {
    const std::string_view comment = lexer_.peek().comment;
    bool joined = false;
    Protocol protocol = expression(0, joined);
    if (!comment.empty()) protocol.comment = comment;
    return protocol;
  }

  Protocol system() {
    Protocol first = component();
    if (!lexer_.at("sync")) return first;
    Protocol sync{
        .kind = Protocol::kSync, .offset = lexer_.peek().offset, .comment = first.comment};
    sync.operands.push_back(std::move(first));
    while (lexer_.accept("sync")) {
      lexer_.expect("{");
      sync.bindings.push_back(names("}"));
      sync.operands.push_back(component());
    }
    return sync;
  }

  // Sets `joined` when the result is an operator with no brackets around it.
  Protocol expression(std::size_t level, bool& joined) {
    if (level == kOperators.size()) return repetition();
    const Operator& own = kOperators[level];
    Protocol node{.kind = own.kind, .offset = lexer_.peek().offset};
    Protocol operand = expression(level + 1, joined);
    if (!lexer_.at(own.symbol)) return operand;
    for (;;) {
      refuse_sync(operand, "under " + in_quotes(own.symbol));
      if (joined) warn_of_mix(own, operand);
      node.operands.push_back(std::move(operand));
      if (!lexer_.accept(own.symbol)) break;
      joined = false;
      operand = expression(level + 1, joined);
    }
    joined = true;
    return node;
  }

  // Other tools may rank the parallel operators differently.
  void warn_of_mix(const Operator& outer, const Protocol& inner) {
    if (inner.kind == Protocol::kSequence) return;
    const std::string_view symbol =
        std::ranges::find(kOperators, inner.kind, &Operator::kind)->symbol;
    context_.warn(source_, inner.offset,
                  fmt::format("'{}' is read as binding tighter than '{}'; add brackets to say so",
                              symbol, outer.symbol));
  }

  // Inlined, its locals would take stack in each of the five frames of `expression` a bracket.
  [[gnu::noinline]] Protocol repetition() {
    Protocol operand = primary();
    if (!lexer_.accept("*")) return operand;
    while (lexer_.at("*")) lexer_.next();
    refuse_sync(operand, "under '*'");
    Protocol node{.kind = Protocol::kRepetition, .offset = operand.offset};
    node.operands.push_back(std::move(operand));
    return node;
  }

  Protocol bracketed(std::string_view close) {
    const Token open = lexer_.next();
    if (++depth_ > limits::kNesting) {
      source_.fail(open.offset,
                   fmt::format("brackets nest deeper than the limit of {}", limits::kNesting));
    }
    Protocol inner = system();
    if (lexer_.peek().kind == Token::kEnd || lexer_.at(kSectionEnd)) {
      source_.fail(open.offset, fmt::format("this {} is never closed", in_quotes(open.text)));
    }
    if (!lexer_.accept(close)) lexer_.fail_expected("an operator or " + in_quotes(close));
    --depth_;
    return inner;
  }

  Protocol primary() {
    const std::size_t offset = lexer_.peek().offset;
    if (lexer_.accept("NULL")) return {.kind = Protocol::kNull, .offset = offset};
    if (lexer_.at("(")) return bracketed(")");
    if (lexer_.accept("[")) return atomic_action(offset);
    if (has_collections_ && (lexer_.at("each") || lexer_.at("any"))) return copies();

    Event event = directed_name("a protocol ('?', '!', '(', '[' or 'NULL')");
    const auto letter = [&](const Event& only) {
      return Protocol{.kind = Protocol::kLetter, .offset = offset, .letter = {{only}}};
    };
    if (accept_phase(event)) return letter(event);
    Protocol call{.kind = Protocol::kSequence, .offset = offset, .is_call = true};
    call.operands.push_back(letter(event));
    if (lexer_.at("{")) {
      call.operands.push_back(bracketed("}"));
      refuse_sync(call.operands.back(), "inside a call");
    }
    call.operands.push_back(letter({event.operation, true, !event.emitted}));
    return call;
  }

  [[gnu::noinline]] Protocol copies() {
    const Token word = lexer_.next();
    Protocol node{.kind = word.text == "each" ? Protocol::kEach : Protocol::kAny,
                  .offset = word.offset,
                  .collection = name()};
    if (!lexer_.at("(")) lexer_.fail_expected("'('");
    node.operands.push_back(bracketed(")"));
    refuse_sync(node.operands.back(), "in a frame");
    return node;
  }

  Protocol atomic_action(std::size_t offset) {
    Protocol node{.kind = Protocol::kLetter, .offset = offset, .letter = {{}, true}};
    do {
      Event event = directed_name("an event ('?' or '!')");
      if (!accept_phase(event))
        lexer_.fail_expected("'^' or '$' (an atomic action holds no calls)");
      node.letter.events.push_back(event);
    } while (lexer_.accept(","));
    if (!lexer_.accept("]")) lexer_.fail_expected("',' or ']'");
    std::ranges::sort(node.letter.events);
    return node;
  }

  Event directed_name(std::string_view what) {
    const bool emitted = lexer_.accept("!");
    if (!emitted && !lexer_.accept("?")) lexer_.fail_expected(what);
    return {name(), false, emitted};
  }

  bool accept_phase(Event& event) {
    event.response = lexer_.accept("$") || lexer_.accept("↓");
    return event.response || lexer_.accept("^") || lexer_.accept("↑");
  }

  const Source& source_;
  ReadContext& context_;
  Lexer lexer_;
  System system_;
  u32 depth_ = 0;
  bool has_collections_ = false;
};

// Such a line is a comment, and the error that follows from it comes much later.
void warn_of_crowded_section_ends(const Source& source, ReadContext& context) {
  const std::string_view text = source.text();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = trim(text.substr(start, end - start));
    const std::size_t hash = line.find('#');
    if (hash == std::string_view::npos || line == kSectionEnd) continue;
    const std::string_view comment = line.substr(hash);
    if (comment.substr(0, comment.find_first_of(kBlanks)) != kSectionEnd) continue;
    context.warn(source, static_cast<std::size_t>(comment.data() - text.data()),
                 "this is a comment: '#eop' ends a section only on a line of its own");
  }
}

}  // namespace

System parse(const Source& source, ReadContext& context) {
  warn_of_crowded_section_ends(source, context);
  return Parser(source, context).parse();
}

System parse_frame(const Source& source, ReadContext& context) {
  return Parser(source, context).parse_frame();
}

}  // namespace statewave::bp
