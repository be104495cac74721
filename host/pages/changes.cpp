#include "host/pages/changes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "host/pages/letters.hpp"
#include "host/pages/printed.hpp"
#include "host/report/units.hpp"

namespace statewave {
namespace {

constexpr std::size_t kMostChanges = 12;
constexpr std::size_t kMostVariables = 100;
constexpr int kShortValueCells = 24;
constexpr int kChangeCells = 160;
constexpr int kValueCells = 600;
constexpr int kNameCells = 60;
constexpr int kUnfoldedCells = 160;

std::string members_not_in(const PrintedValue& set, const PrintedValue& other) {
  std::set<std::string_view> known;
  for (const PrintedValue& member : other.parts) known.insert(member.text);
  std::vector<std::string_view> rest;
  for (const PrintedValue& member : set.parts) {
    if (!known.contains(member.text)) rest.push_back(member.text);
  }
  return fmt::format("{}", fmt::join(rest, ", "));
}

// False if the values are better shown whole.
bool add_difference(Markup& page, std::string_view before, std::string_view after) {
  if (std::max(count_cells(before), count_cells(after)) <= kShortValueCells) return false;
  const std::optional<PrintedValue> old_set = read_printed(before);
  const std::optional<PrintedValue> new_set = read_printed(after);
  if (!old_set || !new_set || old_set->kind != PrintedValue::kSet || new_set->kind != old_set->kind)
    return false;
  if (const std::string lost = members_not_in(*old_set, *new_set); !lost.empty())
    page.add(" <i>loses</i> <del>{}</del>", clip_to(lost, kChangeCells));
  if (const std::string gained = members_not_in(*new_set, *old_set); !gained.empty())
    page.add(" <i>gains</i> <ins>{}</ins>", clip_to(gained, kChangeCells));
  return true;
}

void end_values(Markup& page, std::size_t all, std::size_t most) {
  if (all > most) page.add("<li><i>and {} more</i></li>", with_commas(all - most));
  page.add("</ul>");
}

}  // namespace

void list_changes(Markup& page, const TraceStep& step, const RunningState& before) {
  page.add("<ul class='values'>");
  if (step.changes.empty()) page.add("<li><i>no change</i></li>");
  for (std::size_t i = 0; i < std::min(step.changes.size(), kMostChanges); ++i) {
    const auto& [name, value] = step.changes[i];
    const std::string_view old = before.values()[before.place_of(name)];
    page.add("<li><b>{}</b>:", clip_to(name, kNameCells));
    if (!add_difference(page, old, value)) {
      // A long value that has gone can be read further up.
      page.add(" <del>{}</del>", count_cells(old) <= kShortValueCells ? old : "…");
      page.add(" → <ins>{}</ins>", clip_to(value, kChangeCells));
    }
    page.add("</li>");
  }
  end_values(page, step.changes.size(), kMostChanges);
}

void list_state(Markup& page, const Counterexample& trace, const RunningState& state) {
  const std::size_t size = trace.initial.size();
  int cells = 0;
  for (std::size_t i = 0; i < size && cells <= kUnfoldedCells; ++i)
    cells += count_cells(trace.initial[i].first) + count_cells(state.values()[i]) + 5;
  const bool is_folded = cells > kUnfoldedCells;
  if (is_folded) page.add("<details><summary>{}</summary>", counted(size, "value"));
  page.add("<ul class='values'>");
  for (std::size_t i = 0; i < std::min(size, kMostVariables); ++i) {
    page.add("<li><b>{}</b> = {}</li>", clip_to(trace.initial[i].first, kNameCells),
             clip_to(state.values()[i], kValueCells));
  }
  end_values(page, size, kMostVariables);
  if (is_folded) page.add("</details>");
}

}  // namespace statewave
