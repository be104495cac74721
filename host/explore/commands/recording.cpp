#include "host/explore/commands/recording.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <istream>
#include <nlohmann/json.hpp>

namespace statewave::explore {
namespace {

class RecordingReader {
 public:
  explicit RecordingReader(Feed& feed) : feed_(feed) {}

  std::vector<Recording> read() {
    const Node document = parse();
    if (document.is_array()) {
      recordings_.push_back({.steps = steps_of(document)});
      return std::move(recordings_);
    }
    if (const Node* format = member(document, "format"); format != nullptr && *format != 1) {
      refuse("\"format\" must be 1, which is the one that this release reads");
    }
    add_traces_of(document);
    if (const Node* checks = member(document, "checks")) {
      if (!checks->is_array()) refuse("\"checks\" must be a list");
      for (const Node& check : *checks) add_traces_of(check);
    }
    if (recordings_.empty()) refuse("it holds no trace and no witness");
    return std::move(recordings_);
  }

 private:
  using Node = nlohmann::json;

  [[noreturn]] void refuse(std::string_view problem) const {
    throw InputError({.message = fmt::format("{}: {}", feed_.name(), problem)});
  }

  Node parse() {
    constexpr std::size_t kLongestProblem = 300;
    std::istream stream(&feed_);
    try {
      return Node::parse(stream);
    } catch (const Node::exception& error) {
      const std::string_view text = error.what();
      const std::string problem(text.substr(text.find(' ') + 1));
      std::size_t line = 0;
      std::size_t column = 0;
      if (std::sscanf(problem.c_str(), "parse error at line %zu, column %zu", &line, &column) !=
          2) {
        refuse(problem.substr(0, kLongestProblem));
      }
      throw InputError({Diagnostic::kError,
                        std::string(problem.substr(problem.find(": ") + 2, kLongestProblem)),
                        feed_.name(), line, std::max<std::size_t>(column, 1)});
    }
  }

  static const Node* member(const Node& object, const char* name) {
    const auto found = object.find(name);
    return found == object.end() || found->is_null() ? nullptr : &*found;
  }

  std::string text_in(const Node& object, const char* name) const {
    const Node* text = member(object, name);
    if (text != nullptr && !text->is_string()) refuse(fmt::format("\"{}\" must be a string", name));
    return text != nullptr ? text->get<std::string>() : "";
  }

  std::optional<u64> number_in(const Node& object, const char* name, u64 most) const {
    const Node* number = member(object, name);
    if (number == nullptr) return std::nullopt;
    if (!number->is_number_unsigned() || number->get<u64>() > most) {
      refuse(fmt::format("\"{}\" must be a whole number from 0 to {}", name, most));
    }
    return number->get<u64>();
  }

  std::optional<Assignments> values_in(const Node& object, const char* name) const {
    const Node* values = member(object, name);
    if (values == nullptr) return std::nullopt;
    if (!values->is_object() || !std::all_of(values->begin(), values->end(),
                                             [](const Node& value) { return value.is_string(); })) {
      refuse(fmt::format("\"{}\" must be an object whose values are strings", name));
    }
    Assignments found;
    for (const auto& item : values->items()) {
      found.emplace_back(item.key(), item.value().get<std::string>());
    }
    return found;
  }

  [[nodiscard]] std::vector<Recording::Step> steps_of(const Node& list) const {
    if (!list.is_array()) refuse("a trace must be a list of steps");
    std::vector<Recording::Step> steps;
    steps.reserve(list.size());
    for (const Node& step : list) {
      if (step.is_string()) {
        steps.push_back({step.get<std::string>()});
        continue;
      }
      if (member(step, "label") == nullptr) {
        refuse(fmt::format("step {} has no \"label\"", steps.size() + 1));
      }
      steps.push_back({text_in(step, "label"), text_in(step, "hides"), values_in(step, "changes")});
    }
    return steps;
  }

  void add(const Node& check, const Node& steps) {
    Recording recording{text_in(check, "name"), number_in(check, "assertion", kNone),
                        values_in(check, "initial"), steps_of(steps)};
    recording.component = text_in(check, "component");
    recording.loop_start = number_in(check, "loop_start", kNone);
    if (recording.loop_start >= recording.steps.size()) {
      refuse("\"loop_start\" must be the index of a step");
    }
    recordings_.push_back(std::move(recording));
  }

  void add_traces_of(const Node& check) {
    for (const char* name : {"trace", "witness"}) {
      if (const Node* steps = member(check, name)) add(check, *steps);
    }
  }

  Feed& feed_;
  std::vector<Recording> recordings_;
};

}  // namespace

std::vector<Recording> read_recordings(Feed& feed) {
  return RecordingReader(feed).read();
}

}  // namespace statewave::explore
