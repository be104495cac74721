#include "compiler/lts/exp.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/syntax/nesting.hpp"

namespace statewave::lts {
namespace {

bool at_any(const Lexer& lexer, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(texts, [&](std::string_view text) { return lexer.at(text); });
}

// No word is reserved in a vector, so "for" starts a loop only before a variable and "in".
bool at_loop(const Lexer& lexer) {
  if (!lexer.at("for")) return false;
  Lexer ahead = lexer;
  ahead.next();
  return ahead.next().kind == Token::kIdentifier && ahead.at("in");
}

// Steps over a word, or over a whole loop.
void skip_entry(Lexer& lexer) {
  u32 loops = 0;
  do {
    if (at_loop(lexer)) ++loops;
    const bool is_end = loops != 0 && lexer.at("end");
    lexer.next();
    if (is_end && lexer.accept("for")) --loops;
  } while (loops != 0 && lexer.peek().kind != Token::kEnd);
}

class ExpParser {
 public:
  explicit ExpParser(const Source& source) : source_(source), lexer_(source, exp_lexicon()) {}

  ExpFile parse() {
    ExpFile file;
    while (lexer_.accept("const")) {
      do {
        const Token name = lexer_.expect(Token::kIdentifier, "the name of a constant");
        lexer_.expect("=");
        file.constants.push_back({name, formula()});
      } while (lexer_.accept(","));
    }
    if (at_any(lexer_, {"ccs", "csp", "mcrl"}))
      refuse("only the operators of LOTOS and E-LOTOS are");
    if (!lexer_.accept("lotos")) lexer_.accept("elotos");
    if (!lexer_.accept("behaviour")) lexer_.accept("behavior");
    file.root = behaviour(false);
    lexer_.expect(Token::kEnd, "the end of the file");
    return file;
  }

 private:
  using Pointer = std::shared_ptr<const Composition>;

  [[noreturn]] void refuse(std::string_view instead) const {
    source_.fail(lexer_.peek().offset,
                 fmt::format("{} is not supported: {}", in_quotes(lexer_.peek().text), instead));
  }

  [[nodiscard]] Place here() const { return {&source_, static_cast<u32>(lexer_.peek().offset)}; }

  Formula formula() { return read_formula(lexer_, source_); }

  // Whether one of these comes after the next word or loop.
  [[nodiscard]] bool is_followed_by(std::initializer_list<std::string_view> texts) const {
    Lexer ahead = lexer_;
    skip_entry(ahead);
    return at_any(ahead, texts);
  }

  // A loop before one of `inner` belongs to the item that it starts.
  template <class Read>
  auto family(const Read& read, std::initializer_list<std::string_view> separators,
              std::initializer_list<std::string_view> inner = {}) -> Family<decltype(read())> {
    using Item = decltype(read());
    Family<Item> entries;
    do {
      if (!at_loop(lexer_) || (inner.size() != 0 && is_followed_by(inner))) {
        entries.push_back({read()});
        continue;
      }
      const Nesting nesting(loops_, limits::kNesting, here());
      lexer_.next();
      typename Entry<Item>::Loop loop{lexer_.next()};
      lexer_.expect("in");
      loop.domain = formula();
      if (lexer_.accept("where")) loop.condition = formula();
      lexer_.expect("do");
      loop.body = family(read, separators, inner);
      lexer_.expect("end");
      lexer_.expect("for");
      entries.push_back({{}, std::make_shared<const typename Entry<Item>::Loop>(std::move(loop))});
    } while (std::ranges::any_of(separators,
                                 [this](std::string_view text) { return lexer_.accept(text); }));
    return entries;
  }

  Token action(std::string_view what) {
    const bool bare =
        lexer_.peek().kind == Token::kIdentifier && !lexer_.at("in") && !lexer_.at("_");
    return bare ? lexer_.next() : lexer_.expect(Token::kString, what);
  }

  Family<Token> actions() {
    return family([this] { return action("a gate or a label"); }, {","});
  }

  Family<SyncName> shared_names() {
    const auto read = [this] {
      SyncName entry{action("a gate or a label")};
      if (lexer_.accept("#")) entry.among = formula();
      return entry;
    };
    return family(read, {","});
  }

  // Within "par", "||" separates the operands.
  Pointer behaviour(bool is_operand) {
    const Nesting nesting(depth_, limits::kProcessNesting, here());
    Pointer whole = primary(is_operand);
    if (lexer_.at("|||") || lexer_.at("|[") || (lexer_.at("||") && !is_operand)) {
      Composition both{.kind = Composition::kParallel,
                       .offset = lexer_.peek().offset,
                       .shares_all = lexer_.at("||")};
      if (lexer_.next().text == "|[") {
        if (!lexer_.at("]")) both.shared = shared_names();
        lexer_.expect("]");
        lexer_.expect("|");
      }
      both.operands = {{{{}, whole}}, {{{}, behaviour(is_operand)}}};
      whole = std::make_shared<const Composition>(std::move(both));
    }
    return whole;
  }

  Pointer primary(bool is_operand) {
    if (lexer_.accept("(")) {
      Pointer inner = behaviour(false);
      lexer_.expect(")");
      return inner;
    }
    const auto node = std::make_shared<Composition>(Composition{.offset = lexer_.peek().offset});
    if (lexer_.peek().kind == Token::kString) {
      file(*node);
      return node;
    }
    const bool has_mode =
        at_any(lexer_, {"gate", "label", "total", "partial", "single", "multiple"});
    const Token mode = has_mode ? lexer_.next() : Token{.text = "gate"};
    if (!at_any(lexer_, {"par", "hide", "cut", "rename", "prio"})) {
      lexer_.fail_expected(has_mode ? "'par', 'hide', 'cut', 'rename' or 'prio'"
                           : is_operand
                               ? "a file name in quotes, or an operator"
                               : "'gate par using', another operator, or a file name in quotes");
    }
    const std::string_view keyword = lexer_.next().text;
    node->mode = mode_of(mode, keyword);
    keyword == "par" ? parallel(*node) : unary(*node, keyword);
    return node;
  }

