#include "compiler/rebeca/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.hpp"

namespace statewave::rebeca {

Scheduler::Scheduler(Store& store, const std::function<void()>& poll)
    : store_(store),
      program_(store.program),
      view_(store),
      machine_(store.program, &view_, poll),
      poll_(poll),
      posted_(program_.rebecs.size()) {}

u32 Scheduler::count_rules(const Program& program) {
  return static_cast<u32>(program.rebecs.size()) + (program.semantics == Semantics::kFineGrained);
}

void Scheduler::begin(bool explains) {
  explains_ = explains;
  steps_.moves.clear();
  steps_.writes.clear();
  steps_.mishaps.clear();
  first_write_ = 0;
  machine_.forget_choices();
}

const Steps& Scheduler::start() {
  begin(true);
  view_.enter_blank();
  std::vector<Cell> clocks(program_.rebecs.size());
  for (u32 number = 0; number < clocks.size(); ++number) {
    const Rebec& rebec = program_.rebecs[number];
    if (rebec.start == kNobody) continue;
    const Method& method = program_.methods[rebec.start];
    if (method.role == Role::kConstructor) {
      const Machine::End end = machine_.run({method.entry, method.frame, rebec.arguments, number});
      if (!collect_letters(number, 0, end)) return steps_;
      clocks[number] = machine_.clock();
    } else if (!post(number, method.signature, 0, rebec.arguments, {0, kNoDeadline})) {
      add_mishap(Failure::kOverflow, 0,
                 [&] { return fmt::format("{} has no slot for 'initial'", rebec.name); });
      return steps_;
    }
  }
  view_.list_writes(steps_.writes);
  sort_letters();
  settle_start(clocks);
  return steps_;
}

const Steps& Scheduler::expand(u32 rule, const Valuation& state, bool explains) {
  begin(explains);
  view_.enter(state);
  list_steps(rule);
  drop_repeats();
  return steps_;
}

void Scheduler::serve(u32 rebec, const Mailbox::Entry& entry, u32 resume_at) {
  const Message message = store_.message(rebec, entry.message);
  const Method& server = *program_.method_of(rebec, message.signature);
  const u32 label =
      store_.label(resume_at != 0 ? Store::kResumes : Store::kServes, rebec, entry.message);
  if (resume_at == 0 && entry.deadline < 0) {
    return add_mishap(Failure::kDeadline, label, [&] {
      return fmt::format("the deadline of the message passed {} ago", -entry.deadline);
    });
  }
  for (u32 runs = 1;; ++runs) {
    const Machine::End end =
        machine_.run({resume_at != 0 ? resume_at : server.entry, server.frame, message.arguments,
                      rebec, message.sender, entry.arrival});
    forget_letters();
    if (collect_letters(rebec, label, end)) {
      view_.list_writes(steps_.writes);
      sort_letters();
      settle(rebec, label, end);
    }
    view_.undo();
    if (!machine_.choose_anew()) return;
    if (runs % 256 == 0) poll_();
    if (runs == limits::kStepOutcomes || end == Machine::kGaveUp) break;
  }
  machine_.forget_choices();
  if (!steps_.mishaps.empty() && steps_.mishaps.back().failure == Failure::kGaveUp) return;
  add_mishap(Failure::kGaveUp, label, [&] {
    return fmt::format("{} has more than {} ways to choose", server.place.quote(),
                       limits::kStepOutcomes);
  });
}

// False if the queue is full.
bool Scheduler::post(u32 receiver, u32 signature, Cell sender, std::span<const Cell> arguments,
                     Mailbox::Entry entry) {
  if (length_of(receiver) + posted_[receiver] >= program_.class_of(receiver).bound) return false;
  cells_.assign({signature, sender});
  cells_.insert(cells_.end(), arguments.begin(), arguments.end());
  entry.message = store_.homes[receiver].messages->intern(cells_);
  letters_.push_back({receiver, posted_[receiver]++, entry});
  return true;
}

// False after a mishap. A send that came before the run's own fault comes first.
bool Scheduler::collect_letters(u32 sender, u32 label, Machine::End end) {
  for (const Machine::Post& sent : machine_.posts()) {
    if (post(sent.receiver, sent.signature, sender + 1, machine_.arguments_of(sent),
             {sent.arrival, sent.deadline})) {
      continue;
    }
    add_mishap(Failure::kOverflow, label, [&] {
      return fmt::format("{} finds the queue of {} full, at its size of {}",
                         program_.code[sent.instruction].place.quote(),
                         program_.rebecs[sent.receiver].name,
                         program_.class_of(sent.receiver).bound);
    });
    return false;
  }
  if (end == Machine::kDone || end == Machine::kDelayed) return true;
  add_mishap(end == Machine::kFaulted ? Failure::kAssertion : Failure::kGaveUp, label, [&] {
    return fmt::format("in {}, {}", program_.rebecs[sender].name, machine_.describe_trouble());
  });
  return false;
}

void Scheduler::forget_letters() {
  for (const Letter& letter : letters_) posted_[letter.receiver] = 0;
  letters_.clear();
}

void Scheduler::sort_letters() {
  std::ranges::sort(letters_, {},
                    [](const Letter& letter) { return std::pair(letter.receiver, letter.place); });
}

void Scheduler::add_move(u32 label, Cell duration) {
  const auto end = static_cast<u32>(steps_.writes.size());
  steps_.moves.push_back({{label, std::exchange(first_write_, end), end}, duration});
}

// Two moves must differ in every state that shares the row. So a variable that only some of them
// assign is read, and then a write that changes nothing is dropped. What a step has read of a queue
// already decides all the slots of it that it writes.
void Scheduler::drop_repeats() {
  std::vector<Steps::Move>& moves = steps_.moves;
  std::vector<SlotValue>& writes = steps_.writes;
  if (moves.size() > 1) {
    written_.clear();
    for (const SlotValue change : writes) {
      if (store_.parts[change.slot].kind == Store::Part::kVariables)
        written_.push_back(change.slot);
    }
    std::ranges::sort(written_);
    for (auto first = written_.begin(); first != written_.end();) {
      const auto end = std::upper_bound(first, written_.end(), *first);
      if (static_cast<std::size_t>(end - first) != moves.size()) view_.read(*first);
      first = end;
    }
  }
  u32 kept = 0;
  for (Steps::Move& move : moves) {
    const u32 first = kept;
    for (const SlotValue change : steps_.writes_of(move)) {
      const bool is_known =
          store_.parts[change.slot].kind != Store::Part::kVariables || view_.is_read(change.slot);
      if (!is_known || view_.state()[change.slot] != change.value) writes[kept++] = change;
    }
    move.first_write = first;
    move.end_write = kept;
    std::sort(writes.begin() + first, writes.begin() + kept);
  }
  writes.resize(kept);
  for (const SlotValue change : writes) store_.note_write(change);
  const auto order = [&](const Steps::Move& left, const Steps::Move& right) {
    const auto first = steps_.writes_of(left);
    const auto second = steps_.writes_of(right);
    if (left.label != right.label) return left.label <=> right.label;
    return std::lexicographical_compare_three_way(first.begin(), first.end(), second.begin(),
                                                  second.end());
  };
  std::ranges::sort(moves, [&](const Steps::Move& left, const Steps::Move& right) {
    const std::strong_ordering found = order(left, right);
    return found != 0 ? found < 0 : left.duration < right.duration;
  });
  const auto repeats = std::ranges::unique(
      moves,
      [&](const Steps::Move& left, const Steps::Move& right) { return order(left, right) == 0; });
  moves.erase(repeats.begin(), repeats.end());
}

}  // namespace statewave::rebeca
