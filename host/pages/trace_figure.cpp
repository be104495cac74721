#include <algorithm>
#include <set>

#include "compiler/network/network.hpp"
#include "host/pages/changes.hpp"
#include "host/pages/figures.hpp"
#include "host/pages/letters.hpp"
#include "host/report/units.hpp"

namespace statewave {
namespace {

// Each row has an SVG of its own, so the diagram keeps step with changes of any height, and a
// printer can break it between any two rows.
class TraceFigure {
 public:
  TraceFigure(Markup& page, const Counterexample& trace, Charter& charter, std::size_t most_steps)
      : page_(page), trace_(trace), charter_(charter) {
    const std::vector<std::string> components = charter.begin(trace_);
    for (std::size_t i = 0; i < trace_.steps.size(); ++i) {
      Arrows arrows = charter.draw(trace_.steps[i]);
      if (is_shown(i, most_steps)) rows_.push_back({i, std::move(arrows)});
    }
    last_ = charter.draw_end();
    choose_lifelines(components);
  }

  void draw() {
    add_remarks();
    page_.add(
        "<div class='scroll steps'><table class='trace'><thead><tr><th scope='col'>Step</th>");
    add_heads();
    page_.add("<th scope='col'>Changes</th></tr></thead>\n<tbody>");
    RunningState state(trace_);
    open_row("start", "0", {});
    list_state(page_, trace_, state);
    page_.add("</td></tr>\n");
    std::size_t next = 0;
    for (const ShownStep& row : rows_) {
      if (row.index != next) add_gap(next, row.index);
      while (next < row.index) state.take(trace_.steps[next++]);
      if (row.index == trace_.loop_start)
        page_.add("<tr class='loop mark'><td colspan='3'>The loop starts here</td></tr>\n");
      open_row(is_looping(row.index) ? "step loop" : "step", with_commas(row.index + 1),
               row.arrows);
      list_changes(page_, trace_.steps[next], state);
      page_.add("</td></tr>\n");
      state.take(trace_.steps[next++]);
    }
    if (trace_.loop_start && *trace_.loop_start < next) {
      page_.add("<tr class='loop mark'><td colspan='3'>Back to step {}, for ever</td></tr>\n",
                with_commas(*trace_.loop_start + 1));
    }
    if (trace_.loop_start == next)
      page_.add("<tr class='loop mark'><td colspan='3'>The run stays here for ever</td></tr>\n");
    if (!last_.empty() || (!rows_.empty() && !is_looping(next - 1))) {
      open_row("end", "end", last_);
      list_state(page_, trace_, state);
      page_.add("</td></tr>\n");
    }
    page_.add("</tbody></table></div>\n");
  }

 private:
  static constexpr u32 kMostLifelines = 32;
  static constexpr std::size_t kMostArrows = 8;
  static constexpr std::size_t kAllShownUpTo = 6;
  static constexpr int kLeastWidth = 340;
  static constexpr int kUsualWidth = 700;
  static constexpr int kLeastPitch = 22;
  static constexpr int kArrowHeight = 34;
  static constexpr int kLongestText = 300;

  struct ShownStep {
    std::size_t index = 0;
    Arrows arrows;
  };

  [[nodiscard]] bool is_looping(std::size_t step) const {
    return trace_.loop_start && step >= *trace_.loop_start;
  }

  [[nodiscard]] bool is_shown(std::size_t step, std::size_t most) const {
    const std::size_t size = trace_.steps.size();
    const std::size_t loop = trace_.loop_start.value_or(0);
    return size <= most || step < most / 4 || step + most / 2 >= size ||
           (step + most / 8 >= loop && step < loop + most / 8);
  }

