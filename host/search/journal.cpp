#include "host/search/journal.hpp"

#include <algorithm>

#include "host/checkpoint/records.hpp"

namespace statewave {
namespace {

Numbers describe_layout(const Layout& layout) {
  Numbers numbers{layout.words};
  for (const Field& field : layout.fields) {
    numbers.insert(numbers.end(), {field.word, field.shift, count_bits(field.mask)});
  }
  return numbers;
}

}  // namespace

Journal::Journal(Archive& archive, std::string name, const Model& model, Supplier* supplier)
    : archive_(archive), name_(std::move(name)), model_(model), supplier_(supplier) {}

void Journal::save(const Milestone& milestone, Engine& engine) {
  if (milestone.levels.size() == saved_levels_ && milestone.is_explored == saved_all_) return;
  Evaluator::Bookmark bookmark = bookmark_;
  if (!archive_.commit([&] { append_news(milestone, engine, bookmark); })) return;
  bookmark_ = std::move(bookmark);
  saved_levels_ = milestone.levels.size();
  saved_all_ = milestone.is_explored;
}

void Journal::append_news(const Milestone& milestone, Engine& engine,
                          Evaluator::Bookmark& bookmark) {
  const auto append = [this](RecordKind kind, std::span<const u64> numbers) {
    archive_.append(name_, kind, numbers);
  };
  if (saved_levels_ == 0) append(kFingerprint, Numbers{fingerprint(model_.network)});
  append(kLayout, describe_layout(layout()));
  const u64 first = saved_levels_ == 0 ? 0 : milestone.levels[saved_levels_ - 1].end;
  read_states(engine.explorer(), layout().words, {first, milestone.levels.back().end},
              [&](std::span<const u64> states) { append(kStates, states); });
  for (bool more = supplier_ != nullptr; more;) {
    const Evaluator::Bookmark before = bookmark;
    append(kValues, model_.network.evaluator->save(bookmark));
    more = bookmark != before;
  }
  append(kMilestone, describe(milestone, engine));
}

// What was found in a level that is half expanded may not be its least violation, and is left out.
Numbers Journal::describe(const Milestone& milestone, Engine& engine) const {
  Numbers numbers{milestone.levels.size() - saved_levels_};
  for (const Range level : std::span(milestone.levels).subspan(saved_levels_)) {
    numbers.push_back(level.size());
  }
  numbers.insert(numbers.end(), {u64{milestone.is_explored}, milestone.transitions});
  Numbers fired;
  const std::vector<bool> now = engine.fired_labels();
  for (u32 label = 0; label < now.size(); ++label) {
    if (now[label] || milestone.fired[label]) fired.push_back(label);
  }
  put_list(numbers, fired);
  const Supplier::History history =
      supplier_ != nullptr ? supplier_->history() : Supplier::History();
  numbers.insert(numbers.end(),
                 {history.most_writes, history.totals.answers, history.totals.transitions});
  const std::size_t expanded = milestone.levels.size() - (milestone.is_explored ? 0 : 1);
  for (const auto& [check, finding] : milestone.findings) {
    if (!finding.state || finding.level >= expanded || !finding.onward.empty()) continue;
    numbers.insert(numbers.end(), {check, finding.level});
    numbers.insert(numbers.end(), finding.state->begin(), finding.state->end());
  }
  return numbers;
}

void Journal::read_milestone(NumberReader& reader, Milestone& milestone) const {
  for (const u64 size : reader.list()) {
    const u64 begin = milestone.levels.empty() ? 0 : milestone.levels.back().end;
    milestone.levels.push_back({begin, begin + size});
  }
  milestone.is_explored = reader.next() != 0;
  milestone.transitions = reader.next();
  for (u64 left = reader.next(); left != 0; --left) {
    milestone.fired[reader.below(milestone.fired.size())] = true;
  }
  const std::span<const u64> history = reader.take(3);
  if (supplier_ != nullptr) {
    supplier_->recall({static_cast<u32>(history[0]), {history[1], history[2]}});
  }
  while (!reader.rest().empty()) {
    const u32 check = reader.below(model_.network.checks.size());
    const u32 level = reader.below(milestone.levels.size());
    const std::span<const u64> state = reader.take(model_.network.slots.size());
    milestone.findings.try_emplace(check, Finding{level, Valuation(state.begin(), state.end())});
  }
}

Layout Journal::read_layout(NumberReader& reader) const {
  Layout saved = model_.layout;
  saved.words = reader.below(u64{Link::kMaxWords} * Link::kMaxWords);
  if (saved.words == 0) throw Misread("a state has no words");
  for (Field& field : saved.fields) {
    field = {reader.below(saved.words), reader.below(64),
             static_cast<u32>((u64{1} << reader.below(33)) - 1)};
  }
  return saved;
}

void Journal::feed(const StateSink& sink, const std::function<void()>& poll) const {
  Layout saved = layout();
  StateSink convert;
  archive_.for_each_record(name_, [&](const Archive::Record& record) {
    if (record.kind == kLayout) {
      const Numbers numbers = record.read();
      NumberReader reader(numbers);
      saved = read_layout(reader);
      convert = numbers == describe_layout(layout()) ? sink : converting(saved, layout(), sink);
    } else if (record.kind == kStates) {
      poll();
      convert(record.read());
    }
  });
}

bool Journal::restore(Milestone& milestone, Engine& engine, const std::function<void()>& poll) try {
  Milestone saved = milestone;
  archive_.for_each_record(name_, [&](const Archive::Record& record) {
    if (record.kind == kStates) return;
    poll();
    const Numbers numbers = record.read();
    NumberReader reader(numbers);
    if (record.kind == kFingerprint) confirm_fingerprint(archive_, reader, model_.network);
    if (record.kind == kLayout && supplier_ != nullptr) supplier_->recall(read_layout(reader));
    if (record.kind == kValues) model_.network.evaluator->restore(reader, bookmark_);
    if (record.kind == kMilestone) read_milestone(reader, saved);
  });
  if (saved.levels.empty()) return false;
  engine.load(layout(), saved.levels, [&](const StateSink& sink) { feed(sink, poll); }, [] {});
  if (engine.explorer().used().states != saved.levels.back().end) {
    throw Misread("its levels do not add up");
  }
  milestone = std::move(saved);
  saved_levels_ = milestone.levels.size();
  saved_all_ = milestone.is_explored;
  return true;
} catch (const Misread& error) {
  archive_.refuse(std::string("does not fit this program: ") + error.what());
}

}  // namespace statewave
