#include "compiler/lts/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>

#include "compiler/limits.hpp"
#include "compiler/syntax/nesting.hpp"

namespace statewave::lts {

const Lexicon& exp_lexicon() {
  static const Lexicon tokens{
      .symbols = {"*", "->", ",", "|||", "||", "|[", "|",  "[",  "]",  "(", ")", "{",
                  "}", "..", ":", "#",   "+",  "-",  "<>", "<=", ">=", "<", ">", "="},
      .line_comment = "--",
      .comment_open = "(*",
      .comment_close = "*)",
      .numbers = true};
  return tokens;
}

// Reads an expression and computes it. A condition is a number, and 0 is false.
class Parameters::Reader {
 public:
  enum Mode : u8 { kCompute, kSkip, kNamesAreWords };

  Reader(Lexer& lexer, const Source& source, const Parameters* scope, Mode mode)
      : lexer_(lexer), source_(source), scope_(scope), mode_(mode) {}

  Value read(std::size_t level = 0) {
    static const std::array<std::vector<std::string_view>, 6> operators{
        {{"or"},
         {"and"},
         {"=", "<>", "<", "<=", ">", ">="},
         {".."},
         {"+", "-"},
         {"*", "div", "mod"}}};
    if (level == operators.size()) return operand();
    Value left = read(level + 1);
    while (std::ranges::any_of(operators[level],
                               [this](std::string_view sign) { return lexer_.at(sign); })) {
      const Token sign = lexer_.next();
      const Value right = read(level + 1);
      if (mode_ != kSkip) left = combine(sign, left, right);
    }
    return left;
  }

  Value read_all() {
    Value value = read();
    lexer_.expect(Token::kEnd, "the end of the expression");
    return value;
  }

  [[nodiscard]] const Scalar& scalar(const Value& value, std::size_t offset) const {
    if (!std::holds_alternative<Scalar>(value)) source_.fail(offset, "a set cannot stand here");
    return std::get<Scalar>(value);
  }

  [[nodiscard]] std::int64_t integer(const Value& value, std::size_t offset) const {
    const Scalar& found = scalar(value, offset);
    if (const auto* word = std::get_if<std::string>(&found))
      source_.fail(offset, "expected a number, found the word " + in_quotes(*word));
    return std::get<std::int64_t>(found);
  }

  [[nodiscard]] std::string text(const Value& value, std::size_t offset) const {
    const auto* word = std::get_if<std::string>(&scalar(value, offset));
    return word != nullptr ? *word : std::to_string(integer(value, offset));
  }

 private:
  static Value truth(bool holds) { return Scalar(std::int64_t{holds ? 1 : 0}); }

  Value operand() {
    const Token first = lexer_.peek();
    const Nesting nesting(depth_, limits::kNesting, {&source_, static_cast<u32>(first.offset)});
    Value value;
    if (lexer_.accept("(")) {
      value = read();
      lexer_.expect(")");
    } else if (lexer_.accept("{")) {
      value = members();
    } else if (lexer_.accept("-")) {
      value = operand();
      if (mode_ != kSkip) value = combine(first, Scalar(), value);
    } else if (lexer_.accept("not")) {
      value = read(2);
      if (mode_ != kSkip) value = truth(integer(value, first.offset) == 0);
    } else {
      if (first.kind > Token::kString) lexer_.fail_expected("a value");
      value = word(lexer_.next());
    }
    return value;
  }

  Value members() {
    std::vector<Scalar> all;
    if (!lexer_.at("}")) {
      do {
        const std::size_t offset = lexer_.peek().offset;
        const Value member = read();
        if (mode_ != kSkip) all.push_back(scalar(member, offset));
      } while (lexer_.accept(","));
    }
    lexer_.expect("}");
    return std::make_shared<const std::vector<Scalar>>(std::move(all));
  }

  [[nodiscard]] Value word(const Token& token) const {
    if (token.kind == Token::kNumber) {
      std::int64_t number = 0;
      const auto [end, error] = std::from_chars(token.text.begin(), token.text.end(), number);
      if (error != std::errc() || end != token.text.end())
        source_.fail(token.offset, in_quotes(token.text) + " is no number of 63 bits");
      return Scalar(number);
    }
    if (mode_ != kCompute) return Scalar(std::string(token.text));
    if (token.kind == Token::kString) return Scalar(scope_->expand(token));
    for (const auto& [name, value] : scope_->bound_ | std::views::reverse) {
      if (name == token.text) return value;
    }
    source_.fail(token.offset,
                 in_quotes(token.text) + " is no constant or variable; a word needs quotes");
  }

