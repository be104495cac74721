#include "compiler/logic/mcl_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "compiler/limits.hpp"

namespace statewave::logic {
namespace {

constexpr const char* kStandardName = "standard.mcl";
constexpr const char* kStandardText = R"(
macro NEVER (R) = ([R] false) end_macro
macro SOME (R) = (<R> true) end_macro
macro FAIRLY (A) = ([(not (A))*] <true* . (A)> true) end_macro
macro INEVITABLE (A) = (mu X . (<true> true and [not (A)] X)) end_macro
)";

const Lexicon& mcl_lexicon() {
  static const Lexicon lexicon{.symbols = {"-|", "(", ")", "[", "]", "<", ">", ".", "|", "*", "+",
                                           "?", "@", "#", ",", "=", "/"},
                               .comment_open = "(*",
                               .comment_close = "*)",
                               .numbers = true,
                               .escapes = true,
                               .primes = true};
  return lexicon;
}

class MclExpander {
 public:
  MclExpander(std::deque<Source>& sources, ReadContext& context)
      : sources_(sources), context_(context) {}

  std::vector<MclWord> run() {
    const Source& source = sources_.back();
    included_.insert(weakly_canonical(source.path()));
    const MclWord end = read(source, 0);
    std::vector<MclWord> words;
    expand(written_, 0, words);
    words.push_back(end);
    return words;
  }

 private:
  using Words = std::vector<MclWord>;

  struct Macro {
    std::vector<std::string_view> parameters;
    Words body;
  };

  static MclWord next(Lexer& lexer, const Source& source) {
    const Token token = lexer.peek();
    const bool is_quoted = token.kind == Token::kString || token.kind == Token::kCharacter;
    // The lexer takes the quote in not'a.*' for a prime.
    const std::string_view text =
        is_quoted ? token.text : token.text.substr(0, token.text.find('\''));
    const std::size_t length = text.size() + (is_quoted ? 2 : 0);
    lexer.take(length);
    if (token.kind == Token::kEnd)
      return {token.kind, text, {&source, static_cast<u32>(token.offset)}};
    return {token.kind,
            text,
            {&source, static_cast<u32>(token.offset), static_cast<u32>(token.offset + length)}};
  }

  // Returns its end.
  MclWord read(const Source& source, u32 depth) {
    Lexer lexer(source, mcl_lexicon());
    for (;;) {
      if (lexer.accept("library")) {
        read_library(lexer, source, depth);
      } else if (lexer.accept("macro")) {
        read_macro(lexer, source);
      } else if (const MclWord word = next(lexer, source); word.kind != Token::kEnd) {
        add(word, written_);
      } else {
        return word;
      }
    }
  }

  void read_library(Lexer& lexer, const Source& source, u32 depth) {
    do {
      if (lexer.at("end_library") || lexer.rest().empty()) lexer.fail_expected("a file name");
      const bool is_quoted = lexer.peek().kind == Token::kString;
      include(is_quoted ? lexer.next() : lexer.take(lexer.rest().find_first_of(" \t\n,")), source,
              depth);
    } while (lexer.accept(","));
    lexer.expect("end_library");
  }

  void include(const Token& name, const Source& from, u32 depth) {
    if (depth >= limits::kNesting) {
      from.fail(name.offset,
                fmt::format("libraries are nested more than {} deep", limits::kNesting));
    }
    std::filesystem::path path;
    try {
      path = context_.find(from, name.offset, {std::string(name.text)});
    } catch (const InputError&) {
      if (name.text != kStandardName) throw;
      if (standard_ == nullptr) {
        standard_ = &sources_.emplace_back(kStandardName, kStandardText);
        read(*standard_, depth + 1);
      }
      return;
    }
    if (included_.insert(weakly_canonical(path)).second) {
      read(sources_.emplace_back(context_.read(path)), depth + 1);
    }
  }

