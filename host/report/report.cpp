#include "host/report/report.hpp"

#include <map>

namespace statewave {

std::vector<std::optional<Verdict>> Report::outline_verdicts() const {
  std::map<std::string_view, Verdict> searched;
  for (const CheckResult& check : search.checks) {
    Verdict& verdict = searched.try_emplace(check.component, Verdict::kPass).first->second;
    if (verdict != Verdict::kFail && check.verdict != Verdict::kPass) verdict = check.verdict;
  }
  std::vector<std::optional<Verdict>> verdicts(outline.size());
  for (std::size_t i = 0; i < outline.size(); ++i) {
    if (outline[i].checked_as.empty()) continue;
    const auto found = searched.find(outline[i].checked_as);
    verdicts[i] = found != searched.end() ? found->second : Verdict::kIncomplete;
  }
  return verdicts;
}

}  // namespace statewave
