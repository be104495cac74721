#include "host/pages/actor_chart.hpp"

#include <algorithm>

#include "compiler/logic/events.hpp"

namespace statewave {
namespace {

class ActorCharter final : public Charter {
 public:
  // A queue has the name of its rebec.
  std::vector<std::string> begin(const Counterexample& trace) override {
    std::vector<std::string> names = Charter::begin(trace);
    std::erase_if(names, [](const std::string& name) { return name.find('.') != name.npos; });
    now_.clear();
    note_time(trace.initial);
    return names;
  }

  Arrows draw(const TraceStep& step) override {
    const std::string& label = step.label;
    const std::string when = now_.empty() ? "" : " at " + now_;
    note_time(step.changes);
    const std::size_t from = label.rfind(kFrom);
    if (from == std::string::npos) return {{Arrow::kJoint, {}, "time " + now_}};
    const std::string rebec = split_event(label).name;
    const std::string text = label.substr(rebec.size() + 1, from - rebec.size() - 1);
    if (text.starts_with(kResumes))
      return {{Arrow::kJoint, {rebec}, "goes on with " + text.substr(kResumes.size()) + when}};
    return {{Arrow::kCall, {label.substr(from + kFrom.size()), rebec}, text + when}};
  }

  [[nodiscard]] const char* legend() const override {
    return "Each arrow is a message, from its sender to the rebec that serves it in that step.";
  }

 private:
  static constexpr std::string_view kFrom = " from ";
  static constexpr std::string_view kResumes = "resume.";

  void note_time(const Assignments& values) {
    if (!values.empty() && values.front().first == kTimeName) now_ = values.front().second;
  }

  std::string now_;  // Empty in a model without time.
};

}  // namespace

std::unique_ptr<Charter> make_actor_charter() {
  return std::make_unique<ActorCharter>();
}

}  // namespace statewave
