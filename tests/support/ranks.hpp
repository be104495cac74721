// Ranks that are threads of the test, so that the sanitizers see them and no MPI is needed.
#pragma once

#include "host/ranks/transport.hpp"
#include "host/search/search.hpp"

namespace statewave::testing {

// Runs `work` on a thread for each rank.
void run_ranks(u32 count, const std::function<void(Transport&)>& work);

// A rank for each of the options, of which the first are the search's. The stand-in serves one
// only.
SearchResult search_on_ranks(const Model& model, const std::vector<SearchOptions>& ranks);

}  // namespace statewave::testing
