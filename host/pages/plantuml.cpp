#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <iterator>

#include "compiler/store/names.hpp"
#include "host/pages/letters.hpp"
#include "host/pages/trace_formats.hpp"

namespace statewave {
namespace {

// Only what is known to be inert stays as it is; the rest is written by its code point, which
// PlantUML resolves after its preprocessor and its Creole markup.
std::string escape_plantuml(std::string_view raw) {
  const std::string text = well_formed(raw);
  std::string escaped;
  for (std::size_t i = 0; i < text.size();) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto is_among = [&](std::string_view set) { return set.find(text[i]) != set.npos; };
    const bool is_inner = i != 0 && text[i - 1] != text[i] && text[i + 1] != text[i];
    if (std::isalnum(byte) != 0 || is_among("(),?$") || (is_inner && is_among(" ._-^!:;+=|#"))) {
      escaped += text[i++];
      continue;
    }
    const int ones = std::countl_one(byte);
    u32 code = byte & (0x7FU >> ones);
    for (++i; i < text.size() && !starts_character(text[i]); ++i)
      code = code << 6 | (static_cast<unsigned char>(text[i]) & 0x3FU);
    escaped += fmt::format("<U+{:04X}>", code);
  }
  return escaped.empty() ? "<U+0020>" : escaped;
}

class PlantUmlWriter {
 public:
  std::string write(const Exhibit& exhibit, Charter& charter) {
    const Counterexample& trace = *exhibit.trace;
    const std::vector<std::string> components = charter.begin(trace);
    for (std::size_t i = 0; i < trace.steps.size(); ++i) {
      if (i == trace.loop_start) body_ += "loop for ever\n";
      const Arrows arrows = charter.draw(trace.steps[i]);
      if (arrows.size() > 1) body_ += "group one step\n";
      for (const Arrow& arrow : arrows) add(arrow);
      if (arrows.size() > 1) body_ += "end\n";
    }
    if (trace.loop_start && *trace.loop_start < trace.steps.size()) body_ += "end\n";
    if (trace.loop_start == trace.steps.size()) body_ += "== the run stays here for ever ==\n";
    for (const Arrow& arrow : charter.draw_end()) add(arrow);
    if (lifelines_.size() == 0) {
      for (const std::string& name : components) lifelines_.intern(name);
    }
    if (lifelines_.size() == 0) lifelines_.intern("(model)");

    std::string head = fmt::format("@startuml\n' {}\ntitle {} {}\nhide footbox\n", kTraceSignature,
                                   exhibit.is_witness ? "Witness for" : "Counterexample to",
                                   escape_plantuml(exhibit.check->name));
    for (u32 number = 0; number < lifelines_.size(); ++number)
      head +=
          fmt::format("participant \"{}\" as P{}\n", escape_plantuml(lifelines_[number]), number);
    if (!trace.detail.empty()) {
      const u32 last = lifelines_.size() - 1;
      body_ += fmt::format("note over P0{} : {}\n", last == 0 ? "" : fmt::format(", P{}", last),
                           escape_plantuml(exhibit.ending()));
    }
    body_ += "@enduml\n";
    return std::move(body_.insert(0, head));
  }

 private:
  void add(const Arrow& arrow) {
    constexpr const char* kShafts[] = {"<->", "->", "-->", "-[#red]>x", "-[#red]->"};
    const std::string text = escape_plantuml(arrow.text);
    std::vector<u32> ends;
    ends.reserve(arrow.ends.size());
    for (const std::string& name : arrow.ends) ends.push_back(lifelines_.intern(name));
    const auto out = std::back_inserter(body_);
    if (ends.empty()) {
      fmt::format_to(out, "== {} ==\n", text);
    } else if (ends.size() == 1) {
      fmt::format_to(out, "hnote over P{} : {}\n", ends[0], text);
    } else {
      if (ends.size() > 2) body_ += "group one step\n";
      for (std::size_t i = 1; i < ends.size(); ++i)
        fmt::format_to(out, "P{} {} P{} : {}\n", ends[0], kShafts[arrow.kind], ends[i], text);
      if (ends.size() > 2) body_ += "end\n";
    }
  }

  Names lifelines_;
  std::string body_;
};

}  // namespace

void write_plantuml(const Exhibit& exhibit, Charter& charter, const TextSink& sink) {
  sink(PlantUmlWriter().write(exhibit, charter));
}

}  // namespace statewave
