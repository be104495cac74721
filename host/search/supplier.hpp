// Runs waves over tables on demand: has the missing rows computed, and widens slots for new values.
#pragma once

#include <exception>
#include <map>

#include "compiler/network/pack.hpp"
#include "compiler/network/tree_builder.hpp"
#include "host/search/engine.hpp"
#include "host/search/result.hpp"

namespace statewave {

struct SupplyOptions {
  u64 cache_bytes = u64{32} << 20;  // The trees may always take this, and more in a large search.
};

// Every call that takes an engine throws std::bad_alloc, and whatever `poll` throws.
class Supplier {
 public:
  Supplier(const Model& model, unsigned threads, const SupplyOptions& options,
           const std::function<void()>& poll);

  // What the engine must be made with.
  [[nodiscard]] const PackedTables& tables() const { return tables_; }

  [[nodiscard]] const Layout& layout() const { return layout_; }

  // The tables, with the rows of these states, which must have been expanded before.
  const PackedTables& tables_for(Engine& engine, const std::vector<u64>& words);

  // Like Backend::expand, but no state is left waiting. Faults are left to `witnesses`.
  Wave expand(Engine& engine, Range slice);

  // Like Backend::least, by the order of the values themselves.
  std::optional<Valuation> least_failing(Engine& engine, Range level, std::optional<u32> check);
  std::optional<Valuation> least_before(Engine& engine, Range level, const Valuation& target);

  // A state for each check that has failed. Rows are only asked for by reachable states, so a check
  // is entered here in the first level in which it fails.
  [[nodiscard]] const std::map<u32, Valuation>& witnesses() const { return witnesses_; }

  [[nodiscard]] Evaluator::Session& session() { return *hands_.front().session; }

  // What the evaluations so far add up to.
  struct History {
    u32 most_writes = 0;  // Of any one move.
    Evaluation totals;
  };
  [[nodiscard]] History history() const;

  // Both take up where an earlier run left off, before anything is expanded.
  void recall(const History& history);
  void recall(const Layout& layout);

 private:
  // A thread's evaluator, and what it has found since the trees last changed.
  struct alignas(64) Hand {
    std::unique_ptr<Evaluator::Session> session;
    Valuation state;
    std::vector<Answer> chain;  // The answers for one rule, and their tables.
    std::vector<u32> tables;
    AnswerLog log;
    std::map<u32, Valuation> witnesses;
    bool overflows = false;  // A new value does not fit its slot.
    u32 most_writes = 0;
    Evaluation totals;
    std::exception_ptr error;
  };

  std::optional<Valuation> least(Engine& engine, Range level, Query query, const Valuation* target);
  [[nodiscard]] u32 max_changed_bits() const;
  [[nodiscard]] Range next_part(u64 begin, u64 picked) const;
  bool supply(Engine& engine, Range part);
  bool answer_all(Engine& engine);
  void answer(Hand& hand, const u64* state) const;
  void answer_rule(Hand& hand, u32 first, u32 end, const u64* state) const;
  bool commit(Engine& engine);
  void widen(Engine& engine);
  void bound_memory(Engine& engine);

  const Network& network_;
  SupplyOptions options_;
  Layout layout_;
  PackedTables tables_;
  TreeBuilder trees_;
  std::vector<Hand> hands_;
  std::vector<u64> words_;  // Of the states that are being supplied.
  u64 round_ = 1;           // States that are answered before the trees change.
  u64 rounds_ = 0;
  std::map<u32, Valuation> witnesses_;
  ThreadPool pool_;
};

}  // namespace statewave
