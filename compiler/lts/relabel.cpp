// The operators that pick labels by patterns: hiding, cutting and renaming.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/lts/part.hpp"
#include "compiler/syntax/regex.hpp"

namespace statewave::lts {
namespace {

class LabelPattern {
 public:
  LabelPattern(const Parameters& scope, const Token& token, Composition::Mode mode,
               bool ignores_case)
      : text_(scope.expand(token)),
        place_(scope.place_of(token.offset)),
        mode_(mode),
        ignores_case_(ignores_case) {
    if (mode >= Composition::kPart || text_.find_first_of("\\.*[^$") != std::string::npos)
      regex_.emplace(text_, place_, ignores_case);
    if (ignores_case) text_ = capitals(text_);
  }

  [[nodiscard]] bool names_tau() const { return text_ == "tau"; }
  [[nodiscard]] std::size_t groups() const { return regex_ ? regex_->groups() : 0; }

  bool matches(const std::string& label) {
    const std::string_view subject = subject_of(label);
    const bool found = !regex_ ? (ignores_case_ ? capitals(subject) == text_ : subject == text_)
                       : mode_ >= Composition::kPart ? !regex_->find(label).empty()
                                                     : regex_->matches_whole(std::string(subject));
    is_used_ |= found;
    return found;
  }

  // Of a label that matches.
  [[nodiscard]] std::string replace(const std::string& label, std::string_view replacement) const {
    const std::string subject(subject_of(label));
    if (!regex_) return fill(replacement, {subject}) + label.substr(subject.size());
    std::string result;
    std::size_t done = 0;
    do {
      const std::vector<std::string_view> found = regex_->find(subject, done);
      if (found.empty()) break;
      const auto start = static_cast<std::size_t>(found[0].data() - subject.data());
      result += subject.substr(done, start - done) + fill(replacement, found);
      done = start + found[0].size();
      if (found[0].empty() && done < subject.size()) result += subject[done++];
    } while (mode_ == Composition::kEachPart && done < subject.size());
    return result + label.substr(done);
  }

  void warn_if_idle(ReadContext& context) const {
    if (!is_used_)
      context.warn(*place_.source, place_.begin,
                   in_quotes(text_) + " matches no label of the operand");
  }

 private:
  [[nodiscard]] std::string_view subject_of(const std::string& label) const {
    return mode_ == Composition::kGate ? gate_of(label) : std::string_view(label);
  }

  // "\1" stands for the first group, and "\0" for the whole match.
  static std::string fill(std::string_view replacement,
                          const std::vector<std::string_view>& groups) {
    std::string text;
    for (std::size_t i = 0; i < replacement.size(); ++i) {
      const bool is_escape = replacement[i] == '\\' && i + 1 < replacement.size();
      const char letter = replacement[i += is_escape ? 1 : 0];
      if (is_escape && letter >= '0' && letter <= '9') {
        text += groups.at(static_cast<std::size_t>(letter - '0'));
      } else {
        text += letter;
      }
    }
    return text;
  }

  std::string text_;
  Place place_;
  Composition::Mode mode_;
  bool ignores_case_;
  std::optional<Regex> regex_;  // None if the text stands for itself.
  bool is_used_ = false;
};

std::set<u32> labels_in(const Part& part) {
  std::set<u32> labels;
  for (const Rule& rule : part.rules) labels.insert(rule.label);
  return labels;
}

void check_groups(const LabelPattern& pattern, const std::string& replacement, const Place& place) {
  for (std::size_t at = 0;
       (at = replacement.find('\\', at)) < replacement.size() - 1 && !replacement.empty();
       at += 2) {
    const char digit = replacement[at + 1];
    if (digit >= '0' && digit <= '9' && static_cast<std::size_t>(digit - '0') > pattern.groups())
      place.fail(fmt::format("the pattern has no group {}", digit));
  }
}

}  // namespace

void hide_tau(Workbench& bench, const Parameters& scope, Part& part) {
  if (!part.tau) return;
  bench.context.warn(
      scope.source(), *part.tau,
      "nothing names this component's 'tau', so it is read as the hidden action 'i'");
  for (Rule& rule : part.rules) {
    if (bench.texts[rule.label] == "tau") rule.label = Workbench::kHiddenText;
  }
  part.tau.reset();
}

std::set<u32> select(Workbench& bench, Parameters& scope, const Selection& selection,
                     Composition::Mode mode, Part& part) {
  std::vector<LabelPattern> patterns;
  scope.for_each(selection.patterns, [&](const Token& token) {
    patterns.emplace_back(scope, token, mode, part.has_lotos);
  });
  if (std::ranges::any_of(patterns, &LabelPattern::names_tau)) part.tau.reset();
  hide_tau(bench, scope, part);
  std::set<u32> selected;
  for (const u32 label : labels_in(part)) {
    bench.context.poll();
    bool is_named = false;
    for (LabelPattern& pattern : patterns) is_named |= pattern.matches(bench.texts[label]);
    if (is_named != selection.is_negated) selected.insert(label);
  }
  for (const LabelPattern& pattern : patterns) pattern.warn_if_idle(bench.context);
  return selected;
}

void hide_or_cut(Workbench& bench, Parameters& scope, const Composition& node, Part& part) {
  std::set<u32> labels = select(bench, scope, node.selection, node.mode, part);
  labels.erase(Workbench::kHiddenText);
  const auto is_selected = [&](const Rule& rule) { return labels.contains(rule.label); };
  if (node.kind == Composition::kCut) std::erase_if(part.rules, is_selected);
  for (Rule& rule : part.rules) {
    if (is_selected(rule)) hide(rule);
  }
}

// The first renaming that matches is the only one that applies.
void rename(Workbench& bench, Parameters& scope, const Composition& node, Part& part) {
  std::vector<std::pair<LabelPattern, std::string>> renamings;
  scope.for_each(node.renamings, [&](const Renaming& renaming) {
    const auto& [pattern, replacement] =
        renamings.emplace_back(LabelPattern(scope, renaming.pattern, node.mode, part.has_lotos),
                               scope.expand(renaming.replacement));
    check_groups(pattern, replacement, scope.place_of(renaming.replacement.offset));
    if (pattern.names_tau()) part.tau.reset();
  });
  hide_tau(bench, scope, part);
  std::map<u32, u32> images;
  for (const u32 label : labels_in(part)) {
    bench.context.poll();
    if (label == Workbench::kHiddenText) continue;
    for (auto& [pattern, replacement] : renamings) {
      if (!pattern.matches(bench.texts[label]) || images.contains(label)) continue;
      const std::string image = pattern.replace(bench.texts[label], replacement);
      bench.budget.spend(static_cast<double>(image.size()) / 16, scope.place_of(node.offset));
      images[label] = bench.texts.intern(gate_of(image) == kHidden ? kHidden : image);
    }
  }
  for (const auto& renaming : renamings) renaming.first.warn_if_idle(bench.context);
  for (Rule& rule : part.rules) {
    const auto image = images.find(rule.label);
    if (image == images.end()) continue;
    if (image->second == Workbench::kHiddenText) hide(rule);
    rule.label = image->second;
  }
}

}  // namespace statewave::lts