  void read_macro(Lexer& lexer, const Source& source) {
    const Token name = lexer.expect(Token::kIdentifier, "the name of the macro");
    Macro macro;
    lexer.expect("(");
    while (!lexer.accept(")")) {
      if (!macro.parameters.empty()) lexer.expect(",");
      macro.parameters.push_back(lexer.expect(Token::kIdentifier, "a parameter").text);
    }
    lexer.expect("=");
    while (!lexer.accept("end_macro")) {
      if (lexer.rest().empty() || lexer.at("macro")) lexer.fail_expected("'end_macro'");
      add(next(lexer, source), macro.body);
    }
    const std::size_t arity = macro.parameters.size();
    if (!macros_[name.text].try_emplace(arity, std::move(macro)).second) {
      source.fail(name.offset, "the macro " + in_quotes(name.text) + " is defined twice");
    }
  }

  void add(const MclWord& word, Words& words) {
    if (++added_ > limits::kSyntaxNodes) {
      word.place.fail(fmt::format("with its macros written out, the formula has more than {} words",
                                  limits::kSyntaxNodes));
    }
    words.push_back(word);
  }

  // Moves `at` from the opening bracket to the closing one.
  static std::vector<std::span<const MclWord>> split_arguments(std::span<const MclWord> words,
                                                               std::size_t& at) {
    std::vector<std::span<const MclWord>> arguments;
    const std::size_t open = at;
    for (std::size_t first = ++at, depth = 0; at < words.size(); ++at) {
      const bool closes = words[at].is(")");
      if (depth == 0 && (closes || words[at].is(","))) {
        if (at != open + 1 || !closes) arguments.push_back(words.subspan(first, at - first));
        if (closes) return arguments;
        first = at + 1;
      }
      if (words[at].is("(")) ++depth;
      if (closes) --depth;
    }
    words[open].place.fail("this bracket is never closed");
  }

  void expand(std::span<const MclWord> words, u32 depth, Words& result) {
    for (std::size_t at = 0; at < words.size(); ++at) {
      const MclWord& name = words[at];
      const auto known = name.kind == Token::kIdentifier ? macros_.find(name.text) : macros_.end();
      if (known == macros_.end() || at + 1 == words.size() || !words[at + 1].is("(")) {
        add(name, result);
        continue;
      }
      const auto arguments = split_arguments(words, ++at);
      const auto macro = known->second.find(arguments.size());
      if (macro == known->second.end()) {
        name.place.fail(fmt::format("no macro {} has this number of parameters, {}",
                                    in_quotes(name.text), arguments.size()));
      }
      if (depth >= limits::kNesting) {
        name.place.fail(fmt::format("macros are nested more than {} deep", limits::kNesting));
      }
      Place call = name.place;
      if (words[at].place.source == call.source) call.end = std::max(call.end, words[at].place.end);
      expand(substitute(macro->second, arguments, call), depth + 1, result);
    }
  }

  Words substitute(const Macro& macro, const std::vector<std::span<const MclWord>>& arguments,
                   const Place& call) {
    Words words;
    for (MclWord word : macro.body) {
      const auto parameter = std::ranges::find(macro.parameters, word.text);
      if (word.kind == Token::kIdentifier && parameter != macro.parameters.end()) {
        const auto number = static_cast<std::size_t>(parameter - macro.parameters.begin());
        for (const MclWord& given : arguments[number]) add(given, words);
      } else {
        if (word.place.source == standard_) word.place = call;
        add(word, words);
      }
    }
    return words;
  }

  std::deque<Source>& sources_;
  ReadContext& context_;
  const Source* standard_ = nullptr;
  std::set<std::filesystem::path> included_;
  std::map<std::string_view, std::map<std::size_t, Macro>> macros_;  // By name and arity.
  Words written_;
  u64 added_ = 0;
};

}  // namespace

std::vector<MclWord> read_mcl_words(std::deque<Source>& sources, ReadContext& context) {
  return MclExpander(sources, context).run();
}

}  // namespace statewave::logic