  [[nodiscard]] Value combine(const Token& sign, const Value& first, const Value& second) const {
    const std::string_view name = sign.text;
    if (name == "=" || name == "<>")
      return truth((scalar(first, sign.offset) == scalar(second, sign.offset)) == (name == "="));
    const std::int64_t left = integer(first, sign.offset);
    const std::int64_t right = integer(second, sign.offset);
    if (name == "or") return truth(left != 0 || right != 0);
    if (name == "and") return truth(left != 0 && right != 0);
    if (name[0] == '<' || name[0] == '>')
      return truth(left == right ? name.ends_with('=') : (left < right) == (name[0] == '<'));
    if (name == "..") return range(sign, left, right);
    if (name == "div" || name == "mod") {
      if (right <= 0)
        source_.fail(sign.offset, fmt::format("the divisor is {}, and must be positive", right));
      const bool rounds_down = left % right < 0;
      if (name == "div") return Scalar(left / right - (rounds_down ? 1 : 0));
      return Scalar(left % right + (rounds_down ? right : 0));
    }
    std::int64_t result = 0;
    if (name == "+"   ? __builtin_add_overflow(left, right, &result)
        : name == "-" ? __builtin_sub_overflow(left, right, &result)
                      : __builtin_mul_overflow(left, right, &result)) {
      source_.fail(sign.offset, "the result is no number of 63 bits");
    }
    return Scalar(result);
  }

  [[nodiscard]] Value range(const Token& sign, std::int64_t first, std::int64_t last) const {
    const u64 distance = static_cast<u64>(last) - static_cast<u64>(first);
    if (first <= last && distance >= limits::kLeaves) {
      source_.fail(sign.offset,
                   fmt::format("this range has more than {} members", limits::kLeaves));
    }
    std::vector<Scalar> all(first <= last ? distance + 1 : 0);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = first + static_cast<std::int64_t>(i);
    return std::make_shared<const std::vector<Scalar>>(std::move(all));
  }

  Lexer& lexer_;
  const Source& source_;
  const Parameters* scope_;  // Needed only to compute.
  Mode mode_;
  u32 depth_ = 0;
};

Formula read_formula(Lexer& lexer, const Source& source) {
  Formula start = std::make_shared<const Lexer>(lexer);
  Parameters::Reader(lexer, source, nullptr, Parameters::Reader::kSkip).read();
  return start;
}

Parameters::Value Parameters::parse(const Source& text) {
  Lexer lexer(text, exp_lexicon());
  return Reader(lexer, text, nullptr, Reader::kNamesAreWords).read_all();
}

Place Parameters::place_of(std::size_t offset) const {
  return {&source_, static_cast<u32>(offset), static_cast<u32>(offset)};
}

Parameters::Value Parameters::evaluate(const Formula& formula) const {
  Lexer lexer = *formula;
  return Reader(lexer, source_, this, Reader::kCompute).read();
}

std::int64_t Parameters::integer(const Formula& formula) const {
  Lexer lexer = *formula;
  Reader reader(lexer, source_, this, Reader::kCompute);
  return reader.integer(reader.read(), formula->peek().offset);
}

std::string Parameters::text(const Formula& formula) const {
  Lexer lexer = *formula;
  Reader reader(lexer, source_, this, Reader::kCompute);
  return reader.text(reader.read(), formula->peek().offset);
}

std::string Parameters::expand(const Token& token) const {
  std::string expanded;
  std::string_view rest = token.text;
  for (std::size_t open = 0;
       !bound_.empty() && (open = rest.find("${")) != std::string_view::npos;) {
    const std::size_t offset = token.offset + 1 + token.text.size() - rest.size() + open;
    const std::size_t close = rest.find('}', open);
    if (close == std::string_view::npos) source_.fail(offset, "this '${' is never closed");
    expanded += rest.substr(0, open);
    try {
      const Source inner("", std::string(rest.substr(open + 2, close - open - 2)));
      Lexer lexer(inner, exp_lexicon());
      Reader reader(lexer, inner, this, Reader::kCompute);
      expanded += reader.text(reader.read_all(), 0);
    } catch (const InputError& error) {
      source_.fail(offset, error.what());
    }
    rest.remove_prefix(close + 1);
  }
  if (expanded.size() > limits::kRegexSize)
    source_.fail(token.offset, fmt::format("this has more than {} characters", limits::kRegexSize));
  return expanded.append(rest);
}

void Parameters::repeat(const Token& variable, const Formula& domain, const Formula& condition,
                        const std::function<void()>& body) {
  const Value values = evaluate(domain);
  if (!std::holds_alternative<Set>(values))
    source_.fail(domain->peek().offset, "expected a range such as 1 .. N, or a set in braces");
  for (const Scalar& member : *std::get<Set>(values)) {
    if (++turns_ > limits::kRuleSteps) {
      source_.fail(variable.offset,
                   fmt::format("the loops pass the limit of {} turns here", limits::kRuleSteps));
    }
    define(variable.text, member);
    if (!condition || integer(condition) != 0) body();
    bound_.pop_back();
  }
}

}  // namespace statewave::lts
