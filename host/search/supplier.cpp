#include "host/search/supplier.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "host/search/folded_states.hpp"
#include "host/search/slicer.hpp"
#include "host/system/stopwatch.hpp"

namespace statewave {
namespace {

constexpr u64 kRoundPerThread = 256;
constexpr u64 kGrain = 4;
constexpr u64 kCacheBytesPerState = 8;

}  // namespace

Supplier::Supplier(const Model& model, unsigned threads, const SupplyOptions& options,
                   const std::function<void()>& poll)
    : network_(model.network),
      options_(options),
      layout_(model.layout),
      tables_(model.tables),
      trees_(network_.evaluator->chains(), layout_, tables_.trees),
      hands_(threads),
      pool_(threads) {
  tables_.header.tree_rules = static_cast<u32>(network_.evaluator->chains().size() - 1);
  for (Hand& hand : hands_) hand.session = network_.evaluator->open(poll);
}

Supplier::History Supplier::history() const {
  History sum{.totals = {.state_bits = layout_.bits}};
  for (const Hand& hand : hands_) {
    sum.most_writes = std::max(sum.most_writes, hand.most_writes);
    sum.totals.answers += hand.totals.answers;
    sum.totals.transitions += hand.totals.transitions;
  }
  return sum;
}

void Supplier::recall(const History& history) {
  hands_.front().most_writes = history.most_writes;
  hands_.front().totals = history.totals;
}

void Supplier::recall(const Layout& layout) {
  std::vector<u32> widths;
  widths.reserve(layout_.fields.size());
  for (std::size_t slot = 0; slot < layout_.fields.size(); ++slot) {
    widths.push_back(count_bits(layout_.fields[slot].mask | layout.fields[slot].mask));
  }
  layout_ = Layout(widths);
  tables_.header.words = layout_.words;
}

// A part's rows must all be in the trees at once, so it is kept short.
Range Supplier::next_part(u64 begin, u64 picked) const {
  return {begin, std::min(picked, begin + 2 * kRoundPerThread * hands_.size())};
}

Wave Supplier::expand(Engine& engine, Range slice) {
  Wave total = engine.explorer().expand(slice);
  for (u64 begin = 0; total.full == 0 && begin < total.picked;) {
    const Range part = next_part(begin, total.picked);
    if (!supply(engine, part)) {
      total = engine.explorer().expand(slice);
      begin = 0;
      continue;
    }
    const Wave wave = engine.explorer().expand_picked(part);
    if (wave.picked != 0) throw std::logic_error("a state lacks a row that was supplied");
    total.transitions += wave.transitions;
    total.failed_checks |= wave.failed_checks;
    total.full = wave.full;
    begin = part.end;
  }
  return total;
}

std::optional<Valuation> Supplier::least_failing(Engine& engine, Range level,
                                                 std::optional<u32> check) {
  Query query;
  if (check && network_.checks[*check].trigger == Check::kStuck) query.checks = u64{1} << *check;
  if (check) query.fault = *check;
  return least(engine, level, query, nullptr);
}

std::optional<Valuation> Supplier::least_before(Engine& engine, Range level,
                                                const Valuation& target) {
  return least(engine, level, {.kind = Query::kPrecedes}, &target);
}

// Of the transitions of the states that have been expanded.
u32 Supplier::max_changed_bits() const {
  std::vector<u32> widths;
  widths.reserve(layout_.fields.size());
  for (const Field& field : layout_.fields) widths.push_back(count_bits(field.mask));
  const auto end = widths.begin() + history().most_writes;
  std::ranges::nth_element(widths, end, std::greater());
  return std::accumulate(widths.begin(), end, 0U);
}

// The back end rules out what it can, and the host compares the few states that are left.
std::optional<Valuation> Supplier::least(Engine& engine, Range level, Query query,
                                         const Valuation* target) {
  std::optional<Valuation> best;
  const auto scan = [&](Range slice) {
    const State packed = target != nullptr ? layout_.pack(*target) : State();
    query.target = packed.data();
    if (target != nullptr) query.max_changed_bits = max_changed_bits();
    const u64 picked = engine.explorer().pick(slice, query);
    for (Range part = next_part(0, picked); part.size() != 0; part = next_part(part.end, picked)) {
      if (!supply(engine, part)) return false;
      for (u64 first = 0; first < words_.size(); first += layout_.words) {
        PlainWorkspace space{std::span(words_).subspan(first, layout_.words), {}};
        if (!may_satisfy(tables_.view(), space, query)) continue;
        Valuation state = layout_.unpack(space.from);
        if (!best || network_.evaluator->less(state, *best)) best = std::move(state);
      }
    }
    return true;
  };
  for (Slicer slicer; level.size() != 0;) {
    const Range slice = slicer.front(level);
    const Stopwatch watch;
    if (!scan(slice)) continue;
    slicer.adapt(slice, watch.seconds());
    level.begin = slice.end;
  }
  return best;
}

// False when slots were widened, which makes the picked states void.
bool Supplier::supply(Engine& engine, Range part) {
  bound_memory(engine);
  engine.explorer().read_picked(part, words_);
  return answer_all(engine);
}

const PackedTables& Supplier::tables_for(Engine& engine, const std::vector<u64>& words) {
  bound_memory(engine);
  words_ = words;
  if (!answer_all(engine)) throw std::logic_error("a state has a new value the second time");
  return tables_;
}

bool Supplier::answer_all(Engine& engine) {
  const u64 count = words_.size() / layout_.words;
  const ThreadPool::Job job = [this](unsigned thread, Range piece) {
    Hand& hand = hands_[thread];
    try {
      for (u64 i = piece.begin; i < piece.end && !hand.error; ++i) {
        answer(hand, &words_[i * layout_.words]);
      }
    } catch (...) {
      hand.error = std::current_exception();
    }
  };
  for (u64 begin = 0; begin < count;) {
    const Range round{begin, std::min(count, begin + round_)};
    pool_.run(round, kGrain, job);
    if (!commit(engine)) return false;
    begin = round.end;
  }
  return true;
}

void Supplier::answer(Hand& hand, const u64* state) const {
  const std::vector<u32>& chains = network_.evaluator->chains();
  hand.state.clear();
  for (std::size_t rule = 0; rule + 1 < chains.size(); ++rule) {
    u32 table = chains[rule];
    if (trees_.answers(table, chains[rule + 1], state)) continue;
    if (hand.state.empty()) {
      for (const Field& field : layout_.fields) hand.state.push_back(field.read(state[field.word]));
    }
    answer_rule(hand, table, chains[rule + 1], state);
  }
}

// Evaluates the tables that lack their row, from `first`, and logs them backwards.
void Supplier::answer_rule(Hand& hand, u32 first, u32 end, const u64* state) const {
  if (hand.chain.size() < end - first) hand.chain.resize(end - first);
  std::vector<u32>& tables = hand.tables;
  tables.clear();
  for (u32 table = first;;) {
    Answer& answer = hand.chain[tables.size()];
    answer.clear();
    hand.session->evaluate(table, hand.state, answer);
    tables.push_back(table);
    ++hand.totals.answers;
    hand.totals.transitions += answer.moves.size();
    for (const u32 check : answer.faults) hand.witnesses.try_emplace(check, hand.state);
    for (const Answer::Move& move : answer.moves) {
      hand.most_writes = std::max(hand.most_writes, move.end_write - move.first_write);
    }
    for (const SlotValue write : answer.writes) {
      hand.overflows |= write.value > layout_.fields[write.slot].mask;
    }
    if (!answer.passes || trees_.answers(++table, end, state)) break;
  }
  for (std::size_t i = tables.size(); i-- > 0;) {
    hand.log.add(tables[i], hand.chain[i], hand.state, layout_);
  }
}

// Threads do not see each other's answers within a round. Rounds therefore stay short while many
// states wait for the same row, and grow while each needs its own.
bool Supplier::commit(Engine& engine) {
  std::exception_ptr error;
  bool overflows = false;
  for (Hand& hand : hands_) {
    witnesses_.merge(hand.witnesses);
    overflows |= std::exchange(hand.overflows, false);
    if (hand.error) error = std::exchange(hand.error, nullptr);
  }
  TreeBuilder::Added total;
  for (Hand& hand : hands_) {
    if (!error && !overflows) {
      const TreeBuilder::Added added = trees_.add(hand.log.numbers());
      total = {total.answers + added.answers, total.repeats + added.repeats};
    }
    hand.log.clear();
  }
  if (error) std::rethrow_exception(error);
  if (overflows) widen(engine);
  if (2 * total.repeats > total.answers) {
    round_ = std::max<u64>(round_ / 2, 1);
  } else if (total.answers >= round_ && hands_.size() > 1) {
    round_ = std::min(2 * round_, kRoundPerThread * hands_.size());
  }
  return !overflows;
}

// Every state is packed again, so a slot gains some bits to spare.
void Supplier::widen(Engine& engine) {
  std::vector<u32> widths;
  bool was_unread = false;
  for (u32 slot = 0; slot < layout_.fields.size(); ++slot) {
    const u32 now = count_bits(layout_.fields[slot].mask);
    const u32 needed = bits_for(network_.evaluator->count_values(slot));
    widths.push_back(needed > now ? std::min(needed + needed / 4, 32U) : now);
    was_unread |= now == 0 && needed != 0;
  }
  const Layout wider(widths);
  if (wider.words > Link::kMaxWords) throw std::bad_alloc();

  const auto feed = [&](const StateSink& sink) {
    Explorer& explorer = engine.explorer();
    read_states(explorer, layout_.words, {0, explorer.used().states},
                converting(layout_, wider, sink));
  };
  engine.load(wider, {}, feed, [&] {
    layout_ = wider;
    tables_.header.words = layout_.words;
    if (was_unread) {
      trees_.clear();
    } else {
      trees_.repack();
    }
  });
}

// The trees are a cache. Rows whose keys never repeat would outweigh the states, so when the trees
// are large they are dropped, and the rows that do repeat are soon back.
void Supplier::bound_memory(Engine& engine) {
  const u64 allowed =
      std::max(options_.cache_bytes, kCacheBytesPerState * engine.explorer().used().states);
  if (trees_.bytes() > std::min(allowed, engine.host_budget() / 8)) trees_.clear();
  constexpr u64 kRoundsBetweenChecks = 16;
  if (rounds_++ % kRoundsBetweenChecks != 0) return;
  if (!engine.set_aside(2 * trees_.bytes() + network_.evaluator->bytes())) throw std::bad_alloc();
}

}  // namespace statewave