  // In the order in which they first act, which tends to put partners side by side. Where there are
  // too many, those that act last are kept, as they are nearest to the fault.
  void choose_lifelines(const std::vector<std::string>& components) {
    Names acting;
    std::vector<std::size_t> latest;
    std::size_t time = 0;
    int widest_text = 0;
    const auto note = [&](const Arrows& arrows) {
      for (const Arrow& arrow : arrows) {
        widest_text = std::max(widest_text, measure_text(clip_to(arrow.text, kLongestText)));
        for (const std::string& name : arrow.ends) {
          const u32 number = acting.intern(name);
          latest.resize(acting.size());
          latest[number] = ++time;
        }
      }
    };
    for (const ShownStep& row : rows_) note(row.arrows);
    note(last_);
    std::vector<std::size_t> sorted = latest;
    std::ranges::sort(sorted, std::greater());
    if (acting.size() > kMostLifelines) merged_ = acting.size() - (kMostLifelines - 1);
    for (u32 number = 0; number < acting.size(); ++number) {
      if (merged_ == 0 || latest[number] >= sorted[kMostLifelines - 2])
        lifelines_.intern(acting[number]);
    }
    if (merged_ != 0) lifelines_.intern(fmt::format("({} others)", merged_));
    for (const std::string& name : components) {
      if (components.size() <= kAllShownUpTo) {
        lifelines_.intern(name);
      } else if (!acting.find(name)) {
        ++idle_;
      }
    }
    choose_pitch(widest_text);
  }

  void choose_pitch(int widest_text) {
    const int count = std::max(static_cast<int>(lifelines_.size()), 1);
    for (u32 number = 0; number < lifelines_.size(); ++number)
      widest_name_ = std::max(widest_name_, measure_text(clip_to(lifelines_[number], 28)));
    const int wanted = std::max({widest_name_ + 24, widest_text + 28, kLeastWidth / count});
    pitch_ = std::max(std::min(wanted, kUsualWidth / count), kLeastPitch);
    width_ = count * pitch_;
  }

  [[nodiscard]] int x_of(u32 lifeline) const {
    return static_cast<int>(lifeline) * pitch_ + pitch_ / 2;
  }

  void add_remarks() {
    page_.add("<p class='note'>{}", charter_.legend());
    if (rows_.size() != trace_.steps.size()) {
      page_.add(
          " Only {} of the {} are shown; <code>--trace</code> and <code>--json</code> give all.",
          rows_.size(), counted(trace_.steps.size(), "step"));
    }
    if (merged_ != 0) page_.add(" {} share the last line.", counted(merged_, "component"));
    if (idle_ != 0)
      page_.add(" Left out, as idle in these steps: {}.", counted(idle_, "component"));
    page_.add("</p>\n");
  }

  // Names that do not fit side by side are put on two levels, or else stand upright.
  void add_heads() {
    const bool is_staggered = widest_name_ + 12 > pitch_;
    const bool is_upright = widest_name_ + 12 > 2 * pitch_;
    const int height = is_upright ? widest_name_ + 16 : is_staggered ? 60 : 34;
    page_.add(
        "<th scope='col' class='chart' style='width:{0}px;min-width:{0}px'>"
        "<svg width='{0}' height='{1}' role='img' aria-label='Sequence diagram'>",
        width_, height);
    for (u32 number = 0; number < lifelines_.size(); ++number) {
      const std::string name = clip_to(lifelines_[number], 28);
      const int x = x_of(number);
      page_.add("<g class='head'><title>{}</title>", clip_to(lifelines_[number], kLongestText));
      if (is_upright) {
        page_.add("<text transform='translate({},{}) rotate(-90)'>{}</text></g>", x + 4, height - 6,
                  name);
        continue;
      }
      const int half = measure_text(name) / 2 + 5;
      const int middle = std::clamp(x, std::min(half + 1, x), std::max(width_ - half - 1, x));
      const int top = is_staggered && number % 2 == 1 ? 31 : 5;
      page_.add(
          "<path class='life' d='M{} {}V{}'/><rect x='{}' y='{}' width='{}' height='22' rx='4'/>"
          "<text x='{}' y='{}' text-anchor='middle'>{}</text></g>",
          x, top, height, middle - half, top, 2 * half, middle, top + 15, name);
    }
    page_.add("</svg></th>");
  }

  void add_gap(std::size_t begin, std::size_t end) {
    page_.add("<tr class='gap{}'><td colspan='3'>{} left out: {} to {}</td></tr>\n",
              is_looping(begin) ? " loop" : "", counted(end - begin, "step"),
              with_commas(begin + 1), with_commas(end));
  }

