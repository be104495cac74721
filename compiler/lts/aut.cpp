#include "compiler/lts/aut.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/store/sorted.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave::lts {
namespace {

// A label is whatever lies between the first and the last comma of its line, so this format is
// read by lines and not by tokens.
class AutReader {
 public:
  explicit AutReader(const Source& source) : source_(source), text_(source.text()) {}

  Automaton read(const ReadContext& context) {
    if (!next_line() || !line_.starts_with("des")) {
      fail(line_, "expected the header 'des (initial state, transitions, states)'");
    }
    line_.remove_prefix(3);
    expect('(');
    const std::string_view initial_place = trim(line_);
    const u32 initial = number("the initial state");
    expect(',');
    const std::string_view count_place = trim(line_);
    const u32 count = number("the number of transitions");
    expect(',');
    states_ = number("the number of states");
    finish_line();
    automaton_.initial = checked_state(initial, initial_place);

    // The header may lie, so it sizes nothing beyond what the text could hold.
    automaton_.edges.reserve(std::min<std::size_t>(count, text_.size() / 8));
    while (next_line()) {
      if (line_.starts_with('(') && automaton_.edges.size() == count) {
        fail(line_, fmt::format("the header declares {} transitions, and this is one more", count));
      }
      read_transition();
      if (automaton_.edges.size() % 65536 == 0) context.poll();
    }
    if (automaton_.edges.size() != count) {
      fail(count_place, fmt::format("the header declares {} transitions, but the file has {}",
                                    count, automaton_.edges.size()));
    }
    return std::move(automaton_);
  }

 private:
  [[noreturn]] void fail(std::string_view place, std::string message) const {
    source_.fail(static_cast<std::size_t>(place.data() - text_.data()), std::move(message));
  }

  [[noreturn]] void fail_expected(std::string_view what) const {
    fail(line_, fmt::format("expected {}, found {}", what,
                            line_.empty() ? "the end of the line" : in_quotes(line_)));
  }

  // Skips blank lines.
  bool next_line() {
    while (next_ < text_.size()) {
      const std::size_t end = std::min(text_.find('\n', next_), text_.size());
      const std::string_view line = trim(text_.substr(next_, end - next_));
      next_ = end + 1;
      if (line.empty()) continue;
      line_ = line;
      return true;
    }
    return false;
  }

  void skip_blanks() {
    while (!line_.empty() && (line_.front() == ' ' || line_.front() == '\t'))
      line_.remove_prefix(1);
  }

  void expect(char symbol) {
    skip_blanks();
    if (!line_.starts_with(symbol)) fail_expected(in_quotes({&symbol, 1}));
    line_.remove_prefix(1);
  }

  void finish_line() {
    expect(')');
    skip_blanks();
    if (!line_.empty()) fail_expected("the end of the line");
  }

  u32 number(std::string_view what) {
    skip_blanks();
    u32 value = 0;
    const auto [end, error] = std::from_chars(line_.begin(), line_.end(), value);
    if (error == std::errc::result_out_of_range) {
      fail(line_, fmt::format("{} is past the limit of {}", what, ~u32{0}));
    }
    if (error != std::errc()) fail_expected(what);
    line_ = {end, line_.end()};
    return value;
  }

  [[nodiscard]] u32 checked_state(u32 state, std::string_view place) const {
    if (state >= states_) {
      fail(place,
           fmt::format("there is no state {}: the header declares {} states, numbered from 0",
                       state, states_));
    }
    return state;
  }

  u32 state(std::string_view what) {
    skip_blanks();
    const std::string_view place = line_;
    return checked_state(number(what), place);
  }

  u32 label() {
    skip_blanks();
    const std::size_t comma = line_.rfind(',');
    if (comma == std::string_view::npos) fail_expected("a label, a comma and the target state");
    std::string_view text = trim(line_.substr(0, comma));
    if (text.empty()) fail_expected("a label");
    if (text.starts_with('"')) {
      if (text.size() == 1 || !text.ends_with('"')) {
        fail(text, "this label must end with a quote, before the comma and the target state");
      }
      text = text.substr(1, text.size() - 2);
    } else if (text.find('"') != std::string_view::npos) {
      fail(text, "a label that holds a quote must be quoted as a whole");
    }
    line_.remove_prefix(comma + 1);
    return automaton_.labels.intern(text);
  }

  void read_transition() {
    Edge edge;
    expect('(');
    edge.from = state("the source state");
    expect(',');
    edge.label = label();
    edge.to = state("the target state");
    finish_line();
    automaton_.edges.push_back(edge);
  }

  const Source& source_;
  std::string_view text_;
  std::string_view line_ = text_.substr(0, 0);  // What is left of the current line.
  std::size_t next_ = 0;
  u32 states_ = 0;
  Automaton automaton_;
};

// Memory follows the transitions, however large the numbers of their states are.
void count_states(Automaton& automaton) {
  u32 largest = automaton.initial;
  for (const Edge& edge : automaton.edges) largest = std::max({largest, edge.from, edge.to});
  automaton.states = largest + 1;
  if (largest <= 2 * automaton.edges.size()) return;

  std::vector<u32>& numbers = automaton.numbers;
  numbers.push_back(automaton.initial);
  for (const Edge& edge : automaton.edges) numbers.insert(numbers.end(), {edge.from, edge.to});
  sort_and_drop_repeats(numbers);
  const auto renumber = [&](u32& state) {
    state = static_cast<u32>(std::ranges::lower_bound(numbers, state) - numbers.begin());
  };
  renumber(automaton.initial);
  for (Edge& edge : automaton.edges) {
    renumber(edge.from);
    renumber(edge.to);
  }
  automaton.states = static_cast<u32>(numbers.size());
}

}  // namespace

Automaton parse_aut(const Source& source, const ReadContext& context) {
  Automaton automaton = AutReader(source).read(context);
  count_states(automaton);
  return automaton;
}

}  // namespace statewave::lts
