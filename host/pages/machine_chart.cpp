#include "host/pages/machine_chart.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace statewave {
namespace {

using Ends = std::pair<std::string, std::string>;

bool is_capital(char letter) {
  return std::isupper(static_cast<unsigned char>(letter)) != 0;
}

// Whether a word of the name, between underscores, has one of the endings, in any letter case.
bool has_word_ending(std::string name, std::initializer_list<std::string_view> endings) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<u8>(letter)));
  name += '_';
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return name.find(std::string(ending) + '_') != std::string::npos;
  });
}

bool names_reply(const std::string& name) {
  return has_word_ending(name, {"resp", "response", "reply"});
}

// "ClientServer_req" and "DBCache_resp_2" give Client and Server, and DB_2 and Cache_2.
std::optional<Ends> ends_in_name(const std::string& name) {
  const std::size_t stem = name.find('_');
  if (stem == std::string::npos || !is_capital(name[0])) return std::nullopt;
  const std::size_t rest = std::min(name.find('_', stem + 1), name.size());
  const std::string role = name.substr(stem + 1, rest - stem - 1);
  if (!names_reply(role) && !has_word_ending(role, {"req", "request"})) return std::nullopt;
  std::vector<std::size_t> starts;
  for (std::size_t i = 1; i < stem; ++i) {
    const bool goes_on_small = std::islower(static_cast<u8>(name[i + 1])) != 0;
    if (is_capital(name[i]) && (!is_capital(name[i - 1]) || goes_on_small)) starts.push_back(i);
  }
  if (starts.size() != 1) return std::nullopt;
  return Ends{name.substr(0, starts[0]) + name.substr(rest),
              name.substr(starts[0], stem - starts[0]) + name.substr(rest)};
}

bool joins_two(const MachineOutline::Signature& signature) {
  const std::vector<MachineOutline::Parameter>& given = signature.parameters;
  return given.size() >= 2 && !given[0].set.empty() && given[0].set == given[1].set;
}

class MachineCharter final : public Charter {
 public:
  explicit MachineCharter(const MachineOutline& machine) : machine_(machine) {
    std::set<std::string> callers;
    for (const auto& [name, signature] : machine.operations) {
      if (joins_two(signature)) {
        component_sets_.insert(signature.parameters[0].set);
      } else if (const std::optional<Ends> ends = ends_in_name(name)) {
        links_.emplace(name, *ends);
        callers.insert(ends->first);
      }
    }
    // "GetBalance_req" names no components. Links that form a chain are no such accident.
    const auto goes_on = [&](const auto& link) { return callers.contains(link.second.second); };
    if (std::ranges::none_of(links_, goes_on)) links_.clear();
  }

  std::vector<std::string> begin(const Counterexample& trace) override {
    open_calls_.clear();
    return trace.steps.empty() ? std::vector{machine_.name} : std::vector<std::string>();
  }

  Arrows draw(const TraceStep& step) override {
    const std::optional<MachineOutline::Call> call = machine_.find_call(step.label);
    if (!call) return {{Arrow::kJoint, {"(guide)"}, spell_step(step)}};
    const std::vector<MachineOutline::Parameter>& parameters = call->signature->parameters;
    Ends ends{kEnvironmentLifeline, machine_.name};
    bool is_reply = false;
    if (joins_two(*call->signature)) {
      is_reply = names_reply(call->name);
      ends = orient({call->fields[0], call->fields[1]}, is_reply);
    } else if (const auto link = links_.find(call->name); link != links_.end()) {
      is_reply = names_reply(call->name);
      ends = link->second;
      if (is_reply) std::swap(ends.first, ends.second);
    } else if (!parameters.empty() && component_sets_.contains(parameters[0].set)) {
      ends.second = call->fields[0];
    }
    return {{is_reply ? Arrow::kReply : Arrow::kCall, {ends.first, ends.second}, step.label}};
  }

  [[nodiscard]] const char* legend() const override {
    return component_sets_.empty() && links_.empty()
               ? "Each arrow is a call of an operation."
               : "Each arrow is an operation. Its ends are told from its first two parameters or "
                 "its name; a reply is dashed.";
  }

 private:
  // A reply goes back along the latest open call between the two, whichever it names first.
  Ends orient(Ends ends, bool is_reply) {
    auto& callers = open_calls_[std::minmax(ends.first, ends.second)];
    if (!is_reply) {
      callers.push_back(ends.first < ends.second);
    } else if (!callers.empty()) {
      if (callers.back() == (ends.first < ends.second)) std::swap(ends.first, ends.second);
      callers.pop_back();
    }
    return ends;
  }

  const MachineOutline& machine_;
  std::set<std::string> component_sets_;
  std::map<std::string, Ends> links_;             // By operation: the caller and the callee.
  std::map<Ends, std::vector<bool>> open_calls_;  // By sorted pair: whether its first has called.
};

}  // namespace

std::unique_ptr<Charter> make_machine_charter(const MachineOutline& machine) {
  return std::make_unique<MachineCharter>(machine);
}

}  // namespace statewave
