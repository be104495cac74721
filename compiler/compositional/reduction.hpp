// Compositional checking: a smaller network with the same verdicts, and the way back from its runs.
#pragma once

#include "compiler/compositional/system.hpp"
#include "compiler/network/pack.hpp"

namespace statewave::compositional {

// Whether it has tables and one initial state, and no check that counts hidden steps or refusals.
bool can_reduce(const Network& network);

// Its labels and checks are those of the original, and its slots show numbers. Throws InputError.
Network reduce(Network network, const logic::Specification& specification,
               std::function<void()> poll);

struct Path {
  std::vector<Valuation> states;
  std::vector<u32> labels;
  std::optional<std::size_t> loop_start;
};

class Reduction {
 public:
  // How a path that has no loop is to end.
  struct Ending {
    std::optional<u32> fault;  // In a fault of this check.
    bool settles = false;      // Where nothing can happen, if it does so in the reduced network.
  };

  Reduction(Network original, System system)
      : network_(std::move(original)), system_(std::move(system)) {}

  // A path of the original that differs only in hidden steps, and in how often it goes round its
  // loop. Nothing if it would be too long to show.
  [[nodiscard]] std::optional<Path> lift(const Path& reduced, const Ending& ending) const;

  // It is packed on the first call.
  const Model& original();

 private:
  Network network_;
  std::optional<Model> model_;
  System system_;
};

}  // namespace statewave::compositional
