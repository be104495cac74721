// A search that has ended. A checkpoint keeps what it found in place of its states.
#pragma once

#include "compiler/network/network.hpp"
#include "host/checkpoint/archive.hpp"
#include "host/report/report.hpp"

namespace statewave {

struct Outcome {
  SearchResult result;
  ModelSummary model;
  std::vector<Diagnostic> warnings;  // Those that the search gave rise to.
};

// `search` is the name of the search's own records, which are dropped.
void save_outcome(Archive& archive, const std::string& search, const Network& network,
                  const Outcome& outcome);
std::optional<Outcome> find_outcome(const Archive& archive, const std::string& search,
                                    const Network& network);

}  // namespace statewave
