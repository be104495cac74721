// Evaluates the predicates of temporal properties in a machine's states.
#pragma once

#include "compiler/b/code/store.hpp"
#include "compiler/b/model.hpp"

namespace statewave::b {

// All three must outlive it.
std::shared_ptr<Observer> make_observer(Model& model, const Store& store, ReadContext& context);

// The ASSERT_LTL definitions of the main machine, in its order, without their quotes.
std::vector<std::pair<std::string, Place>> list_ltl_assertions(const Model& model,
                                                               ReadContext& context);

}  // namespace statewave::b
