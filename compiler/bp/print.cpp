#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/bp/syntax.hpp"

namespace statewave::bp {
namespace {

// What does not fit on a line gets a line for each operand.
class Printer {
 public:
  explicit Printer(const Names& operations) : operations_(operations) {}

  [[nodiscard]] std::string print(const Protocol& protocol) const {
    const std::vector<Protocol>& operands = protocol.operands;
    if (protocol.is_call) {
      const Event& request = operands.front().letter.events.front();
      return (request.emitted ? '!' : '?') + operations_[request.operation] +
             (operands.size() == 3 ? enclose("{", print(operands[1]), "}") : "");
    }
    switch (protocol.kind) {
      case Protocol::kNull:
        return "NULL";
      case Protocol::kLetter:
        return letter(protocol.letter);
      case Protocol::kRepetition:
        return operand(operands.front()) + '*';
      case Protocol::kEach:
      case Protocol::kAny:
        return fmt::format("{} {} {}", protocol.kind == Protocol::kEach ? "each" : "any",
                           operations_[protocol.collection],
                           enclose("(", print(operands.front()), ")"));
      case Protocol::kSequence:
        return join(operands, "; ", ";\n");
      case Protocol::kAlternative:
        return join(operands, " + ", "\n+ ");
      case Protocol::kOrParallel:
        return join(operands, " || ", "\n|| ");
      default:
        return join(operands, " | ", "\n| ");
    }
  }

 private:
  static constexpr std::size_t kWidth = 80;

  static std::string enclose(std::string open, const std::string& inner, std::string_view close) {
    if (inner.find('\n') == std::string::npos) return open.append(inner).append(close);
    open += "\n  ";
    for (const char letter : inner) open += letter == '\n' ? "\n  " : std::string(1, letter);
    return open.append("\n").append(close);
  }

  [[nodiscard]] std::string operand(const Protocol& protocol) const {
    const bool is_joined = protocol.operands.size() > 1 && !protocol.is_call;
    return is_joined ? enclose("(", print(protocol), ")") : print(protocol);
  }

  [[nodiscard]] std::string join(const std::vector<Protocol>& operands, std::string_view in_line,
                                 std::string_view between_lines) const {
    std::vector<std::string> texts(operands.size());
    std::ranges::transform(operands, texts.begin(), [&](const auto& one) { return operand(one); });
    const std::string line = fmt::to_string(fmt::join(texts, in_line));
    return line.size() <= kWidth ? line : fmt::to_string(fmt::join(texts, between_lines));
  }

  [[nodiscard]] std::string letter(const Letter& letter) const {
    std::vector<std::string> events(letter.events.size());
    std::ranges::transform(letter.events, events.begin(), [&](const Event& event) {
      return spell(event, operations_[event.operation]);
    });
    return letter.atomic ? fmt::format("[{}]", fmt::join(events, ", ")) : events.front();
  }

  const Names& operations_;
};

}  // namespace

void invert(Protocol& protocol) {
  for (Protocol& operand : protocol.operands) invert(operand);
  for (Event& event : protocol.letter.events) event = event.opposite();
  std::ranges::sort(protocol.letter.events);
}

std::string print(const Protocol& protocol, const Names& operations) {
  return Printer(operations).print(protocol) + '\n';
}

std::string spell(const Event& event, std::string_view operation, bool is_directed) {
  const char* direction = event.emitted ? "!" : "?";
  return fmt::format("{}{}{}", is_directed ? direction : "", operation, event.response ? '$' : '^');
}

}  // namespace statewave::bp
