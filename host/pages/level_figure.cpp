#include <algorithm>

#include "host/pages/figures.hpp"
#include "host/report/units.hpp"

namespace statewave {
namespace {

constexpr std::size_t kMostBars = 240;
constexpr int kPlotWidth = 960;
constexpr int kPlotHeight = 180;
constexpr int kPlotTop = 24;

// The least of 1, 2, 5, 10, 20 and so on of which `most_ticks` reach `top`.
u64 round_step(u64 top, u64 most_ticks) {
  for (u64 power = 1;; power *= 10) {
    for (const u64 digit : {1U, 2U, 5U}) {
      if (digit * power * most_ticks >= top) return digit * power;
    }
  }
}

double scaled(u64 part, u64 whole, int pixels) {
  return pixels * static_cast<double>(part) / static_cast<double>(whole);
}

void add_level_table(Markup& page, std::span<const u64> widths) {
  page.add(
      "<details><summary>As a table</summary><table class='numbers'><thead><tr>"
      "<th scope='col'>Depth</th><th scope='col'>States</th></tr></thead><tbody>");
  for (std::size_t depth = 0; depth < widths.size(); ++depth)
    page.add("<tr><th scope='row'>{}</th><td>{}</td></tr>", depth, with_commas(widths[depth]));
  page.add("</tbody></table></details>\n");
}

}  // namespace

void draw_levels(Markup& page, std::span<const u64> widths) {
  const auto widest = std::ranges::max_element(widths);
  const std::size_t per_bar = (widths.size() + kMostBars - 1) / kMostBars;
  const std::size_t span = std::max<std::size_t>(widths.size(), 12);
  const u64 tick = round_step(*widest, 5);
  const u64 top = std::max<u64>((*widest + tick - 1) / tick, 1) * tick;
  const int left = std::max(measure_text(with_commas(top)), measure_text("states")) + 10;
  const int base = kPlotTop + kPlotHeight;
  const std::string summary = fmt::format(
      "The widest of {} has {}, at depth {}.", counted(widths.size(), "level"),
      counted(*widest, "state"), with_commas(static_cast<u64>(widest - widths.begin())));

  page.add("<p class='note'>{}", summary);
  if (per_bar > 1) page.add(" Each bar is the widest of {} in a row.", with_commas(per_bar));
  page.add("</p>\n<svg class='plot' viewBox='0 0 {} {}' role='img' aria-label='{}'>",
           left + kPlotWidth + 40, base + 40, summary);
  page.add("<text x='{}' y='12' text-anchor='end'>states</text>", left - 8);
  for (u64 states = 0; states <= top; states += tick) {
    const double y = base - scaled(states, top, kPlotHeight);
    page.add("<path d='M{} {:.1f}h{}'/><text x='{}' y='{:.1f}' text-anchor='end'>{}</text>", left,
             y, kPlotWidth, left - 8, y + 4, with_commas(states));
  }
  for (std::size_t depth = 0; depth < widths.size(); depth += per_bar) {
    const std::span<const u64> part =
        widths.subspan(depth, std::min(per_bar, widths.size() - depth));
    const u64 states = std::ranges::max(part);
    const double height = std::max(scaled(states, top, kPlotHeight), 1.0);
    const double room = scaled(part.size(), span, kPlotWidth);
    page.add("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}'><title>depth {}",
             left + scaled(depth, span, kPlotWidth) + room / 12, base - height, room * 5 / 6,
             height, with_commas(depth));
    if (part.size() > 1) page.add(" to {}", with_commas(depth + part.size() - 1));
    page.add(": {}{}</title></rect>", part.size() > 1 ? "at most " : "", counted(states, "state"));
  }
  const u64 stride = round_step(widths.size(), widths.size() > 1000 ? 10 : 20);
  for (u64 depth = 0; depth < widths.size(); depth += stride) {
    page.add("<text x='{:.1f}' y='{}' text-anchor='middle'>{}</text>",
             left + scaled(2 * depth + 1, 2 * span, kPlotWidth), base + 16, with_commas(depth));
  }
  page.add("<text x='{}' y='{}' text-anchor='middle'>depth</text></svg>\n", left + kPlotWidth / 2,
           base + 35);
  if (per_bar == 1) add_level_table(page, widths);
}

}  // namespace statewave
