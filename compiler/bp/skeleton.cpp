#include "compiler/bp/skeleton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <sstream>

namespace statewave::bp {
namespace {

// The keywords of Java and C++, what every Java object has, and the generators' own names.
constexpr std::string_view kReserved =
    "_ abstract alignas alignof and and_eq asm assert auto bitand bitor bool boolean break byte "
    "case catch char char8_t char16_t char32_t class co_await co_return co_yield compl concept "
    "const const_cast consteval constexpr constinit continue decltype default delete do double "
    "dynamic_cast else enum errno explicit export extends extern false final finally float for "
    "friend goto if implements import inline instanceof int interface linux long mutable namespace "
    "native new noexcept not not_eq null nullptr operator or or_eq package private protected "
    "public "
    "register reinterpret_cast requires return short signed sizeof static static_assert "
    "static_cast "
    "stderr stdin stdout strictfp struct super switch synchronized template this thread_local "
    "throw "
    "throws transient true try typedef typeid typename union unix unsigned using virtual void "
    "volatile wchar_t while xor xor_eq yield EOF NULL clone equals finalize getClass hashCode "
    "notify "
    "notifyAll toString wait Log Logged Override String component inner java log out owner std";

class Identifiers {
 public:
  Identifiers() {
    std::istringstream words{std::string(kReserved)};
    for (std::string word; words >> word;) taken_.insert(word);
  }

  std::string claim(std::string_view wanted, bool is_type = false) {
    std::string name;
    for (const char letter : wanted)
      name += std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '_';
    if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0) name.insert(0, "x");
    if (is_type) name[0] = static_cast<char>(std::toupper(name[0]));
    while (!taken_.insert(name).second) name += '_';
    return name;
  }

 private:
  std::set<std::string> taken_;
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// The first body that the protocol gives each operation that it serves.
void find_bodies(const Protocol& protocol, std::map<u32, const Protocol*>& bodies) {
  if (protocol.is_call && protocol.operands.size() == 3) {
    const Event& request = protocol.operands[0].letter.events[0];
    if (!request.emitted) bodies.try_emplace(request.operation, &protocol.operands[1]);
  }
  for (const Protocol& operand : protocol.operands) find_bodies(operand, bodies);
}

}  // namespace

std::string Skeleton::Port::request(const Method& method) const {
  return spell({0, false, !is_served}, method.operation);
}

std::string Skeleton::Port::response(const Method& method) const {
  return spell({0, true, is_served}, method.operation);
}

std::string Skeleton::list_clients(std::string_view form, std::string_view separator) const {
  std::string text;
  for (const Port& port : ports) {
    if (port.is_served) continue;
    text.append(text.empty() ? "" : separator)
        .append(fmt::format(fmt::runtime(form), port.name, port.type));
  }
  return text;
}

Skeleton make_skeleton(const Solo& solo, const Source& source) {
  std::map<std::pair<bool, std::string>, std::map<u32, bool>> responses;
  for_each_event(solo.protocol, [&](const Event& event, const Protocol& node) {
    if (node.letter.atomic)
      source.fail(0, "the protocol has an atomic action, which no call can log");
    const std::string& name = solo.operations[event.operation];
    const std::size_t dot = name.rfind('.');
    responses[{event.emitted != event.response,
               dot != std::string::npos ? name.substr(0, dot) : "calls"}][event.operation] |=
        event.response;
  });
  std::map<u32, const Protocol*> bodies;
  find_bodies(solo.protocol, bodies);
  Identifiers names;
  Skeleton skeleton{names.claim(solo.name, true), lines_of(print(solo.protocol, solo.operations))};
  names.claim(skeleton.name + "Ports");
  for (const auto& [key, operations] : responses) {
    Skeleton::Port port{.type = names.claim(key.second + "Port", true), .is_served = !key.first};
    port.name = names.claim(key.second);
    for (const char* derived : {"Server", "Logger"}) names.claim(port.type + derived);
    Identifiers methods;
    for (const char* derived : {"", "Server", "Logger"}) methods.claim(port.type + derived);
    for (const auto& [operation, has_response] : operations) {
      const std::string& name = solo.operations[operation];
      Skeleton::Method method{methods.claim(name.substr(name.rfind('.') + 1)), name, has_response};
      if (port.is_served && bodies.contains(operation))
        method.duties = lines_of(print(*bodies[operation], solo.operations));
      port.methods.push_back(std::move(method));
    }
    skeleton.ports.push_back(std::move(port));
  }
  return skeleton;
}

std::string comment_lines(const std::vector<std::string>& lines, std::string_view prefix) {
  std::string text;
  for (const std::string& line : lines) text.append(prefix).append(line).append("\n");
  return text;
}

}  // namespace statewave::bp