  static std::string in_words(const Arrow& arrow) {
    std::string ends = list_some(arrow.ends, 6, arrow.kind == Arrow::kJoint ? ", " : " to ");
    if (arrow.kind == Arrow::kRefused) ends += ", refused";
    const std::string text = clip_to(arrow.text, kLongestText);
    return ends.empty() ? text : fmt::format("{}: {}", clip_to(ends, kLongestText), text);
  }

  // Leaves the cell for the values open.
  void open_row(const char* classes, const std::string& number, const Arrows& arrows) {
    const std::size_t shown = std::min(arrows.size(), kMostArrows);
    std::vector<std::string> words(arrows.size());
    std::ranges::transform(arrows, words.begin(), in_words);
    page_.add("<tr class='{}'><th scope='row'>{}</th><td class='chart' style='height:{}px'>",
              classes, number, std::max(static_cast<int>(shown), 1) * kArrowHeight + 2);
    if (arrows.empty()) {
      page_.add("<svg aria-hidden='true'>");
    } else {
      page_.add("<svg role='img'><title>{}</title>", list_some(words, kMostArrows, "; "));
    }
    page_.add("<path class='life' d='");
    for (u32 line = 0; line < lifelines_.size(); ++line) page_.add("M{} 0v9999", x_of(line));
    page_.add("'/>");
    for (std::size_t i = 0; i < shown; ++i) {
      Arrow arrow = arrows[i];
      if (i + 1 == shown && arrows.size() > shown)
        arrow = {Arrow::kJoint, {}, fmt::format("and {} more", arrows.size() - i)};
      add_arrow(arrow, static_cast<int>(i) * kArrowHeight + 26);
    }
    page_.add("</svg></td><td>");
  }

  void add_arrow(const Arrow& arrow, int y) {
    std::vector<int> ends;
    ends.reserve(arrow.ends.size());
    for (const std::string& name : arrow.ends)
      ends.push_back(x_of(lifelines_.find(name).value_or(lifelines_.size() - 1)));
    const int left = ends.empty() ? 8 : std::ranges::min(ends);
    const int right = ends.empty() ? width_ - 8 : std::ranges::max(ends);
    constexpr const char* kClasses[] = {"joint", "call", "reply", "refused", "exception"};
    page_.add("<g class='{}'>", ends.empty() ? "anyone" : kClasses[arrow.kind]);
    if (arrow.kind == Arrow::kJoint) {
      page_.add("<path d='M{} {}H{}'/>", left, y, right);
      for (const int x : std::set(ends.begin(), ends.end()))
        page_.add("<circle cx='{}' cy='{}' r='4'/>", x, y);
    } else {
      add_shaft(arrow.kind, ends[0], ends[1], y);
    }
    const std::string text = fit_text(arrow.text, width_ - 12);
    const int half = measure_text(text) / 2 + 4;
    page_.add("<text x='{}' y='{}'>{}</text></g>",
              std::max(std::min((left + right) / 2, width_ - half), half), y - 9, text);
  }

  void add_shaft(Arrow::Kind kind, int from, int to, int y) {
    const int back = from < to ? -1 : 1;
    if (from == to) {
      page_.add("<path d='M{} {}h20v8h-14'/>", from, y - 4);
      y += 4;
    } else {
      page_.add("<path d='M{} {}H{}'/>", from, y, to + back * (kind == Arrow::kRefused ? 10 : 6));
    }
    if (kind == Arrow::kRefused) {
      page_.add("<path d='M{} {}l10 10m0 -10l-10 10'/>", to + back * 10 - 5, y - 5);
    } else {
      page_.add("<path class='tip' d='M{} {}l{} -4v8z'/>", to, y, back * 9);
    }
  }

  Markup& page_;
  const Counterexample& trace_;
  const Charter& charter_;
  std::vector<ShownStep> rows_;
  Arrows last_;
  Names lifelines_;
  u32 merged_ = 0;  // Those that share the last lifeline.
  u64 idle_ = 0;
  int widest_name_ = 0;
  int pitch_ = 0;
  int width_ = 0;
};

}  // namespace

void draw_trace(Markup& page, const Counterexample& trace, Charter& charter,
                std::size_t most_steps) {
  TraceFigure(page, trace, charter, most_steps).draw();
}

}  // namespace statewave