  [[nodiscard]] Composition::Mode mode_of(const Token& mode, std::string_view keyword) const {
    const std::string_view word = mode.text;
    if (word == "gate") return Composition::kGate;
    if (word == "label" || word == "total") return Composition::kLabel;
    if (keyword == "par" || (keyword == "rename") == (word == "partial"))
      source_.fail(mode.offset, fmt::format("'{}' does not go with '{}'", word, keyword));
    return word == "multiple" ? Composition::kEachPart : Composition::kPart;
  }

  void file(Composition& node) {
    node.file = lexer_.next();
    if (lexer_.accept(":"))
      node.process = lexer_.expect(Token::kIdentifier, "the name of a process");
    if (lexer_.accept("[")) {
      node.gates = actions();
      lexer_.expect("]");
    }
    if (!lexer_.accept("(")) return;
    do {
      Setting& argument = node.arguments.emplace_back();
      if (lexer_.peek().kind == Token::kIdentifier && is_followed_by({"="})) {
        argument.name = lexer_.next();
        lexer_.next();
      }
      argument.value = formula();
    } while (lexer_.accept(","));
    lexer_.expect(")");
  }

  Selection selection() {
    Selection found{.is_negated = lexer_.accept("all")};
    if (found.is_negated && !lexer_.accept("but")) return found;
    if (!at_any(lexer_, {"in", ">"})) found.patterns = actions();
    return found;
  }

  Renaming renaming() {
    const Token pattern = action("a gate or a label");
    lexer_.expect("->");
    return {pattern, action("a gate or a label")};
  }

  void unary(Composition& node, std::string_view keyword) {
    if (lexer_.at("using")) refuse("write the rules here, and not in a file");
    if (keyword == "rename") {
      node.kind = Composition::kRename;
      if (!lexer_.at("in")) node.renamings = family([this] { return renaming(); }, {","});
    } else if (keyword == "prio") {
      node.kind = Composition::kPriority;
      do {
        std::vector<Selection>& chain = node.priorities.emplace_back(1, selection());
        do {
          lexer_.expect(">");
          chain.push_back(selection());
        } while (lexer_.at(">"));
      } while (!lexer_.at("in"));
    } else {
      node.kind = keyword == "hide" ? Composition::kHide : Composition::kCut;
      node.selection = selection();
    }
    if (!lexer_.accept("in")) lexer_.fail_expected("',' or 'in'");
    node.operands = {{{{}, behaviour(false)}}};
    // As in LOTOS, "hide" may go without an end.
    if (keyword == "hide" && !(lexer_.at("end") && is_followed_by({"hide"}))) return;
    if (!lexer_.accept("end")) lexer_.fail_expected(fmt::format("'end {}'", keyword));
    lexer_.expect(keyword);
  }

  Column column() {
    if (!lexer_.at("_")) {
      Column moving{.action = action("an action or '_'")};
      if (lexer_.accept("[")) {
        moving.component = formula();
        lexer_.expect("]");
      }
      return moving;
    }
    // Large networks are mostly runs of these.
    Column run{.idle = 1};
    for (lexer_.next(); lexer_.at("*") && is_followed_by({"_"}); ++run.idle) {
      lexer_.next();
      lexer_.next();
    }
    return run;
  }

  SyncVector vector() {
    SyncVector vector{lexer_.peek().offset, family([this] { return column(); }, {"*", "||"})};
    if (!lexer_.accept("->")) lexer_.fail_expected("'*' or '->'");
    vector.result = action("the resulting action");
    return vector;
  }

  // Whether a list of names comes next that ends in one of these.
  [[nodiscard]] bool at_names_before(std::initializer_list<std::string_view> ends) const {
    if (at_any(lexer_, {"par", "hide", "cut", "rename", "prio", "("}) &&
        !is_followed_by({",", "->"}))
      return false;
    Lexer ahead = lexer_;
    do {
      skip_entry(ahead);
    } while (ahead.accept(","));
    return at_any(ahead, ends);
  }

  Operand operand(bool may_have_interface) {
    Operand found;
    if (may_have_interface && at_names_before({"->"})) {
      found.interface = actions();
      lexer_.expect("->");
    }
    found.composition = behaviour(true);
    return found;
  }

  void parallel(Composition& node) {
    const bool has_vectors = lexer_.accept("using");
    node.kind = has_vectors ? Composition::kVectors : Composition::kParallel;
    node.shares_all = !has_vectors && lexer_.accept("all");
    const bool has_header =
        has_vectors || node.shares_all || lexer_.at("in") || at_names_before({"in", "#"});
    if (has_header && !node.shares_all && !lexer_.at("in")) {
      if (has_vectors) {
        node.vectors = family([this] { return vector(); }, {","}, {"*", "||", "->"});
      } else {
        node.shared = shared_names();
      }
    }
    if (has_header && !lexer_.accept("in")) lexer_.fail_expected("',' or 'in'");
    node.operands = family([&] { return operand(!has_vectors); }, {"||"}, {",", "->"});
    if (!lexer_.accept("end")) lexer_.fail_expected("'||' or 'end par'");
    lexer_.expect("par");
  }

  const Source& source_;
  Lexer lexer_;
  u32 depth_ = 0;
  u32 loops_ = 0;
};

}  // namespace

ExpFile parse_exp(const Source& source) {
  return ExpParser(source).parse();
}

}  // namespace statewave::lts
