#include "compiler/fractal/connectors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace statewave::fractal {
namespace {

// The form has the number as {0} and the method as {1}.
std::string numbered(std::string_view form, const std::string& method, std::size_t count,
                     std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    text.append(i == 0 ? "" : separator).append(fmt::format(fmt::runtime(form), i, method));
  }
  return text;
}

// Its states are the lists of requests, the short ones first. Request r comes by letter 2r and goes
// by letter 2r + 1.
struct Fifo {
  std::vector<std::string> requests;

  [[nodiscard]] std::vector<u32> contents(u64 state) const {
    std::vector<u32> waiting;
    for (; state != 0; state = (state - 1) / requests.size()) {
      waiting.insert(waiting.begin(), static_cast<u32>((state - 1) % requests.size()));
    }
    return waiting;
  }

  [[nodiscard]] u64 after(u64 state, u32 request) const {
    return state * requests.size() + request + 1;
  }

  [[nodiscard]] bp::Automaton automaton(u32 capacity) const {
    u64 states = 1;
    for (u32 length = 0; length < capacity; ++length) {
      bp::check_size(states = states * requests.size() + 1, 0);
    }
    bp::Automaton result;
    for (u64 state = 0; state < states; ++state) {
      const std::vector<u32> waiting = contents(state);
      for (u32 request = 0; waiting.size() < capacity && request < requests.size(); ++request) {
        result.edges.push_back({2 * request, static_cast<u32>(after(state, request))});
      }
      u64 rest = 0;
      for (std::size_t i = 1; i < waiting.size(); ++i) rest = after(rest, waiting[i]);
      if (state != 0) result.edges.push_back({2 * waiting[0] + 1, static_cast<u32>(rest)});
      result.close_state(state == 0);
    }
    return result;
  }

  std::string operator()(u32 state) const {
    std::vector<std::string> names;
    for (const u32 request : contents(state)) names.push_back(requests[request]);
    return fmt::format("[{}]", fmt::join(names, ", "));
  }
};

// Counts the responses that the client has yet to take. If it needs none, they are dropped.
void add_futures(bp::Behaviour& behaviour, u32 in, const Use& use, u32 capacity) {
  const u32 filled = behaviour.alphabet.number_of({{{in + 1, true, false}}}, 0);
  const auto taken = [&] { return behaviour.alphabet.number_of({{{in, true, true}}}, 0); };
  const u32 most = use.has_response && !use.returns_at_once ? std::max(use.at_once, capacity) : 0;
  bp::Automaton counter;
  if (most == 0) counter.edges.push_back({filled, 0});
  if (use.returns_at_once && use.has_response) counter.edges.push_back({taken(), 0});
  for (u32 count = 0; count <= most; ++count) {
    if (count != most) counter.edges.push_back({filled, count + 1});
    if (count != 0) counter.edges.push_back({taken(), count - 1});
    counter.close_state(count == 0);
  }
  behaviour.add_piece(std::move(counter));
}

}  // namespace

std::string multicast_protocol(const Uses& uses, std::size_t servers) {
  std::string text = "NULL";
  for (const auto& [method, use] : uses) {
    if (!use.has_response) {
      text += fmt::format(" | [?in0.{}^, {}]*", method,
                          numbered("!out{0}.{1}^", method, servers, ", "));
    }
    for (u32 copy = 0; use.has_response && copy < use.at_once; ++copy) {
      text +=
          fmt::format(" | ?in0.{}{{{}}}*", method, numbered("!out{0}.{1}", method, servers, " | "));
    }
  }
  return text;
}

// A client that has its answer may call again before the others have theirs.
std::string gathercast_protocol(const Uses& uses, std::size_t clients) {
  std::string text = "NULL";
  for (const auto& entry : uses) {
    const std::string& method = entry.first;
    const auto all = [&](std::string_view form) { return numbered(form, method, clients, " | "); };
    text += entry.second.has_response
                ? fmt::format(" | (NULL + (({0}); !out0.{1}; (({2}); !out0.{1})*; ({3})))",
                              all("?in{0}.{1}^"), method, all("(!in{0}.{1}$; ?in{0}.{1}^)"),
                              all("!in{0}.{1}$"))
                : fmt::format(" | (({}); !out0.{}^)*", all("?in{0}.{1}^"), method);
  }
  return text;
}

std::vector<Operation> Queue::operations() const {
  std::vector<Operation> all;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    for (const auto& use : inputs[input]) {
      all.push_back({fmt::format("in{}", input), use.first, true});
      all.push_back({fmt::format("out{}", input), use.first, false});
    }
  }
  return all;
}

std::string Queue::digest() const {
  std::string text = std::to_string(capacity);
  for (const Uses& uses : inputs) {
    for (const auto& [method, use] : uses)
      text +=
          fmt::format(" {} {} {} {}", method, use.has_response, use.at_once, use.returns_at_once);
    text += ';';
  }
  return digest_of(text);
}

bp::Behaviour Queue::behaviour() const try {
  bp::Behaviour result{
      std::make_shared<const Source>(Source::within(*place.source, place.begin, ""))};
  Fifo fifo;
  for (const Operation& operation : operations()) {
    result.alphabet.number_of(
        {{{static_cast<u32>(result.alphabet.letters.size()), false, !operation.is_served}}}, 0);
    if (operation.is_served) fifo.requests.push_back(operation.method);
  }
  result.add_piece(fifo.automaton(capacity));
  result.pieces.back().show = fifo;
  u32 in = 0;
  for (const Uses& uses : inputs) {
    for (const auto& use : uses)
      add_futures(result, std::exchange(in, in + 2), use.second, capacity);
  }
  return result;
} catch (const bp::AutomatonTooLarge& limit) {
  place.fail(fmt::format("the contents of this queue pass the limit of {}; make it shorter",
                         limit.what()));
}

}  // namespace statewave::fractal
