#include "compiler/b/guide/recorder.hpp"

#include <algorithm>
#include <utility>

#include "compiler/b/values/coding.hpp"

namespace statewave::b::guide {

template <class Work>
auto Recorder::record(const Call& call, Work work) {
  const std::scoped_lock lock(mutex_);
  const bool was_exact = std::exchange(is_exact_, false);
  const u64 before = guide_->extent();
  auto result = work();
  if (was_exact && guide_->extent() != before) {
    Numbers entry{call.kind, call.state, call.channel, call.field, call.fields.size()};
    for (const Datum& field : call.fields) put_value(entry, field.type, field.value);
    entry.push_back(guide_->extent());
    append(calls_, entry);
  }
  is_exact_ = was_exact;
  return result;
}

std::vector<std::optional<Datum>> Recorder::asks(u32 state, u32 channel, std::size_t field) {
  return record({kAsks, state, channel, field},
                [&] { return guide_->asks(state, channel, field); });
}

bool Recorder::admits(u32 state, u32 channel, std::span<const Datum> fields) {
  return record({kAdmits, state, channel, 0, fields},
                [&] { return guide_->admits(state, channel, fields); });
}

std::vector<u32> Recorder::after(u32 state, u32 channel, std::span<const Datum> fields) {
  return record({kAfter, state, channel, 0, fields},
                [&] { return guide_->after(state, channel, fields); });
}

std::vector<std::pair<u32, u32>> Recorder::own_steps(u32 state) {
  return record({kOwnSteps, state}, [&] { return guide_->own_steps(state); });
}

bool Recorder::precedes(u32 left, u32 right) {
  const std::scoped_lock lock(mutex_);
  return guide_->precedes(left, right);
}

std::string Recorder::show_state(u32 state) {
  const std::scoped_lock lock(mutex_);
  return guide_->show_state(state);
}

std::string Recorder::show_event(u32 event) {
  const std::scoped_lock lock(mutex_);
  return guide_->show_event(event);
}

// A call that compiling has made already changes nothing the second time.
void Recorder::replay(std::span<const u64> calls, u64 known) {
  for (NumberReader reader(calls); !reader.rest().empty();) {
    const u32 kind = reader.below(kKinds);
    const u32 state = reader.below(guide_->extent());
    const u32 channel = reader.below(model_.operations.size());
    const u64 field = reader.next();
    Symbols symbols = model_.operations[channel].parameters;
    append(symbols, model_.operations[channel].results);
    Heap heap;
    std::vector<Datum> fields(reader.below(symbols.size() + 1));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      fields[i] = {symbols[i]->type, take_value(reader, heap, symbols[i]->type)};
    }
    reader.next();
    if (kind == kAsks) asks(state, channel, field);
    if (kind == kAdmits) admits(state, channel, fields);
    if (kind == kAfter) after(state, channel, fields);
    if (kind == kOwnSteps) own_steps(state);
  }
  if (calls_.size() < known + calls.size() ||
      !std::ranges::equal(std::span(calls_).subspan(known, calls.size()), calls)) {
    throw Misread("the guide numbers its states in another way");
  }
}

}  // namespace statewave::b::guide
