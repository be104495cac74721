// Counterexamples: found by walking the levels backwards, and replayed before anyone sees them.
#pragma once

#include <span>

#include "compiler/network/pack.hpp"
#include "host/search/supplier.hpp"
#include "kernels/backend.hpp"

namespace statewave {

// A path from an initial state to `last`, which lies in the level after `earlier_levels`. Each
// state is the least predecessor of the next.
std::vector<State> walk_back(Explorer& explorer, std::span<const Range> earlier_levels, State last);

// Throws std::logic_error unless the network itself allows the path and fails the check at its end.
// The steps after the state at `hidden_from` are hidden ones.
Counterexample explain(const Model& model, u32 check, const std::vector<State>& path,
                       std::size_t hidden_from = ~std::size_t{0});

// The steps of a run, which `state_at` gives the states of. Throws std::logic_error unless the
// model itself allows it. The session is null for a model without an evaluator.
Counterexample replay_run(const Network& network, Evaluator::Session* session,
                          std::span<const u32> labels,
                          const std::function<Valuation(std::size_t)>& state_at);

// `explain` for a model with an evaluator. `before` gives the state at an earlier place in the
// path, from the one after it; it is asked for the last first.
Counterexample explain_backwards(
    const Network& network, Evaluator::Session& session, u32 check, std::size_t steps,
    Valuation state, const std::function<Valuation(std::size_t, const Valuation&)>& before);

// `walk_back` and `explain` for a model with an evaluator, which does the replaying.
Counterexample explain_on_demand(const Network& network, Supplier& supplier, Engine& engine,
                                 u32 check, std::span<const Range> earlier_levels, Valuation state);

}  // namespace statewave
