// Answers the engine's questions about a machine.
#pragma once

#include "compiler/b/flat/checks.hpp"
#include "compiler/b/flat/program.hpp"

namespace statewave::b {

// Its parts point to each other, so it stays where it was made.
struct CompiledModel {
  std::unique_ptr<Model> model;
  Store store;
  Program flat;
  Program whole;  // It vouches for each step of a trace.
  u32 cell_count = 0;
  Checks checks;
  std::optional<Place> ignored;  // The first undefined guard that was taken to be false.
};

std::shared_ptr<Evaluator> make_evaluator(std::unique_ptr<CompiledModel> compiled);

}  // namespace statewave::b
