// The rows of a Rebeca model, for the search: a table for each rebec, one for time, and one for
// each conjunct of an assertion and each definition.
#pragma once

#include "compiler/rebeca/properties.hpp"
#include "compiler/rebeca/scheduler.hpp"

namespace statewave::rebeca {

struct CompiledModel {
  Program program;
  Properties properties;
  std::unique_ptr<Store> store;
  std::map<Failure, u32> checks;  // Each assertion has one more, after these and that for deadlock.
  u64 start_time = 0;
};

std::shared_ptr<Evaluator> make_evaluator(std::shared_ptr<CompiledModel> model);

// The context must outlive it.
std::shared_ptr<Observer> make_observer(std::shared_ptr<CompiledModel> model, ReadContext& context);

}  // namespace statewave::rebeca
