// The engine of rank 0. It directs all ranks, and shows the search their states as one log.
#pragma once

#include "host/ranks/transport.hpp"
#include "host/search/engine.hpp"

namespace statewave {

// The other ranks must be in Member::serve. Throws DeviceError for the failure of any.
std::unique_ptr<Engine> make_team_engine(Transport& transport, const PackedTables& tables,
                                         const EngineOptions& options);

// Has the other ranks leave Member::serve.
void dismiss_ranks(Transport& transport, int status);

}  // namespace statewave
